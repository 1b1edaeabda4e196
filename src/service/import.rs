//! Imports a log into a database, or rewrites it for the server that has the database.
//!
//! An import parses on one thread while another stores it, with a few batches in between.

use std::fmt::{self, Display};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::{mem, panic, thread};

use foldhash::HashSet;

use crate::base::limits::request::IMPORT_BYTES;
use crate::base::text::{counted, quoted};
use crate::base::{InputError, Message};
use crate::logs::write::JsonLines;
use crate::logs::{Log, Options, Place, Record};
use crate::store::{Counts, Error, Store};

const BATCH: usize = 2048;
const BATCHES_AHEAD: usize = 4;

type Batch = Vec<(Place, Record<'static>)>;

/// What a file held, and what of it was news.
#[derive(Default)]
pub struct Summary {
    pub notes: Vec<Message>,
    pub stored: Counts,
    /// Their codes, since a reply may describe a problem in two places.
    problems: HashSet<String>,
    /// Their names.
    pub lists: Vec<String>,
    users: usize,
}

/// Any error but [`Error::Storage`] is the file's fault.
pub fn store(
    log: Log,
    options: &Options,
    store: &mut Store,
    earlier_lists: &HashSet<String>,
) -> Result<Summary, Error> {
    let mut bulk = store.bulk()?;
    let mut summary = Summary::default();
    thread::scope(|scope| {
        let (deliver, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let (give_back, used) = mpsc::channel();
        let parser = scope.spawn(move || parse(log, options, &deliver, &used));
        for batch in batches {
            batch.iter().try_for_each(|(_, record)| summary.count(record, earlier_lists))?;
            bulk.add_all(&batch)?;
            // Storing is the slower side, so the parser frees the names.
            let _ = give_back.send(batch);
        }
        let notes = parser.join().unwrap_or_else(|it| panic::resume_unwind(it));
        summary.notes = notes?;
        Ok::<_, Error>(())
    })?;
    summary.stored = bulk.commit()?;

    Ok(summary)
}

fn parse(
    log: Log,
    options: &Options,
    deliver: &SyncSender<Batch>,
    used: &Receiver<Batch>,
) -> Result<Vec<Message>, InputError> {
    let mut batch = Batch::new();
    let notes = log.read(options, &mut |place, record| {
        batch.push((place, record.into_owned()));
        if batch.len() == BATCH {
            let mut next = used.try_recv().unwrap_or_default();
            next.clear();
            // The other side has failed, and its error is the one that is shown.
            let stopped = |_| InputError::new("storing has stopped", "see its error");
            deliver.send(mem::replace(&mut batch, next)).map_err(stopped)?;
        }
        Ok(())
    });
    let _ = deliver.send(batch);
    notes
}

/// The log as [`export`](Store::export) would write it, which needs no options to be read.
pub fn rewrite(
    log: Log,
    options: &Options,
    earlier_lists: &HashSet<String>,
) -> Result<(Vec<u8>, Summary), InputError> {
    let (mut lines, mut summary) = (b"[]\n".to_vec(), Summary::default());
    let mut writer = JsonLines::default();
    summary.notes = log.read(options, &mut |_, record| {
        summary.count(&record, earlier_lists)?;
        writer.add(&mut lines, &record).expect("memory takes all that is written");
        if lines.len() > IMPORT_BYTES {
            let cause = "the log is too large to hand to a running server";
            return Err(InputError::new(cause, "stop the server, or split the file"));
        }
        Ok(())
    })?;
    Ok((lines, summary))
}

impl Summary {
    fn count(
        &mut self,
        record: &Record,
        earlier_lists: &HashSet<String>,
    ) -> Result<(), InputError> {
        match record {
            Record::Submission(_) | Record::Origin(_) => {}
            Record::Problem(problem) => _ = self.problems.insert(problem.code.clone()),
            Record::List(list) if earlier_lists.contains(&list.name) => {
                let cause =
                    format_args!("an earlier file has just made the list {}", quoted(&list.name));
                return Err(InputError::new(
                    cause,
                    "join the files, or give each list a name of its own",
                ));
            }
            Record::List(list) => self.lists.push(list.name.clone()),
            Record::User(_) => self.users += 1,
        }
        Ok(())
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stored = self.stored;
        let submissions = stored.new + stored.rejudged + stored.unchanged + stored.left_out;
        let fates = [
            (stored.new, "new"),
            (stored.rejudged, "rejudged"),
            (stored.unchanged, "unchanged"),
            (stored.left_out, "left out as removed or deleted"),
        ];
        let fates = fates.iter().filter(|it| it.0 > 0);
        let fates: Vec<_> = fates.map(|(count, fate)| format!("{count} {fate}")).collect();
        let changed = |count| format!(" ({count} changed)");
        let parts = [
            (submissions, "submission", format!(" ({})", fates.join(", "))),
            (self.problems.len(), "problem", changed(stored.problems.min(self.problems.len()))),
            (self.lists.len(), "list", changed(stored.lists)),
            (self.users, "user", String::new()),
        ];
        let parts = parts.iter().filter(|it| it.0 > 0);
        let parts: Vec<_> = parts.map(|(count, noun, rest)| counted(*count, noun) + rest).collect();
        match &parts[..] {
            [] => f.write_str("nothing to import"),
            parts => f.write_str(&parts.join(", ")),
        }
    }
}
