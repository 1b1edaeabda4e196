//! Saves and loads practices. Their tables are in the `.sql` files here. An empty title is none.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, Row, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, Result, Store, Transaction};
use crate::base::Verdict;
use crate::contest::ContestTime;
use crate::practice::{
    Clock, ClockState, Ghosts, OwnRun, Packages, Practice, RunId, Setting, Setup, Tie,
};

impl Transaction<'_> {
    /// `old` is what is stored now, and only what differs from it is written.
    pub fn save_practice(&mut self, old: Option<&Practice>, new: &Practice) -> Result<()> {
        let Setup {
            title,
            freeze,
            teams,
            codes,
            takes_all,
            packages,
            key_seeds,
            reveals_itself,
            tie,
        } = &new.setup;
        self.execute(
            "REPLACE INTO contests VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                new.id,
                new.created.as_second(),
                title.as_deref().unwrap_or_default(),
                freeze.millis(),
                json(teams),
                json(codes),
                takes_all,
                json(&new.revealed),
                json(&new.command),
                new.last_run,
                json(&new.lock),
                json(&new.judge),
                json(&new.arrivals),
                json(packages),
                json(key_seeds),
                json(&new.window),
                json(reveals_itself),
                json(tie)
            ],
        )?;
        if old.is_none_or(|old| !Arc::ptr_eq(&old.ghosts, &new.ghosts)) {
            let replace = "REPLACE INTO contest_fields VALUES (?, ?)";
            self.execute(replace, params![new.id, json(&*new.ghosts)])?;
        }
        let settings = old.map_or(&[][..], |old| &old.clock.settings);
        self.save_clock(new.id, settings, &new.clock.settings)?;
        self.save_runs(new.id, old.map_or(&BTreeMap::new(), |old| &old.runs), &new.runs)
    }

    pub fn remove_practice(&mut self, id: u32) -> Result<()> {
        for table in ["contest_sources", "contest_runs", "contest_clocks", "contest_fields"] {
            self.execute(&format!("DELETE FROM {table} WHERE contest_id = ?"), [id])?;
        }
        self.execute("DELETE FROM contests WHERE id = ?", [id])
    }

    pub fn save_source(&mut self, id: u32, run: RunId, source: &[u8]) -> Result<()> {
        self.execute(
            "INSERT OR IGNORE INTO contest_sources VALUES (?, ?, ?, NULL)",
            params![id, run, source],
        )
    }

    pub fn save_report(&mut self, id: u32, run: RunId, report: &impl Serialize) -> Result<()> {
        let update = "UPDATE contest_sources SET report = ? WHERE contest_id = ? AND run_id = ?";
        self.execute(update, params![json(report), id, run])
    }

    /// A run's source, and its report once it has one.
    pub fn source<Report: DeserializeOwned>(
        &self,
        id: u32,
        run: RunId,
    ) -> Result<Option<(Vec<u8>, Option<Report>)>> {
        let mut query = self
            .connection
            .prepare_cached("SELECT * FROM contest_sources WHERE contest_id = ? AND run_id = ?")?;
        query
            .query_and_then([id, run], |row| Ok((row.get("source")?, added(row, "report")?)))?
            .next()
            .transpose()
    }

    fn save_clock(&self, id: u32, old: &[Setting], new: &[Setting]) -> Result<()> {
        let kept = old.iter().zip(new).take_while(|(old, new)| old == new).count();
        if let Some(first_gone) = old.get(kept) {
            let delete = "DELETE FROM contest_clocks WHERE contest_id = ? AND since_ms >= ?";
            self.execute(delete, params![id, first_gone.since.as_millisecond()])?;
        }
        new[kept..].iter().try_for_each(|Setting { since, state }| {
            self.execute(
                "INSERT INTO contest_clocks VALUES (?, ?, ?, ?, ?)",
                params![id, since.as_millisecond(), state.at.millis(), state.running, state.speed],
            )
        })
    }

    fn save_runs(&self, id: u32, old: &Runs, new: &Runs) -> Result<()> {
        for &gone in old.keys().filter(|run| !new.contains_key(run)) {
            self.execute("DELETE FROM contest_runs WHERE contest_id = ? AND id = ?", [id, gone])?;
        }
        new.iter().filter(|&(number, run)| old.get(number) != Some(run)).try_for_each(
            |(number, run)| {
                let OwnRun { team, problem, time, verdict, feed_id, tag, program } = &**run;
                self.execute(
                    "REPLACE INTO contest_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    params![
                        id,
                        number,
                        json(team),
                        json(problem),
                        time.millis(),
                        verdict.code(),
                        feed_id,
                        tag,
                        json(program)
                    ],
                )
            },
        )
    }

    pub(super) fn execute(&self, statement: &str, values: impl rusqlite::Params) -> Result<()> {
        self.connection.prepare_cached(statement)?.execute(values)?;
        Ok(())
    }
}

type Runs = BTreeMap<RunId, Arc<OwnRun>>;

pub(super) fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("these have no keys but strings")
}

pub(super) fn from_json<T: DeserializeOwned>(row: &Row, column: &str) -> Result<T> {
    serde_json::from_str(&row.get::<_, String>(column)?)
        .map_err(|error| Error::damaged(format_args!("the column {column}: {error}")))
}

