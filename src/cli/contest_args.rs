//! The arguments of every command that takes a contest.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::choices::{Choices, one_of};
use super::destination::Destination;
use super::{input, output};
use crate::base::Verdict;
use crate::contest::{ContestTime, Rounding, TieBreak, VerdictSet};
use crate::formats::board::CellOptions;
use crate::formats::{self, ReadOptions, Reading, RuleOptions};

#[derive(clap::Args)]
pub struct ContestArgs {
    /// A scoreboard or feed: a file, a folder or an http(s) URL [default: standard input]
    ///
    /// A finished practice is one too: give its page's URL, or its database as club.db or club.db#NUMBER.
    ///
    /// Several are one contest: the pages of a board, the sites of a contest, or the parts of a package.
    ///
    /// A URL may hold a login as user:password@host, or as user@host with the password in
    /// UPSOLVE_PASSWORD. UPSOLVE_TIMEOUT sets the seconds of silence that end a download.
    /// UPSOLVE_CERTIFICATE names a PEM file of certificates to trust.
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,

    /// The contest's length, as H:MM, H:MM:SS or minutes [default: the file's, else 5:00]
    #[arg(long, value_name = "TIME", value_parser = length, help_heading = "Reading")]
    duration: Option<ContestTime>,

    #[arg(long, value_name = "WORDS", help = CELLS, long_help = cells_help(), help_heading = "Reading")]
    cells: Option<CellOptions>,

    /// Which scoreboard to read, where a page or a workbook has several
    #[arg(long, value_name = "NUMBER", help_heading = "Reading")]
    table: Option<usize>,

    /// A final scoreboard that gives the verdicts which a frozen feed lacks
    #[arg(long, value_name = "FILE", help_heading = "Reading")]
    results: Option<PathBuf>,

    /// Leave out guests, virtual entrants, and other unofficial or disqualified teams
    #[arg(long, help_heading = "Reading")]
    official: bool,

    /// Score from the cells alone, without the jury's adjustments and disqualifications
    #[arg(long, help_heading = "Reading")]
    recount: bool,

    /// The cost of a wrong try
    #[arg(long, value_name = "MINUTES", help_heading = RULE)]
    penalty: Option<ContestTime>,

    /// What becomes of seconds
    #[arg(long, value_parser = one_of(ROUNDINGS), help_heading = RULE)]
    rounding: Option<Rounding>,

    /// The verdicts that cost nothing, such as CE,PE, or none
    #[arg(long, value_name = "VERDICTS", value_parser = free_verdicts, help_heading = RULE)]
    free: Option<VerdictSet>,

    /// What orders teams with equal solves and penalty
    #[arg(long, value_parser = one_of(TIE_BREAKS), help_heading = RULE)]
    tie_break: Option<TieBreak>,
}

const CELLS: &str = "How to read a board's cells, where its totals do not decide";

fn cells_help() -> String {
    format!("{CELLS}. Give one or more of these, with commas:\n\n{}", CellOptions::help())
}

const RULE: &str = "Rule (default: the file's, else what its totals imply, else the ICPC's)";

const ROUNDINGS: Choices<Rounding> = &[
    ("down", Rounding::Down, "Round each solve down to a minute"),
    ("total-down", Rounding::TotalDown, "Add the seconds, then round the total down"),
    ("seconds", Rounding::Seconds, "Keep the seconds"),
    ("up", Rounding::Up, "Round each solve up"),
    ("nearest", Rounding::Nearest, "Round each solve to the nearest minute"),
];

const TIE_BREAKS: Choices<TieBreak> = &[
    ("last-solve", TieBreak::LastSolve, "The earlier last solve wins"),
    ("none", TieBreak::None, "They share the rank"),
];

fn length(text: &str) -> Result<ContestTime, &'static str> {
    match text.parse()? {
        ContestTime::ZERO => Err("a contest lasts more than no time"),
        length => Ok(length),
    }
}

fn free_verdicts(text: &str) -> Result<VerdictSet, String> {
    let verdict = |code: &str| {
        Verdict::named(code).filter(|it| Verdict::NAMED_REJECTIONS.contains(it)).ok_or_else(|| {
            format!(
                "write none, or some of {}",
                Verdict::NAMED_REJECTIONS.map(Verdict::code).join(",")
            )
        })
    };
    text.split(',').filter(|code| !code.eq_ignore_ascii_case("none")).map(verdict).collect()
}

impl ContestArgs {
    /// Where `-o` leads, unless that is a file that the contest is read from.
    pub fn destination(&self, output: Option<&Path>) -> Result<Destination> {
        let named = self.files.iter().chain(&self.results).map(|path| Some(path.as_path()));
        Destination::new(output, named.chain(self.files.is_empty().then_some(None)))
    }

    /// Reads the contest, and tells the user the reader's notes.
    pub fn read(&self) -> Result<Reading> {
        let options = ReadOptions {
            length: self.duration,
            rule: RuleOptions {
                penalty: self.penalty,
                rounding: self.rounding,
                free: self.free,
                tie_break: self.tie_break,
            },
            cells: self.cells.unwrap_or_default(),
            table: self.table,
            recount: self.recount,
            ..ReadOptions::default()
        };
        let mut reading = self.read_files(&options)?;
        if let Some(path) = &self.results {
            let (name, results) = (input::name(Some(path))?, input::contest(Some(path)));
            let results = results.with_context(|| name.clone())?;
            let notes = formats::add_results(&mut reading, results, &options);
            let notes = notes.with_context(|| format!("--results {name}"))?;
            notes.iter().for_each(|note| output::advise_on(&name, note));
        }
        if self.official {
            reading.contest.retain_teams(|_, team| team.mark().is_none());
        }
        Ok(reading)
    }

    fn read_files(&self, options: &ReadOptions) -> Result<Reading> {
        if self.files.len() > 1 {
            let names = self.files.iter().map(|path| input::name(Some(path)));
            let open = |index: usize| input::contest(Some(&self.files[index]));
            let reading =
                formats::read_several(&names.collect::<Result<Vec<_>, _>>()?, open, options)?;
            reading.notes.iter().for_each(output::advise);
            return Ok(reading);
        }
        let path = self.files.first().map(PathBuf::as_path);
        let name = input::name(path)?;
        let reading = input::contest(path).and_then(|source| formats::read(source, options));
        let reading = reading.with_context(|| name.clone())?;
        reading.notes.iter().for_each(|note| output::advise_on(&name, note));
        Ok(reading)
    }
}
