//! Finds the column that names the teams, and takes each name apart from what surrounds it.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::header::Header;
use super::sample::Sample;
use super::words::{self, Role};
use crate::contest::Team;
use crate::formats::board::cell::tokens::{CLOCK, MINUS_NUMBER, Tokens};
use crate::formats::board::table::Row;
use crate::formats::board::table::markup::{self, AFFILIATION, BADGE};
use crate::formats::disqualification;

/// What the lines of the name cells hold, where the markup does not say.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Lines {
    OneName,
    NameThenSchool,
    NameThenMembers,
    SchoolThenName,
    LoginThenName,
}

#[derive(Clone, Debug)]
pub struct Names {
    pub column: usize,
    lines: Lines,
    rank: Option<usize>,
    affiliation: Option<usize>,
    official: Option<usize>,
    /// The column that is headed "Disqualified".
    struck: Option<usize>,
    surname: Option<usize>,
    /// The other columns with text.
    others: Vec<usize>,
    /// Those of them that name the team's school, site, account or members.
    aliases: Vec<usize>,
}

impl Names {
    /// A name to be taken as it stands, after a rank if there is room for one.
    pub fn in_column(column: usize) -> Self {
        Self {
            column,
            lines: Lines::OneName,
            rank: column.checked_sub(1),
            affiliation: None,
            official: None,
            struck: None,
            surname: None,
            others: Vec::new(),
            aliases: Vec::new(),
        }
    }

    /// `is_result` tells the columns of the problems and the totals.
    pub fn find(
        header: &Header<'_>,
        sample: &Sample<'_>,
        is_result: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let texts =
            |column| sample.rows.iter().map(move |row: &Row<'_>| markup::plain(row.cell(column)));
        let distinct =
            |column| texts(column).filter(|text| !text.is_empty()).collect::<HashSet<_>>().len();
        let free: Vec<_> = sample.columns().filter(|&column| !is_result(column)).collect();
        let is_text = |column: &usize| sample.is_text(*column) && distinct(*column) > 0;
        let fitness = |&column: &usize| {
            let (distinct, role) = (distinct(column), header.role(column));
            let is_login = is_login_series(texts(column));
            let priority = match role {
                Some(Role::Name(_)) if is_login => 2,
                Some(Role::Name(priority)) => 3 + priority,
                // In Portuguese, a "Time" of words is a team.
                Some(Role::Penalty) => 3,
                None => 1,
                Some(_) => 0,
            };
            let is_varied = distinct * 2 > sample.rows.len();
            let mostly = |test: fn(&str) -> bool| {
                texts(column).filter(|text| test(text)).count() * 2 > sample.rows.len()
            };
            let is_wordy = mostly(|text| text.contains(char::is_alphabetic));
            let is_country = mostly(|text| {
                text.len() <= 3 && text.bytes().all(|byte| byte.is_ascii_uppercase())
            });
            let is_school = mostly(words::names_school);
            (
                is_varied && is_wordy && !mostly(is_uuid),
                priority,
                !is_country,
                !is_school,
                !is_login,
                distinct,
                Reverse(column),
            )
        };
        let candidates = free.iter().copied().filter(|it| {
            is_text(it) || matches!(header.role(*it), Some(Role::Name(_))) && distinct(*it) > 0
        });
        let column = candidates.max_by_key(fitness)?;

        let has_ranks = |&&column: &&usize| {
            let ranked =
                sample.rows.iter().filter(|row| leading_number(row.spanning(column)).is_some());
            ranked.count() * 3 >= sample.rows.len()
        };
        let ranks = || free.iter().filter(has_ranks).copied();
        let headed_rank = ranks().find(|&it| header.role(it) == Some(Role::Rank));
        let affiliation = free
            .iter()
            .copied()
            .find(|it| *it != column && header.role(*it) == Some(Role::Affiliation) && is_text(it));
        let is_alias = |column: &usize| match header.role(*column) {
            Some(role) => {
                matches!(role, Role::Name(_) | Role::Surname | Role::Affiliation | Role::Other)
            }
            None => is_text(column) && distinct(*column) * 2 > sample.rows.len(),
        };
        Some(Self {
            column,
            aliases: free.iter().copied().filter(is_alias).collect(),
            lines: lines_of(
                sample
                    .rows
                    .iter()
                    .map(|row| markup::lines(row.cell(column), |aside| aside.is_none()))
                    .collect(),
            ),
            rank: headed_rank.or_else(|| {
                ranks().rfind(|&it| {
                    it < column && header.role(it).is_none_or(|role| matches!(role, Role::Name(_)))
                })
            }),
            affiliation,
            official: header.column_with(Role::Official),
            struck: free
                .iter()
                .copied()
                .find(|&it| header.heading(it).is_some_and(|it| disqualification::is_mark(&it))),
            surname: header.column_with(Role::Surname).filter(|&it| it != column),
            others: free
                .iter()
                .copied()
                .filter(|it| {
                    *it != column
                        && (is_text(it)
                            || matches!(header.role(*it), Some(Role::Remark | Role::Other)))
                })
                .collect(),
        })
    }

    /// The columns that tell teams apart.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        self.others.iter().copied().chain([self.column])
    }

    /// Whether a row has no text that could name a team.
    pub fn is_blank(&self, row: Row<'_>) -> bool {
        self.columns().all(|column| markup::plain(row.cell(column)).is_empty())
    }

    /// Whether a column says who a team is, so that no word in it is the jury's.
    pub fn is_naming(&self, column: usize) -> bool {
        column == self.column || self.aliases.contains(&column)
    }

    pub fn has_ranks(&self) -> bool {
        self.rank.is_some()
    }

