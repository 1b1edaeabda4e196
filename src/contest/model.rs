//! The one model that every reader yields and every output is computed from.

use super::{ContestTime, Rule, by_minute};
use crate::base::names::{folded, search_key};
use crate::base::text::quoted;
use crate::base::{Action, InputError, Verdict};

/// Invariants, which `formats::read` establishes: runs are in order of [`When`]; team ids and
/// problem labels are unique; there are no hidden teams; every run counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Contest {
    pub title: Option<String>,
    pub start: Option<jiff::Timestamp>,
    pub length: Learned<ContestTime>,
    /// How long before the end the public board froze.
    pub freeze_length: Option<ContestTime>,
    pub rule: Learned<Rule>,
    /// Times are known to the minute, but the printed totals count their seconds too.
    pub hides_seconds: bool,
    pub problems: Vec<Problem>,
    pub teams: Vec<Team>,
    pub runs: Vec<Run>,
}

/// A fact about the contest, with how it is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Learned<T> {
    pub value: T,
    pub origin: Origin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The ICPC's, for want of better.
    Assumed,
    /// The file states it, or its format fixes it.
    Stated,
    /// It reproduces the file's totals.
    Inferred,
    /// The user gave it.
    Given,
}

impl<T> Learned<T> {
    pub fn new(value: T, origin: Origin) -> Self {
        Self { value, origin }
    }

    pub fn stated(value: T) -> Self {
        Self::new(value, Origin::Stated)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problem {
    pub label: String,
    pub title: Option<String>,
}

impl Problem {
    /// The label of a problem that has none: A to Z, then AA, AB and so on.
    pub fn default_label(index: usize) -> String {
        let last = char::from(b'A' + (index % 26) as u8);
        match index / 26 {
            0 => last.to_string(),
            before => format!("{}{last}", Self::default_label(before - 1)),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Team {
    pub id: String,
    pub name: String,
    pub affiliation: Option<String>,
    /// Categories, regions and the like.
    pub badges: Vec<String>,
    /// A guest, a virtual entrant or a spectator.
    pub unofficial: bool,
    /// It is shown, and counts for nothing.
    pub disqualified: bool,
    pub adjustment: Adjustment,
    pub printed: Option<Printed>,
}

impl Team {
    /// What teams are sorted by, where nothing else decides.
    pub fn name_key(&self) -> (String, &str, Option<&str>) {
        (self.name.to_lowercase(), &self.name, self.affiliation.as_deref())
    }

    /// Why it has no official rank, if it has none.
    pub fn mark(&self) -> Option<&'static str> {
        self.disqualified.then_some("disqualified").or(self.unofficial.then_some("unofficial"))
    }
}

/// How a team's official result differs from that of its cells. It counts once the contest is over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Adjustment {
    pub penalty: ContestTime,
    /// Its place among teams of equal solves and penalty, from 0, if the rule does not give it.
    pub tie_place: u32,
}

impl Adjustment {
    pub const NONE: Self = Self { penalty: ContestTime::ZERO, tie_place: 0 };
}

/// A team's result as the source itself gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Printed {
    pub solved: Option<u32>,
    pub penalty: Option<ContestTime>,
    pub rank: Option<u32>,
    /// The board was ranked by this penalty, so it is the result whatever the cells give.
    pub stands: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// An index into [`Contest::teams`].
    pub team: u32,
    /// An index into [`Contest::problems`].
    pub problem: u16,
    pub when: When,
    pub verdict: Verdict,
}

/// When a run was sent. A final board counts wrong tries but does not time them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// An accepted run always has this form.
    At(ContestTime),
    /// At an unknown time, before the team's run on this problem at this time.
    Before(ContestTime),
    Unknown,
}

impl When {
    /// The time by which the run had certainly been sent, if that is before the very end.
    pub fn latest(self) -> Option<ContestTime> {
        match self {
            Self::At(time) | Self::Before(time) => Some(time),
            Self::Unknown => None,
        }
    }

    pub fn exact(self) -> Option<ContestTime> {
        match self {
            Self::At(time) => Some(time),
            Self::Before(_) | Self::Unknown => None,
        }
    }

    /// The key that runs are sorted by.
    pub fn order(self) -> (i64, bool) {
        let millis = self.latest().map_or(i64::MAX, ContestTime::millis);
        (millis, matches!(self, Self::At(_)))
    }
}

impl Default for Contest {
    fn default() -> Self {
        Self {
            title: None,
            start: None,
            length: Learned::new(ContestTime::from_minutes(300), Origin::Assumed),
            freeze_length: None,
            rule: Learned::new(Rule::ICPC, Origin::Assumed),
            hides_seconds: false,
            problems: Vec::new(),
            teams: Vec::new(),
            runs: Vec::new(),
        }
    }
}

impl Contest {
    pub fn shown_title(&self) -> &str {
        self.title.as_deref().unwrap_or("Contest")
    }

    /// Puts the runs in time order. Runs of the same time keep their order.
    pub fn sort_runs(&mut self) {
        by_minute::sort(&mut self.runs, |run| run.when.order());
    }

    /// Removes the teams that `keep` refuses, and their runs. It is given each team and its index.
    pub fn retain_teams(&mut self, mut keep: impl FnMut(usize, &Team) -> bool) {
        let mut new_index = Vec::with_capacity(self.teams.len());
        let mut kept = 0;
        self.teams.retain(|team| {
            let stays = keep(new_index.len(), team);
            new_index.push(stays.then_some(kept));
            kept += u32::from(stays);
            stays
        });
        self.runs
            .retain_mut(|run| new_index[run.team as usize].map(|new| run.team = new).is_some());
    }

