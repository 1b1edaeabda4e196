//! What a judge's own tables leave unsaid: their codes, their units, and which rows do not count.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::fields::Field;
use super::options::{MemoryUnit, TimeUnit};
use crate::base::Verdict::{self, *};
use crate::base::text::{listed, quoted};

/// A row's cell under a header, in lower case and without punctuation. An absent one is empty.
pub type Cell<'a> = &'a dyn Fn(&str) -> String;

#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// Sets of headers that only its tables have.
    pub(super) marks: &'static [&'static str],
    /// Headers that have a meaning of their own here. The first that a table has is taken.
    pub(super) columns: &'static [(Field, &'static str)],
    /// Each verdict, with the numbers that stand for it.
    pub(super) verdicts: &'static [(Verdict, &'static [i16])],
    pub(super) languages: &'static str,
    /// Of running times, and of time limits.
    pub(super) time_units: [Option<TimeUnit>; 2],
    pub(super) memory_unit: Option<MemoryUnit>,
    /// Whether its running times and sizes are whole, so that `2.180` is no decimal.
    pub(super) has_whole_amounts: bool,
    /// Whether its dates are in UTC, whatever the judge's zone.
    pub(super) is_utc: bool,
    /// Whether its tables come from `mysql`, which quotes nothing.
    pub(super) is_mysql: bool,
    /// What a verdict comes to, given the rest of its row. Nothing, if the row is no real submission.
    pub(super) amend: fn(Verdict, Cell) -> Option<Verdict>,
    /// Nothing, if the row does not tell.
    pub(super) is_hidden: fn(Cell) -> Option<bool>,
    /// The contest or the domain within which a row's code names its problem, if there is one.
    pub(super) scope: fn(Cell) -> String,
    /// For a judge whose ids hold their dates.
    pub(super) time_of_id: Option<fn(&str) -> Option<u32>>,
}

const PLAIN: Dialect = Dialect {
    name: "",
    marks: &[],
    columns: &[],
    verdicts: &[],
    languages: "",
    time_units: [Some(TimeUnit::Seconds); 2],
    memory_unit: Some(MemoryUnit::Kilobytes),
    has_whole_amounts: false,
    is_utc: false,
    is_mysql: true,
    amend: |verdict, _| Some(verdict),
    is_hidden: |_| None,
    scope: |_| String::new(),
    time_of_id: None,
};

pub const DOMJUDGE: &str = "domjudge";

pub const UHUNT: &str = "uhunt";

