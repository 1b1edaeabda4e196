//! A contest package: an event feed or a file per endpoint, and perhaps a scoreboard.

use serde::de::DeserializeOwned;

use super::objects::{Collection, Identified, Objects};
use super::scoreboard::Scoreboard;
use super::{assemble, feed, malformed, xml};
use crate::base::{InputError, Verdict, json, text};
use crate::contest::Contest;
use crate::formats::{Folder, ReadOptions, Reading};

const FORMAT: &str = "CLICS contest package";

const FEEDS: [&str; 4] = ["event-feed.ndjson", "event-feed.json", "event-feed", "events.xml"];

/// The files that record what teams did. A package is of use only with one of them.
pub const RECORD_FILES: [&str; 6] = {
    let [a, b, c, d] = FEEDS;
    [a, b, c, d, "submissions.json", "scoreboard.json"]
};

/// The other files that are read.
pub const PACKAGE_FILES: [&str; 10] = [
    "contest.json",
    "contest.yaml",
    "state.json",
    "judgement-types.json",
    "problems.json",
    "problems.yaml",
    "groups.json",
    "organizations.json",
    "teams.json",
    "judgements.json",
];

pub fn read_package(folder: &Folder, options: &ReadOptions) -> Result<Reading, InputError> {
    let objects = objects(folder)?;
    let Some(board) = parsed(folder, "scoreboard.json", Scoreboard::parse)? else {
        return match objects.submissions.is_empty() || objects.judgements.is_empty() {
            true => Err(InputError::new(
                "this contest package has no judged submissions and no scoreboard",
                "add event-feed.ndjson, or submissions.json and judgements.json, or scoreboard.json",
            )),
            false => assemble::from_log(FORMAT, &objects),
        };
    };
    if objects.submissions.is_empty() || objects.teams.is_empty() || objects.problems.is_empty() {
        return board.reading(FORMAT, objects);
    }

    let mut reading = assemble::from_log(FORMAT, &objects)?;
    match (lacks_verdicts(&reading.contest), board.has_pending()) {
        (false, true) => {
            reading
                .note("scoreboard.json is frozen and the judgements are not, so it was not used");
        }
        (true, false) => {
            board.print_totals(&mut reading.contest);
            reading = reading.finish(options)?;
            let completed = (board.reading(FORMAT, objects))
                .and_then(|board| board.finish(options))
                .and_then(|board| reading.complete(&board.contest, options));
            // The submissions stand on their own, and `check` lists the totals that differ.
            let misfit =
                "scoreboard.json does not fit the submissions, so it settles no pending run";
            (reading.notes).extend(completed.unwrap_or_else(|_| vec![misfit.to_owned().into()]));
        }
        _ => board.print_totals(&mut reading.contest),
    }
    Ok(reading)
}

fn lacks_verdicts(contest: &Contest) -> bool {
    let counts = |time| (Default::default()..contest.length.value).contains(&time);
    let mut pending = (contest.runs.iter()).filter(|run| run.verdict == Verdict::Pending);
    pending.any(|run| run.when.latest().is_none_or(counts))
}

/// What the event feed holds, and from the endpoints' files whatever it lacks.
fn objects(folder: &Folder) -> Result<Objects, InputError> {
    let parse_feed = |text: &str| match xml::is_xml_feed(text) {
        true => xml::parse(text),
        false => feed::parse(text),
    };
    let feed = (FEEDS.iter()).find_map(|name| parsed(folder, name, parse_feed).transpose());
    let mut objects = feed.transpose()?.unwrap_or_default();
    if objects.contest.duration.0.is_none()
        && let Some(contest) = endpoint(folder, "contest")?
    {
        objects.contest = contest;
    }
    if objects.state.started.filled().is_none() {
        objects.state = endpoint(folder, "state")?.unwrap_or_default();
    }
    fill(&mut objects.judgement_types, folder, "judgement-types")?;
    fill(&mut objects.problems, folder, "problems")?;
    fill(&mut objects.groups, folder, "groups")?;
    fill(&mut objects.organizations, folder, "organizations")?;
    fill(&mut objects.teams, folder, "teams")?;
    fill(&mut objects.submissions, folder, "submissions")?;
    fill(&mut objects.judgements, folder, "judgements")?;
    Ok(objects)
}

fn fill<T>(collection: &mut Collection<T>, folder: &Folder, name: &str) -> Result<(), InputError>
where
    T: Identified + DeserializeOwned,
{
    if collection.is_empty()
        && let Some(all) = endpoint(folder, name)?
    {
        (collection.replace_all(all)).map_err(|cause| malformed(cause).at(name))?;
    }
    Ok(())
}

fn endpoint<T: DeserializeOwned>(folder: &Folder, name: &str) -> Result<Option<T>, InputError> {
    let json = |text: &str| {
        json::check_size(text)?;
        serde_json::from_str(text).map_err(malformed)
    };
    let yaml = |text: &str| {
        crate::base::yaml::check_size(text)?;
        yaml_serde::from_str(text).map_err(malformed)
    };
    match parsed(folder, &format!("{name}.json"), json)? {
        None => parsed(folder, &format!("{name}.yaml"), yaml),
        found => Ok(found),
    }
}

fn parsed<T>(
    folder: &Folder,
    name: &str,
    parse: impl Fn(&str) -> Result<T, InputError>,
) -> Result<Option<T>, InputError> {
    let parse = |bytes| parse(&text::decode(bytes)).map_err(|error| error.at(name));
    folder.file(name).map(parse).transpose()
}
