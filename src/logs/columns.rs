//! What the columns of a table, or the keys of an object, stand for.

use std::fmt::Display;

use super::Judge;
use super::dialects::{DIALECTS, Dialect, UHUNT};
use super::fields::{FIELDS, Field, HANDLES, PROBLEMS, SUBMISSIONS, USERS};
use super::options::{MemoryUnit, Options, TimeUnit, Unit};
use crate::base::names::bare;
use crate::base::text::quoted;
use crate::base::{Action, InputError, Message};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Submissions,
    Problems,
    Users,
}

#[derive(Debug)]
pub struct Layout {
    pub kind: Kind,
    /// The public judge whose keys it has, with units and codes that they do not state.
    pub judge: Option<Judge>,
    pub dialect: Option<&'static Dialect>,
    pub headers: Vec<String>,
    /// The headers as they are looked up.
    pub keys: Vec<String>,
    /// Of the running time, or of the time limit.
    pub time_unit: Option<TimeUnit>,
    pub memory_unit: Option<MemoryUnit>,
    columns: [Option<usize>; FIELDS],
}

impl Layout {
    /// The likelier reading of the headers, which [`check`](Self::check) may yet refuse.
    pub fn new(headers: Vec<String>, options: &Options) -> Self {
        let keys = keys(&headers, options);
        let has = |all: &&str| all.split(' ').all(|key| keys.iter().any(|it| it == key));
        let dialect = options.judge.or_else(|| DIALECTS.iter().find(|it| it.marks.iter().any(has)));
        let assign = |kind| Self::assign(kind, headers.clone(), &keys, dialect);
        let mut layout = assign(Kind::Submissions);
        // A table of problems may well have a "name", an "author", a "status" or a "date".
        let is_log = options.only_submissions
            || ["verdict", "result"].iter().any(has)
            || layout.has_time() && (layout.has(Field::Verdict) || layout.names_a_run());
        if !is_log {
            let (mut users, problems) = (assign(Kind::Users), assign(Kind::Problems));
            let is_handle = |&column: &usize| {
                keys[column].ends_with("handle")
                    && keys[column] != "handle"
                    && !users.columns.contains(&Some(column))
            };
            users.columns[Field::Handle as usize] = (0..keys.len()).find(is_handle);
            let is_of_user = ["user", "username"].iter().any(has);
            let has_handles = users.handles().next().is_some() && !has(&"code");
            // A log in another language may have a "user" and a "name", but has more columns.
            let is_plausible =
                2 * users.known() >= keys.len() && (is_of_user || !problems.has(Field::Problem));
            if users.known() > 1 && !layout.has(Field::Problem) && (has_handles || is_plausible) {
                return users;
            } else if !is_of_user {
                layout = problems;
            }
        }
        let timed = [Field::Runtime, Field::TimeLimit, Field::Time];
        layout.time_unit = (timed.iter().find_map(|&it| layout.column(it)))
            .and_then(|column| unit_in(&keys[column]));
        layout.memory_unit =
            (layout.column(Field::Memory)).and_then(|column| unit_in(&keys[column]));
        layout.recognise_judge(&keys);
        layout.take_units(options);
        layout
    }

    /// A unit in a header or in the options goes before the judge's own.
    fn take_units(&mut self, options: &Options) {
        let Some(dialect) = self.dialect else { return };
        let unit = dialect.time_units[usize::from(self.kind == Kind::Problems)];
        self.time_unit = self.time_unit.or(options.runtime_unit).or(unit);
        self.memory_unit = self.memory_unit.or(options.memory_unit).or(dialect.memory_unit);
    }

    fn assign(
        kind: Kind,
        headers: Vec<String>,
        keys: &[String],
        dialect: Option<&'static Dialect>,
    ) -> Self {
        let mut columns = [None; FIELDS];
        let spellings = match kind {
            Kind::Submissions => SUBMISSIONS,
            Kind::Problems => PROBLEMS,
            Kind::Users => USERS,
        };
        let own = dialect.iter().flat_map(|it| it.columns);
        let own = own.filter(|own| spellings.iter().any(|it| it.0 == own.0));
        for &(field, spellings) in own.chain(spellings) {
            if columns[field as usize].is_some() {
                continue;
            }
            columns[field as usize] = spellings.split_whitespace().find_map(|spelling| {
                (0..keys.len()).find(|&column| {
                    spells(&keys[column], spelling, field) && !columns.contains(&Some(column))
                })
            });
        }
        Self {
            kind,
            judge: None,
            dialect,
            keys: keys.to_vec(),
            headers,
            time_unit: None,
            memory_unit: None,
            columns,
        }
    }

