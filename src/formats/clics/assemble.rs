//! Resolves the references among a contest's objects, and builds the model from them.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::objects::{self, Group, Judgement, Objects, Submission};
use super::scalars::Text;
use super::verdicts::Verdicts;
use crate::base::text::{counted, quoted};
use crate::base::{InputError, Verdict};
use crate::contest::{Contest, ContestTime, Learned, Problem, Run, Team, When, limits};
use crate::formats::reading::scored_by_points;
use crate::formats::{Evidence, Reading};

/// The id of the group in which the writer puts unofficial teams.
pub const UNOFFICIAL_GROUP: &str = "unofficial";

/// A contest with its problems and visible teams but no runs, and where each id went.
pub struct Frame<'a> {
    pub contest: Contest,
    pub team_of: HashMap<&'a Text, u32>,
    pub problem_of: HashMap<&'a Text, u16>,
}

impl<'a> Frame<'a> {
    pub fn new(objects: &'a Objects) -> Result<Self, InputError> {
        if objects.contest.scoreboard_type.0 == "score" {
            return Err(scored_by_points());
        }
        let mut problems: Vec<_> = objects.problems.iter().collect();
        limits::at_most(limits::PROBLEMS, problems.len(), "problems")?;
        problems.sort_by_key(|problem| problem.ordinal.0.unwrap_or(i64::MAX));
        let organizations = objects.organizations.iter().flat_map(|it| [&it.name, &it.formal_name]);
        (organizations.chain(objects.groups.iter().map(|it| &it.name)))
            .try_for_each(|name| limits::check_name(&name.0))?;
        let visible = |team: &&objects::Team| !is_hidden(team, objects);
        let teams: Vec<_> = objects.teams.iter().filter(visible).collect();
        let top_block = teams.iter().filter_map(|team| block(team, objects)).min();

        let mut contest = settings(objects);
        contest.problems.extend(problems.iter().map(|it| Problem {
            label: it.label.0.to_string(),
            title: (it.name.filled().filter(|_| it.name != it.label)).map(str::to_owned),
        }));
        contest.teams = (teams.iter().map(|it| team(it, objects, top_block))).collect();
        Ok(Self {
            contest,
            team_of: teams.iter().map(|team| &team.id).zip(0..).collect(),
            problem_of: problems.iter().map(|it| &it.id).zip(0..).collect(),
        })
    }
}

fn settings(objects: &Objects) -> Contest {
    let (info, state) = (&objects.contest, &objects.state);
    let real = |field: &str| !info.invented.iter().any(|invented| invented == field);
    let until_end = |from: &Text| {
        let millis = state.ended.timestamp()?.as_millisecond() - from.timestamp()?.as_millisecond();
        (millis > 0).then_some(ContestTime::from_millis(millis))
    };
    let title = info.formal_name.filled().or(info.name.filled());
    let start = info.start_time.timestamp().or(state.started.timestamp());
    let freeze_length = (info.scoreboard_freeze_duration.0).or_else(|| until_end(&state.frozen));
    let mut contest = Contest {
        title: title.filter(|_| real("name")).map(str::to_owned),
        start: start.filter(|_| real("start_time")),
        freeze_length: freeze_length.filter(|_| real("scoreboard_freeze_duration")),
        ..Contest::default()
    };
    if let Some(length) = info.duration.0.or_else(|| until_end(&state.started)) {
        contest.length = Learned::stated(length);
    }
    if let Some(penalty) = info.penalty_time.0 {
        contest.rule = Learned::stated(contest.rule.value);
        contest.rule.value.penalty = penalty;
    }
    contest
}

fn groups<'a>(team: &'a objects::Team, objects: &'a Objects) -> impl Iterator<Item = &'a Group> {
    let ids = team.group_ids.iter().flatten();
    ids.filter_map(|id| objects.groups.get(id))
}

fn block(team: &objects::Team, objects: &Objects) -> Option<i64> {
    let shown = groups(team, objects).filter(|group| group.hidden != Some(true));
    shown.filter_map(|group| group.sortorder.0).max()
}

/// Each version of the API hides teams in its own way.
pub fn is_hidden(team: &objects::Team, objects: &Objects) -> bool {
    let main = &objects.contest.main_scoreboard_group_id;
    let hidden_groups = groups(team, objects).map(|group| group.hidden == Some(true));
    team.hidden == Some(true)
        || hidden_groups.reduce(|all, this| all && this) == Some(true)
        || main.filled().is_some() && !team.group_ids.iter().flatten().any(|id| id == main)
}

