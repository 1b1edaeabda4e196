//! Several files as one contest: the parts of a package, the pages of a board, or the sites of a contest.

use super::{Folder, ReadOptions, Reading, Source, detect};
use crate::base::InputError;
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

    let mut readings = Vec::new();
    for (name, reading) in names.iter().zip(read_each(&sources, options)?) {
        let mut reading = reading.map_err(|error| error.at(name))?;
        reading.notes.iter_mut().for_each(|note| note.text = format!("{name}: {}", note.text));
        readings.push((name, reading));
    }
    let mut readings = readings.into_iter();
    let (_, mut whole) = readings.next().expect("there are several files");
    for (name, reading) in readings {
        whole.join(reading).map_err(|error| error.at(name))?;
    }
    whole.finish_joined(options);
    Ok(whole)
}

/// The last pages of a board have too few solves to be understood alone, so they follow the fullest.
fn read_each(
    sources: &[Source],
    options: &ReadOptions,
) -> Result<Vec<Result<Reading, InputError>>, InputError> {
    let mut runs = 0;
    let mut read = |source, options: &ReadOptions| {
        let reading = detect::read(source, options).and_then(|it| it.finish(options));
        runs += reading.as_ref().map_or(0, |it| it.contest.runs.len());
        limits::at_most(limits::RUNS, runs, "runs").map(|()| reading)
    };
    let readings = sources.iter().map(|source| read(source, options));
    let mut readings = readings.collect::<Result<Vec<_>, _>>()?;

    let solves =
        |it: &&Reading| it.contest.runs.iter().filter(|run| run.when.exact().is_some()).count();
    let fullest = readings.iter().flatten().filter(|it| it.precedent.is_some()).max_by_key(solves);
    let Some(fullest) = fullest else { return Ok(readings) };
    let problems = fullest.contest.problems.len();
    let like_it = ReadOptions { precedent: fullest.precedent.clone(), ..options.clone() };
    for (source, reading) in sources.iter().zip(&mut readings) {
        if !reading.as_ref().is_ok_and(|it| it.contest.problems.len() == problems) {
            *reading = read(source, &like_it)?;
        }
    }
    Ok(readings)
}