    fn recognise_judge(&mut self, keys: &[String]) {
        let find = |key: &str| keys.iter().position(|it| it == key);
        let has = |all: &str| all.split(' ').all(|key| find(key).is_some());
        let mut set = |field: Field, key| self.columns[field as usize] = find(key);
        let judge = if has("sid pid ver sbt") {
            set(Field::Runtime, "run");
            set(Field::UhuntId, "pid");
            self.memory_unit.get_or_insert(MemoryUnit::Kilobytes);
            Judge::Uhunt
        } else if has("pid num title dacu") {
            set(Field::TimeLimit, "rtl");
            set(Field::UhuntId, "pid");
            Judge::Uhunt
        } else if has("epochsecond problemid userid result") {
            Judge::AtCoder
        } else if self.kind == Kind::Problems && has("id contestid problemindex name title") {
            // Its "title" is the name after the letter that the problem had in one contest.
            set(Field::Title, "name");
            Judge::AtCoder
        } else if has("creationtimeseconds") {
            Judge::Codeforces
        } else {
            return;
        };
        (self.judge, self.dialect) = (Some(judge), None);
        self.time_unit.get_or_insert(TimeUnit::Milliseconds);
    }

    /// The fields that hold handles, each with its source.
    pub fn handles(&self) -> impl Iterator<Item = (Field, String)> {
        let public = HANDLES
            .into_iter()
            .filter(|it| self.has(it.0))
            .map(|it| (it.0, it.1.name().to_owned()));
        let other = self.column(Field::Handle).map(|column| {
            let header = self.headers[column].to_lowercase();
            (
                Field::Handle,
                header.trim_end_matches("handle").trim_end_matches([' ', '_', '-']).to_owned(),
            )
        });
        public.chain(other)
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.columns[field as usize]
    }

    pub fn has(&self, field: Field) -> bool {
        self.column(field).is_some()
    }

    fn has_time(&self) -> bool {
        self.has(Field::Moment)
            || self.has(Field::Time)
            || self.dialect.is_some_and(|it| it.time_of_id.is_some())
    }

    /// That of its judge, if its form tells. uHunt's numbers in a plain table do not.
    pub fn judge_name(&self) -> Option<&'static str> {
        self.judge.map(Judge::name).or(self.dialect.map(|it| it.name).filter(|&it| it != UHUNT))
    }

    fn names_a_run(&self) -> bool {
        ([Field::Id, Field::User, Field::Problem].iter()).all(|&it| self.has(it))
    }

    /// Users and contests have an id and a name too.
    fn is_id_and_name(&self) -> bool {
        let is =
            |field, key| (self.column(field)).is_some_and(|it| key_of(&self.headers[it]) == key);
        self.known() == 2 && is(Field::Problem, "id") && is(Field::Title, "name")
    }

    /// How many of the headers mean something.
    pub fn known(&self) -> usize {
        self.columns.iter().flatten().count()
    }

    /// A note on the columns that are not read, in case one of them should be.
    pub fn note(&self) -> Option<Message> {
        // A known judge's other columns are known to be of no use, or are read by its dialect.
        let is_read = |column| {
            self.columns.contains(&Some(column))
                || self.dialect.is_some_and(|it| !it.marks.is_empty())
        };
        let left_out =
            (self.headers.iter().enumerate()).filter(|it| !is_read(it.0) && !it.1.is_empty());
        let names: Vec<_> = left_out.map(|it| it.1.as_str()).collect();
        let names = (!names.is_empty()).then(|| quoted(&names.join(", ")))?;
        Some(
            Message::new(format_args!("these columns were not read: {names}"))
                .offer("to explain one", Action::ExplainColumn),
        )
    }

    /// Refuses headers that lack a field, or give one twice.
    pub fn check(&self, options: &Options) -> Result<(), InputError> {
        let facts = [
            Field::Title,
            Field::Link,
            Field::TimeLimit,
            Field::UhuntId,
            Field::Tags,
            Field::Rating,
            Field::Solvers,
            Field::Hidden,
        ];
        let says_something = self.is_list(options) || facts.iter().any(|&it| self.has(it));
        let required: &[_] = match self.kind {
            Kind::Submissions => &[
                ("id", self.has(Field::Id)),
                ("time", self.has_time()),
                ("user", self.has(Field::User)),
                ("problem", self.has(Field::Problem)),
                ("verdict", self.has(Field::Verdict)),
            ],
            Kind::Problems => &[
                ("problem", self.has(Field::Problem) && !self.is_id_and_name()),
                ("verdict, title, url or list", says_something),
            ],
            Kind::Users => &[("user", self.has(Field::User))],
        };
        if let Some((name, _)) = required.iter().find(|it| !it.1) {
            let found = quoted(&self.headers.join(", "));
            let cause = format_args!("there is no {name} among {found}");
            return Err(lacking(cause, options));
        }
        for &column in self.columns.iter().flatten() {
            let key = &self.keys[column];
            if self.keys.iter().filter(|it| *it == key).count() > 1 {
                let cause = format_args!("{} is given twice", quoted(&self.headers[column]));
                return Err(InputError::new(cause, "remove or rename one of the two"));
            }
        }
        Ok(())
    }

    pub fn is_list(&self, options: &Options) -> bool {
        let fields = [Field::List, Field::Chapter, Field::Section, Field::Starred];
        options.list.is_some() || fields.iter().any(|&it| self.has(it))
    }
}

