//! Several files as one contest: the parts of a package, the pages of a board, or the sites of a contest.

use super::{Evidence, Folder, ReadOptions, Reading, Source, detect};
use crate::base::{InputError, Message};
use crate::contest::joining::Joiner;
use crate::contest::limits;

/// `open` gives each file in turn. Errors and notes name their file.
pub fn read_several(
    names: &[String],
    mut open: impl FnMut(usize) -> Result<Source, InputError>,
    options: &ReadOptions,
) -> Result<Reading, InputError> {
    limits::at_most(limits::FILES, names.len(), "files")?;
    let (mut sources, mut size) = (Vec::new(), 0);
    for (index, name) in names.iter().enumerate() {
        let source = open(index).map_err(|error| error.at(name))?;
        size += source.size();
        Source::admit(size).map_err(|error| error.at("the files together"))?;
        sources.push(source);
    }
    if Folder::has_parts(names) {
        return super::read(Source::Folder(Folder::of_parts(names, sources)), options);
    }

    let (mut joiner, mut whole) = (Joiner::default(), None::<Reading>);
    for (name, reading) in names.iter().zip(read_each(&sources, options)?) {
        let mut reading = reading.map_err(|error| error.at(name))?;
        let notes =
            joiner.add(std::mem::take(&mut reading.contest)).map_err(|error| error.at(name))?;
        reading.notes.extend(notes.into_iter().map(Message::from));
        reading.notes.iter_mut().for_each(|note| note.text = format!("{name}: {}", note.text));
        whole = Some(match whole {
            Some(whole) => described_together(whole, reading),
            None => reading,
        });
    }
    let mut whole = Reading { contest: joiner.finish(), ..whole.expect("there are several files") };
    limits::check(&whole.contest)?;
    whole.finish_joined(options);
    Ok(whole)
}

fn described_together(mut whole: Reading, other: Reading) -> Reading {
    whole.notes.extend(other.notes);
    if whole.evidence != other.evidence {
        whole.evidence = Evidence::Untimed;
    }
    if !whole.format.contains(&other.format) {
        whole.format = format!("{}, and {}", whole.format, other.format);
    }
    whole
}

/// The last pages of a board have too few solves to be understood alone, so they follow the fullest.
fn read_each(
    sources: &[Source],
    options: &ReadOptions,
) -> Result<Vec<Result<Reading, InputError>>, InputError> {
    let (mut runs, mut cells) = (0, 0);
    let mut read = |source, options: &ReadOptions| {
        let reading = detect::read(source, options).and_then(|it| it.finish(options));
        if let Ok(Reading { contest, .. }) = &reading {
            runs += contest.runs.len();
            cells += contest.teams.len() * contest.problems.len();
        }
        limits::at_most(limits::CELLS, cells, "cells (teams times problems)")?;
        limits::at_most(limits::RUNS, runs, "runs").map(|()| reading)
    };
    let readings = sources.iter().map(|source| read(source, options));
    let mut readings = readings.collect::<Result<Vec<_>, _>>()?;

    let solves =
        |it: &&Reading| it.contest.runs.iter().filter(|run| run.when.exact().is_some()).count();
    let fullest = readings.iter().flatten().filter(|it| it.precedent.is_some()).max_by_key(solves);
    let Some(fullest) = fullest else { return Ok(readings) };
    let (problems, format) = (fullest.contest.problems.len(), fullest.format.clone());
    let stands_alone = |it: &Reading| {
        it.contest.problems.len() == problems && (it.precedent.is_some() || it.format != format)
    };
    let like_it = ReadOptions { precedent: fullest.precedent.clone(), ..options.clone() };
    for (source, reading) in sources.iter().zip(&mut readings) {
        if !reading.as_ref().is_ok_and(stands_alone) {
            *reading = read(source, &like_it)?;
        }
    }
    Ok(readings)
}
