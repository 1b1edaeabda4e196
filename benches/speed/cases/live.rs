//! Many open live pages: the time from a change until the last of them has it.

use std::thread;
use std::time::Duration;

use anyhow::Result;
use memchr::memmem;

use super::ingest::batches;
use super::site::Site;
use crate::figure::{Cost, Figure, middle, timed};
use crate::http::{Connection, Request};
use crate::inputs::judge::{self, LAST_TIME, Submission};
use crate::server::Server;

/// Longer than a stream rests between two updates.
const REST: Duration = Duration::from_millis(300);

pub fn home_page(site: &Site) {
    site.bench.case("live: a submission reaches /events", || {
        let (server, pages) = (site.server.get()?, site.bench.sized(10, 100));
        let mut streams = open(server, "/events", pages)?;
        let mut delays = Vec::new();
        for (run, id) in judge::site(1000).zip(1_000_000_000..).take(3) {
            let run = Submission { id, time: LAST_TIME, user: id as u32, ..run };
            let request = batches([run].into_iter()).next().expect("there is a run");
            delays.push(spread(server, &request, &mut streams, &format!("u{id}"))?);
        }
        Ok(Figure::linear(middle(delays).expect("there were changes"), pages, "pages"))
    });
}

pub fn open(server: &Server, path: &str, count: usize) -> Result<Vec<Connection>> {
    let open = |_| {
        let mut stream = server.connect()?;
        stream.follow(path).map(|()| stream)
    };
    (0..count).map(open).collect()
}

/// Makes a change, and waits until every stream has shown a text.
pub fn spread(
    server: &Server,
    change: &Request,
    streams: &mut [Connection],
    text: &str,
) -> Result<Cost> {
    let mut writer = server.connect()?;
    thread::sleep(REST);
    timed(|| {
        writer.ask(change)?;
        await_text(streams, text)
    })
}

pub fn await_text(streams: &mut [Connection], text: &str) -> Result<()> {
    for stream in streams {
        while memmem::find(stream.chunk()?, text.as_bytes()).is_none() {}
    }
    Ok(())
}
