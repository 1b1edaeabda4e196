//! Answers a stream of accepted runs, `PROBLEM USER SECONDS` a line, with each run's rank.
//!
//! Three stages run at once: one thread reads and parses, one ranks what has been parsed so far
//! (sharing the problems out among the cores), and the caller's prints. No stage waits for more
//! work while it holds some, so a lone line is answered at once and a flood is ranked in batches.
//!
//! Memory is the rankings, the distinct words and a bounded amount of input under way.

mod fault;
mod parse;
mod print;
mod problems;
mod read;
mod words;

use std::io::{self, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::{iter, mem, panic, thread};

use rayon::ThreadPoolBuilder;

use crate::base::InputError;
use problems::{Answers, Problems};
use read::Chunk;

/// The most chunks in a batch. A larger batch has more runs of each problem, so it finds more
/// of that problem's ranking in the cache.
const BATCH: usize = 64;
/// The most threads that rank. This many keep up with the reader, and more only cost memory.
const RANKERS: usize = 3;

#[derive(Debug)]
pub enum Failure {
    /// Every line before the fault has been answered.
    Input(InputError),
    Output(io::Error),
}

/// Answers every line of the input.
pub fn answer(input: impl Read + Send + 'static, mut output: impl Write) -> Result<(), Failure> {
    let (send_batch, batches) = sync_channel(0);
    // These threads are not scoped, because a failed write must not wait for a read that blocks.
    let ranker = thread::spawn(move || {
        // Started from here, the reader gets the core that the caller has just left idle.
        let (send_chunk, chunks) = sync_channel(BATCH);
        let reader =
            thread::spawn(move || read::chunks(input, |chunk| send_chunk.send(chunk).is_ok()));
        rank_batches(&chunks, &send_batch);
        reader
    });
    let mut printer = print::Printer::default();
    for (batch, answers) in batches {
        printer.print(batch, &answers, &mut output).map_err(Failure::Output)?;
    }
    finish(finish(ranker)).map_err(Failure::Input)
}

fn rank_batches(chunks: &Receiver<Chunk>, batches: &SyncSender<(Vec<Chunk>, Answers)>) {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let pool =
        ThreadPoolBuilder::new().num_threads(cores.min(RANKERS)).use_current_thread().build();
    let pool = pool.expect("threads can be started");
    let mut problems = Problems::default();
    while let Ok(first) = chunks.recv() {
        let mut batch: Vec<_> = iter::once(first).chain(chunks.try_iter()).take(BATCH).collect();
        let known = batch.last().map_or(0, |chunk| chunk.problems);
        let submissions = batch.iter_mut().map(|chunk| mem::take(&mut chunk.submissions));
        let answers = pool.install(|| problems.rank(submissions.collect(), known));
        if batches.send((batch, answers)).is_err() {
            break;
        }
    }
    // Freeing millions of bests takes a while, and the process is about to end.
    mem::forget(problems);
}

fn finish<T>(stage: thread::JoinHandle<T>) -> T {
    stage.join().unwrap_or_else(|cause| panic::resume_unwind(cause))
}
