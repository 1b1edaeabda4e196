//! Writes expanded LaTeX as HTML. Paragraphs and items are left for HTML's parser to close.

use unicode_normalization::UnicodeNormalization;

use super::tokens::Token::{self, Begin, Char, Command, End, Html, Literal};
use super::tokens::Tokens;
use super::words::{ACCENTS, ENVIRONMENTS, IGNORED, STYLES, SYMBOLS, WRAPPERS};
use crate::base::text::quoted;
use crate::statement::draft::{Draft, NESTING, escaped};
use crate::statement::math;
use crate::statement::names::find;

/// Stands around a label until its number is known. `escaped` lets none through from the source.
const REFERENCE: char = '\0';

struct Pen<'a, 'b> {
    draft: &'a mut Draft<'b>,
    depth: usize,
    /// Code keeps its quotes and dashes, because teams print it.
    is_code: bool,
    figures: usize,
    tables: usize,
    is_table: bool,
    labels: Vec<(String, usize)>,
}

pub fn draw(tokens: Tokens, draft: &mut Draft) -> String {
    let labels = Vec::new();
    let mut pen =
        Pen { draft, depth: 0, is_code: false, figures: 0, tables: 0, is_table: false, labels };
    let html = pen.group(tokens);
    let resolved = |(index, piece): (usize, &str)| match pen.labels.iter().find(|it| it.0 == piece)
    {
        _ if index % 2 == 0 => piece.to_owned(),
        Some((_, number)) => number.to_string(),
        None => pen.draft.gap(
            &format!("[{piece}]"),
            format!("No figure or table has the label {}.", quoted(piece)),
        ),
    };
    html.split(REFERENCE).enumerate().map(resolved).collect()
}

fn element(tag: &str, inside: &str) -> String {
    format!("<{tag}>{inside}</{}>", tag.split(' ').next().unwrap_or(tag))
}

impl Pen<'_, '_> {
    fn group(&mut self, mut input: Tokens) -> String {
        if self.depth == NESTING {
            return self.draft.cut();
        }
        self.depth += 1;
        let mut html = String::new();
        while let Some(token) = input.next() {
            html += &match token {
                Char(c) => self.char(c, &mut input),
                Command(name) => self.command(&name, &mut input),
                Begin(name) => self.environment(&name, input.until(&End(name.clone()))),
                End(_) => String::new(),
                Literal(text) => escaped(&text),
                Html(html) => html,
            };
        }
        self.depth -= 1;
        html
    }

    fn argument(&mut self, input: &mut Tokens) -> String {
        self.group(input.argument())
    }

    fn char(&mut self, c: char, input: &mut Tokens) -> String {
        let text = match c {
            '{' => return self.group(input.until(&Char('}'))),
            '$' => return self.dollars("", input),
            '(' if input.eat('$') => return self.dollars("(", input),
            '}' => "",
            '~' => "\u{a0}",
            _ if self.is_code => return escaped(&c.to_string()),
            '-' if input.eat('-') => {
                if input.eat('-') {
                    "—"
                } else {
                    "–"
                }
            }
            '`' if input.eat('`') => "“",
            '\'' if input.eat('\'') => "”",
            '<' if input.eat('<') => "«",
            '>' if input.eat('>') => "»",
            '`' => "‘",
            '\'' => "’",
            _ => return escaped(&c.to_string()),
        };
        text.into()
    }

    /// Browsers would break the line between a formula and the punctuation around it.
    fn dollars(&mut self, before: &str, input: &mut Tokens) -> String {
        let is_block = input.eat('$');
        let tex = input.until(&Char('$'));
        let html = self.formula(tex, is_block && input.eat('$'));
        let after = String::from_iter("),.:;".chars().filter(|&c| input.eat(c)));
        if before.is_empty() && after.is_empty() {
            return html;
        }
        format!("<span class=\"joined\">{before}{html}{after}</span>")
    }

    fn formula(&mut self, mut tex: Tokens, is_block: bool) -> String {
        // Equations get no numbers.
        let mut kept = Tokens::default();
        while let Some(token) = tex.next() {
            match &token {
                Command(name) if name == "label" => tex.skip(1),
                _ => kept.0.push_back(token),
            }
        }
        math::html(&kept.to_string(), is_block, self.draft)
    }

