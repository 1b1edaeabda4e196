//! Takes the body of a request into the running site, in any format that `import` reads.

use std::mem;
use std::sync::mpsc::{self, Receiver};

use jiff::tz::TimeZone;

use super::{Pending, Result, Service};
use crate::base::limits::request::RECORDS;
use crate::base::{InputError, Message};
use crate::logs::{Log, Options, Record};
use crate::store::Transaction;

const PIECE: usize = 500;

/// The writer stores a body's first pieces while the rest is parsed.
struct Piece {
    records: Vec<Record<'static>>,
    is_last: bool,
}

impl Service {
    /// Submissions, which may bring their problems' titles and links along. `zone` is that of
    /// dates that name none.
    pub fn post_submissions(
        &self,
        body: &[u8],
        options: Options,
        zone: &TimeZone,
    ) -> Result<(Pending, Vec<Message>)> {
        // The note on UTC is for an operator who has not thought of the zone.
        let time_zone = (*zone != TimeZone::UTC).then(|| zone.clone());
        self.post(body, Options { time_zone, only_submissions: true, ..options })
    }

    /// What [`import::rewrite`](super::import::rewrite) has made of a file.
    pub fn import(&self, lines: Vec<u8>) -> Pending {
        self.write(move |store| {
            let (options, mut refusal) = (Options::default(), None);
            let read = Log::open(&*lines, &options)?.read(&options, &mut |_, record| {
                store.add_from_file(&record).map_err(|error| refusal.insert(error).clone().into())
            });
            // The lines here are not the file's, and only the store knows whose fault it is.
            refusal.map_or(read.map(drop).map_err(Into::into), Err)
        })
    }

    /// Problems, lists and users, unless the options ask for submissions.
    pub fn post(&self, body: &[u8], mut options: Options) -> Result<(Pending, Vec<Message>)> {
        let log = Log::open(body, &options)?;
        if log.needs_uhunt_problems() {
            options.uhunt_codes = self.ask(|store| store.uhunt_codes())?;
        }
        let (deliver, pieces) = mpsc::channel();
        let are_submissions = options.only_submissions;
        let pending = self.write(move |store| {
            store.keeps_titles = are_submissions;
            store_pieces(store, &pieces)
        });
        // A writer that has stopped listening has an error of its own to tell.
        let deliver = |records, is_last| _ = deliver.send(Piece { records, is_last });
        let (mut piece, mut count) = (Vec::new(), 0);
        let notes = log.read(&options, &mut |_, record| {
            match (&record, options.only_submissions) {
                (Record::Problem(_), true) | (Record::Origin(_), _) => {}
                (Record::Submission(_), true)
                | (Record::Problem(_) | Record::List(_) | Record::User(_), false) => count += 1,
                _ => {
                    let cause = "this route takes only problems, lists and users";
                    return Err(InputError::new(cause, "post submissions to /api/v1/submissions"));
                }
            }
            if count > RECORDS {
                let cause =
                    format_args!("a batch holds at most {RECORDS} submissions, problems or lists");
                return Err(InputError::new(cause, "send the rest in another request"));
            }
            piece.push(record.into_owned());
            if piece.len() == PIECE {
                deliver(mem::replace(&mut piece, Vec::with_capacity(PIECE)), false);
            }
            Ok(())
        })?;
        deliver(piece, true);
        Ok((pending, notes))
    }
}

/// The last piece comes only if the whole body is sound.
fn store_pieces(store: &mut Transaction, pieces: &Receiver<Piece>) -> Result<()> {
    for piece in pieces {
        store.add_all(&piece.records)?;
        if piece.is_last {
            return Ok(());
        }
    }
    Err(InputError::new("the batch was not read to its end", "mend it").into())
}
