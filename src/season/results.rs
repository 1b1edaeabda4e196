//! Puts the contests together as each team's season.
//!
//! Invariant: it holds only results that anyone may see. A practice counts once it is revealed, and no
//! contest counts while another practice of its field is under way.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use rayon::prelude::*;

use super::forecast::{Field, Forecast, Model, Strength, Who};
use super::outing::{HABITS, Habit, mean};
use super::record::{Basis, Record};
use super::strengths::{Strengths, Trend, id_of};
use super::upsolving::Later;
use super::{Club, ClubTeam, Mark, Outing, Place};
use crate::base::InputError;
use crate::base::names::folded;
use crate::contest::Contest;

use crate::practice::Practice;
use crate::site::Site;

pub struct Season {
    /// Those in which a team of the roster has a result, oldest first.
    pub events: Vec<Arc<Event>>,
    /// The roster, in order of name.
    pub teams: Vec<TeamSeason>,
    /// The title of the contest that is forecast.
    pub target: Option<String>,
    /// Every contest of the library, with or without results.
    pub(super) fields: Vec<(Place, Strength)>,
}

pub struct Event {
    pub place: Place,
    pub title: String,
    /// That of its first team.
    pub date: Timestamp,
    /// For each problem, its code if the site has it.
    pub codes: Vec<Option<String>>,
    pub record: Arc<Record>,
    pub strength: Strength,
}

pub struct TeamSeason {
    pub name: String,
    /// Oldest first.
    pub results: Vec<TeamResult>,
    /// For the target.
    pub forecast: Option<Forecast>,
}

pub struct TeamResult {
    pub event: Arc<Event>,
    outing: usize,
    /// For each problem.
    pub marks: Vec<Mark>,
    /// Nothing, if the team sent no run or had done the contest before.
    pub rating: Option<f64>,
}

/// All that the season takes from the site and the clock. It is quick to gather.
#[derive(Clone, PartialEq)]
pub struct Sources(Vec<Source>);

#[derive(Clone, PartialEq)]
struct Source {
    place: Place,
    /// As the public may know it, and as the coach does.
    title: String,
    own_title: String,
    codes: Vec<Option<String>>,
    later: Vec<Vec<Mark>>,
    basis: Basis,
}

impl Sources {
    pub fn new(club: &Club, practices: &[Arc<Practice>], site: &Site, now: Timestamp) -> Self {
        let under_way = Vec::from_iter(practices.iter().filter(|it| it.is_under_way(now)).cloned());
        let (mut sources, mut later) = (Vec::new(), Later::new(site));
        let mut add =
            |place, [title, own_title]: [&str; 2], mut codes: Vec<Option<String>>, basis| {
                codes
                    .iter_mut()
                    .for_each(|code| _ = code.take_if(|it| site.problem_by_code(it).is_none()));
                let (title, own_title, later) =
                    (title.to_owned(), own_title.to_owned(), later.marks(&basis, &codes));
                sources.push(Source { place, title, own_title, codes, later, basis });
            };
        for it in practices.iter().filter(|it| it.is_in_the_season()) {
            let basis = match it.is_under_way(now) || it.is_guarded(&under_way, now) {
                true => Basis::Unseen(it.ghosts.clone()),
                false => Basis::Practice(it.clone(), it.key_at_the_end(site)),
            };
            add(
                Place::Practice(it.id),
                [it.title_for(None, &under_way, now), it.title()],
                it.codes_on(site),
                basis,
            );
        }
        for (&id, it) in &club.boards {
            let basis =
                match under_way.iter().any(|other| it.ghosts.are_the_field_of(&other.ghosts)) {
                    true => Basis::Unseen(it.ghosts.clone()),
                    false => Basis::Board(it.clone()),
                };
            add(Place::Board(id), [it.ghosts.contest().shown_title(); 2], it.codes.clone(), basis);
        }
        Self(sources)
    }

    /// For each of these teams, whether it has a result, and where it would place in any contest.
    pub fn forecast(
        &self,
        target: &Contest,
        teams: &[&str],
        now: Timestamp,
    ) -> Vec<(bool, Result<Forecast, InputError>)> {
        let mut fields =
            Vec::from_par_iter(self.0.par_iter().map(|it| Record::new(&it.basis, now).field));
        fields.push(Field::new(target, &[]));
        let model = Model::fit(&Vec::from_iter(&fields));
        let counted = HashSet::from_iter(model.counted().map(|it| it.1));
        let forecast = |id| (counted.contains(&id), model.forecast(self.0.len(), Who::Ours(id)));
        teams.par_iter().map(|team| forecast(id_of(team))).collect()
    }
}

/// What is kept from one look at the season to the next.
#[derive(Default)]
pub struct Memo {
    records: HashMap<Place, (Basis, Arc<Record>)>,
    strengths: Option<Strengths>,
}

