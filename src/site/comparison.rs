//! Set expressions over what users have solved, such as `(ann + bo) - cy`.
//!
//! Operators have equal precedence and apply from left to right. Each name costs a pass over its
//! solves and one over the problems.

use foldhash::HashMap;

use super::{ProblemRef, Site, UserRef};
use crate::base::InputError;
use crate::base::limits::request::{BRACKETS, COMPARED_NAMES};
use crate::base::text::quoted;
use crate::logs::ProblemList;

const OPERATORS: [char; 4] = ['+', '-', '&', '−'];

pub struct Selection<'a> {
    /// In order of pid.
    pub problems: Vec<ProblemRef<'a>>,
    /// The codes from lists that the site has no problem for, in the lists' order.
    pub absent: Vec<&'a str>,
    /// How each name with two meanings was read.
    pub notes: Vec<String>,
}

pub fn evaluate<'a>(site: &'a Site, expression: &'a str) -> Result<Selection<'a>, InputError> {
    let (absent, notes) = Default::default();
    let mut parser = Parser { site, whole: expression, rest: expression, names: 0, absent, notes };
    let set = parser.expression(0)?;
    if !parser.rest.is_empty() {
        return Err(parser.fault("this bracket closes nothing", "remove it, or open one before it"));
    }
    let mut absent: Vec<_> = parser.absent.into_iter().filter(|&(_, index)| set[index]).collect();
    absent.sort_unstable_by_key(|&(_, index)| index);
    Ok(Selection {
        problems: site.problems().filter(|problem| set[problem.id().index()]).collect(),
        absent: absent.into_iter().map(|(code, _)| code).collect(),
        notes: parser.notes,
    })
}

/// Writes a user's name so that an expression reads it as one.
pub fn operand(name: &str) -> String {
    if name != "S" && name.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) {
        return name.to_owned();
    }
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Whether each problem is in the set, by index. One more place stands for any code that the site
/// lacks, until a list names that code and gives it a later place.
type Set = Vec<bool>;

enum Meaning<'a> {
    All,
    User(UserRef<'a>),
    List { list: &'a ProblemList, only_starred: bool },
}

struct Parser<'a> {
    site: &'a Site,
    whole: &'a str,
    rest: &'a str,
    names: usize,
    /// The places in a [`Set`] of the codes that the site lacks.
    absent: HashMap<&'a str, usize>,
    notes: Vec<String>,
}

impl<'a> Parser<'a> {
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
            let term = self.term(depth)?;
            set.resize(term.len(), set[self.site.problem_count()]);
            for (left, right) in set.iter_mut().zip(term) {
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
        let is_quoted = self.rest.starts_with('"');
        let (name, length) = if is_quoted { self.quoted_name()? } else { self.bare_name() };
        if length == 0 {
            return Err(self.fault("a name is missing", "write something like (ann + bo) - cy"));
        }
        let alike = || self.site.user_meant_by(&name).map(Meaning::User);
        let meaning = self.meaning(&name, is_quoted).or_else(alike).ok_or_else(|| {
            let cause = format_args!("no user or list is called {}", quoted(&name));
            self.fault(cause, "check its spelling with the search")
        })?;
        self.rest = &self.rest[length..];
        let note = self.other_meaning(&name, &meaning).filter(|it| !self.notes.contains(it));
        self.notes.extend(note);
        Ok(self.set_of(meaning))
    }

    /// A hyphen belongs to the name if the name then means something.
    fn bare_name(&self) -> (String, usize) {
        let ends = |c: char| {
            c.is_whitespace() || matches!(c, '(' | ')') || c != '-' && OPERATORS.contains(&c)
        };
        let word = self.rest.split(ends).next().unwrap_or_default();
        let cuts =
            word.match_indices('-').map(|(at, _)| at).take(COMPARED_NAMES).chain([word.len()]);
        let is_known = |name| self.meaning(name, false).is_some();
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

    /// A bare `S` or `*` is everything, whatever names people take.
    fn meaning(&self, name: &str, is_quoted: bool) -> Option<Meaning<'a>> {
        let is_all = matches!(name, "S" | "*");
        if is_all && !is_quoted {
            return Some(Meaning::All);
        }
        (self.site.user_by_name(name).map(Meaning::User))
            .or_else(|| self.list_named(name))
            .or_else(|| self.list_named(name.strip_prefix("list:")?))
            .or(is_all.then_some(Meaning::All))
    }

    /// A list, or its starred problems, as in `cp3s`.
    fn list_named(&self, name: &str) -> Option<Meaning<'a>> {
        let list = self.site.list(name).or_else(|| self.site.list(name.strip_suffix('s')?))?;
        Some(Meaning::List { list, only_starred: list.name != name })
    }

    fn other_meaning(&self, name: &str, meaning: &Meaning<'_>) -> Option<String> {
        let (read, other, written) = match meaning {
            Meaning::All if self.site.user_by_name(name).is_some() => {
                ("all problems", "user", operand(name))
            }
            Meaning::All => {
                self.list_named(name).map(|_| ("all problems", "list", operand(name)))?
            }
            Meaning::User(_) => self
                .list_named(name)
                .map(|_| ("the user", "list", operand(&format!("list:{name}"))))?,
            Meaning::List { .. } => return None,
        };
        Some(format!("Here {name} means {read}. For the {other}, write {written}."))
    }

    fn set_of(&mut self, meaning: Meaning<'a>) -> Set {
        let first_absent = self.site.problem_count() + 1;
        let mut set = match meaning {
            Meaning::User(user) => user.solved_by_index(),
            _ => Set::new(),
        };
        set.resize(first_absent + self.absent.len(), matches!(meaning, Meaning::All));
        if let Meaning::List { list, only_starred } = meaning {
            let entries = list.sections.iter().flat_map(|section| &section.problems);
            for (code, _) in entries.filter(|(_, starred)| *starred || !only_starred) {
                let index = match self.site.problem_by_code(code) {
                    Some(problem) => problem.id().index(),
                    None => *self.absent.entry(code).or_insert(set.len()),
                };
                set.resize(first_absent + self.absent.len(), false);
                set[index] = true;
            }
        }
        set
    }
}
