//! What a judge's own tables leave unsaid: their codes, their units, and which rows do not count.

use super::options::{MemoryUnit, TimeUnit};
use crate::base::Verdict::{self, *};

/// A row's cell under a header, in lower case and without punctuation. An absent one is empty.
pub type Cell<'a> = &'a dyn Fn(&str) -> String;

#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// Sets of headers that only its tables have.
    pub(super) marks: &'static [&'static str],
    /// By the number that stands for each.
    pub(super) verdicts: &'static [Verdict],
    pub(super) languages: &'static str,
    /// Of running times, and of time limits.
    pub(super) time_units: [Option<TimeUnit>; 2],
    pub(super) memory_unit: Option<MemoryUnit>,
    /// Whether its dates are in UTC, whatever the judge's zone.
    pub(super) is_utc: bool,
    /// Whether its tables come from `mysql`, which quotes nothing.
    pub(super) is_mysql: bool,
    /// What a verdict comes to, given the rest of its row. Nothing, if the row is no real submission.
    pub(super) amend: fn(Verdict, Cell) -> Option<Verdict>,
    pub(super) is_hidden: fn(Cell) -> bool,
}

const PLAIN: Dialect = Dialect {
    name: "",
    marks: &[],
    verdicts: &[],
    languages: "",
    time_units: [Some(TimeUnit::Seconds); 2],
    memory_unit: Some(MemoryUnit::Kilobytes),
    is_utc: false,
    is_mysql: true,
    amend: |verdict, _| Some(verdict),
    is_hidden: |_| false,
};

pub const UHUNT: &str = "uhunt";

pub static DIALECTS: [Dialect; 4] = [
    Dialect {
        name: "hustoj",
        marks: &["solutionid problemid indate result", "problemid title defunct"],
        // 12 is a program that has compiled, and 13 a try that a later one has replaced.
        verdicts: &[
            Pending,
            Pending,
            Pending,
            Pending,
            Accepted,
            PresentationError,
            WrongAnswer,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            RuntimeError,
            CompileError,
            Pending,
            Waived,
            Pending,
            Pending,
            Pending,
            Pending,
        ],
        languages: "C C++ Pascal Java Ruby Bash Python PHP Perl C# Objective-C FreeBasic Scheme Clang Clang++ \
                    Lua JavaScript Go SQL Fortran Matlab Cobol R Scratch Cangjie",
        time_units: [Some(TimeUnit::Milliseconds), Some(TimeUnit::Seconds)],
        amend: |verdict, cell| {
            // A run on the user's own input has no problem, and a suspected robot gets a false verdict.
            let is_trial = cell("problemid").parse().is_ok_and(|id: i64| id <= 0);
            (!is_trial && cell("judger") != "poisoner").then_some(verdict)
        },
        is_hidden: |cell| cell("defunct") == "Y",
        ..PLAIN
    },
    Dialect {
        name: "dmoj",
        marks: &["result casepoints casetotal", "code ispublic isorganizationprivate"],
        is_utc: true,
        amend: |verdict, cell| {
            let points = |header| cell(header).parse::<f64>().unwrap_or(0.0);
            Some(match verdict {
                _ if is_set(&cell("isarchived")) => Waived,
                // A run that ends before its tests may have only a status.
                Pending => Verdict::named(&cell("status")).unwrap_or(Pending),
                Accepted if points("casepoints") < points("casetotal") => WrongAnswer,
                Accepted if is_set(&cell("ispretested")) => Pending,
                other => other,
            })
        },
        is_hidden: |cell| is_unset(&cell("ispublic")) || is_set(&cell("isorganizationprivate")),
        ..PLAIN
    },
    Dialect {
        name: "domjudge",
        marks: &["submitid submittime valid", "probid timelimit hidden"],
        amend: |verdict, cell| Some(if is_unset(&cell("valid")) { Waived } else { verdict }),
        is_hidden: |cell| is_set(&cell("hidden")),
        ..PLAIN
    },
    // Its numbers are in the table of verdicts, since the site's API speaks them too.
    Dialect { name: UHUNT, time_units: [None; 2], memory_unit: None, is_mysql: false, ..PLAIN },
];

fn is_set(flag: &str) -> bool {
    flag == "1" || flag.eq_ignore_ascii_case("true")
}

fn is_unset(flag: &str) -> bool {
    flag == "0" || flag.eq_ignore_ascii_case("false")
}

impl Dialect {
    pub fn named(name: &str) -> Option<&'static Self> {
        DIALECTS.iter().find(|it| it.name.eq_ignore_ascii_case(name.trim()))
    }

    pub(super) fn verdict(&self, number: u8) -> Option<Verdict> {
        match self.name {
            UHUNT => Verdict::ON_SITE.into_iter().find(|it| it.uhunt_number() == number),
            _ => self.verdicts.get(usize::from(number)).copied(),
        }
    }

    pub(super) fn language(&self, code: &str) -> Option<&'static str> {
        self.languages.split_whitespace().nth(code.parse().ok()?)
    }
}
