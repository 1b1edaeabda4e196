//! `upsolve judge`: judges sources on a problem package, or checks the jury's own.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::json;

use super::output::{self, Format};
use crate::base::text::{counted, guard_formula, printable};
use crate::base::{InputError, Verdict};
use crate::judging::{
    Checked, Files, Languages, Package, Problem, Progress, Report, Sources, sandbox,
};

const EXAMPLES: &str = "\
Examples:
  upsolve judge examples/problems/apples solution.cpp
  upsolve judge examples/problems/apples";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A problem package: a folder or a ZIP
    package: PathBuf,
    /// The programs to judge, each a file or a folder [default: the jury's solutions]
    #[arg(value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// A YAML file that changes the table of languages
    #[arg(long, value_name = "FILE")]
    languages: Option<PathBuf>,
    /// How to print the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args) -> Result<()> {
    let name = args.package.display().to_string();
    let package = Package::open(&args.package).with_context(|| name.clone())?;
    package.notes.iter().for_each(|note| output::note(format_args!("{name}: {note}")));
    let problem = Problem::new(package, Arc::new(Languages::new(args.languages.as_deref())?));
    sandbox::check()?;
    sandbox::handicap().iter().for_each(output::note);

    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}")
        .expect("the template is valid");
    let bar = ProgressBar::new(problem.package.cases.len() as u64)
        .with_style(style)
        .with_finish(ProgressFinish::AndClear);
    let tell = |what: &str, done: usize| {
        bar.set_message(printable(what).into_owned());
        bar.set_position(done as u64);
    };
    let progress = Progress { is_alone: &|| true, tell: &tell };
    let (mut results, mut written) = (Vec::new(), Ok(()));
    let mut take = |checked: Checked| {
        bar.suspend(|| match &checked.report {
            Err(error) => {
                output::note(format_args!("{} is not run: {}", checked.name, error.cause()))
            }
            Ok(report) if args.format == Format::Text && written.is_ok() => {
                written = write_text(&checked, report)
            }
            Ok(_) => {}
        });
        results.push(checked);
    };
    let outcome = match &args.sources[..] {
        [] => problem.check_solutions(progress, take).with_context(|| name.clone()),
        paths => paths.iter().try_for_each(|path| {
            let source = path.display().to_string();
            let sources = read(path)
                .and_then(|it| problem.admit(&it).map(drop).map(|()| it))
                .with_context(|| source.clone())?;
            let report =
                problem.judge(&source, &sources, progress).with_context(|| name.clone())?;
            take(Checked { name: source, expected: Vec::new(), report: Ok(report) });
            Ok(())
        }),
    };
    bar.finish_and_clear();
    note_limit(&problem, &name);
    let written = written.and_then(|()| write_all(&results, args.format));
    outcome?;
    let misses = results.iter().filter(|it| it.is_miss()).count();
    if misses > 0 {
        bail!("{} did not get the verdict that the jury expects", counted(misses, "solution"));
    }
    if results.iter().all(|it| it.report.is_err()) {
        bail!("{name} has no solution that can be run here\nhelp: name a source to judge");
    }
    Ok(written?)
}

fn read(path: &Path) -> Result<Sources, InputError> {
    let missing = |error| InputError::new(error, "check the file's name and permissions");
    if path.is_dir() {
        return Files::new(path, Default::default())?.as_they_are(path);
    }
    Ok(Sources::single(&path.to_string_lossy(), &std::fs::read(path).map_err(missing)?))
}

fn note_limit(problem: &Problem, name: &str) {
    let derived =
        |limit: Duration| format!("its time limit is {limit:?}, going by the jury's solutions");
    let derived =
        problem.time_limit().filter(|_| problem.package.stated_time.is_none()).map(derived);
    if let Some(note) = problem.timing_note().map(str::to_owned).or(derived) {
        output::note(format_args!("{name}: {note}"));
    }
}

fn write_text(checked: &Checked, report: &Report) -> io::Result<()> {
    let mut out = output::stdout();
    write!(out, "{}: {}", printable(&checked.name), report.verdict.title())?;
    if let Some(failure) = report.failure() {
        write!(out, " on {}", printable(&failure.test))?;
    }
    if !report.tests.is_empty() {
        write!(
            out,
            " ({:.2} s, {} MiB)",
            f64::from(report.cpu_ms()) / 1000.0,
            report.memory_kb().div_ceil(1024)
        )?;
    }
    match checked.expected.first().filter(|_| checked.is_miss()) {
        Some(expected) => writeln!(out, ", but the jury expects {}", expected.title())?,
        None => writeln!(out)?,
    }
    let detail = if report.verdict == Verdict::CompileError {
        Some(&report.compiler)
    } else {
        report.failure().map(|it| &it.reason)
    };
    if checked.expected.is_empty() || checked.is_miss() {
        detail
            .iter()
            .flat_map(|it| it.lines())
            .try_for_each(|line| writeln!(out, "  {}", printable(line)))?;
    }
    out.flush()
}

fn write_all(results: &[Checked], format: Format) -> io::Result<()> {
    let mut out = output::stdout();
    let results = results.iter().filter_map(|it| Some((it, it.report.as_ref().ok()?)));
    match format {
        Format::Text => {}
        Format::Json => {
            let row = |(checked, report): (&Checked, &Report)| {
                json!({"source": checked.name, "verdict": report.verdict, "cpu_ms": report.cpu_ms(), "memory_kb": report.memory_kb(),
                       "test": report.failure().map(|it| &it.test), "reason": report.failure().map(|it| &it.reason),
                       "compiler": report.compiler, "expected": checked.expected})
            };
            output::json(&mut out, &Vec::from_iter(results.map(row)))?;
        }
        Format::Csv => {
            let row = |(checked, report): (&Checked, &Report)| {
                let test = report.failure().map_or("", |it| &it.test);
                [&checked.name, report.verdict.code(), &report.cpu_ms().to_string(), test]
                    .map(|it| guard_formula(it).into_owned())
            };
            output::csv(
                &mut out,
                [["source", "verdict", "cpu_ms", "test"].map(String::from)]
                    .into_iter()
                    .chain(results.map(row)),
            )?;
        }
    }
    out.flush()
}