    /// The length or, if there is overtime, the end of the last run's minute.
    pub fn end(&self) -> ContestTime {
        let after_last =
            self.last_run_time().map(|time| time.floor_to_minute() + ContestTime::MINUTE);
        self.length.value.max(after_last.unwrap_or_default())
    }

    /// When the official result takes effect: at the end or, after overtime, with the last run.
    pub fn settled_at(&self) -> ContestTime {
        self.length.value.max(self.last_run_time().unwrap_or_default())
    }

    fn last_run_time(&self) -> Option<ContestTime> {
        self.runs.iter().rev().find_map(|run| run.when.latest())
    }

    /// Each team's place in the order of names. The order of the source would give away the
    /// final ranking.
    pub fn name_order(&self) -> Vec<u32> {
        self.places_by_name(|_| false)
    }

    /// Gives the teams new ids. One from a row's position would give away the final ranking.
    pub fn number_teams(&mut self) {
        let name_order = self.name_order();
        for (team, place) in self.teams.iter_mut().zip(name_order) {
            team.id = (place + 1).to_string();
        }
    }

    /// Each team's place among equal teams on a board: by name, with the disqualified last.
    pub fn tie_order(&self) -> Vec<u32> {
        self.places_by_name(|team| team.disqualified)
    }

    /// The teams' indexes, in the order of their names.
    pub(super) fn by_name(&self, goes_last: fn(&Team) -> bool) -> Vec<usize> {
        let key = |team| (goes_last(team), Team::name_key(team), &team.id);
        let keys = Vec::from_iter(self.teams.iter().map(key));
        let mut by_name = Vec::from_iter(0..keys.len());
        by_name.sort_by_key(|&index| &keys[index]);
        by_name
    }

    fn places_by_name(&self, goes_last: fn(&Team) -> bool) -> Vec<u32> {
        let mut places = vec![0; self.teams.len()];
        for (place, index) in (0..).zip(self.by_name(goes_last)) {
            places[index] = place;
        }
        places
    }

    /// The teams with this name, else with this id, else with this name but for its accents, else
    /// with it in their name or affiliation.
    pub fn teams_matching(&self, typed: &str) -> Result<Vec<usize>, InputError> {
        let (name, key) = (folded(typed), search_key(typed));
        let has_part = |text: &String| !key.is_empty() && search_key(text).contains(&key);
        let tests: [&dyn Fn(&Team) -> bool; 4] = [
            &|team| folded(&team.name) == name,
            &|team| team.id == typed,
            &|team| search_key(&team.name) == key,
            &|team| has_part(&team.name) || team.affiliation.iter().any(has_part),
        ];
        let matching = |test: &dyn Fn(&Team) -> bool| {
            Vec::from_iter((0..self.teams.len()).filter(|&team| test(&self.teams[team])))
        };
        tests.into_iter().map(matching).find(|teams| !teams.is_empty()).ok_or_else(|| {
            let cause = format_args!("no team matches {}", quoted(typed));
            InputError::new(cause, "a part of the name will do")
                .offer("to list the teams", Action::ListTeams)
        })
    }

    /// The runs in order, each with a time, for formats that cannot say "unknown".
    ///
    /// An untimed try gets the second before its bound, since some readers reorder equal times.
    pub fn runs_with_invented_times(&self) -> Vec<(ContestTime, Run)> {
        let end = self.end();
        let just_before = |time: ContestTime| (time - ContestTime::SECOND).max(ContestTime::ZERO);
        let time_of = |run: &Run| match run.when {
            When::At(time) => time,
            When::Before(time) => just_before(time),
            When::Unknown => just_before(end),
        };
        let mut runs: Vec<_> = self.runs.iter().map(|run| (time_of(run), *run)).collect();
        runs.sort_by_key(|&(time, _)| time);
        runs
    }
}

#[cfg(test)]
impl Contest {
    /// Builds a contest from (team, problem, second, verdict); problems are lettered from A.
    pub(crate) fn of_runs(runs: &[(&str, char, i64, Verdict)]) -> Self {
        let mut contest = Self::default();
        for &(name, letter, second, verdict) in runs {
            let known = contest.teams.iter().position(|team| team.name == name);
            let team = known.unwrap_or_else(|| {
                contest.teams.push(Team { id: name.into(), name: name.into(), ..Team::default() });
                contest.teams.len() - 1
            });
            let problem = letter as u16 - 'A' as u16;
            for index in contest.problems.len()..=problem.into() {
                contest
                    .problems
                    .push(Problem { label: Problem::default_label(index), title: None });
            }
            let when = When::At(ContestTime::from_seconds(second));
            contest.runs.push(Run { team: team as u32, problem, when, verdict });
        }
        contest.sort_runs();
        contest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_go_on_past_z() {
        let labels = [0, 25, 26, 27, 701, 702].map(Problem::default_label);
        assert_eq!(labels, ["A", "Z", "AA", "AB", "ZZ", "AAA"]);
    }

    #[test]
    fn a_removed_team_takes_its_runs_along() {
        let mut contest =
            Contest::of_runs(&[("X", 'A', 1, Verdict::Accepted), ("Y", 'A', 2, Verdict::Accepted)]);
        contest.retain_teams(|_, team| team.name != "X");
        assert_eq!(contest, Contest::of_runs(&[("Y", 'A', 2, Verdict::Accepted)]));
    }
}
