//! Makes records of rows, whichever format they came in.

use std::borrow::Cow;
use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use jiff::tz::TimeZone;

use super::columns::{Kind, Layout};
use super::dialects::{Dialect, UHUNT};
use super::fields::Field;
use super::lists::Lists;
use super::numbers::{self, MEMORY, Marks, RUNTIME, TIME_LIMIT, is_absent};
use super::options::{Options, TimeUnit};
use super::people::{labels, parted};
use super::{Place, Sink, uhunt_codes};
use crate::base::dates::{self, Dates};
use crate::base::text::quoted;
use crate::base::{Action, InputError, Message, Verdict, codeforces, names};
use crate::logs::{
    Details, Judge, Origin, ProblemInfo, Profile, Record, Submission, UserInfo, source_name,
};
use crate::ranking::Millis;

/// The cells of a row, without white space around them. A missing one is empty.
pub trait Cells {
    fn cell(&self, column: usize) -> Result<Cow<'_, str>, InputError>;
}

pub struct Row<'a, C> {
    pub layout: &'a Layout,
    pub cells: C,
    pub marks: Marks,
}

impl<C: Cells> Row<'_, C> {
    /// Reads a field, and names it in an error.
    fn read<'r, T>(
        &'r self,
        field: Field,
        parse: impl FnOnce(Cow<'r, str>) -> Result<T, InputError>,
    ) -> Result<T, InputError> {
        match self.layout.column(field) {
            Some(column) => (self.cells.cell(column).and_then(parse))
                .map_err(|error| error.at(&self.layout.headers[column])),
            None => parse(Cow::Borrowed("")),
        }
    }

    fn optional<'r, T>(
        &'r self,
        field: Field,
        parse: impl FnOnce(Cow<'r, str>) -> Result<T, InputError>,
    ) -> Result<Option<T>, InputError> {
        if !self.layout.has(field) {
            return Ok(None);
        }
        self.read(field, |it| (!is_absent(&it)).then(|| parse(it)).transpose())
    }

    fn title(&self, field: Field) -> Result<Option<String>, InputError> {
        self.read(field, |it| names::title(&it))
    }

    /// For a dialect, which knows its judge's headers.
    fn under(&self, key: &str) -> String {
        let column = self.layout.keys.iter().position(|it| it == key);
        column.and_then(|it| self.cells.cell(it).ok()).unwrap_or_default().into_owned()
    }

    /// A letter names a problem only within its contest, so the two are joined: 1874F.
    fn code(&self) -> Result<Cow<'_, str>, InputError> {
        let problem = self.read(Field::Problem, name)?;
        let scope = self.layout.dialect.map(|it| (it.scope)(&|key| self.under(key)));
        if let Some(scope) = scope.filter(|it| !is_absent(it)) {
            return name(format!("{scope}-{problem}").into());
        }
        if let [b'A'..=b'Z' | b'a'..=b'z'] | [b'A'..=b'Z', b'0'..=b'9'] = problem.as_bytes()
            && let Some(contest) = self.optional(Field::Contest, Ok)?
        {
            // A judge's own 1-A must not be taken for Codeforces's 1A.
            let is_bare = contest.parse::<u32>().is_ok() && self.layout.dialect.is_none();
            let joint = if is_bare { "" } else { "-" };
            return name(format!("{contest}{joint}{problem}").into());
        }
        Ok(problem)
    }
}

fn name(text: Cow<'_, str>) -> Result<Cow<'_, str>, InputError> {
    names::name(&text)?;
    Ok(text)
}

/// The state of reading one file.
pub struct Rows<'a> {
    pub options: &'a Options,
    /// Where the row being read stands.
    pub place: Place,
    pub dates: Dates,
    pub lists: Lists,
    pub notes: BTreeSet<&'static str>,
    /// What the file has said of its own source.
    pub declared: Origin,
    /// As the sink knows it.
    origin: Origin,
    /// For a judge whose dates are in UTC.
    utc_dates: Dates,
    sink: &'a mut Sink<'a>,
    /// The spellings met so far, since a log repeats a handful.
    verdicts: HashMap<String, Verdict>,
    /// The problems whose facts came along with a submission.
    described: HashSet<String>,
    profiles: HashMap<String, Profile>,
}

impl<'a> Rows<'a> {
    pub fn new(options: &'a Options, sink: &'a mut Sink<'a>) -> Self {
        Self {
            options,
            place: Place::default(),
            dates: Dates::new(options.time_zone.clone(), options.date_order),
            lists: Lists::default(),
            notes: BTreeSet::new(),
            declared: Origin::default(),
            origin: Origin::default(),
            utc_dates: Dates::new(Some(TimeZone::UTC), options.date_order),
            sink,
            verdicts: HashMap::default(),
            described: HashSet::default(),
            profiles: HashMap::default(),
        }
    }

