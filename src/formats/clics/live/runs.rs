//! Keeps each submission's run up to date as the objects that it names come, change and go.
//!
//! Invariant: a submission is listed under every object that its last update was worked out from.

use foldhash::{HashMap, HashSet};

use super::LiveUpdate;
use crate::base::Verdict;
use crate::base::text::quoted;
use crate::contest::limits;
use crate::formats::clics::objects::{Judgement, Objects, Submission};
use crate::formats::clics::scalars::Text;
use crate::formats::clics::verdicts::Verdicts;
use crate::formats::clics::{assemble, feed};

#[derive(PartialEq, Eq, Hash)]
enum Dependency {
    Team(Text),
    Problem(Text),
    Group(Text),
    Judgement(Text),
    MainGroup,
    JudgementTypes,
}

/// How far a reading has caught up with its source.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    /// What was read may be long out of date.
    #[default]
    History,
    /// Events come as they happen.
    Live,
    /// The source has no more for now.
    Quiet,
}

pub struct Runs {
    objects: Objects,
    dependents: HashMap<Dependency, HashSet<Text>>,
    /// For each submission, the judgements that have ever named it.
    judgements_of: HashMap<Text, HashSet<Text>>,
    main_group: Text,
    /// Submissions to work out again, besides those that the objects' changes lead to.
    stale: Vec<Text>,
    /// Submissions whose team or problem may yet be declared, perhaps as hidden.
    early: Vec<Text>,
    sent: HashMap<Text, LiveUpdate>,
    sent_start: Option<LiveUpdate>,
}

impl Default for Runs {
    fn default() -> Self {
        let mut runs = Self {
            objects: Objects::default(),
            dependents: HashMap::default(),
            judgements_of: HashMap::default(),
            main_group: Text::default(),
            stale: Vec::new(),
            early: Vec::new(),
            sent: HashMap::default(),
            sent_start: None,
        };
        // The collections record their changes from the first time that they are asked.
        runs.gather_stale();
        runs
    }
}

impl Runs {
    pub fn apply(&mut self, event: &str) -> serde_json::Result<usize> {
        feed::apply(&mut self.objects, event)
    }

    /// Keeps only what was sent, so that the next updates lead from there to the new feed.
    pub fn forget_objects(&mut self) {
        let sent = std::mem::take(&mut self.sent);
        let stale = sent.keys().cloned().collect();
        *self = Self { stale, sent, sent_start: self.sent_start.take(), ..Self::default() };
    }

    pub fn lacks_judgements(&self) -> bool {
        const SEVERAL: usize = 5;
        self.sent.len() >= SEVERAL && self.judgements_of.is_empty()
    }

    pub fn updates(&mut self, progress: Progress, notes: &mut Vec<String>) -> Vec<LiveUpdate> {
        let mut updates = Vec::new();
        if progress > Progress::History
            && let Some(start) = self.start()
            && self.sent_start.replace(start.clone()).as_ref() != Some(&start)
        {
            updates.push(start);
        }

        if progress == Progress::Quiet {
            self.stale.append(&mut self.early);
        }
        self.gather_stale();
        let mut stale = std::mem::take(&mut self.stale);
        // Ids that count up come out in the order in which they were given.
        stale.sort_unstable_by(|a, b| (a.0.len(), &a.0).cmp(&(b.0.len(), &b.0)));
        stale.dedup();
        stale.iter().for_each(|id| self.list_as_dependent(id));
        let verdicts = Verdicts::new(&self.objects.judgement_types);
        for id in stale {
            let submission = self.objects.submissions.get(&id);
            if progress < Progress::Quiet
                && submission.is_some_and(|it| assemble::is_stray(it, &self.objects))
                && !self.sent.contains_key(&id)
            {
                self.early.push(id);
            } else if let Some(update) = self.update(&id, &verdicts, notes)
                && self.sent.get(&id) != Some(&update)
            {
                self.sent.insert(id, update.clone());
                updates.push(update);
            }
        }
        updates
    }

    /// Nothing, if the feed has not spoken of it.
    fn start(&self) -> Option<LiveUpdate> {
        let Objects { state, contest, .. } = &self.objects;
        // CLICS has the two agree, but DOMjudge leaves the state as it was when a start is moved.
        let start = if contest.id.filled().is_some() {
            contest.start_time.timestamp()
        } else {
            Some(contest.start_time.timestamp().or(state.started.timestamp())?)
        };
        Some(LiveUpdate::Start(start))
    }

