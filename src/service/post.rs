//! Takes the body of a request into the running site, in any format that `import` reads.

use std::mem;
use std::sync::mpsc::{self, Receiver};

use jiff::tz::TimeZone;

use super::{Pending, Result, Service};
use crate::base::limits::request::RECORDS;
use crate::base::{InputError, Message};
use crate::logs::{Dialect, Log, Options, Record};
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
        judge: Option<&'static Dialect>,
        zone: &TimeZone,
    ) -> Result<(Pending, Vec<Message>)> {
        // The note on UTC is for an operator who has not thought of the zone.
        let time_zone = (*zone != TimeZone::UTC).then(|| zone.clone());
        self.post(body, Options { judge, time_zone, only_submissions: true, ..Options::default() })
    }

    /// Problems and lists. `list` names a list that does not name itself.
    pub fn post_catalogue(
        &self,
        body: &[u8],
        list: Option<String>,
    ) -> Result<(Pending, Vec<Message>)> {
        self.post(body, Options { list, ..Options::default() })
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

    fn post(&self, body: &[u8], mut options: Options) -> Result<(Pending, Vec<Message>)> {
        let log = Log::open(body, &options)?;
        if log.needs_uhunt_problems() {
            let (reply, codes) = mpsc::channel();
            self.write(move |store| store.uhunt_codes().map(|codes| _ = reply.send(codes)))
                .wait()?;
            options.uhunt_codes = codes.recv().unwrap_or_default();
        }
        let (deliver, pieces) = mpsc::channel();
        let pending = self.write(move |store| store_pieces(store, &pieces));
        // A writer that has stopped listening has an error of its own to tell.
        let deliver = |records, is_last| _ = deliver.send(Piece { records, is_last });
        let (mut piece, mut count) = (Vec::new(), 0);
        let notes = log.read(&options, &mut |_, mut record| {
            match (&mut record, options.only_submissions) {
                // What comes with a submission must not replace what the operator has set.
                (Record::Problem(given), true) => {
                    if let Some(known) = self.site().problem_by_code(&given.code) {
                        given.title.take_if(|_| known.title().is_some());
                        given.url.take_if(|_| known.url().is_some());
                    }
                }
                (Record::Submission(_), true) | (Record::Problem(_) | Record::List(_), false) => {
                    count += 1
                }
                _ => {
                    let cause = "this route takes only problems and lists";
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