    pub fn emit(&mut self, record: Record<'_>) -> Result<(), InputError> {
        (self.sink)(self.place, record)
    }

    /// Says whose the next records are. `exported` is the source that a row names for itself.
    #[inline]
    pub fn enter(&mut self, judge: Option<&str>, exported: Option<&str>) -> Result<(), InputError> {
        let source =
            exported.or(self.options.source.as_deref()).or(self.declared.source.as_deref());
        let (judge, has_site_names) =
            (judge.or(self.declared.judge.as_deref()), exported.is_some());
        let known = &self.origin;
        if (source, judge, has_site_names)
            == (known.source.as_deref(), known.judge.as_deref(), known.has_site_names)
        {
            return Ok(());
        }
        let source = source.map(source_name).transpose()?;
        self.origin = Origin { source, judge: judge.map(str::to_owned), has_site_names };
        self.emit(Record::Origin(self.origin.clone()))
    }

    /// Hands over the lists, which only now are whole, and returns the notes.
    pub fn finish(mut self) -> Result<Vec<Message>, InputError> {
        for list in std::mem::take(&mut self.lists.all) {
            self.emit(Record::List(list))?;
        }
        if self.dates.saw_small_number {
            self.notes.insert("some times are before 1980, since a number is read as Unix seconds");
        }
        let zone = self.dates.assumed_utc.then(|| {
            Message::new("dates with no time zone were read as UTC")
                .offer("for another zone", Action::SetTimeZone)
        });
        Ok(zone.into_iter().chain(self.notes.into_iter().map(Message::new)).collect())
    }

    pub fn take(&mut self, row: &Row<impl Cells>) -> Result<(), InputError> {
        let exported = row.optional(Field::Source, Ok)?;
        self.enter(row.layout.judge_name(), exported.as_deref())?;
        match row.layout.kind {
            Kind::Submissions => self.submission(row),
            Kind::Problems => self.problem(row),
            Kind::Users => self.user(row),
        }
    }

    /// An empty cell says nothing, so that a sheet that is half filled in removes no handle.
    fn user(&mut self, row: &Row<impl Cells>) -> Result<(), InputError> {
        let all = |field| row.optional(field, |it| Ok(Vec::from_iter(parted(&it))));
        let name = row.read(Field::User, name)?.into_owned();
        // A user may have a row for each group or handle.
        let profile = self.profiles.entry(name.clone()).or_default();
        profile.display_name = row.title(Field::DisplayName)?.or(profile.display_name.take());
        if let Some(groups) = all(Field::Groups)? {
            profile.groups.get_or_insert_default().extend(groups);
        }
        for (field, source) in row.layout.handles() {
            if let Some(handles) = all(field)? {
                profile.handles.entry(source).or_default().extend(handles);
            }
        }
        let profile = profile.clone();
        self.emit(Record::User(Box::new(UserInfo {
            name,
            former: Vec::new(),
            profile: profile.checked()?,
        })))
    }

    fn submission(&mut self, row: &Row<impl Cells>) -> Result<(), InputError> {
        let (options, layout) = (self.options, row.layout);
        let id = row.read(Field::Id, |it| numbers::id(&it))?;
        let (time, runtime) = self.moment(row)?;
        let mut submission = Submission {
            id,
            time,
            user: row.read(Field::User, name)?,
            problem: row.code()?,
            verdict: row
                .read(Field::Verdict, |it| self.verdict(&it, layout.judge, layout.dialect))?,
            runtime: self.duration(row, runtime)?,
            memory_kb: row.optional(Field::Memory, |it| {
                numbers::amount(&it, layout.memory_unit.or(options.memory_unit), row.marks)
                    .map_err(|fault| MEMORY.explain(fault, &it))
            })?,
            language: row.optional(Field::Language, name)?,
        };
        self.drop_point_zero(row, &mut submission)?;
        if let Some(dialect) = layout.dialect {
            let Some(verdict) = (dialect.amend)(submission.verdict, &|key| row.under(key)) else {
                self.notes.insert("the judge's trial runs were left out");
                return Ok(());
            };
            submission.verdict = verdict.on_site();
            submission.language =
                submission.language.map(|it| dialect.language(&it).map_or(it, Cow::Borrowed));
        }
        if layout.judge == Some(Judge::Uhunt) {
            let pid = row.read(Field::UhuntId, |it| uhunt_codes::pid(&it))?;
            submission.problem = uhunt_codes::code(pid, options)?.into();
            submission.language = submission.language.and_then(|it| uhunt_codes::language(&it));
            submission.memory_kb = submission.memory_kb.filter(|&it| it > 0);
        }
        let has_facts = layout.has(Field::Title) || layout.has(Field::Link);
        if (has_facts || layout.judge == Some(Judge::AtCoder)) && self.is_new(&submission.problem) {
            let facts = self.facts(row, submission.problem.to_string())?;
            self.emit(facts.into())?;
        }
        self.emit(Record::Submission(submission))
    }

