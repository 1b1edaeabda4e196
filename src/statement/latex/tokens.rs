//! Splits LaTeX into tokens, and takes arguments from them. No comment becomes a token.

use std::collections::VecDeque;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Char(char),
    Command(String),
    Begin(String),
    End(String),
    /// Text in which no character is special.
    Literal(String),
    /// Markup that an earlier step made.
    Html(String),
}

use Token::{Begin, Char, Command, End, Html, Literal};

impl Token {
    pub fn command(name: &str) -> Self {
        Command(name.into())
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tokens(pub VecDeque<Token>);

impl Tokens {
    pub fn of(mut text: &str) -> Self {
        let mut tokens = Vec::new();
        while let Some(c) = take_char(&mut text) {
            match c {
                '%' => {
                    take_until(&mut text, "\n");
                    if take_space(&mut text) > 0 {
                        tokens.push(Token::command("par"));
                    }
                }
                '\\' => command(&mut text, &mut tokens),
                ' ' | '\t' | '\n' => {
                    let is_blank_line = take_space(&mut text) + usize::from(c == '\n') > 1;
                    tokens.push(if is_blank_line { Token::command("par") } else { Char(' ') });
                }
                c => tokens.push(Char(c)),
            }
        }
        Self(tokens.into())
    }

    pub fn next(&mut self) -> Option<Token> {
        self.0.pop_front()
    }

    pub fn prepend(&mut self, tokens: Self) {
        tokens.0.into_iter().rev().for_each(|token| self.0.push_front(token));
    }

    pub fn eat(&mut self, c: char) -> bool {
        self.0.pop_front_if(|it| *it == Char(c)).is_some()
    }

    /// Takes what comes before `end` outside groups and environments, and drops `end`.
    pub fn until(&mut self, end: &Token) -> Self {
        let (mut taken, mut depth) = (Self::default(), 0_usize);
        while let Some(token) = self.next().filter(|it| depth > 0 || it != end) {
            // Braces and environments need not nest in each other, so count one kind if that will do.
            match (&token, end) {
                (Begin(a), End(b)) if a == b => depth += 1,
                (End(a), End(b)) if a == b => depth -= 1,
                (_, End(_)) | (Begin(_) | End(_), Char('}')) => {}
                (Char('{') | Begin(_), _) => depth += 1,
                (Char('}') | End(_), _) => depth = depth.saturating_sub(1),
                _ => {}
            }
            taken.0.push_back(token);
        }
        taken
    }

    pub fn argument(&mut self) -> Self {
        while self.eat(' ') {}
        if self.eat('{') { self.until(&Char('}')) } else { Self(self.next().into_iter().collect()) }
    }

    pub fn optional(&mut self) -> Option<Self> {
        if self.0.get(1) == Some(&Char('[')) {
            self.eat(' ');
        }
        self.eat('[').then(|| self.until(&Char(']')))
    }

    /// Drops a star, then `count` arguments and the optional ones before each.
    pub fn skip(&mut self, count: usize) {
        self.eat('*');
        for _ in 0..count {
            while self.optional().is_some() {}
            self.argument();
        }
    }

    /// An argument that names something, such as a file.
    pub fn name(&mut self) -> String {
        self.argument().to_string().replace(['{', '}', '\\'], "").trim().to_owned()
    }
}

/// The tokens as LaTeX again.
impl fmt::Display for Tokens {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|token| match token {
            Char(c) => write!(out, "{c}"),
            Command(name) if name.starts_with(char::is_alphabetic) => write!(out, "\\{name} "),
            Command(name) => write!(out, "\\{name}"),
            Begin(name) => write!(out, "\\begin{{{name}}}"),
            End(name) => write!(out, "\\end{{{name}}}"),
            Literal(text) => write!(out, "{text}"),
            Html(_) => write!(out, "?"),
        })
    }
}

fn command(text: &mut &str, tokens: &mut Vec<Token>) {
    let letters = text.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(text.len());
    if letters == 0 {
        let symbol = take_char(text).filter(|c| !c.is_whitespace()).unwrap_or(' ');
        return tokens.push(Command(symbol.into()));
    }
    let name;
    (name, *text) = text.split_at(letters);
    let is_blank_line = take_space(text) > 1;
    match name {
        "verb" | "lstinline" => {
            *text = text.strip_prefix('*').unwrap_or(text);
            take_options(text);
            let end = take_char(text).map_or(' ', |c| if c == '{' { '}' } else { c });
            tokens.extend([Token::command("texttt"), Literal(take_until(text, &end.to_string()))]);
        }
        "url" | "href" if text.starts_with('{') => {
            let address = take_until(text, "}");
            // In a macro, the address is a parameter.
            let inside = if address.starts_with("{#") {
                Tokens::of(&(address + "}")).0
            } else {
                [Literal(address[1..].into())].into()
            };
            tokens.push(Token::command(name));
            tokens.extend(inside);
        }
        "begin" | "end" if text.starts_with('{') => {
            let environment = take_until(text, "}")[1..].trim().to_owned();
            match environment.as_str() {
                _ if name == "end" => tokens.push(End(environment)),
                "comment" => drop(take_until(text, "\\end{comment}")),
                "verbatim" | "verbatim*" | "Verbatim" | "lstlisting" | "minted" => {
                    take_options(text);
                    if environment == "minted" {
                        take_until(text, "}");
                    }
                    let code = take_until(text, &format!("\\end{{{environment}}}"));
                    let code = code.trim_start_matches(' ').trim_start_matches('\n').trim_end();
                    tokens.extend([
                        Begin("verbatim".into()),
                        Literal(code.into()),
                        End("verbatim".into()),
                    ]);
                }
                _ => tokens.push(Begin(environment)),
            }
        }
        _ => tokens.push(Token::command(name)),
    }
    if is_blank_line {
        tokens.push(Token::command("par"));
    }
}

fn take_char(text: &mut &str) -> Option<char> {
    let c = text.chars().next()?;
    *text = &text[c.len_utf8()..];
    Some(c)
}

fn take_until(text: &mut &str, end: &str) -> String {
    let taken;
    (taken, *text) = text.split_once(end).unwrap_or((text, ""));
    taken.into()
}

fn take_options(text: &mut &str) {
    if text.starts_with('[') {
        take_until(text, "]");
    }
}

/// Gives the number of line ends taken.
fn take_space(text: &mut &str) -> usize {
    let space;
    (space, *text) = text.split_at(text.len() - text.trim_ascii_start().len());
    space.matches('\n').count()
}
