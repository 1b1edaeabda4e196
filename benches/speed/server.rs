//! A running `upsolve serve` or `upsolve practice`, and what its replies cost.

use std::io::{self, BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::bench::Bench;
use crate::figure::{Cost, Figure, middle, timed};
use crate::http::{Connection, Request, TOKEN};
use crate::process::Running;

/// As many connections as keep two cores busy.
const CLIENTS: usize = 8;
const SPELL: Duration = Duration::from_millis(60);

pub struct Server {
    pub process: Running,
    address: SocketAddr,
    /// Until its first answer.
    pub start: Cost,
}

impl Server {
    /// On a free loopback port.
    pub fn start(bench: &Bench, arguments: &str) -> Result<Self> {
        let mut command = bench.upsolve(arguments);
        command.args(["--listen", "127.0.0.1:0"]).env("UPSOLVE_TOKEN", TOKEN);
        let began = Instant::now();
        let mut process = Running(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?);
        let mut output = BufReader::new(process.0.stdout.take().expect("it is piped"));
        let address = (output.by_ref().lines().map_while(Result::ok))
            .find_map(|line| line.split_once("http://")?.1.split('/').next()?.parse().ok())
            .with_context(|| format!("`{arguments}` did not start"))?;
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Connection::open(address)?.ask(&Request::get("/healthz"))?;
        let start = Cost { time: began.elapsed(), memory: Some(process.peak_memory()?) };
        Ok(Self { process, address, start })
    }

    pub fn connect(&self) -> Result<Connection> {
        Connection::open(self.address)
    }

    pub fn json(&self, request: &Request) -> Result<Value> {
        Ok(serde_json::from_slice(self.connect()?.ask(request)?)?)
    }

    /// The time of some requests, one after another.
    pub fn time(&self, requests: &[Request]) -> Result<Cost> {
        let mut connection = self.connect()?;
        timed(|| requests.iter().try_for_each(|request| connection.ask(request).map(drop)))
    }

    /// The median wait of a lone client, and the rate under load beside that of `/healthz`.
    /// The requests are sent in turn.
    pub fn query(&self, requests: &[Request], amount: usize, unit: &'static str) -> Result<Figure> {
        let (mut connection, mut waits) = (self.connect()?, Vec::new());
        let began = Instant::now();
        for request in requests.iter().cycle() {
            waits.push(timed(|| connection.ask(request).map(drop))?);
            if waits.len() >= 5 && began.elapsed() > SPELL {
                break;
            }
        }
        let speed = self.rate(requests)? / self.rate(&[Request::get("/healthz")])?;
        let wait = middle(waits).context("there are no requests")?;
        Ok(Figure::constant(wait, amount, unit).baseline_speed("/healthz", speed))
    }

    fn rate(&self, requests: &[Request]) -> Result<f64> {
        let mut clients = (0..CLIENTS).map(|_| self.connect()).collect::<Result<Vec<_>>>()?;
        let mut requests = requests.iter().cycle();
        let mut next = || requests.next().context("there are no requests");
        let (began, mut answered) = (Instant::now(), CLIENTS);
        clients.iter_mut().try_for_each(|client| client.send(next()?))?;
        while began.elapsed() < SPELL {
            for client in &mut clients {
                client.reply()?;
                client.send(next()?)?;
            }
            answered += CLIENTS;
        }
        clients.iter_mut().try_for_each(|client| client.reply().map(drop))?;
        Ok(answered as f64 / began.elapsed().as_secs_f64())
    }
}
