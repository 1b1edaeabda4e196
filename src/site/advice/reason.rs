//! Why a problem is suggested: a count that anyone could repeat on the site's submissions.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};

use crate::base::text::grouped;
use crate::site::ProblemRef;

/// As JSON, it is a suggestion's `evidence`.
#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Reason<'a> {
    /// The suggestion is among those people's next few solves.
    After(Solvers<'a>),
    /// It is among their few solves before.
    Before(Solvers<'a>),
    /// It has `solves` of the site's latest `of` first solves.
    Trending {
        solves: usize,
        of: usize,
    },
    Popular {
        solvers: usize,
    },
    /// At its source.
    Elsewhere {
        solvers: u32,
    },
    /// `level` is the rating of one of the user's harder solves of late, and `topic` a weak one.
    Rated {
        rating: i32,
        level: i32,
        topic: Option<&'a str>,
    },
}

/// The user solved `anchor`. These are `people` of the latest `of` others who did.
#[derive(Clone, Copy, Serialize)]
pub struct Solvers<'a> {
    #[serde(rename = "problem", serialize_with = "code")]
    pub anchor: ProblemRef<'a>,
    pub people: usize,
    pub of: usize,
}

fn code<S: Serializer>(problem: &ProblemRef<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(problem.code())
}

/// A reason as a sentence, cut where a page may put a link.
pub struct Wording<'a> {
    pub start: String,
    /// To be named by its code.
    pub problem: Option<ProblemRef<'a>>,
    pub end: &'static str,
}

impl<'a> Reason<'a> {
    pub fn popular(problem: ProblemRef) -> Self {
        match (problem.solver_count(), problem.details().solvers) {
            (0, Some(solvers @ 1..)) => Self::Elsewhere { solvers },
            (solvers, _) => Self::Popular { solvers },
        }
    }

    pub fn wording(self) -> Wording<'a> {
        let on_path = |Solvers { anchor, people, of }, end| Wording {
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
            Self::Elsewhere { solvers } => {
                plain(format!("solved by {} at its source", grouped(solvers)))
            }
            Self::Rated { rating, level, topic } => {
                let topic =
                    topic.map(|it| format!("; you have solved few on {it}")).unwrap_or_default();
                plain(format!("rated {rating}, and your harder solves are about {level}{topic}"))
            }
            Self::After(solvers) => on_path(solvers, " went on to this"),
            Self::Before(solvers) => on_path(solvers, " did this first"),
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
