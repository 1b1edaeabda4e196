//! Every reader, through `timeline`; every writer; and the commands that take a contest.

use std::fs::File;
use std::io;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::bench::{Bench, Lazy, Out, Scale};
use crate::figure::{Figure, median, race};
use crate::inputs::field::Field;
use crate::inputs::{boards, feeds, judge_logs};
use crate::peers;
use crate::process::{measure, output};

type Writer = fn(&mut Out, &Field) -> io::Result<()>;

pub fn boards(bench: &Bench) {
    let contest = Contest::new(bench, bench.sized(200, 20_000));
    contest.read_file("page", boards::page, "selectolax");
    contest
        .read_other("drawn page", |file, field| bench.input(file, |out| boards::drawn(out, field)));
    contest.read_file("CSV", boards::sheet, "Python csv");
    contest.read_file("CLICS scoreboard", boards::clics_scoreboard, "Python json");
    contest.read_file("Codeforces standings", boards::codeforces_standings, "Python json");
    for arguments in [
        "check",
        "timeline --format csv",
        "timeline --format json",
        "standings",
        "standings --at 2:30 --format csv",
        "standings --format json",
        "debrief --team 7",
        "replay --speed 1000000",
    ] {
        contest.command(arguments);
    }
}

/// The tenfold CLICS feed has 300 MB.
pub fn feeds(bench: &Bench) {
    let contest = Contest::new(bench, bench.sized(130, 6000));
    contest.read_file("CLICS feed", feeds::clics, "Python json, by line");
    contest.read_file("XML feed", feeds::xml, "Python expat");
    contest.read_file("Codeforces status", feeds::codeforces_status, "Python json");
    contest.read_other("ghost", |file, field| bench.input(file, |out| feeds::ghost(out, field)));
    contest.read_other("XCPCIO", |folder, field| feeds::xcpcio(bench, folder, field));
    contest.read_other("Spotboard", |folder, field| judge_logs::spotboard(bench, folder, field));
    for (name, write) in [
        ("ejudge log", judge_logs::ejudge as Writer),
        ("PCMS2 log", judge_logs::pcms),
        ("Yandex.Contest log", judge_logs::yandex),
        ("PC2 results", judge_logs::pc2),
    ] {
        contest.read_other(name, |file, field| bench.input(file, |out| write(out, field)));
    }
    contest.read_other("CLICS package", |folder, field| feeds::clics_package(bench, folder, field));
    contest.read_other("CLICS package in a ZIP", |file, field| {
        feeds::clics_package(bench, "unpacked", field)?;
        zip_folder(bench, "unpacked", file)
    });
    for (name, format) in [("srk", "srk"), ("XLSX", "vjudge")] {
        contest.read_other(name, |file, _| {
            output(contest.upsolve(&format!("convert --to {format} -o {file}"))?).map(drop)
        });
    }
    for format in ["clics", "srk", "ghost", "vjudge", "csv", "html"] {
        contest.command(&format!("convert --to {format} -o out"));
    }
}

struct Contest<'a> {
    bench: &'a Bench<'a>,
    teams: usize,
    field: Lazy<'a, Field>,
}

impl<'a> Contest<'a> {
    fn new(bench: &'a Bench, teams: usize) -> Self {
        Self { bench, teams, field: Lazy::new(move || Ok(Field::new(teams))) }
    }

    /// Beside a C parser, which must find as many solves.
    fn read_file(&self, name: &str, write: Writer, parser: &'static str) {
        self.bench.case(format!("read: {name}"), || {
            let field = self.field.get()?;
            self.bench.input("input", |out| write(out, field))?;
            let timeline = || self.bench.upsolve("timeline input");
            let theirs = || {
                let parsed = peers::parse(self.bench, parser, "input")?;
                ensure!(parsed.is_none_or(|it| it.1 == field.solves()), "{parser} disagrees");
                // The parser's start is not timed, and on a small file there is little else.
                Ok(parsed.filter(|_| self.bench.scale != Scale::Small).map(|(cost, _)| cost))
            };
            let costs = (output(timeline()).and_then(|lines| field.confirm(&lines)))
                .and_then(|()| race(|| measure(&timeline()), theirs));
            self.bench.remove("input")?;
            let (ours, theirs) = costs?;
            Ok(Figure::linear(ours, self.teams, "teams").peer(parser, theirs))
        });
    }

    /// Takes a function that makes the file or folder of a name.
    fn read_other(&self, name: &str, make: impl Fn(&str, &Field) -> Result<()>) {
        self.bench.case(format!("read: {name}"), || {
            let (field, source) = (self.field.get()?, name.replace(' ', "-"));
            make(&source, field)?;
            let timeline = || self.bench.upsolve(&format!("timeline {source}"));
            field.confirm(&output(timeline())?)?;
            self.beside_timeline(&timeline())
        });
    }

    fn command(&self, arguments: &str) {
        let name = arguments.trim_end_matches(" -o out");
        self.bench
            .case(format!("contest: {name}"), || self.beside_timeline(&self.upsolve(arguments)?));
    }

    fn beside_timeline(&self, command: &Command) -> Result<Figure> {
        let timeline = self.upsolve("timeline")?;
        let baseline = median(|| measure(&timeline))?.time;
        let figure = Figure::linear(median(|| measure(command))?, self.teams, "teams");
        Ok(figure.baseline("timeline of a ghost file", baseline))
    }

    /// A command on the field as a ghost file.
    fn upsolve(&self, arguments: &str) -> Result<Command> {
        let field = self.field.get()?;
        self.bench.input("field.dat", |out| feeds::ghost(out, field))?;
        Ok(self.bench.upsolve(&format!("{arguments} field.dat")))
    }
}

fn zip_folder(bench: &Bench, folder: &str, file: &str) -> Result<()> {
    let mut zip = zip::ZipWriter::new(File::create(bench.folder().join(file))?);
    for entry in bench.folder().join(folder).read_dir()? {
        let entry = entry?;
        let options = zip::write::SimpleFileOptions::default();
        zip.start_file(entry.file_name().to_string_lossy(), options)?;
        io::copy(&mut File::open(entry.path())?, &mut zip)?;
    }
    Ok(zip.finish().map(drop)?)
}
