//! Why a problem is suggested: a count that anyone could repeat on the site's submissions.

use std::fmt::{self, Display};

use crate::site::ProblemRef;

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// The user solved `anchor`. Of the latest `of` others who did, `people` have the suggestion
    /// among their next few solves.
    After {
        anchor: ProblemRef<'a>,
        people: usize,
        of: usize,
    },
    /// The same, among their few solves before it.
    Before {
        anchor: ProblemRef<'a>,
        people: usize,
        of: usize,
    },
    /// It has `solves` of the site's latest `of` first solves.
    Trending {
        solves: usize,
        of: usize,
    },
    Popular {
        solvers: usize,
    },
}

/// A reason as a sentence, cut where a page may put a link.
pub struct Wording<'a> {
    pub start: String,
    /// To be named by its code.
    pub problem: Option<ProblemRef<'a>>,
    pub end: &'static str,
}

impl<'a> Reason<'a> {
    pub fn wording(self) -> Wording<'a> {
        let on_path = |anchor, people, of, end| Wording {
            start: match of {
                1 => "the last other person to solve ".to_owned(),
                _ if people == of => format!("each of the last {of} others to solve "),
                _ => format!("{people} of the last {of} others to solve "),
            },
            problem: Some(anchor),
            end,
        };
        let plain = |start| Wording { start, problem: None, end: "" };
        match self {
            Self::After { anchor, people, of } => on_path(anchor, people, of, " went on to this"),
            Self::Before { anchor, people, of } => on_path(anchor, people, of, " did this first"),
            Self::Trending { of: 1, .. } => plain("the site's latest solve".to_owned()),
            Self::Trending { solves, of } => {
                plain(format!("{solves} of the site's latest {of} solves"))
            }
            Self::Popular { solvers: 0 } => plain("nobody has solved it yet".to_owned()),
            Self::Popular { solvers: 1 } => plain("1 person has solved it".to_owned()),
            Self::Popular { solvers } => plain(format!("{solvers} people have solved it")),
        }
    }
}

impl Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.wording();
        let code = words.problem.map_or("", ProblemRef::code);
        write!(f, "{}{code}{}", words.start, words.end)
    }
}
