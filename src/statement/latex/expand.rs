//! Applies definitions, conditions, constants and `\input`. Definitions are global.

use std::collections::HashMap;

use super::tokens::Token::{self, Begin, Char, Command, End, Html, Literal};
use super::tokens::Tokens;
use crate::base::text::quoted;
use crate::statement::draft::Draft;
use crate::statement::folder;

/// About as many characters as may be read in all, which stops a macro that calls itself.
const BUDGET: usize = 500_000;

#[derive(Clone, Default)]
struct Macro {
    parameters: usize,
    /// The value of the first parameter, if that is optional.
    default: Option<Tokens>,
    body: Tokens,
}

#[derive(Default)]
struct Expander {
    input: Tokens,
    macros: HashMap<String, Macro>,
    conditions: HashMap<String, bool>,
    hidden_environments: Vec<String>,
    spent: usize,
}

pub fn expand(source: &str, draft: &mut Draft) -> Tokens {
    let (mut expander, mut out) = (Expander::default(), Tokens::default());
    expander.conditions.extend([("true".into(), true), ("false".into(), false)]);
    expander.include(source);
    while let Some(token) = expander.input.next() {
        if token == End("document".into()) {
            break;
        }
        out.0.extend(expander.step(token, draft));
        if expander.spent > BUDGET {
            break;
        }
    }
    out.0.extend((expander.spent > BUDGET).then(|| Html(draft.cut())));
    out
}

impl Expander {
    fn include(&mut self, source: &str) {
        self.spent += source.len();
        if self.spent <= BUDGET {
            let (tokens, end) = (Tokens::of(source).0, Token::command("endinput"));
            self.input.prepend(Tokens(tokens.into_iter().take_while(|it| *it != end).collect()));
        }
    }

    /// Gives the token that is left to draw, if any.
    fn step(&mut self, token: Token, draft: &mut Draft) -> Option<Token> {
        let name = match &token {
            Begin(name) if self.hidden_environments.contains(name) => {
                self.input.until(&End(name.clone()));
                return None;
            }
            Command(name) => name.clone(),
            Begin(name) => format!("begin {name}"),
            End(name) => format!("end {name}"),
            _ => return Some(token),
        };
        if let Some(called) = self.macros.get(&name).cloned() {
            self.call(called);
            return None;
        }
        match name.as_str() {
            "newcommand"
            | "renewcommand"
            | "providecommand"
            | "def"
            | "gdef"
            | "let"
            | "DeclareMathOperator"
            | "newenvironment"
            | "renewenvironment" => self.define(&name),
            "excludecomment" => self.hidden_environments.push(self.input.name()),
            "comment" if self.input.0.front() == Some(&Char('{')) => self.input.skip(1),
            "comment" => drop(self.input.until(&Token::command("endcomment"))),
            "newif" => {
                self.conditions.insert(self.input.name().replacen("if", "", 1), false);
            }
            "else" => while self.skip_branch() == Some(true) {},
            "fi" => {}
            "ifthenelse" => {
                self.input.skip(3);
                return Some(undecided("thenelse", draft));
            }
            "constant" => {
                let name = self.input.name();
                let Some(value) = draft.constant(&name) else {
                    let doubt = format!("The constant {} is not defined.", quoted(&name));
                    draft.doubt(doubt);
                    return Some(Literal(format!("[{name}?]")));
                };
                self.include(value);
            }
            "input" | "include" | "verbatiminput" | "lstinputlisting" => {
                self.input.optional();
                let file = self.input.name();
                let found =
                    draft.folder.file(&file, &["tex"]).or_else(|| draft.folder.file(&file, &[]));
                let Some(source) = found.and_then(|it| folder::text(&it).ok()) else {
                    let doubt =
                        format!("{} is not a text in the statement's folder.", quoted(&file));
                    return Some(Html(draft.gap("[File not shown]", doubt)));
                };
                let is_code = !name.starts_with("in");
                self.include(&if is_code {
                    format!("\\begin{{verbatim}}\n{source}\\end{{verbatim}}")
                } else {
                    source
                });
            }
            _ if is_condition(&name) => return self.choose(&name[2..], draft),
            _ => {
                let set = |(word, value)| Some((name.strip_suffix(word)?, value));
                let setting = [("true", true), ("false", false)].into_iter().find_map(set);
                match setting
                    .and_then(|(name, value)| Some((self.conditions.get_mut(name)?, value)))
                {
                    Some((condition, value)) => *condition = value,
                    None => return Some(token),
                }
            }
        }
        None
    }

