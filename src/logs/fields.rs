//! The fields that a table may have, and the headers that stand for each.

use super::Judge;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Id,
    Moment,
    /// A bare "time", which may be the moment, the time of day or the running time.
    Time,
    User,
    Problem,
    Contest,
    Verdict,
    Runtime,
    Memory,
    Language,
    Title,
    Link,
    TimeLimit,
    UhuntId,
    List,
    Chapter,
    Section,
    Subsection,
    Tags,
    Rating,
    Solvers,
    Hidden,
    /// With it, users and problems have the names that they have on the site.
    Source,
    DisplayName,
    Groups,
    AtCoder,
    Codeforces,
    Uhunt,
    /// One on any other source, under a header such as "campus handle".
    Handle,
    Starred,
}

pub const FIELDS: usize = Field::Starred as usize + 1;

/// Each field's headers, in lower case and without punctuation. If a table has several, the first here is taken.
pub type Spellings = [(Field, &'static str)];

pub const SUBMISSIONS: &Spellings = &[
    (Field::Id, "submissionid submitid runid solutionid sid subid id submission # no"),
    (Field::Source, "sourcename"),
    (
        Field::Moment,
        "submittedat submissiontime submittime submitted submissiondate submitdate timestamp \
         epochsecond creationtime createdat createtime created datetime date when indate unixtime epoch sbt",
    ),
    (Field::Time, "time"),
    (
        Field::User,
        "user username handle login uname author who userid uid account nickname nick \
         submitter contestant student teamname team teamid name",
    ),
    (
        Field::Problem,
        "problem problemcode problemnumber problemnum problemid task taskid taskcode prob probid \
         num pid problemindex problemslug problemname taskname problemtitle",
    ),
    (Field::Contest, "contestid contest cid"),
    (Field::Verdict, "verdict result judgement judgment outcome judgestatus status ver"),
    (
        Field::Runtime,
        "runtime runningtime executiontime exectime cputime timeconsumed timeused usedtime \
         maxruntime cpu elapsed duration",
    ),
    (Field::Memory, "memory mem memoryused memoryusage memoryconsumed usedmemory exememory"),
    (Field::Language, "language lang programminglanguage languagename languageid compiler lan"),
    (Field::Title, "problemtitle problemname taskname"),
    (Field::Link, "problemurl problemlink"),
];

pub const PROBLEMS: &Spellings = &[
    (
        Field::Problem,
        "problem code problemcode problemnumber num number problemid task taskid id pid slug",
    ),
    (Field::Contest, "contestid contest cid"),
    (Field::Title, "title problemtitle name problemname taskname"),
    (Field::Link, "url link problemurl problemlink href"),
    (Field::TimeLimit, "timelimit"),
    (Field::UhuntId, "uhuntpid"),
    (Field::List, "list listname"),
    (Field::Chapter, "chapter"),
    (Field::Section, "section"),
    (Field::Subsection, "subsection"),
    (Field::Starred, "starred star"),
    (Field::Tags, "tags tag topics"),
    (Field::Rating, "rating difficulty"),
    (Field::Solvers, "solvers solvedcount solvercount dacu"),
    (Field::Hidden, "hidden"),
];

pub const USERS: &Spellings = &[
    (Field::User, "user username login name member student fullname"),
    (Field::DisplayName, "displayname fullname realname name"),
    (Field::Groups, "groups group"),
    (Field::AtCoder, "atcoder atcoderhandle atcoderid atcoderusername"),
    (Field::Codeforces, "codeforces codeforceshandle codeforcesid codeforcesusername cf cfhandle"),
    (Field::Uhunt, "uhunt uhunthandle uva uvahandle uvausername"),
];

pub const HANDLES: [(Field, Judge); 3] = [
    (Field::AtCoder, Judge::AtCoder),
    (Field::Codeforces, Judge::Codeforces),
    (Field::Uhunt, Judge::Uhunt),
];