/// A column that is empty, or that an earlier schema lacks. A database that is only read is not migrated.
pub(super) fn added<T: DeserializeOwned + Default>(row: &Row, column: &str) -> Result<T> {
    match row.get_ref(column) {
        Ok(ValueRef::Null) | Err(_) => Ok(T::default()),
        Ok(_) => from_json(row, column),
    }
}

fn time(row: &Row, column: &str) -> Result<ContestTime> {
    Ok(ContestTime::from_millis(row.get(column)?))
}

impl Store {
    /// Whether there is a practice or a club.
    pub fn has_contests(&self) -> Result<bool> {
        let mut has_rows = ["contests", "club"].into_iter().map(|table| {
            Ok(self.connection.table_exists(None, table)?
                && self.connection.prepare(&format!("SELECT 1 FROM {table}"))?.exists([])?)
        });
        has_rows.find(|it| !matches!(it, Ok(false))).unwrap_or(Ok(false))
    }

    /// Every practice in order of id, and the last id that was ever given.
    pub fn load_practices(&self) -> Result<(Vec<Practice>, u32)> {
        let query = "SELECT * FROM contests JOIN contest_fields ON contest_id = id ORDER BY id";
        let mut statement = self.connection.prepare(query)?;
        let practices = statement.query_and_then([], |row| practice(&self.connection, row))?;
        let query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'contests'";
        let last_id = self.connection.query_one(query, [], |row| row.get(0))?;
        Ok((practices.collect::<Result<_>>()?, last_id))
    }

    /// Those of the latest practice with this set and this board. It parses no other set's boards.
    pub fn latest_packages(&self, set: &Path, ghosts: &Ghosts) -> Result<Option<Packages>> {
        let query =
            "SELECT * FROM contests JOIN contest_fields ON contest_id = id ORDER BY id DESC";
        let mut statement = self.connection.prepare(query)?;
        let mut rows = statement.query([])?;
        while let Some(row) = rows.next()? {
            let packages = added::<Option<Packages>>(row, "packages")?.filter(|it| it.set == set);
            if packages.is_some() && ghosts.are_those_of(&from_json(row, "field")?) {
                return Ok(packages);
            }
        }
        Ok(None)
    }
}

fn practice(connection: &Connection, row: &Row) -> Result<Practice> {
    let id = row.get("id")?;
    let rows_of = |table, order| {
        connection
            .prepare_cached(&format!("SELECT * FROM {table} WHERE contest_id = ? ORDER BY {order}"))
    };
    let (mut clocks, mut runs) =
        (rows_of("contest_clocks", "since_ms")?, rows_of("contest_runs", "id")?);
    let mut practice = Practice {
        id,
        created: Timestamp::from_second(row.get("created")?).map_err(Error::damaged)?,
        ghosts: Arc::new(from_json(row, "field")?),
        setup: Setup {
            title: Some(row.get::<_, String>("title")?).filter(|it| !it.is_empty()),
            freeze: time(row, "freeze_ms")?,
            teams: from_json(row, "teams")?,
            codes: from_json(row, "codes")?,
            takes_all: row.get("takes_all")?,
            packages: added(row, "packages")?,
            key_seeds: added(row, "key_seeds")?,
            reveals_itself: added(row, "reveals_itself")?,
            tie: Tie::None,
        },
        clock: Clock { settings: clocks.query_and_then([id], setting)?.collect::<Result<_>>()? },
        window: added(row, "own_clocks")?,
        revealed: from_json(row, "revealed")?,
        lock: added(row, "lock")?,
        judge: added(row, "judge")?,
        arrivals: added(row, "arrivals")?,
        command: from_json(row, "command")?,
        runs: runs.query_and_then([id], run)?.collect::<Result<_>>()?,
        last_run: row.get("last_run")?,
    };
    practice.setup.tie =
        added::<Option<_>>(row, "tie")?.unwrap_or_else(|| practice.tie_before_the_club());
    if practice.setup.codes.len() != practice.ghosts.contest().problems.len() {
        return Err(Error::damaged(format_args!("contest {id} has not one code for each problem")));
    }
    Ok(practice)
}

fn setting(row: &Row) -> Result<Setting> {
    Ok(Setting {
        since: Timestamp::from_millisecond(row.get("since_ms")?).map_err(Error::damaged)?,
        state: ClockState {
            at: time(row, "at_ms")?,
            running: row.get("running")?,
            speed: row.get("speed")?,
        },
    })
}

fn run(row: &Row) -> Result<(RunId, Arc<OwnRun>)> {
    let verdict = Verdict::named(&row.get::<_, String>("verdict")?);
    let run = OwnRun {
        team: from_json(row, "team")?,
        problem: from_json(row, "problem")?,
        time: time(row, "at_ms")?,
        verdict: verdict.ok_or_else(|| Error::damaged("a contest's run has an unknown verdict"))?,
        feed_id: row.get("feed_id")?,
        tag: row.get("tag")?,
        program: added(row, "program")?,
    };
    Ok((row.get("id")?, Arc::new(run)))
}
