//! Decides which rows of different boards are one team.
//!
//! A name at a school that several boards know is one team. A name alone may recur by chance, so
//! it links only if the board's recurring names, taken together, are more than chance.

use foldhash::HashMap;

use super::boards::Appearance;

/// The standard errors by which namesakes' results must be correlated.
const SIGNIFICANT: f64 = 3.0;
/// So large a share of a board recurs only if the same people came.
const MOST_BY_CHANCE: f64 = 0.3;

/// Sorting by it brings a school's teams together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub school: Option<u64>,
    who: Key,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Ours(u32),
    Name(u64),
    Alone(usize),
}

/// All the rows that bear a name.
#[derive(Default)]
struct Namesakes {
    count: f64,
    scores: f64,
    /// A school of theirs that several boards know.
    known_school: Option<u64>,
    any_school: Option<u64>,
    /// It is the name of teams at several such schools.
    is_common: bool,
}

/// What the namesakes of a board's doubtful rows say of them.
#[derive(Clone, Default)]
struct Evidence {
    rows: f64,
    without_school: f64,
    pairs: Vec<[f64; 2]>,
}

/// `vouched` has the keys of names that stand for one team wherever no school says otherwise.
pub fn identify(rows: &[Appearance], boards: usize, vouched: &[u64]) -> Vec<Identity> {
    let mut only_board = HashMap::default();
    let mut our_schools = HashMap::default();
    for row in rows {
        let Some(school) = row.entry.school_key else { continue };
        only_board.entry(school).or_insert(Some(row.board)).take_if(|board| *board != row.board);
        our_schools.extend(row.entry.ours.map(|team| (team, school)));
    }
    let known_school =
        |row: &Appearance| row.entry.school_key.filter(|it| only_board[it].is_none());
    let known_schools = Vec::from_iter(rows.iter().map(known_school));

    let mut names = HashMap::<u64, Namesakes>::default();
    let others = || rows.iter().zip(&known_schools).filter(|(row, _)| row.entry.ours.is_none());
    for (row, &known) in others() {
        let name = names.entry(row.entry.name_key).or_default();
        name.count += 1.0;
        name.scores += row.score.value;
        name.is_common |= known.zip(name.known_school).is_some_and(|(a, b)| a != b);
        name.known_school = name.known_school.or(known);
        name.any_school = name.any_school.or(row.entry.school_key);
    }

    let mut evidence = vec![Evidence::default(); boards];
    for (&Appearance { board, entry, score, .. }, known) in others() {
        evidence[board].rows += 1.0;
        if known.is_none()
            && let name = &names[&entry.name_key]
            && name.count > 1.0
            && !(name.is_common || entry.is_generic)
        {
            let elsewhere = (name.scores - score.value) / (name.count - 1.0);
            evidence[board].pairs.push([score.value, elsewhere]);
            evidence[board].without_school += f64::from(entry.school_key.is_none());
        }
    }
    let is_believed = Vec::from_iter(evidence.iter().map(Evidence::is_more_than_chance));

    let identity = |(index, (row, known)): (usize, (&Appearance, &Option<u64>))| {
        let (entry, who) = (row.entry, Key::Name(row.entry.name_key));
        if let Some(team) = entry.ours {
            return Identity { school: our_schools.get(&team).copied(), who: Key::Ours(team) };
        } else if known.is_some() {
            return Identity { school: *known, who };
        }
        let name = &names[&entry.name_key];
        let is_vouched = entry.school_key.is_none() && vouched.contains(&entry.name_key);
        if !name.is_common && (is_vouched || is_believed[row.board] && !entry.is_generic) {
            Identity { school: name.known_school.or(name.any_school), who }
        } else if is_vouched || entry.school_key.is_some() {
            Identity { school: entry.school_key, who }
        } else {
            Identity { school: None, who: Key::Alone(index) }
        }
    };
    rows.iter().zip(&known_schools).enumerate().map(identity).collect()
}

impl Evidence {
    fn is_more_than_chance(&self) -> bool {
        let count = self.pairs.len() as f64;
        let mean = |of: &dyn Fn(&[f64; 2]) -> f64| self.pairs.iter().map(of).sum::<f64>() / count;
        let covariance =
            |a: usize, b: usize| mean(&|it| it[a] * it[b]) - mean(&|it| it[a]) * mean(&|it| it[b]);
        let correlation = covariance(0, 1) / (covariance(0, 0) * covariance(1, 1)).sqrt();
        self.without_school > (MOST_BY_CHANCE * self.rows).max(1.0)
            || count > 5.0 && correlation.min(1.0).atanh() * (count - 3.0).sqrt() > SIGNIFICANT
    }
}
