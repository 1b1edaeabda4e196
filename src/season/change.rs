//! Everything that can be done to the club. The command line and the coach's page send the same changes.

use std::collections::BTreeMap;
use std::sync::Arc;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::library::is_same_contest;
use super::{Board, Club, Place};
use crate::base::dates::Moment;
use crate::base::limits::practice::CONTESTS;
use crate::base::text::{counted, listed, quoted};
use crate::base::{Action, InputError, Verdict, names};
use crate::contest::limits;
use crate::practice::{Changes, Codes, Ghosts, NewRun, OwnTeam, Packages, Practice, Tie};

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Change {
    AddTeam(OwnTeam),
    /// For the contests to come.
    SetMembers(OwnTeam),
    RenameTeam {
        old: String,
        new: String,
        /// Whether the new name may be another team's, which then gets this one's results.
        #[serde(default)]
        merge: bool,
    },
    /// Its results stay in its contests, and come back if it does.
    RemoveTeam(String),
    ReplaceLink(String),
    AddBoard(Box<NewBoard>),
    /// These teams had these rows. One with an empty row did not enter.
    Enter {
        board: Place,
        rows: BTreeMap<String, String>,
        date: Option<Moment>,
    },
    RemoveBoard(Place),
    SetTarget(Option<Place>),
    Tick {
        contest: Place,
        team: String,
        problem: String,
        solved: bool,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NewBoard {
    pub ghosts: Ghosts,
    /// In place of the file's.
    pub title: Option<String>,
    /// As the file has it, and as the coach gives it.
    pub start: Option<Moment>,
    pub date: Option<Moment>,
    pub packages: Option<Packages>,
    pub problems: Option<Codes>,
    /// Our teams' rows, if they entered it. With none, they go by the roster's names.
    pub rows: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Changed {
    /// What was done, in whole sentences.
    pub said: String,
    pub board: Option<Place>,
}

impl Club {
    /// After an error everything is half changed, so work on copies.
    pub fn change(
        &mut self,
        change: Change,
        practices: &mut [Arc<Practice>],
        now: Timestamp,
    ) -> Result<Changed, InputError> {
        let said = match change {
            Change::AddTeam(team) => {
                let said = format!("Added {}.", quoted(team.name.trim()));
                self.add(team, now).map(|()| said)?
            }
            Change::SetMembers(OwnTeam { name, members }) => {
                self.set_members(&name, members)?;
                format!("Set the members of {}, for the contests to come.", quoted(&name))
            }
            Change::RenameTeam { old, new, merge } => {
                let is_taken = self.is_anothers(&new, &self.team_named(&old)?.name, practices);
                if is_taken && !merge {
                    let cause =
                        format_args!("the club has or had another team called {}", quoted(&new));
                    return Err(InputError::new(cause, "choose another name")
                        .offer("to make the two one team, for good", Action::MergeTeams));
                }
                self.rename([&old, &new], practices.iter_mut())?;
                let how = if is_taken { ["Merged", "into"] } else { ["Renamed", "to"] };
                format!("{} {} {} {}.", how[0], quoted(&old), how[1], quoted(new.trim()))
            }
            Change::RemoveTeam(name) => {
                let name = self.remove(&name)?.name;
                practices.iter_mut().try_for_each(|it| stop_waiting_for(it, &name))?;
                let name = quoted(&name);
                format!(
                    "Removed {name}, and its link no longer works. Adding it again brings back its results."
                )
            }
            Change::ReplaceLink(name) => {
                self.replace_key(&name, now)?;
                format!("{} has a new link, and the old one no longer works.", quoted(&name))
            }
            Change::AddBoard(new) => return self.add_board(*new, now),
            Change::Enter { board: place, rows, date } => {
                let (id, mut board) = self.board(place)?;
                board.date = date.map(|it| it.0).or(board.date);
                return self.keep(id, board, &rows, now);
            }
            Change::RemoveBoard(place) => {
                let (id, board) = self.board(place)?;
                self.boards.remove(&id);
                let results = counted(board.entrants.len(), "result");
                format!(
                    "Removed {}, with {results} of ours.",
                    quoted(board.ghosts.contest().shown_title())
                )
            }
            Change::SetTarget(place) => {
                let ghosts = place.map(|it| self.ghosts_at(it, practices)).transpose()?;
                let said = ghosts.map_or("The season has no target now.".to_owned(), |it| {
                    format!(
                        "The season's page now forecasts {}.",
                        quoted(it.contest().shown_title())
                    )
                });
                self.target = place;
                said
            }
            Change::Tick { contest, team, problem, solved } => {
                let said = format!(
                    "{} is {}marked as solved later.",
                    quoted(&problem),
                    if solved { "" } else { "no longer " }
                );
                self.tick(contest, [team, problem], solved, practices, now).map(|()| said)?
            }
        };
        Ok(Changed { said, board: None })
    }

    pub fn board(&self, place: Place) -> Result<(u32, Board), InputError> {
        match place {
            Place::Board(id) => {
                Ok((id, Board::clone(self.boards.get(&id).ok_or_else(|| place.missing())?)))
            }
            Place::Practice(_) => Err(InputError::new(
                format_args!("{place} is a practice"),
                "change or delete it on its coach's page",
            )),
        }
    }

    /// A contest that is there already is brought up to date.
    fn add_board(&mut self, new: NewBoard, now: Timestamp) -> Result<Changed, InputError> {
        limits::check(new.ghosts.contest())?;
        let known = self.boards.iter().find(|(_, it)| is_same_contest(&it.ghosts, &new.ghosts));
        let title = new
            .title
            .as_deref()
            .map(names::title)
            .transpose()
            .map_err(|it| it.at("the title"))?
            .flatten();
        let title = title.or_else(|| known?.1.ghosts.contest().title.clone());
        // A copy that is kept for a practice may be cut short or frozen, and must not change our results.
        let entered = known.filter(|(_, it)| new.rows.is_none() && !it.entrants.is_empty());
        let ghosts =
            Arc::new(entered.map_or(new.ghosts, |it| Ghosts::clone(&it.1.ghosts)).titled(title));
        let (id, mut board) = match known {
            Some((&id, known)) => (id, Board::clone(known)),
            None if self.boards.len() >= CONTESTS => {
                let cause = format_args!("a library holds at most {CONTESTS} boards");
                return Err(InputError::new(cause, "remove some old ones"));
            }
            None => {
                let codes = vec![None; ghosts.contest().problems.len()];
                (
                    self.last_board + 1,
                    Board {
                        ghosts: ghosts.clone(),
                        date: None,
                        packages: None,
                        codes,
                        entrants: Vec::new(),
                    },
                )
            }
        };
        board.replace_ghosts(ghosts)?;
        board.date = new.date.map(|it| it.0).or(board.date).or(new.start.map(|it| it.0));
        board.packages = new.packages.or(board.packages);
        new.problems.map_or(Ok(()), |codes| codes.apply(&board.ghosts, &mut board.codes))?;
        let mut rows = new.rows;
        if let Some(rows) = rows.as_mut().filter(|it| it.is_empty()) {
            *rows = board.namesakes(self);
            if rows.is_empty() && board.entrants.is_empty() {
                let cause = "no row of the board has the name of a team of the roster";
                return Err(InputError::new(cause, "say which row is whose")
                    .offer("to do so", Action::NameRow));
            }
        }
        self.keep(id, board, &rows.unwrap_or_default(), now)
    }

    /// `rows` has the teams whose rows change.
    fn keep(
        &mut self,
        id: u32,
        mut board: Board,
        rows: &BTreeMap<String, String>,
        now: Timestamp,
    ) -> Result<Changed, InputError> {
        let mut joined = Vec::from_iter(rows.keys().filter(|it| self.team(it).is_none()));
        let (place, all_rows) = (Place::Board(id), board.rows());
        board.enter(rows, &all_rows, self, now)?;
        joined.retain(|it| self.team(it).is_some());
        let mut said = format!(
            "{} is in the library as {place}.",
            quoted(board.ghosts.contest().shown_title())
        );
        for (row, words) in all_rows {
            if let Some(entrant) = board.entrants.iter().find(|it| it.row == row) {
                said += &format!("\n{} was {words}.", quoted(&entrant.team.name));
            }
        }
        if !joined.is_empty() {
            said += &format!("\nNew on the roster: {}.", listed(joined));
        }
        self.last_board = self.last_board.max(id);
        self.boards.insert(id, Arc::new(board));
        Ok(Changed { said, board: Some(place) })
    }

    fn tick(
        &mut self,
        place: Place,
        [team, problem]: [String; 2],
        is_solved: bool,
        practices: &mut [Arc<Practice>],
        now: Timestamp,
    ) -> Result<(), InputError> {
        let Place::Practice(id) = place else {
            let (id, mut board) = self.board(place)?;
            let problem = board.ghosts.problem_labelled(&problem)?;
            let entrant = board.entrant(&team).ok_or_else(|| {
                InputError::new(
                    format_args!("{} did not enter it", quoted(&team)),
                    "say which row is the team's",
                )
            })?;
            let ticks = &mut board.entrants[entrant].ticks;
            _ = if is_solved { ticks.insert(problem) } else { ticks.remove(&problem) };
            self.boards.insert(id, Arc::new(board));
            return Ok(());
        };
        let practice = practices.iter_mut().find(|it| it.id == id && it.is_in_the_season());
        let practice = Arc::make_mut(practice.ok_or_else(|| place.missing())?);
        let spot = (practice.team_named(&team)?, practice.ghosts.problem_labelled(&problem)?);
        let ticks = practice.late_runs().filter(|it| (it.0, it.1) == spot && it.3.is_tick());
        for run in Vec::from_iter(ticks.map(|it| it.2)) {
            practice.runs.remove(&run);
        }
        let run = NewRun {
            team,
            problem,
            verdict: Verdict::Accepted,
            at: None,
            tag: None,
            upsolve: true,
        };
        if is_solved { practice.enter(&run, now).map(drop) } else { Ok(()) }
    }
}

/// The others in a practice with own clocks would wait for a team that can no longer start.
fn stop_waiting_for(practice: &mut Arc<Practice>, name: &str) -> Result<(), InputError> {
    let is_awaited = practice.setup.tie == Tie::Full
        && practice.has_open_window()
        && practice.setup.teams.len() > 1;
    if !is_awaited || practice.team_named(name).ok().is_none_or(|team| practice.took_part(team)) {
        return Ok(());
    }
    Arc::make_mut(practice)
        .overrule(Changes { remove: vec![name.to_owned()], ..Changes::default() })
}