/// The headers as they are looked up. One that the user has explained displaces its rivals.
fn keys(headers: &[String], options: &Options) -> Vec<String> {
    let mut keys: Vec<_> = headers.iter().map(|it| key_of(it)).collect();
    // Beside an `id`, QDUOJ's `_id` is the code that it displays.
    let has = |name| headers.iter().position(|it| it.eq_ignore_ascii_case(name));
    if let Some(column) = has("_id").filter(|_| has("id").or(has("accepted_number")).is_some()) {
        "displayid".clone_into(&mut keys[column]);
    }
    for (header, meaning) in &options.columns {
        let (header, meaning) = (key_of(header), key_of(meaning));
        let Some(column) = headers.iter().position(|it| key_of(it) == header) else {
            continue;
        };
        let foremost = match &*meaning {
            "id" => "submissionid",
            "time" => "submittedat",
            other => other,
        };
        for key in keys.iter_mut().filter(|it| *it == foremost || **it == meaning) {
            key.clear();
        }
        keys[column] = foremost.to_owned();
    }
    keys
}

/// Whether a column of this name is read.
pub fn is_known_header(header: &str) -> bool {
    let key = key_of(header);
    (SUBMISSIONS.iter().chain(PROBLEMS).chain(USERS))
        .any(|(field, all)| all.split_whitespace().any(|it| spells(&key, it, *field)))
}

/// The error for fields that are missing.
pub fn lacking(cause: impl Display, options: &Options) -> InputError {
    let of_problems = if options.only_submissions {
        ""
    } else {
        "; a problem has problem, and title, url or list"
    };
    InputError::new(
        cause,
        format_args!("a submission has id, time, user, problem and verdict{of_problems}"),
    )
    .offer("to explain a header", Action::ExplainColumn)
}

fn spells(key: &str, spelling: &str, field: Field) -> bool {
    let Some(rest) = key.strip_prefix(spelling) else {
        return false;
    };
    let unit = rest.strip_prefix("in").unwrap_or(rest);
    rest.is_empty()
        || match field {
            Field::Moment | Field::Time if matches!(rest, "utc" | "gmt") => true,
            Field::Moment | Field::Time | Field::Runtime | Field::TimeLimit => {
                TimeUnit::named(unit).is_some()
            }
            Field::Memory => MemoryUnit::named(unit).is_some(),
            _ => false,
        }
}

/// The unit that follows a field's name in a header.
fn unit_in<U: Unit>(key: &str) -> Option<U> {
    let spellings = SUBMISSIONS.iter().chain(PROBLEMS);
    (spellings.flat_map(|it| it.1.split_whitespace())).find_map(|spelling| {
        let rest = key.strip_prefix(spelling)?;
        U::named(rest.strip_prefix("in").unwrap_or(rest))
    })
}

/// A header without what its spellings differ in.
fn key_of(header: &str) -> String {
    bare(header, &['#'])
}