pub static DIALECTS: [Dialect; 6] = [
    Dialect {
        name: "hustoj",
        marks: &["solutionid problemid indate result", "problemid title defunct"],
        columns: &[(Field::Tags, "source")],
        // 12 is a program that has compiled, and 13 a try that a later one has replaced.
        verdicts: &[
            (Pending, &[0, 1, 2, 3, 12, 14, 15, 16, 17]),
            (Accepted, &[4]),
            (PresentationError, &[5]),
            (WrongAnswer, &[6]),
            (TimeLimit, &[7]),
            (MemoryLimit, &[8]),
            (OutputLimit, &[9]),
            (RuntimeError, &[10]),
            (CompileError, &[11]),
            (Waived, &[13]),
        ],
        languages: "C C++ Pascal Java Ruby Bash Python PHP Perl C# Objective-C FreeBasic Scheme Clang Clang++ \
                    Lua JavaScript Go SQL Fortran Matlab Cobol R Scratch Cangjie",
        time_units: [Some(TimeUnit::Milliseconds), Some(TimeUnit::Seconds)],
        amend: |verdict, cell| {
            // A run on the user's own input has no problem, and a suspected robot gets a false verdict.
            let is_trial = cell("problemid").parse().is_ok_and(|id: i64| id <= 0);
            (!is_trial && cell("judger") != "poisoner").then_some(verdict)
        },
        has_whole_amounts: true,
        is_hidden: |cell| flag(&cell("defunct")),
        ..PLAIN
    },
    Dialect {
        name: "dmoj",
        marks: &[
            "result casepoints casetotal",
            "code ispublic isorganizationprivate",
            "id problem user date language time memory points result contest",
        ],
        columns: &[
            (Field::Rating, "points"),
            (Field::Solvers, "usercount"),
            (Field::Tags, "types"),
        ],
        is_utc: true,
        amend: |verdict, cell| {
            let points = |header| cell(header).parse::<f64>().unwrap_or(0.0);
            Some(match verdict {
                _ if is_set(&cell("isarchived")) => Waived,
                // A run that ends before its tests may have only a status.
                Pending => Verdict::named(&cell("status")).unwrap_or(Pending),
                Accepted if points("casepoints") < points("casetotal") => WrongAnswer,
                // The API has only the points that were given.
                Accepted if cell("casetotal").is_empty() && cell("points").parse() == Ok(0.0) => {
                    WrongAnswer
                }
                Accepted if is_set(&cell("ispretested")) => Pending,
                other => other,
            })
        },
        is_hidden: |cell| Some(!flag(&cell("ispublic"))? || is_set(&cell("isorganizationprivate"))),
        ..PLAIN
    },
    Dialect {
        name: DOMJUDGE,
        marks: &["submitid submittime valid", "probid timelimit hidden"],
        amend: |verdict, cell| {
            Some(if flag(&cell("valid")) == Some(false) { Waived } else { verdict })
        },
        is_hidden: |cell| flag(&cell("hidden")),
        ..PLAIN
    },
    Dialect {
        name: "hydro",
        marks: &["id domainid pid status", "domainid docid title"],
        columns: &[
            (Field::Problem, "pid docid"),
            (Field::Runtime, "time"),
            (Field::Solvers, "naccept"),
        ],
        // 9 is a run that was cancelled, and 11 one that a hack has beaten.
        verdicts: &[
            (Pending, &[0, 20, 21, 22]),
            (Accepted, &[1]),
            (WrongAnswer, &[2, 11]),
            (TimeLimit, &[3]),
            (MemoryLimit, &[4]),
            (OutputLimit, &[5]),
            (RuntimeError, &[6]),
            (CompileError, &[7]),
            (Waived, &[8, 9, 10, 30, 32, 33]),
            (PresentationError, &[31]),
        ],
        time_units: [Some(TimeUnit::Milliseconds); 2],
        is_mysql: false,
        amend: |verdict, cell| {
            // Two contests of nearly all zeros hold runs on a user's own input and runs that make tests.
            let is_trial = cell("contest").starts_with("00000000000000000000000");
            (!is_trial && cell("hacktarget").is_empty()).then_some(verdict)
        },
        is_hidden: |cell| flag(&cell("hidden")),
        scope: |cell| Some(cell("domainid")).filter(|it| it != "system").unwrap_or_default(),
        time_of_id: Some(|id| {
            u32::from_str_radix(id.get(..8).filter(|_| id.len() == 24)?, 16).ok()
        }),
        ..PLAIN
    },
    Dialect {
        name: "qduoj",
        marks: &[
            "createtime result statisticinfo",
            "createtime result timecost",
            "displayid title acceptednumber",
        ],
        columns: &[
            (Field::Problem, "displayid"),
            (Field::Runtime, "timecost"),
            (Field::Memory, "memorycost"),
            (Field::Solvers, "acceptednumber"),
        ],
        // 8 has only some of the points.
        verdicts: &[
            (CompileError, &[-2]),
            (WrongAnswer, &[-1, 8]),
            (Accepted, &[0]),
            (TimeLimit, &[1, 2]),
            (MemoryLimit, &[3]),
            (RuntimeError, &[4]),
            (Waived, &[5]),
            (Pending, &[6, 7]),
        ],
        time_units: [Some(TimeUnit::Milliseconds); 2],
        memory_unit: Some(MemoryUnit::Bytes),
        has_whole_amounts: true,
        is_utc: true,
        is_mysql: false,
        is_hidden: |cell| flag(&cell("visible")).map(|it| !it),
        scope: |cell| cell("contestid") + &cell("contest"),
        ..PLAIN
    },
    // Its numbers are in the table of verdicts, since the site's API speaks them too.
    Dialect { name: UHUNT, time_units: [None; 2], memory_unit: None, is_mysql: false, ..PLAIN },
];

/// As MySQL, Postgres and JSON write it.
fn flag(text: &str) -> Option<bool> {
    match &*text.to_ascii_lowercase() {
        "1" | "true" | "t" | "y" => Some(true),
        "0" | "false" | "f" | "n" => Some(false),
        _ => None,
    }
}

fn is_set(text: &str) -> bool {
    flag(text) == Some(true)
}

impl Dialect {
    pub fn named(name: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()))
    }

    pub(super) fn verdict(&self, number: i16) -> Option<Verdict> {
        match self.name {
            UHUNT => Verdict::ON_SITE.into_iter().find(|it| i16::from(it.uhunt_number()) == number),
            _ => self.verdicts.iter().find(|it| it.1.contains(&number)).map(|it| it.0),
        }
    }

    pub(super) fn language(&self, code: &str) -> Option<&'static str> {
        self.languages.split_whitespace().nth(code.strip_suffix(".0").unwrap_or(code).parse().ok()?)
    }
}

impl Serialize for Dialect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name)
    }
}

impl<'de> Deserialize<'de> for &'static Dialect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Dialect::named(&name).ok_or_else(|| {
            let known = listed(DIALECTS.iter().map(|it| it.name));
            de::Error::custom(format_args!("the judge {} is none of {known}", quoted(&name)))
        })
    }
}