    fn command(&mut self, name: &str, input: &mut Tokens) -> String {
        match name {
            " " => " ".into(),
            "(" => self.formula(input.until(&Token::command(")")), false),
            "[" => self.formula(input.until(&Token::command("]")), true),
            "ensuremath" => self.formula(input.argument(), false),
            "\\" => {
                input.eat('*');
                input.optional();
                "<br>".into()
            }
            "hspace" => {
                input.skip(1);
                " ".into()
            }
            "vskip" | "hskip" | "kern" => {
                let is_number = |it: &mut Token| matches!(it, Char('0'..='9' | '.' | '-' | ' '));
                while input.0.pop_front_if(is_number).is_some() {}
                if let Some(Char(_)) = input.next() {
                    input.next();
                }
                " ".into()
            }
            "item" => match input.optional() {
                Some(label) => format!("<li class=\"named\"><b>{}</b> ", self.group(label)),
                None => "<li>".into(),
            },
            "url" | "href" => {
                let address = escaped(&input.name());
                let text = if name == "url" { address.clone() } else { self.argument(input) };
                format!("<a href=\"{address}\">{text}</a>")
            }
            "includegraphics" => {
                input.eat('*');
                let options = input.optional().unwrap_or_default().to_string().replace(' ', "");
                let width = options.split(',').find_map(|it| share(it.strip_prefix("width=")?));
                image(&input.name(), width)
            }
            "illustration" => {
                input.optional();
                let tenths = (input.name().parse().unwrap_or(0.3_f32) * 10.0).round().max(2.0);
                let tag = if tenths > 5.0 {
                    "figure".into()
                } else {
                    format!("figure class=\"side w{tenths}\"")
                };
                let picture = image(&input.name(), None);
                element(&tag, &(picture + &element("figcaption", &self.argument(input)))) + "<p>"
            }
            "epigraph" => {
                let (words, author) = (self.argument(input), self.argument(input));
                element(
                    "blockquote class=\"epigraph\"",
                    &format!("{words}<p class=\"right\">{author}"),
                )
            }
            "label" => {
                let number = if self.is_table { self.tables } else { self.figures };
                let label = escaped(&input.name());
                self.labels.extend((number > 0).then_some((label, number)));
                String::new()
            }
            "ref" | "autoref" | "cref" | "Cref" => {
                let word = if name == "ref" { "" } else { "Figure " };
                format!("{word}{REFERENCE}{}{REFERENCE}", escaped(&input.name()))
            }
            _ => self.word(name, input),
        }
    }

    fn word(&mut self, name: &str, input: &mut Tokens) -> String {
        if let Some(symbol) = find(SYMBOLS, name) {
            symbol.into()
        } else if let Some(accent) = find(ACCENTS, name) {
            let letter = self.argument(input).replace('ı', "i");
            if letter.is_empty() {
                escaped(name)
            } else {
                letter.chars().chain([accent]).nfc().collect()
            }
        } else if let Some(tag) = find(STYLES, name) {
            let has_argument = STYLES.iter().any(|row| row.0.split(' ').next() == Some(name));
            let text = if has_argument { input.argument() } else { std::mem::take(input) };
            let was_code = self.is_code;
            self.is_code |= tag == "code";
            let html = element(tag, &self.group(text));
            self.is_code = was_code;
            html
        } else if let Some(tag) = find(WRAPPERS, name) {
            let is_numbered = !input.eat('*') && name == "caption";
            input.optional();
            let (word, count) = if self.is_table {
                ("Table", &mut self.tables)
            } else {
                ("Figure", &mut self.figures)
            };
            *count += usize::from(is_numbered);
            let number = if is_numbered { format!("{word} {count}: ") } else { String::new() };
            element(tag, &(number + &self.argument(input)))
                + if tag.starts_with('h') { "<p>" } else { "" }
        } else if let Some(arguments) = find(IGNORED, name) {
            if arguments > 0 {
                input.skip(arguments);
            }
            String::new()
        } else {
            let name = format!("\\{name}");
            self.draft.gap(&name, format!("The command {} is not supported.", quoted(&name)))
        }
    }

