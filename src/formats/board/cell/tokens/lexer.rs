//! Goes through a cell's characters, and tells each number by what stands around it.

use super::*;

pub fn read(text: &str, is_total: bool) -> Tokens {
    let mut lexer =
        Lexer { rest: text, is_total, tokens: Tokens::default(), before: Before::Start };
    while let Some(next) = lexer.rest.chars().next() {
        lexer.step(next);
    }
    lexer.tokens
}

/// What the next token follows.
#[derive(Clone, Copy, PartialEq)]
enum Before {
    Start,
    Value,
    Bracket,
    Slash,
    /// The `2d` of `2d 15:17`.
    Days,

    /// A sign that gives the next number this kind.
    Sign(Kinds),
}

struct Lexer<'a> {
    rest: &'a str,
    is_total: bool,
    tokens: Tokens,
    before: Before,
}

impl<'a> Lexer<'a> {
    fn take(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) =
            self.rest.split_at(self.rest.find(|c| !belongs(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn step(&mut self, next: char) {
        if next.is_ascii_digit() {
            return self.number();
        }
        if next.is_alphabetic() {
            let word = self.take(char::is_alphabetic);
            return self.word(word);
        }
        self.rest = &self.rest[next.len_utf8()..];
        let touches_digit = self.rest.starts_with(|c: char| c.is_ascii_digit());
        let is_dash = |c| matches!(c, '-' | '\u{2010}'..='\u{2015}' | '\u{2212}');
        match next {
            '(' | '[' | '（' => self.before = Before::Bracket,
            '/' => self.before = Before::Slash,
            BREAK => self.before = Before::Start,
            '+' => self.plus(touches_digit),
            _ if is_dash(next) && touches_digit => {
                let kind = if self.before == Before::Slash { NEGATIVE } else { MINUS_NUMBER };
                self.before = Before::Sign(kind);
            }
            _ if is_dash(next) || matches!(next, '✗' | '✘' | '✕' | '✖' | '×' | '❌') => {
                self.take(is_dash);
                if self.tokens.last().is_none_or(|last| last.kind != DASH) {
                    self.tokens.push(Token::new(DASH, 0));
                }
            }
            '✓' | '✔' | '√' | '✅' => self.tokens.push(Token::new(PLUS, 0)),
            '?' => self.tokens.has_question_mark = true,
            '*' | '★' | '☆' => self.tokens.stars = self.tokens.stars.saturating_add(1),
            '%' => self.tokens.has_words = true,
            FAILED => self.tokens.styled_failed = true,
            PENDING => self.tokens.styled_pending = true,
            markup::TOOLTIP | markup::HIDDEN => drop(self.take(|c| c != markup::CLOSE)),
            _ => {}
        }
    }

    fn plus(&mut self, touches_digit: bool) {
        let after_space = self.rest.trim_start_matches([' ', markup::SEAM]);
        if self.before == Before::Value && after_space.starts_with(|c: char| c.is_ascii_digit()) {
            self.before = Before::Sign(ADDED);
        } else if touches_digit {
            self.before = Before::Sign(PLUS_NUMBER);
        } else {
            self.tokens.push(Token::new(PLUS, 0));
        }
    }

    fn digits(&mut self) -> i64 {
        let digits = self.take(|c| c.is_ascii_digit());
        let value = digits.parse::<u32>();
        self.tokens.is_garbled |= value.is_err();
        value.unwrap_or(0).into()
    }

    /// Takes one of the separators, if a digit follows it.
    fn separator(&mut self, separators: &[char]) -> bool {
        let rest = self.rest.strip_prefix(separators);
        let rest = rest.filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn number(&mut self) {
        let mut fields = [self.digits(), 0, 0, 0];
        let mut count = 1;
        while count < fields.len() && self.separator(&[':']) {
            fields[count] = self.digits();
            // A judge that rounds the last field by itself may reach 60 without carrying.
            let most = if self.rest.starts_with(':') { 59 } else { 60 };
            self.tokens.is_garbled |= fields[count] > most;
            count += 1;
        }
        let is_rough = |rest: &str| {
            rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(['k', 'K'])
        };
        let comma_is_point = self
            .rest
            .strip_prefix(',')
            .is_some_and(|rest| rest.starts_with('0') || self.is_total && is_rough(rest));
        let mut thousandths = None;
        if self.separator(if comma_is_point { &[','] } else { &['.'] }) {
            let digits = self.take(|c| c.is_ascii_digit()).bytes().chain(*b"00").take(3);
            thousandths = Some(digits.fold(0, |sum, digit| sum * 10 + u16::from(digit - b'0')));
        }
        // A clock's fraction of a second never counts.
        let clock = |kind, hours: i64, minutes: i64, seconds: i64| {
            Token::new(kind, ((hours * 60 + minutes) * 60 + seconds) * 1000)
        };
        let number = |kind| Token { kind, value: fields[0], thousandths };
        let [a, b, c, d] = fields;
        let token = match (count, self.before) {
            (1, Before::Sign(kind)) => number(kind),
            (1, Before::Bracket) => number(BRACKETED),
            (1, _) => number(NUMBER),
            (2, _) => clock(SHORT_CLOCK, a, b, 0),
            (3, _) => clock(LONG_CLOCK, a, b, c),
            _ => clock(DURATION, a * 24 + b, c, d),
        };
        match (token.is(CLOCK), self.before) {
            (true, Before::Sign(ADDED)) => {
                self.tokens.push(Token::new(ADDED, token.value / MINUTE))
            }
            (true, Before::Sign(sign)) => {
                self.tokens.push(Token::new(if sign == PLUS_NUMBER { PLUS } else { DASH }, 0));
                self.tokens.push(token);
            }
            (true, Before::Days) => {
                self.tokens.push(token);
                self.add_to_duration();
            }
            _ => self.tokens.push(token),
        }
        // In "3-263" the hyphen parts two numbers.
        self.before =
            if token.is(NUMBER) && self.separator(&['-']) { Before::Slash } else { Before::Value };
    }

    /// A unit changes the number before it; any other word is noted and passed over.
    fn word(&mut self, word: &str) {
        let has_capitals = word.contains(char::is_uppercase);
        let word = if has_capitals { Cow::Owned(word.to_lowercase()) } else { word.into() };
        let after_value = self.before == Before::Value;
        let last = self.tokens.last().filter(|_| after_value);
        match (&*word, last) {
            (
                "tries" | "try" | "attempts" | "attempt" | "att" | "submissions" | "submission",
                Some(last),
            ) if !last.is(CLOCK) => {
                last.kind = if last.is(ADDED) { ADDED_TRIES } else { TRIES };
            }
            ("wa" | "wrong", Some(last)) if last.is(NUMBER | BRACKETED) => last.kind = MINUS_NUMBER,
            ("am" | "pm", Some(last)) if last.is(CLOCK) => {
                last.value = last.value % (12 * HOUR) + if word == "pm" { 12 * HOUR } else { 0 };
            }
            ("d" | "day" | "days" | "д", Some(_)) => self.unit(DAY),
            ("h" | "hr" | "hrs" | "hour" | "hours", Some(_)) => self.unit(HOUR),
            ("min" | "mins" | "m" | "minute" | "minutes", Some(_)) => self.unit(MINUTE),
            ("s" | "sec" | "secs" | "seconds", Some(_)) => self.unit(1000),
            ("k", Some(last)) if self.is_total && last.is(NUMBER | BRACKETED) => {
                *last =
                    Token::new(ROUGH, last.value * 1000 + i64::from(last.thousandths.unwrap_or(0)));
            }
            ("pending" | "frozen", _) => self.tokens.has_question_mark = true,
            ("ac", None) => self.tokens.push(Token::new(PLUS, 0)),
            ("wa" | "x", None) => self.tokens.push(Token::new(DASH, 0)),
            _ => self.tokens.has_words = true,
        }
    }

    /// Makes the last number a duration, and adds it to a duration before it.
    fn unit(&mut self, millis: i64) {
        if let Some(last) = self.tokens.last().filter(|last| last.is(NUMBER | BRACKETED)) {
            let part = i64::from(last.thousandths.unwrap_or(0)) * millis / 1000;
            *last = Token::new(DURATION, last.value * millis + (part + 500) / 1000 * 1000);
            self.before = if millis == DAY { Before::Days } else { Before::Value };
            self.add_to_duration();
        }
        // "4h23"
        let minutes = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        if millis == HOUR && minutes == 2 && !self.rest[2..].starts_with(char::is_alphabetic) {
            let value = self.digits() * MINUTE;
            self.tokens.push(Token::new(DURATION, value));
            self.add_to_duration();
        }
    }

    fn add_to_duration(&mut self) {
        if let [.., larger, smaller] = &mut self.tokens.tokens[..self.tokens.count.into()]
            && larger.is(DURATION)
            && smaller.is(CLOCK)
        {
            larger.value = larger.value.saturating_add(std::mem::take(smaller).value);
            self.tokens.count -= 1;
        }
    }
}
