//! What the model needs of one final board.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;
use jiff::Timestamp;

use crate::base::names::{bare, folded, search_key};
use crate::contest::standings::{Cells, solves_in};
use crate::contest::{Contest, ContestTime};

/// The share of its worth that a solve loses by coming at the end rather than at the start.
/// The loss grows as the root of the time, since the first hour tells teams apart the most.
const LATENESS: f64 = 0.8;

/// One of the club's teams on a board.
#[derive(Clone, Copy, Debug)]
pub struct Guest {
    /// An index into the contest's teams.
    pub row: usize,
    /// The club's id of the team.
    pub team: u32,
    /// When it competed, which for a practice is not the board's date.
    pub date: Timestamp,
    /// It took part in the contest itself, and so belongs to the field.
    pub is_entrant: bool,
}

/// A summary of a final board, without its runs and its disqualified teams.
#[derive(Clone, Debug)]
pub struct Field {
    pub(super) entries: Vec<Entry>,
    /// The entrants', in ascending order.
    merits: Vec<f64>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub name: String,
    pub school: Option<String>,
    pub name_key: u64,
    pub school_key: Option<u64>,
    /// Its name does not single it out, as `Team 7` among other numbers does not.
    pub is_generic: bool,
    /// Equal on every copy of the board.
    pub fingerprint: u64,
    pub ours: Option<u32>,
    pub is_entrant: bool,
    pub date: Option<Timestamp>,
    /// Its solves, each worth less the later it came.
    pub merit: f64,
    pub score: Score,
}

/// A result in standard deviations above the middle of its field.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub value: f64,
    /// The variance that comes of ties, or of having few neighbours on the board.
    pub blur: f64,
}

impl Field {
    pub fn new(contest: &Contest, ours: &[Guest]) -> Self {
        let cells = Cells::at_end(contest);
        let guests = HashMap::from_iter(ours.iter().map(|guest| (guest.row, guest)));
        let length = contest.end().max(ContestTime::MINUTE).millis() as f64;
        let counting = contest.teams.iter().enumerate().filter(|(_, team)| !team.disqualified);
        let mut entries = Vec::from_iter(counting.map(|(row, team)| {
            let guest = guests.get(&row);
            let is_entrant = guest.is_none_or(|guest| guest.is_entrant);
            let school = team.affiliation.clone().filter(|_| is_entrant);
            let times = Vec::from_iter(solves_in(cells.of_team(row)).map(|(time, _)| time));
            let minutes: i64 = times.iter().map(|time| time.minutes()).sum();
            let lateness = times.iter().map(|time| (time.millis() as f64 / length).sqrt());
            Entry {
                name: team.name.clone(),
                name_key: name_key(&team.name),
                school_key: school.as_deref().and_then(school_key),
                school,
                is_generic: false,
                fingerprint: hash((&team.name, times.len(), minutes)),
                ours: guest.map(|guest| guest.team),
                is_entrant,
                date: guest.map(|guest| guest.date).or(contest.start),
                merit: times.len() as f64 - LATENESS * lateness.sum::<f64>(),
                score: Score::default(),
            }
        }));
        mark_generic_names(&mut entries);
        let mut merits =
            Vec::from_iter(entries.iter().filter(|it| it.is_entrant).map(|it| it.merit));
        merits.sort_by(f64::total_cmp);
        for entry in &mut entries {
            entry.score = score_among(&merits, entry);
        }
        Self { entries, merits }
    }

    pub(super) fn size(&self) -> usize {
        self.merits.len()
    }

    /// The score in this field of an entry from a copy of it.
    pub(super) fn score_of(&self, entry: &Entry) -> Score {
        score_among(&self.merits, entry)
    }
}

fn score_among(merits: &[f64], entry: &Entry) -> Score {
    let below = merits.partition_point(|&merit| merit < entry.merit) as f64;
    let up_to = merits.partition_point(|&merit| merit <= entry.merit) as f64;
    // A guest is not among the merits, and takes a place of its own.
    let extra = f64::from(!entry.is_entrant || below == up_to);
    let size = merits.len() as f64 + extra;
    let (low, high) = ((below + 0.5) / size, (up_to + extra - 0.5) / size);
    let middle = (low + high) / 2.0;
    let sampling = (middle * (1.0 - middle) / (size + 1.0)).sqrt() / 2.0;
    let unevenness = normal_score(middle + sampling) - normal_score(middle - sampling);
    let tie = normal_score(high) - normal_score(low);
    Score { value: normal_score(middle), blur: unevenness.powi(2) + tie.powi(2) / 12.0 }
}

/// The normal distribution's quantile, as Tukey's lambda distribution approximates it.
pub(super) fn normal_score(share: f64) -> f64 {
    4.91 * (share.powf(0.14) - (1.0 - share).powf(0.14))
}

/// Marks the names that are equal but for a number or a letter, in whatever language.
fn mark_generic_names(entries: &mut [Entry]) {
    let stem = |entry: &Entry| {
        let words = entry.name.split(|c: char| !c.is_alphabetic());
        String::from_iter(words.filter(|word| word.len() > 1)).to_lowercase()
    };
    let stems = Vec::from_iter(entries.iter().map(stem));
    let mut counts = HashMap::<&str, u32>::default();
    stems.iter().for_each(|stem| *counts.entry(stem).or_default() += 1);
    for (entry, stem) in entries.iter_mut().zip(&stems) {
        entry.is_generic = counts[stem.as_str()] > 1 || ["", "team"].contains(&stem.as_str());
    }
}

pub(super) fn name_key(name: &str) -> u64 {
    // Pages and sheets put no-break spaces in names.
    hash(folded(&name.replace(char::is_whitespace, " ")))
}

pub(super) fn school_key(school: &str) -> Option<u64> {
    Some(bare(&search_key(school), &[])).filter(|key| !key.is_empty()).map(hash)
}

fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}