    fn environment(&mut self, name: &str, mut body: Tokens) -> String {
        let kind = name.trim_end_matches('*');
        let html = match kind {
            "Input" | "Output" | "Interaction" => format!("<h2>{kind}</h2><p>{}", self.group(body)),
            "math" => return self.formula(body, false),
            "equation" | "displaymath" => return self.formula(body, true),
            "align" | "gather" | "multline" | "eqnarray" | "alignat" => {
                let inner = match kind {
                    "eqnarray" => format!("\\begin{{array}}{{rcl}}{body}\\end{{array}}"),
                    "align" | "alignat" => {
                        body.skip(usize::from(kind == "alignat"));
                        format!("\\begin{{aligned}}{body}\\end{{aligned}}")
                    }
                    _ => format!("\\begin{{gathered}}{body}\\end{{gathered}}"),
                };
                return self.formula(Tokens::of(&inner), true);
            }
            "tabular" | "tabularx" | "longtable" => {
                body.skip(usize::from(name == "tabularx" || name == "tabular*"));
                self.table(body)
            }
            "tikzpicture" | "picture" | "pspicture" | "asy" | "circuitikz" | "forest" => {
                let doubt = format!("A drawing in {kind} is not shown. Replace it with a picture.");
                self.draft.gap("[Drawing not shown]", doubt)
            }
            _ => match find(ENVIRONMENTS, kind) {
                Some((tag, arguments)) => {
                    body.optional();
                    (0..arguments).for_each(|_| body.skip(1));
                    if tag.starts_with("figure") {
                        self.is_table = kind.ends_with("table");
                    }
                    element(tag, &self.group(body))
                }
                None => {
                    let doubt = format!("The environment {} is shown as plain text.", quoted(name));
                    self.draft.gap(&format!("[{name}]"), doubt) + " " + &self.group(body)
                }
            },
        };
        html + "<p>"
    }

    fn table(&mut self, mut body: Tokens) -> String {
        body.optional();
        let columns = body.argument();
        let is_ruled = columns.0.contains(&Char('|')) || body.0.contains(&Token::command("hline"));
        let (columns, mut html) = (alignments(columns), String::new());
        // For each column, the first row that no cell above reaches into.
        let (mut free_from, mut row) = (vec![0; columns.len()], 0);
        while !body.0.is_empty() {
            let mut cells = body.until(&Token::command("\\"));
            body.optional();
            let (mut line, mut column) = (String::new(), 0);
            while !cells.0.is_empty() {
                let mut cell = cells.until(&Char('&'));
                let mut align = columns.get(column).copied().unwrap_or("left");
                let wide = span(&mut cell, "multicolumn").map_or(1, |(count, columns)| {
                    align = alignments(columns).pop().unwrap_or(align);
                    count
                });
                let tall = span(&mut cell, "multirow").map_or(1, |it| it.0);
                let text = self.group(cell).replace("<p>", " ");
                let is_covered = free_from.get(column).is_some_and(|&free| free > row);
                let is_last_rule = column == 0 && cells.0.is_empty() && body.0.is_empty();
                if !(text.trim().is_empty() && (is_covered || is_last_rule)) {
                    line += &format!(
                        "<td class=\"{align}\" colspan=\"{wide}\" rowspan=\"{tall}\">{text}</td>"
                    );
                    free_from
                        .iter_mut()
                        .skip(column)
                        .take(wide)
                        .for_each(|free| *free = row + tall);
                }
                column += wide;
            }
            if !line.is_empty() {
                html += &element("tr", &line);
            }
            row += 1;
        }
        element(if is_ruled { "table class=\"ruled\"" } else { "table" }, &html)
    }
}

/// Takes `\multicolumn` or `\multirow` from a cell, and gives its first two arguments.
fn span(cell: &mut Tokens, command: &str) -> Option<(usize, Tokens)> {
    let at = cell.0.iter().position(|it| matches!(it, Command(name) if name == command))?;
    let mut rest = Tokens(cell.0.split_off(at));
    rest.next();
    rest.optional();
    let (count, second) = (rest.name().parse::<u8>().unwrap_or(1).max(1), rest.argument());
    cell.0.extend(rest.argument().0.into_iter().chain(rest.0));
    Some((count.into(), second))
}

fn alignments(mut columns: Tokens) -> Vec<&'static str> {
    let mut found = Vec::new();
    while let Some(token) = columns.next() {
        match token {
            Char('{') => drop(columns.until(&Char('}'))),
            Char('c') => found.push("center"),
            Char('r') => found.push("right"),
            Char(c) if c.is_alphabetic() => found.push("left"),
            _ => {}
        }
    }
    found
}

/// A width as a share of the printed line, which is about 16 cm long.
fn share(width: &str) -> Option<f32> {
    let (number, unit) = width.split_at(width.find(|c: char| c != '.' && !c.is_ascii_digit())?);
    let lines = [
        ("\\textwidth \\linewidth \\columnwidth", 1.0),
        ("cm", 16.0),
        ("mm", 160.0),
        ("in", 6.3),
        ("pt px", 455.0),
    ];
    Some(number.parse().unwrap_or(1.0) / find(&lines, unit)?)
}

fn image(name: &str, share: Option<f32>) -> String {
    let width = share.map(|it| format!(" width=\"{:.0}%\"", it.min(1.0) * 100.0));
    format!("<img src=\"{}\"{}>", escaped(name), width.unwrap_or_default())
}