fn team(team: &objects::Team, objects: &Objects, top_block: Option<i64>) -> Team {
    let organization = objects.organizations.get(&team.organization_id);
    let affiliation = organization
        .and_then(|it| it.formal_name.filled().or(it.name.filled()))
        .or(team.affiliation.filled());
    let holds_guests = |group: &Group| {
        let names = ["observers", "guests", "spectators", "unofficial"];
        let named = |name: &&str| name.eq_ignore_ascii_case(&group.name.0);
        group.id.0 == UNOFFICIAL_GROUP || group.sortorder.0.is_none() && names.iter().any(named)
    };
    let badges = groups(team, objects)
        .filter(|group| group.hidden != Some(true) && group.id.0 != UNOFFICIAL_GROUP)
        .filter_map(|group| group.name.filled().map(str::to_owned));
    let name = team.display_name.filled().or(team.name.filled());
    Team {
        id: team.id.0.to_string(),
        name: name.unwrap_or(&team.id.0).to_owned(),
        affiliation: affiliation.map(str::to_owned),
        badges: badges.collect(),
        unofficial: block(team, objects) > top_block || groups(team, objects).any(holds_guests),
        ..Team::default()
    }
}

/// The contest that the submissions and judgements tell.
pub fn from_log(format: &str, objects: &Objects) -> Result<Reading, InputError> {
    let Frame { mut contest, team_of, problem_of } = Frame::new(objects)?;
    let verdicts = Verdicts::new(&objects.judgement_types);
    contest.rule.value.free = verdicts.free;
    let submissions = &objects.submissions;
    let (mut standing, mut lost) = (vec![None; submissions.slots().len()], HashSet::default());
    for judgement in objects.judgements.iter().filter(|it| it.verdict().is_some()) {
        let id = &judgement.submission_id;
        match submissions.slot(id) {
            Some(slot) => standing[slot] = Judgement::standing(standing[slot], judgement),
            None => lost.extend((!submissions.was_removed(id)).then_some(id)),
        }
    }

    let mut strays = 0;
    let mut unknown = BTreeMap::<&str, usize>::new();
    for (submission, judgement) in in_order_of_arrival(objects, standing) {
        let (team_id, problem_id) = (&submission.team_id, &submission.problem_id);
        let (Some(&team), Some(&problem)) = (team_of.get(team_id), problem_of.get(problem_id))
        else {
            strays += usize::from(is_stray(submission, objects));
            continue;
        };
        let verdict = match judgement.and_then(Judgement::verdict) {
            None => Verdict::Pending,
            Some(id) => verdicts.of(id).unwrap_or_else(|| {
                let acronym =
                    (objects.judgement_types.get(id)).and_then(|it| it.acronym.as_deref());
                *unknown.entry(acronym.unwrap_or(&id.0)).or_default() += 1;
                Verdict::Pending
            }),
        };
        contest.runs.push(Run { team, problem, when: when(submission, verdict)?, verdict });
    }
    if contest.runs.is_empty() && !contest.teams.is_empty() && !contest.problems.is_empty() {
        return Err(InputError::new(
            format_args!("this {format} has no submissions by the teams that it shows"),
            "export it again after the contest, or give the contest's scoreboard",
        ));
    }

    let mut reading = Reading::new(format, Evidence::Log, contest).with_notes(&objects.notes);
    if strays > 0 {
        let strays = counted(strays, "submission");
        reading
            .note(format_args!("left out {strays} whose team or problem the file does not list"));
    }
    if !lost.is_empty() {
        let lost = counted(lost.len(), "judgement");
        reading.note(format_args!("left out {lost} whose submission the file does not list"));
    }
    let unknown = unknown.iter().take(10);
    Ok(reading.with_notes(
        unknown.map(|(id, &runs)| format!("{} ({})", unknown_verdict(id), counted(runs, "run"))),
    ))
}

pub fn unknown_verdict(id: &str) -> String {
    format!("the file does not say what the verdict {} means, so it counts as pending", quoted(id))
}

/// Whether a submission names a team or a problem of which there was never a trace.
pub fn is_stray(submission: &Submission, objects: &Objects) -> bool {
    let (team, problem) = (&submission.team_id, &submission.problem_id);
    let no_team = objects.teams.get(team).is_none() && !objects.teams.was_removed(team);
    let no_problem =
        objects.problems.get(problem).is_none() && !objects.problems.was_removed(problem);
    team.filled().is_some() && (no_team || no_problem)
}

/// Orders submissions of the same time: by their ids if those count up, else as in the file.
fn in_order_of_arrival<T>(objects: &Objects, by_slot: Vec<T>) -> Vec<(&Submission, T)> {
    let slots = objects.submissions.slots().iter().zip(by_slot);
    let mut submissions = Vec::from_iter(slots.filter_map(|(it, with)| Some((it.as_ref()?, with))));
    let number = |(submission, _): &(&Submission, T)| submission.id.0.parse::<u64>().ok();
    if !submissions.is_sorted_by_key(number) && submissions.iter().all(|it| number(it).is_some()) {
        submissions.sort_by_cached_key(number);
    }
    submissions
}

fn when(submission: &Submission, verdict: Verdict) -> Result<When, InputError> {
    if submission.time_unknown && verdict != Verdict::Accepted {
        return Ok((submission.sent_before.0).map_or(When::Unknown, When::Before));
    }
    submission.contest_time.0.map(When::At).ok_or_else(|| {
        super::malformed("it has no contest time")
            .at(format_args!("submission {}", quoted(&submission.id.0)))
    })
}