    pub fn rank(&self, row: Row<'_>) -> Option<u32> {
        leading_number(row.spanning(self.rank?))
    }

    /// The team that a row names. It has no id yet.
    pub fn team(&self, row: Row<'_>) -> Team {
        let cell = row.cell(self.column);
        let mut lines = markup::lines(cell, |aside| aside.is_none());
        let mut team = Team::default();
        if lines.is_empty() {
            lines = markup::lines(cell, markup::is_shown);
        } else if cell.contains([AFFILIATION, BADGE]) {
            team.affiliation = markup::aside(cell, AFFILIATION);
            let badges = markup::parts(cell).filter(|&(aside, _)| aside == Some(BADGE));
            team.badges =
                badges.map(|(_, text)| markup::plain(text)).filter(|it| !it.is_empty()).collect();
        }
        let (name, school) = match (self.lines, lines.as_slice()) {
            (Lines::NameThenSchool, [name, school, ..])
            | (Lines::SchoolThenName, [school, name, ..]) => (name.clone(), Some(school.clone())),
            (Lines::NameThenMembers, [name, ..]) | (Lines::LoginThenName, [_, name, ..]) => {
                (name.clone(), None)
            }
            _ => (lines.join(" "), None),
        };
        let in_column = |column: Option<usize>| {
            column.map(|it| markup::plain(row.cell(it))).filter(|it| !it.is_empty())
        };
        team.name =
            in_column(self.surname).into_iter().fold(name, |first, last| format!("{first} {last}"));
        team.affiliation =
            in_column(self.affiliation).or(team.affiliation).or(school).map(without_place);
        team.disqualified = in_column(self.struck).is_some_and(|answer| words::means_yes(&answer));
        team.unofficial = in_column(self.official).is_some_and(|answer| words::means_no(&answer))
            || (0..self.column).any(|column| row.cell(column) == "*")
            || team.badges.iter().any(|badge| words::names_guests(badge));
        team
    }

    /// Drops what a person would not say, and names a team that has no name.
    pub fn tidy(&self, team: &mut Team, row: Row<'_>) {
        let name = team.name.trim_start_matches(['🏆', '🥇', '🥈', '🥉', '♥']);
        let name = if name.starts_with(' ') { name.trim_start() } else { &team.name };
        let echoed = name
            .strip_suffix(')')
            .and_then(|it| it.split_once('('))
            .filter(|(a, b)| a.trim() == *b);
        let name = echoed.map_or(name, |(_, once)| once);

        if name.is_empty() {
            let mut others = self.others.iter().map(|&column| markup::plain(row.cell(column)));
            team.name = others
                .find(|text| text.contains(char::is_alphanumeric))
                .unwrap_or_else(|| "(no name)".to_owned());
        } else if name.len() < team.name.len() {
            team.name = name.to_owned();
        }
    }
}

/// The 39 of `39`, `39.`, `39-40` or `39th`.
fn leading_number(cell: &str) -> Option<u32> {
    let tokens = Tokens::of(cell);
    let first = tokens.values().next().filter(|first| !first.is(CLOCK | MINUS_NUMBER))?;
    let begins_with_word = || markup::plain(cell).starts_with(char::is_alphabetic);
    u32::try_from(first.value).ok().filter(|_| !(tokens.has_words && begins_with_word()))
}

/// `Keio [2/11]` gives the team's place among its school's teams.
fn without_place(school: String) -> String {
    let split = school.strip_suffix(']').and_then(|it| it.rsplit_once('['));
    let is_place = |text: &str| text.contains('/') && !text.contains(char::is_alphabetic);
    split.filter(|(_, it)| is_place(it)).map(|(it, _)| it.trim_end().to_owned()).unwrap_or(school)
}

/// A missing logo may be shown as its id.
fn is_uuid(text: &str) -> bool {
    text.len() >= 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
}

/// Whether most texts are one word with different numbers, as `team_191` and `team_596` are, or
/// are serial numbers such as `CS21-045`.
fn is_login_series(texts: impl Iterator<Item = String>) -> bool {
    fn stem(text: &str) -> Option<&str> {
        let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
        (stem.len() < text.len() && !stem.contains(' ')).then_some(stem)
    }
    let is_serial =
        |text: &&String| text.bytes().filter(u8::is_ascii_digit).count() * 2 > text.len();
    let texts: Vec<_> = texts.collect();
    let stems = || texts.iter().filter_map(|text| stem(text));
    let commonest = stems().map(|stem| stems().filter(|&other| other == stem).count()).max();
    commonest.unwrap_or(0).max(texts.iter().filter(is_serial).count()) * 4 > texts.len() * 3
}

fn lines_of(cells: Vec<Vec<String>>) -> Lines {
    let split: Vec<_> = cells.iter().filter(|lines| lines.len() > 1).collect();
    let line = |index: usize| split.iter().map(move |lines| lines[index].clone());
    let distinct = |index| line(index).collect::<HashSet<_>>().len();
    let schools = |index| line(index).filter(|text| words::names_school(text)).count();
    let is_school =
        |index: usize| schools(index) > schools(1 - index) || distinct(index) < distinct(1 - index);
    if split.len() * 2 <= cells.len() {
        Lines::OneName
    } else if (split.len() > 1 || split[0][0].starts_with("team"))
        && is_login_series(line(0))
        && !is_school(1)
    {
        Lines::LoginThenName
    } else if is_school(1) {
        Lines::NameThenSchool
    } else if distinct(0) < distinct(1) && schools(0) * 3 > split.len() {
        Lines::SchoolThenName
    } else {
        Lines::NameThenMembers
    }
}
