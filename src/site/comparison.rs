//! Set expressions over what users have solved, such as `(ann + bo) - cy`.
//!
//! Operators have equal precedence and apply from left to right. Each name costs a pass over its
//! solves and one over the problems.

use super::{ProblemRef, Site};
use crate::base::InputError;
use crate::base::limits::request::{BRACKETS, COMPARED_NAMES};
use crate::base::text::quoted;

const OPERATORS: [char; 4] = ['+', '-', '&', '−'];

/// The problems that the expression selects, in order of pid.
pub fn evaluate<'a>(site: &'a Site, expression: &str) -> Result<Vec<ProblemRef<'a>>, InputError> {
    let mut parser = Parser { site, whole: expression, rest: expression, names: 0 };
    let set = parser.expression(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.fault("this bracket closes nothing", "remove it, or open one before it"));
    }
    Ok(site.problems().filter(|problem| set[problem.id().index()]).collect())
}

/// Writes a name so that an expression reads it as one.
pub fn operand(name: &str) -> String {
    if name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Whether each problem is in the set, by index.
type Set = Vec<bool>;

struct Parser<'a> {
    site: &'a Site,
    whole: &'a str,
    rest: &'a str,
    names: usize,
}

impl Parser<'_> {
    fn fault(&self, cause: impl std::fmt::Display, remedy: &str) -> InputError {
        let read = &self.whole[..self.whole.len() - self.rest.len()];
        InputError::new(cause, remedy).at(format_args!("character {}", read.chars().count() + 1))
    }

    /// Reads up to a closing bracket or the end.
    fn expression(&mut self, depth: usize) -> Result<Set, InputError> {
        let mut set = self.term(depth)?;
        loop {
            self.rest = self.rest.trim_start();
            let operator = match self.rest.chars().next() {
                None | Some(')') => return Ok(set),
                Some(operator) if OPERATORS.contains(&operator) => operator,
                Some(_) => {
                    let remedy =
                        "put +, - or & between names, and double quotes around a name with spaces";
                    return Err(self.fault("an operator is missing", remedy));
                }
            };
            self.rest = &self.rest[operator.len_utf8()..];
            for (left, right) in set.iter_mut().zip(self.term(depth)?) {
                *left = match operator {
                    '+' => *left || right,
                    '&' => *left && right,
                    _ => *left && !right,
                };
            }
        }
    }

    fn term(&mut self, depth: usize) -> Result<Set, InputError> {
        self.rest = self.rest.trim_start();
        let Some(inner) = self.rest.strip_prefix('(') else {
            return self.name();
        };
        if depth == BRACKETS {
            return Err(self.fault(format_args!("brackets are over {BRACKETS} deep"), "use fewer"));
        }
        self.rest = inner;
        let set = self.expression(depth + 1)?;
        self.rest = self
            .rest
            .strip_prefix(')')
            .ok_or_else(|| self.fault("a bracket is not closed", "add )"))?;
        Ok(set)
    }

    fn name(&mut self) -> Result<Set, InputError> {
        self.names += 1;
        if self.names > COMPARED_NAMES {
            return Err(
                self.fault(format_args!("there are over {COMPARED_NAMES} names"), "use fewer")
            );
        }
        let (name, length) =
            if self.rest.starts_with('"') { self.quoted_name()? } else { self.bare_name() };
        if length == 0 {
            return Err(self.fault("a name is missing", "write something like (ann + bo) - cy"));
        }
        let set = self.set_named(&name).ok_or_else(|| {
            let cause = format_args!("no user or list is called {}", quoted(&name));
            self.fault(cause, "check its spelling and its capitals with the search")
        })?;
        self.rest = &self.rest[length..];
        Ok(set)
    }

    /// A hyphen belongs to the name if somebody has that name.
    fn bare_name(&self) -> (String, usize) {
        let ends = |c: char| {
            c.is_whitespace() || matches!(c, '(' | ')') || c != '-' && OPERATORS.contains(&c)
        };
        let word = self.rest.split(ends).next().unwrap_or_default();
        let cuts =
            word.match_indices('-').map(|(at, _)| at).take(COMPARED_NAMES).chain([word.len()]);
        let is_known =
            |name| self.site.user_by_name(name).is_some() || self.site.list(name).is_some();
        let length =
            cuts.clone().filter(|&at| is_known(&word[..at])).max().or(cuts.min()).unwrap_or(0);
        (word[..length].to_owned(), length)
    }

    /// Inside quotes, a doubled quote stands for one.
    fn quoted_name(&self) -> Result<(String, usize), InputError> {
        let mut end = 0;
        while self.rest[end..].starts_with('"') {
            let inner = self.rest[end + 1..].find('"');
            end += 2 + inner.ok_or_else(|| self.fault("a quote is not closed", "add \""))?;
        }
        Ok((self.rest[1..end - 1].replace("\"\"", "\""), end))
    }

    /// A user's solves, a list, a list's starred problems (`cp3s`), or everything (`S` or `*`).
    fn set_named(&self, name: &str) -> Option<Set> {
        let site = self.site;
        if let Some(user) = site.user_by_name(name) {
            return Some(user.solved_by_index());
        }
        let mut set = vec![false; site.problem_count()];
        if name == "S" || name == "*" {
            set.fill(true);
        } else {
            let starred = || Some((site.list(name.strip_suffix('s')?)?, true));
            let (list, only_starred) =
                site.list(name).map(|list| (list, false)).or_else(starred)?;
            let entries = list.sections.iter().flat_map(|section| &section.problems);
            let codes = entries.filter(|(_, starred)| *starred || !only_starred);
            for problem in codes.filter_map(|(code, _)| site.problem_by_code(code)) {
                set[problem.id().index()] = true;
            }
        }
        Some(set)
    }
}