    /// A data frame may write every number with a point, and problem `100.0` is then `100`.
    /// The id tells, since a code may also be `1.0` in its own right.
    fn drop_point_zero(
        &mut self,
        row: &Row<impl Cells>,
        submission: &mut Submission,
    ) -> Result<(), InputError> {
        for name in [&mut submission.user, &mut submission.problem] {
            let Some(whole) = name.strip_suffix(".0").filter(|it| it.parse::<u64>().is_ok()) else {
                continue;
            };
            if row.read(Field::Id, |id| Ok(id.ends_with(".0")))? {
                *name = whole.to_owned().into();
            } else {
                self.notes.insert("some users or problems end in .0, and 100.0 is not 100");
            }
        }
        Ok(())
    }

    /// Whether no submission has described the problem yet.
    pub fn is_new(&mut self, code: &str) -> bool {
        !self.described.contains(code) && self.described.insert(code.to_owned())
    }

    /// When it was submitted, and which field holds the running time.
    fn moment(&mut self, row: &Row<impl Cells>) -> Result<(u32, Field), InputError> {
        let (mut moment, mut runtime) = (Field::Moment, Field::Runtime);
        if !row.layout.has(Field::Moment) {
            if let Some(time_of) = row.layout.dialect.and_then(|it| it.time_of_id) {
                let undated =
                    || InputError::new("this id holds no date", "give the judge's own _id");
                return Ok((row.read(Field::Id, |it| time_of(&it).ok_or_else(undated))?, runtime));
            }
            moment = Field::Time;
        } else if let Some(time) = row.optional(Field::Time, Ok)? {
            let date = row.read(Field::Moment, Ok)?;
            if dates::is_clock(&time) && dates::lacks_clock(&date) {
                let joined = row.read(moment, |_| self.dates.seconds(&format!("{date} {time}")))?;
                return Ok((joined, runtime));
            } else if dates::is_moment(&time) {
                moment = Field::Time;
            } else if !row.layout.has(Field::Runtime) {
                runtime = Field::Time;
            }
        }
        let is_utc = row.layout.dialect.is_some_and(|it| it.is_utc);
        let dates = if is_utc { &mut self.utc_dates } else { &mut self.dates };
        Ok((row.read(moment, |it| dates.seconds(&it))?, runtime))
    }

    fn duration(&self, row: &Row<impl Cells>, field: Field) -> Result<Option<Millis>, InputError> {
        let unit: Option<TimeUnit> = row.layout.time_unit.or(self.options.runtime_unit);
        let measure = if field == Field::TimeLimit { &TIME_LIMIT } else { &RUNTIME };
        row.optional(field, |it| {
            (numbers::amount(&it, unit, row.marks).map(Millis))
                .map_err(|fault| measure.explain(fault, &it))
        })
    }

    pub fn verdict(
        &mut self,
        text: &str,
        judge: Option<Judge>,
        dialect: Option<&Dialect>,
    ) -> Result<Verdict, InputError> {
        const MOST_REMEMBERED: usize = 1000;
        let is_plain = judge.is_none() && dialect.is_none();
        if is_plain && let Some(&verdict) = self.verdicts.get(text) {
            return Ok(verdict);
        }
        let mut given = self.options.verdicts.iter().rev();
        let given = given.find(|it| names::folded(&it.0) == names::folded(text));
        let verdict =
            given.and_then(|it| verdict_named(&it.1)).or_else(|| match (judge, number_in(text)) {
                // Elsewhere these mean other things: on some judges, 0 is accepted.
                (Some(Judge::Uhunt), Some(0)) => Some(Verdict::Pending),
                (Some(Judge::Uhunt), Some(number)) => Dialect::named(UHUNT)?.verdict(number),
                (_, Some(number)) => dialect?.verdict(number),
                _ if is_absent(text) => {
                    self.notes.extend(
                        dialect
                            .is_none()
                            .then_some("submissions with no verdict were read as pending"),
                    );
                    Some(Verdict::Pending)
                }
                (Some(Judge::Codeforces), _) => verdict_named(codeforces::usual_spelling(text)),
                _ => verdict_named(text),
            });
        let verdict = verdict.ok_or_else(|| {
            let codes = Verdict::ON_SITE.map(Verdict::site_code).join(", ");
            let error = match number_in(text).filter(|_| is_plain) {
                Some(number) => InputError::new(
                    format_args!("{number} is another verdict on each judge"),
                    format_args!("write one of {codes}"),
                )
                .offer("to name the judge", Action::NameJudge),
                None => InputError::new(
                    format_args!("{} is not a known verdict", quoted(text)),
                    format_args!("write one of {codes}"),
                ),
            };
            error.offer("to say which it means", Action::ExplainVerdict(text.to_owned()))
        })?;
        if is_plain && self.verdicts.len() < MOST_REMEMBERED && text.len() < 100 {
            self.verdicts.insert(text.to_owned(), verdict);
        }
        Ok(verdict)
    }

