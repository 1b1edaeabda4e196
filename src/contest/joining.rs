//! Makes one contest of the pages of a board, or of the sites of a contest.

use foldhash::{HashMap, HashSet};

use super::standings::{Cell, Cells};
use super::{Adjustment, Contest, Origin, Problem, Run, Team, limits};
use crate::base::InputError;
use crate::base::names::{bare, folded};
use crate::base::text::{counted, first_few, listed, printable, quoted};

/// Gathers the parts one by one. A team that is in several counts once.
#[derive(Default)]
pub struct Joiner {
    /// With every row so far, and with its runs out of order.
    whole: Contest,
    /// The final cells of each row.
    rows: Vec<Vec<Cell>>,
    /// The rows that count, by folded name.
    by_name: HashMap<String, Vec<usize>>,
    dropped: HashSet<usize>,
}

impl Joiner {
    /// Returns notes.
    pub fn add(&mut self, mut part: Contest) -> Result<Vec<String>, InputError> {
        if self.whole.problems.is_empty() {
            self.whole.problems.clone_from(&part.problems);
        }
        let columns = columns(&self.whole.problems, &part.problems)?;
        refuse_other_date(&self.whole, &part)?;
        part.runs.iter_mut().for_each(|run| run.problem = columns[usize::from(run.problem)]);
        let notes = add_facts(&mut self.whole, &part);

        let (first, cells) = (self.rows.len(), Cells::at_end(&part));
        self.rows.extend((0..part.teams.len()).map(|team| cells.of_team(team).to_vec()));
        self.whole.teams.extend(part.teams);
        let moved = |run: Run| Run { team: first as u32 + run.team, ..run };
        self.whole.runs.extend(part.runs.into_iter().map(moved));
        limits::at_most(limits::TEAMS, self.rows.len(), "teams")?;
        Ok([notes, self.drop_repeated_teams(first)?].concat())
    }

    pub fn finish(mut self) -> Contest {
        self.whole.retain_teams(|index, _| !self.dropped.contains(&index));
        self.whole.sort_runs();
        let ids = HashSet::from_iter(self.whole.teams.iter().map(|team| &team.id));
        if ids.len() < self.whole.teams.len() {
            self.whole.number_teams();
        }
        self.whole
    }

    /// Compares the rows from `first` on with the earlier ones.
    ///
    /// Pages may be saved minutes apart, so of a team's two rows the fuller one stays. Rows of one name
    /// that contradict each other are namesakes, unless so many do that the contests must differ.
    fn drop_repeated_teams(&mut self, first: usize) -> Result<Vec<String>, InputError> {
        /// Of a name that many teams share, such as none at all, only so many are compared.
        const MOST_NAMESAKES: usize = 100;
        let (teams, rows) = (&self.whole.teams, &self.rows);
        let (mut kept, mut changed, mut namesakes) = (Vec::new(), Vec::new(), Vec::new());
        let (mut repeats, mut of_one_school) = (0, 0);
        for (row, team) in teams.iter().enumerate().skip(first) {
            let others = self.by_name.entry(folded(&team.name)).or_default();
            let schools =
                |other: usize| team.affiliation.as_ref().zip(teams[other].affiliation.as_ref());
            let fits = (others.iter().copied().enumerate().rev().take(MOST_NAMESAKES))
                .filter(|&(_, other)| schools(other).is_none_or(|(a, b)| folded(a) == folded(b)))
                .map(|(at, other)| {
                    (leads_to(&rows[row], &rows[other]), leads_to(&rows[other], &rows[row]), at)
                });
            kept.push(match fits.max() {
                None => row,
                Some((false, false, at)) => {
                    namesakes.push(&team.name);
                    of_one_school += usize::from(schools(others[at]).is_some());
                    row
                }
                Some((is_earlier, is_later, at)) => {
                    let other = others.remove(at);
                    let says_more = !is_earlier || is_later && detail(team) > detail(&teams[other]);
                    changed.extend((is_earlier != is_later).then_some(&team.name));
                    repeats += 1;
                    self.dropped.insert(if says_more { other } else { row });
                    if says_more { row } else { other }
                }
            });
        }
        // Only now, since rows of one file are never the same team.
        for row in kept {
            self.by_name.entry(folded(&teams[row].name)).or_default().push(row);
        }

        let are_most = namesakes.len() * 2 > first.min(teams.len() - first).max(2);
        if are_most || of_one_school > repeats.max(2) {
            let (teams, names) = (counted(namesakes.len(), "team"), listed(&namesakes));
            let cause =
                format_args!("{teams} of the files before it have other results here: {names}");
            return Err(InputError::new(cause, ONE_CONTEST));
        }
        let notes = [
            (changed, "in an earlier file too, and counted once by the fuller row"),
            (namesakes, "kept apart from teams of the same name, as their results differ"),
        ];
        let notes = notes.into_iter().filter(|(names, _)| !names.is_empty());
        Ok(notes.map(|(names, fate)| format!("{fate}: {}", listed(names))).collect())
    }
}