    fn define(&mut self, how: &str) {
        let input = &mut self.input;
        input.eat('*');
        let (mut name, mut new) = (input.name(), Macro::default());
        if how.ends_with("def") {
            while let Some(token) = input.0.pop_front_if(|it| *it != Char('{')) {
                new.parameters += usize::from(token == Char('#'));
            }
        } else if how == "let" {
            input.eat('=');
        } else if let Some(count) = input.optional() {
            new.parameters = count.to_string().trim().parse::<u8>().unwrap_or(0).into();
            new.default = input.optional();
        }
        new.body = input.argument();
        if how == "DeclareMathOperator" {
            new.body = Tokens::of(&format!("\\operatorname{{{}}}", new.body));
        } else if how.ends_with("environment") {
            self.macros.insert(
                format!("end {name}"),
                Macro { body: input.argument(), ..Macro::default() },
            );
            name = format!("begin {name}");
        }
        if how != "providecommand" || !self.macros.contains_key(&name) {
            self.macros.insert(name, new);
        }
    }

    fn call(&mut self, mut called: Macro) {
        self.spent += 1 + called.body.to_string().len();
        self.spent += called.default.as_ref().map_or(0, |it| it.to_string().len());
        let mut arguments =
            Vec::from_iter(called.default.map(|it| self.input.optional().unwrap_or(it)));
        arguments.resize_with(called.parameters.min(9), || self.input.argument());
        let mut result = Tokens::default();
        while let Some(token) = called.body.next().filter(|_| self.spent <= BUDGET) {
            if token != Char('#') || called.body.eat('#') {
                result.0.push_back(token);
            } else if let Some(Char(digit @ '1'..='9')) = called.body.next()
                && let Some(argument) = arguments.get(digit as usize - '1' as usize)
            {
                self.spent += argument.to_string().len();
                result.0.extend(argument.0.iter().cloned());
            }
        }
        self.input.prepend(result);
    }

    fn choose(&mut self, condition: &str, draft: &mut Draft) -> Option<Token> {
        let holds = match condition {
            "defined" => Some(self.macros.contains_key(&self.input.name())),
            _ => self.conditions.get(condition).copied(),
        };
        if holds == Some(false) {
            let is_unclosed = self.skip_branch().is_none();
            let doubt =
                format!("The text after \\if{condition} is not shown, because no \\fi ends it.");
            return is_unclosed.then(|| Html(draft.gap("[Text not shown]", doubt)));
        } else if holds.is_none() {
            while self.skip_branch() == Some(true) {}
            return Some(undecided(condition, draft));
        }
        None
    }

    /// Tells whether the branch ended with `\else`, if it ended at all.
    fn skip_branch(&mut self) -> Option<bool> {
        let mut depth = 0;
        loop {
            match self.input.next()? {
                Command(name) if is_condition(&name) => depth += 1,
                Command(name) if depth == 0 && (name == "fi" || name == "else") => {
                    return Some(name == "else");
                }
                Command(name) if name == "fi" => depth -= 1,
                _ => {}
            }
        }
    }
}

/// Stands for both branches, since either may be the one that was meant to stay hidden.
fn undecided(condition: &str, draft: &mut Draft) -> Token {
    let doubt = format!("The text under the unknown condition \\if{condition} is not shown.");
    Html(draft.gap("[Text not shown]", doubt))
}

fn is_condition(name: &str) -> bool {
    name.starts_with("if") && name != "iff" && name != "ifthenelse"
}