    fn problem(&mut self, row: &Row<impl Cells>) -> Result<(), InputError> {
        let code = row.code()?.into_owned();
        if row.layout.is_list(self.options) {
            let list = row.read(Field::List, |it| match &*it {
                "" if row.layout.has(Field::List) => Ok(self.options.list.clone()),
                given => Lists::name(given, self.options).map(Some),
            })?;
            let mut headings = Vec::new();
            for field in [Field::Chapter, Field::Section, Field::Subsection] {
                headings.extend(row.title(field)?);
            }
            let starred = row.optional(Field::Starred, |it| is_yes(&it))?;
            if let Some(list) = list {
                self.lists.continue_section(&list, headings)?;
                self.lists.add(code.clone(), starred.unwrap_or(false))?;
            }
        }
        let facts = self.facts(row, code)?;
        // A list may name problems that the site does not have.
        if facts.has_facts() || !row.layout.is_list(self.options) {
            self.emit(facts.into())?;
        }
        Ok(())
    }

    fn facts(&mut self, row: &Row<impl Cells>, code: String) -> Result<ProblemInfo, InputError> {
        let judges = |dialect: &Dialect| (dialect.is_hidden)(&|key| row.under(key));
        let is_hustojs =
            row.layout.column(Field::Tags).is_some_and(|it| row.layout.keys[it] == "source");
        let (rating, solvers) = (
            row.optional(Field::Rating, |it| Ok(numbers::rating(&it)))?,
            row.optional(Field::Solvers, |it| Ok(numbers::count(&it)))?,
        );
        if rating == Some(None) || solvers == Some(None) {
            self.notes
                .insert("some ratings or counts of solvers are no numbers, and were left out");
        }
        let details = Details {
            tags: row.optional(Field::Tags, |it| match is_hustojs {
                true => labels(it.split_whitespace().map(str::to_owned)),
                false => labels(parted(&it)),
            })?,
            // Judges write 0 for none.
            rating: rating.flatten().filter(|&it| it != 0),
            solvers: solvers.flatten(),
            hidden_by_judge: match row.layout.dialect {
                Some(dialect) => judges(dialect),
                None => row.optional(Field::Hidden, |it| is_yes(&it))?,
            },
            ..Details::default()
        };
        let mut facts = ProblemInfo {
            details,
            title: row.title(Field::Title)?,
            url: row.optional(Field::Link, |it| names::link(&it))?,
            time_limit: self.duration(row, Field::TimeLimit)?,
            uhunt_pid: row.optional(Field::UhuntId, |it| uhunt_codes::pid(&it))?,
            code,
        };
        if facts.url.is_none() {
            facts.url = match (row.layout.judge, row.optional(Field::Contest, name)?) {
                (Some(Judge::AtCoder), Some(contest)) => {
                    Some(format!("https://atcoder.jp/contests/{contest}/tasks/{}", facts.code))
                }
                (Some(Judge::Uhunt), _) => facts.uhunt_pid.map(uhunt_codes::link),
                _ => None,
            };
        }
        Ok(facts)
    }
}

fn is_yes(text: &str) -> Result<bool, InputError> {
    match &*text.to_lowercase() {
        "true" | "yes" | "y" | "1" | "x" | "*" | "★" => Ok(true),
        "false" | "no" | "n" | "0" => Ok(false),
        _ => Err(InputError::new(
            format_args!("{} is neither yes nor no", quoted(text)),
            "write yes or no, or leave it empty",
        )),
    }
}

/// The number that stands for a verdict, perhaps with its meaning behind it.
fn number_in(text: &str) -> Option<i16> {
    let number = text.split(['(', ':']).next()?.trim();
    number.strip_suffix(".0").unwrap_or(number).parse().ok().filter(|_| !text.starts_with('+'))
}

/// The verdict that this spells in a log.
pub fn verdict_named(text: &str) -> Option<Verdict> {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    // AtCoder shows "3/15" and "3/15 WA" while it judges. A full "15/15" could be a score.
    if let Some((done, rest)) = text.split_once('/')
        && let Some(all) = rest.split_whitespace().next()
        && is_number(done)
        && is_number(all)
    {
        return (done.trim() != all || rest.trim() != all).then_some(Verdict::Pending);
    }
    Verdict::named(text).map(Verdict::on_site).filter(|_| !text.starts_with(['-', '+']))
}