impl Memo {
    pub fn season(&mut self, club: &Club, Sources(sources): Sources, now: Timestamp) -> Season {
        let record_of = |Source { place, basis, .. }: &Source| {
            let kept = self.records.get(place).filter(|it| it.0 == *basis);
            kept.map_or_else(|| Arc::new(Record::new(basis, now)), |it| it.1.clone())
        };
        let records = Vec::from_par_iter(sources.par_iter().map(record_of));
        let kept = sources.iter().zip(&records);
        self.records =
            kept.map(|(it, record)| (it.place, (it.basis.clone(), record.clone()))).collect();
        let target = sources.iter().position(|it| Some(it.place) == club.target);
        self.strengths.take_if(|it| !it.is_for(&records, target));
        let strengths =
            self.strengths.get_or_insert_with(|| Strengths::new(records.clone(), target));

        let team = |it: &ClubTeam| {
            let forecast = strengths.forecasts.get(&id_of(&it.name)).copied();
            TeamSeason { name: it.name.clone(), results: Vec::new(), forecast }
        };
        let target = target.map(|it| sources[it].own_title.clone());
        let mut season = Season {
            events: Vec::new(),
            teams: club.teams().map(team).collect(),
            target,
            fields: Vec::new(),
        };
        let by_name = club.teams().map(|it| folded(&it.name)).zip(0..).collect();
        for ((source, record), (strength, ratings)) in
            sources.into_iter().zip(records).zip(&strengths.fields)
        {
            season.fields.push((source.place, *strength));
            season.add(source, record, *strength, ratings, &by_name);
        }
        season.events.sort_by_key(|it| it.date);
        season.teams.iter_mut().for_each(|team| team.results.sort_by_key(|it| it.outing().date));
        season
    }
}

impl Season {
    /// `by_name` has the roster's teams by folded name.
    fn add(
        &mut self,
        source: Source,
        record: Arc<Record>,
        strength: Strength,
        ratings: &[Option<f64>],
        by_name: &HashMap<String, usize>,
    ) {
        let Source { place, title, codes, later, .. } = source;
        let ours = record.outings.iter().enumerate();
        let ours = Vec::from_iter(
            ours.filter_map(|(at, it)| Some((*by_name.get(&folded(&it.1.team))?, at, it))),
        );
        let Some(date) = ours.iter().map(|(.., it)| it.1.date).min() else { return };
        let event = Arc::new(Event { place, title, date, codes, record: record.clone(), strength });
        for (team, outing, (index, Outing { cells, .. })) in ours {
            let marks = cells.iter().zip(&later[*index]).map(|(cell, &later)| match cell.solved {
                Some(_) => Mark::Solved,
                None if cell.wrong + cell.pending > 0 => later.max(Mark::Tried),
                None => later,
            });
            let (event, marks, rating) = (event.clone(), marks.collect(), ratings[outing]);
            self.teams[team].results.push(TeamResult { event, outing, marks, rating });
        }
        self.events.push(event);
    }

    pub fn strength_of(&self, place: Place) -> Option<Strength> {
        self.fields.iter().find(|it| it.0 == place).map(|it| it.1)
    }

    pub fn team(&self, name: &str) -> Option<&TeamSeason> {
        let name = folded(name);
        self.teams.iter().find(|team| folded(&team.name) == name)
    }
}

impl TeamResult {
    pub fn outing(&self) -> &Outing {
        &self.event.record.outings[self.outing].1
    }

    /// The team's index among the practice's teams, or among the board's entrants.
    pub fn entrant(&self) -> usize {
        self.event.record.outings[self.outing].0
    }

    pub fn labels(&self, is_wanted: fn(Mark) -> bool) -> impl Iterator<Item = &str> {
        let problems = self.event.record.problems.iter().zip(&self.marks);
        problems.filter(move |it| is_wanted(*it.1)).map(|it| &*it.0.label)
    }
}

impl TeamSeason {
    pub fn result_in(&self, event: &Event) -> Option<&TeamResult> {
        self.results.iter().rev().find(|it| it.event.place == event.place)
    }

    pub fn latest_rating(&self) -> Option<f64> {
        self.results.iter().rev().find_map(|it| it.rating)
    }

    /// Each habit with its means over the team's contests: its own, and that of the teams near it.
    pub fn habits(&self) -> impl Iterator<Item = (&'static Habit, Option<[f64; 2]>)> {
        let outings = self.results.iter().filter(|it| it.rating.is_some()).map(TeamResult::outing);
        HABITS.iter().enumerate().map(move |(index, habit)| {
            let side =
                |side: usize| mean(outings.clone().filter_map(|it| Some(it.habits[index]?[side])));
            (habit, side(0).zip(side(1)).map(Into::into))
        })
    }

    pub fn trend(&self) -> Option<Trend> {
        Trend::of(&Vec::from_iter(self.results.iter().filter_map(|it| it.rating)))
    }

    /// The unsolved problems that teams just above it solved, each with its contest: those that the
    /// largest share of them solved, and of equals the latest.
    pub fn to_upsolve(&self, most: usize) -> Vec<(&TeamResult, usize)> {
        let results = self.results.iter().rev().filter(|it| it.outing().has_runs());
        let mut open = Vec::from_iter(results.flat_map(|result| {
            let is_open = |&problem: &usize| {
                result.marks[problem] <= Mark::Tried && result.outing().solvers_above[problem] > 0
            };
            (0..result.marks.len()).filter(is_open).map(move |problem| (result, problem))
        }));
        let share = |&(result, problem): &(&TeamResult, usize)| {
            result.outing().solvers_above[problem] as f64 / result.outing().above as f64
        };
        open.sort_by(|one, other| share(other).total_cmp(&share(one)));
        open.truncate(most);
        open
    }
}
