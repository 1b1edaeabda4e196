//! Reads on a thread of its own, so that the follower can tell a pause from more to come.

use std::io::{self, ErrorKind, Read};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

const PIECE: usize = 1 << 16;
const PIECES_AHEAD: usize = 16;

/// Only after `Bytes` can more arrive.
pub enum Arrival {
    Bytes(Vec<u8>),
    End,
    /// Nothing came for too long.
    Silence,
    Broken(io::Error),
}

pub struct Connection {
    arrivals: Receiver<Arrival>,
    /// The thread ends when this is gone, even if it has nothing to send.
    _wanted: Arc<()>,
}

impl Connection {
    /// A reader with nothing to give for now may return `Interrupted`.
    pub fn new(mut reader: Box<dyn Read + Send>) -> Self {
        let (sender, arrivals) = mpsc::sync_channel(PIECES_AHEAD);
        let wanted = Arc::new(());
        let interest = Arc::downgrade(&wanted);
        thread::spawn(move || {
            let mut buffer = vec![0; PIECE];
            while interest.strong_count() > 0 {
                let arrival = match reader.read(&mut buffer) {
                    Ok(0) => Arrival::End,
                    Ok(length) => Arrival::Bytes(buffer[..length].to_vec()),
                    Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                    Err(error) => match ureq::Error::from(error) {
                        ureq::Error::Timeout(_) => Arrival::Silence,
                        error => Arrival::Broken(error.into_io()),
                    },
                };
                let is_last = !matches!(arrival, Arrival::Bytes(_));
                if sender.send(arrival).is_err() || is_last {
                    return;
                }
            }
        });
        Self { arrivals, _wanted: wanted }
    }

    pub fn next(&self, wait: Duration) -> Option<Arrival> {
        self.arrivals.recv_timeout(wait).ok()
    }
}