/// Takes what is known of the contest as a whole. Returns notes on where the files differ.
fn add_facts(whole: &mut Contest, part: &Contest) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some((ours, theirs)) =
        whole.title.as_ref().zip(part.title.as_ref()).filter(|(a, b)| a != b)
    {
        notes.push(format!("took {} as a part of {}", quoted(theirs), quoted(ours)));
    }
    let (rule, other) = (whole.rule.value, part.rule.value);
    // A page with few solves may not show how seconds are rounded, or how ties are broken.
    let differs = match part.rule.origin {
        Origin::Assumed => false,
        Origin::Inferred => rule.penalty != other.penalty,
        Origin::Stated | Origin::Given => rule != other,
    };
    if whole.rule.origin == Origin::Assumed {
        whole.rule = part.rule;
    } else if differs {
        notes.push(format!(
            "its rule is \"{other}\", but that of the files before it is \"{rule}\""
        ));
    }
    if part.length.origin != Origin::Assumed
        && (whole.length.origin == Origin::Assumed || whole.length.value < part.length.value)
    {
        whole.length = part.length;
    }
    whole.title = whole.title.take().or_else(|| part.title.clone());
    whole.start = whole.start.or(part.start);
    whole.freeze_length = whole.freeze_length.or(part.freeze_length);
    notes
}

/// Most boards only letter their problems, so a date may be all that tells two contests apart.
fn refuse_other_date(whole: &Contest, part: &Contest) -> Result<(), InputError> {
    const FORTNIGHT: i64 = 14 * 24 * 60 * 60;
    match whole.start.zip(part.start) {
        Some((ours, theirs)) if (ours.as_second() - theirs.as_second()).abs() > FORTNIGHT => {
            let [ours, theirs] = [ours, theirs].map(|it| it.strftime("%F"));
            let cause = format_args!(
                "its contest was held on {theirs}, and that of the files before it on {ours}"
            );
            Err(InputError::new(cause, ONE_CONTEST))
        }
        _ => Ok(()),
    }
}

/// For each of their problems, its index among ours.
fn columns(ours: &[Problem], theirs: &[Problem]) -> Result<Vec<u16>, InputError> {
    let different = |cause: String| {
        let cause = format_args!("its problems are not those of the files before it: {cause}");
        InputError::new(cause, ONE_CONTEST)
    };
    let labels: HashMap<_, u16> = ours.iter().map(|it| folded(&it.label)).zip(0..).collect();
    let columns = theirs.iter().map(|it| labels.get(&folded(&it.label)).copied());
    let columns: Option<Vec<_>> = columns.collect();
    let is_whole =
        |it: &Vec<u16>| it.len() == ours.len() && HashSet::from_iter(it).len() == it.len();
    let columns = columns.filter(is_whole).ok_or_else(|| {
        let [ours, theirs] =
            [ours, theirs].map(|it| first_few(it.iter().map(|it| printable(&it.label))));
        different(format!("it has {theirs}, and they have {ours}"))
    })?;

    // Sites may spell a title or two differently.
    let titled = theirs.iter().zip(&columns).filter_map(|(problem, &column)| {
        Some((&problem.label, problem.title.as_ref()?, ours[usize::from(column)].title.as_ref()?))
    });
    let retitled = titled.clone().filter(|(_, theirs, ours)| bare(theirs, &[]) != bare(ours, &[]));
    match retitled.clone().next().filter(|_| retitled.count() * 2 > titled.count()) {
        Some((label, theirs, ours)) => Err(different(format!(
            "{} is {} here, and {} there",
            quoted(label),
            quoted(theirs),
            quoted(ours)
        ))),
        None => Ok(columns),
    }
}

const ONE_CONTEST: &str = "give together only the pages of one board, or the sites of one contest";

/// Of two rows with the same cells, the one that says more is kept.
fn detail(team: &Team) -> (bool, bool, bool) {
    (team.disqualified, team.adjustment != Adjustment::NONE, team.affiliation.is_some())
}

/// Whether a row could later have become the other.
fn leads_to(earlier: &[Cell], later: &[Cell]) -> bool {
    earlier.iter().zip(later).all(|(earlier, later)| match earlier.solved {
        Some(time) => later.solved.is_some_and(|it| it.minutes() == time.minutes()),
        None => later.solved.is_some() || earlier.wrong <= later.wrong,
    })
}
