//! Speed rankings in Redis: a sorted set to a problem, and one pipelined Lua call to a submission.
//! It keeps only personal bests, and syncs its log once a second.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::bench::Bench;
use crate::figure::{Cost, timed};
use crate::inputs::judge::Submission;
use crate::process::Running;

/// Replies with the new rank, or 0. It fetches the best time too, since upsolve's reply has that.
const SCRIPT: &str = "\
    if redis.call('ZADD', KEYS[1], 'LT', 'CH', ARGV[1], ARGV[2]) == 0 then return 0 end \
    redis.call('ZRANGE', KEYS[1], 0, 0, 'WITHSCORES') \
    return 1 + redis.call('ZRANK', KEYS[1], ARGV[2])";

pub struct Redis {
    process: Running,
    socket: BufReader<UnixStream>,
    /// Until its first answer.
    pub start: Cost,
}

impl Redis {
    pub fn start(bench: &Bench) -> Result<Self> {
        let mut command = bench.command("redis-server");
        command.args(["--port", "0", "--unixsocket", "redis", "--save", "", "--appendonly", "yes"]);
        let began = Instant::now();
        let mut process = Running(command.stdout(Stdio::null()).spawn()?);
        loop {
            if let Ok(socket) = UnixStream::connect(bench.folder().join("redis")) {
                let mut socket = BufReader::new(socket);
                if ask(&mut socket, &["PING"])? == "+PONG" {
                    let start =
                        Cost { time: began.elapsed(), memory: Some(process.peak_memory()?) };
                    return Ok(Self { process, socket, start });
                }
            }
            ensure!(process.0.try_wait()?.is_none(), "Redis did not start");
            thread::sleep(Duration::from_millis(2));
        }
    }

    /// Returns the cost, and the sum of the ranks of the new bests.
    pub fn submit(&mut self, runs: impl Iterator<Item = Submission>) -> Result<(Cost, u64)> {
        ask(&mut self.socket, &["SCRIPT", "LOAD", SCRIPT])?;
        let script = line(&mut self.socket)?;
        let (mut calls, mut count) = (Vec::new(), 0);
        for Submission { id, user, problem, runtime_ms, .. } in runs {
            // The id settles a tie.
            let score = u64::from(runtime_ms) << 32 | id;
            let [problem, score, user] =
                [problem.into(), score, user.into()].map(|it| it.to_string());
            encode(&mut calls, &["EVALSHA", &script, "1", &problem, &score, &user])?;
            count += 1;
        }
        let (mut sender, mut ranks) = (self.socket.get_ref().try_clone()?, 0);
        let Cost { time, .. } = timed(|| {
            thread::spawn(move || sender.write_all(&calls));
            (0..count).try_for_each(|_| {
                let reply = line(&mut self.socket)?;
                ranks += reply.strip_prefix(':').with_context(|| reply.clone())?.parse::<u64>()?;
                Ok(())
            })
        })?;
        Ok((Cost { time, memory: Some(self.process.peak_memory()?) }, ranks))
    }

    pub fn stop(mut self) -> Result<()> {
        ask(&mut self.socket, &["SHUTDOWN"])?;
        Ok(self.process.0.wait().map(drop)?)
    }
}

fn encode(out: &mut Vec<u8>, words: &[&str]) -> std::io::Result<()> {
    write!(out, "*{}\r\n", words.len())?;
    words.iter().try_for_each(|word| write!(out, "${}\r\n{word}\r\n", word.len()))
}

/// The first line of the reply.
fn ask(socket: &mut BufReader<UnixStream>, words: &[&str]) -> Result<String> {
    let mut call = Vec::new();
    encode(&mut call, words)?;
    socket.get_mut().write_all(&call)?;
    line(socket)
}

fn line(socket: &mut BufReader<UnixStream>) -> Result<String> {
    Ok(socket.lines().next().transpose()?.unwrap_or_default())
}
