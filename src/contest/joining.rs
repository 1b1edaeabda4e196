//! Makes one contest of the pages of a board, or of the sites of a contest.

use foldhash::{HashMap, HashSet};

use super::standings::{Cell, Cells};
use super::{Contest, Origin, Problem, Run, Team};
use crate::base::InputError;
use crate::base::names::{bare, folded};
use crate::base::text::{counted, first_few, listed, printable, quoted};

/// Adds the teams of `part` to `whole`. A team that is in both counts once. Returns notes.
pub fn join(whole: &mut Contest, mut part: Contest) -> Result<Vec<String>, InputError> {
    let columns = columns(&whole.problems, &part.problems)?;
    refuse_other_date(whole, &part)?;
    part.runs.iter_mut().for_each(|run| run.problem = columns[usize::from(run.problem)]);
    let mut notes = Vec::from_iter(drop_repeated_teams(whole, &mut part)?);

    if let Some((ours, theirs)) =
        whole.title.as_ref().zip(part.title.as_ref()).filter(|(a, b)| a != b)
    {
        notes.push(format!("took {} as a part of {}", quoted(theirs), quoted(ours)));
    }
    let (rule, other) = (whole.rule.value, part.rule.value);
    if whole.rule.origin == Origin::Assumed {
        whole.rule = part.rule;
    } else if part.rule.origin == Origin::Stated && rule != other {
        notes.push(format!("the files state different rules, and \"{rule}\" is used"));
    }
    if part.length.origin != Origin::Assumed
        && (whole.length.origin == Origin::Assumed || whole.length.value < part.length.value)
    {
        whole.length = part.length;
    }
    whole.title = whole.title.take().or(part.title);
    whole.start = whole.start.or(part.start);
    whole.freeze_length = whole.freeze_length.or(part.freeze_length);

    let first = whole.teams.len() as u32;
    whole.runs.extend(part.runs.into_iter().map(|run| Run { team: first + run.team, ..run }));
    whole.sort_runs();
    whole.teams.extend(part.teams);
    if HashSet::from_iter(whole.teams.iter().map(|team| &team.id)).len() < whole.teams.len() {
        whole.number_teams();
    }
    Ok(notes)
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

/// Pages may be saved minutes apart, so of a team's two rows the fuller one stays. Rows of one name
/// that contradict each other are namesakes, unless most of them do.
fn drop_repeated_teams(
    whole: &mut Contest,
    part: &mut Contest,
) -> Result<Option<String>, InputError> {
    /// Of a name that many teams share, such as none at all, only so many are compared.
    const MOST_NAMESAKES: usize = 100;
    let (our_cells, their_cells) = (Cells::at_end(whole), Cells::at_end(part));
    let identity = |team: &Team| (folded(&team.name), team.affiliation.as_deref().map(folded));
    let mut unmatched: HashMap<_, Vec<usize>> = HashMap::default();
    for (index, team) in whole.teams.iter().enumerate().rev() {
        unmatched.entry(identity(team)).or_default().push(index);
    }
    let (mut superseded, mut repeated) = (HashSet::default(), HashSet::default());
    let mut namesakes = Vec::new();
    for (index, team) in part.teams.iter().enumerate() {
        let Some(others) = unmatched.get_mut(&identity(team)) else { continue };
        let theirs = their_cells.of_team(index);
        let fit = |&other: &usize| {
            let ours = our_cells.of_team(other);
            (leads_to(theirs, ours), leads_to(ours, theirs))
        };
        let fits = others.iter().map(fit).enumerate().rev().take(MOST_NAMESAKES);
        match fits.max_by_key(|&(at, fit)| (fit, at)) {
            Some((at, (true, _))) => _ = (others.remove(at), repeated.insert(index)),
            Some((at, (false, true))) => _ = superseded.insert(others.remove(at)),
            Some(_) => namesakes.push(&team.name),
            None => {}
        }
    }
    let (teams, names) = (counted(namesakes.len(), "team"), listed(&namesakes));
    if namesakes.len() > 1 && namesakes.len() * 2 > whole.teams.len().min(part.teams.len()) {
        let cause = format_args!("{teams} of the files before it have other results here: {names}");
        return Err(InputError::new(cause, ONE_CONTEST));
    }
    let note = (!namesakes.is_empty()).then(|| {
        format!("kept apart from teams of the same name, as their results differ: {names}")
    });
    whole.retain_teams(|index, _| !superseded.contains(&index));
    part.retain_teams(|index, _| !repeated.contains(&index));
    Ok(note)
}

/// Whether a row could later have become the other.
fn leads_to(earlier: &[Cell], later: &[Cell]) -> bool {
    earlier.iter().zip(later).all(|(earlier, later)| match earlier.solved {
        Some(time) => later.solved.is_some_and(|it| it.minutes() == time.minutes()),
        None => later.solved.is_some() || earlier.wrong <= later.wrong,
    })
}