    fn gather_stale(&mut self) {
        let objects = &mut self.objects;
        self.stale.extend(objects.submissions.take_changes());
        let mut changed = Vec::new();
        for id in objects.judgements.take_changes() {
            if let Some(judgement) = objects.judgements.get(&id) {
                let submission = &judgement.submission_id;
                self.judgements_of.entry(submission.clone()).or_default().insert(id.clone());
                self.stale.push(submission.clone());
            }
            changed.push(Dependency::Judgement(id));
        }
        changed.extend(objects.teams.take_changes().into_iter().map(Dependency::Team));
        changed.extend(objects.problems.take_changes().into_iter().map(Dependency::Problem));
        changed.extend(objects.groups.take_changes().into_iter().map(Dependency::Group));
        if !objects.judgement_types.take_changes().is_empty() {
            changed.push(Dependency::JudgementTypes);
        }
        if self.main_group != objects.contest.main_scoreboard_group_id {
            self.main_group = objects.contest.main_scoreboard_group_id.clone();
            changed.push(Dependency::MainGroup);
        }
        self.stale.extend(changed.iter().filter_map(|it| self.dependents.remove(it)).flatten());
    }

    fn list_as_dependent(&mut self, id: &Text) {
        let Some(Submission { team_id, problem_id, .. }) = self.objects.submissions.get(id) else {
            return;
        };
        let groups = self.objects.teams.get(team_id).and_then(|team| team.group_ids.as_ref());
        let groups = groups.into_iter().flatten().cloned().map(Dependency::Group);
        let judgements = self.judgements_of.get(id).into_iter().flatten().cloned();
        let always = [
            Dependency::Team(team_id.clone()),
            Dependency::Problem(problem_id.clone()),
            Dependency::MainGroup,
            Dependency::JudgementTypes,
        ];
        for dependency in groups.chain(judgements.map(Dependency::Judgement)).chain(always) {
            self.dependents.entry(dependency).or_default().insert(id.clone());
        }
    }

    /// The submission's state, unless it cannot count and nobody has heard of it.
    fn update(
        &self,
        id: &Text,
        verdicts: &Verdicts<'_>,
        notes: &mut Vec<String>,
    ) -> Option<LiveUpdate> {
        let objects = &self.objects;
        let gone = |is_certain: bool| {
            (is_certain || self.sent.contains_key(id))
                .then(|| LiveUpdate::Removed { id: id.0.to_string() })
        };
        let Some(submission) = objects.submissions.get(id) else {
            return gone(objects.submissions.was_removed(id));
        };
        let Submission { team_id, problem_id, .. } = submission;
        let (team, problem) = (objects.teams.get(team_id), objects.problems.get(problem_id));
        if team.is_some_and(|team| assemble::is_hidden(team, objects))
            || objects.teams.was_removed(team_id)
            || objects.problems.was_removed(problem_id)
        {
            return gone(true);
        }
        // The jury's own submissions have no team.
        if team_id.filled().is_none() || problem_id.filled().is_none() {
            return gone(false);
        }
        let Some(time) = submission.contest_time.0 else {
            notes.push(format!("left out submission {}, which has no contest time", quoted(&id.0)));
            return gone(false);
        };
        let judgements = objects.judgements.among(self.judgements_of.get(id).into_iter().flatten());
        let standing =
            judgements.filter(|it| it.submission_id == *id).fold(None, Judgement::standing);
        let verdict = standing.and_then(Judgement::verdict).and_then(|kind| {
            let verdict = verdicts.of(kind);
            notes.extend(verdict.is_none().then(|| assemble::unknown_verdict(&kind.0)));
            verdict
        });
        let mut by_id = |kind, id: &Text| {
            let name = quoted(&id.0);
            notes.push(format!(
                "the feed has runs of a {kind} {name} that it does not declare, \
                 so they are matched by that id alone"
            ));
            names(&[id])
        };
        Some(LiveUpdate::Run {
            id: id.0.to_string(),
            team: team.map_or_else(
                || by_id("team", team_id),
                |it| names(&[&it.display_name, &it.name, &it.label, &it.id]),
            ),
            problem: problem.map_or_else(
                || by_id("problem", problem_id),
                |it| names(&[&it.label, &it.name, &it.id]),
            ),
            time,
            verdict: verdict.unwrap_or(Verdict::Pending),
        })
    }
}

fn names(fields: &[&Text]) -> Vec<String> {
    let filled = fields.iter().filter_map(|field| field.filled());
    filled.map(|name| name.trim().chars().take(limits::NAME_LENGTH).collect()).collect()
}
