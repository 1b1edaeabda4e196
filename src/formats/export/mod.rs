//! Writes a contest in another format, then reads the result back to see what it kept.

mod comparison;
mod losses;
mod rulings;
mod whole_minutes;

use super::written::Written;
use super::{ReadOptions, Source, board, clics, ghost, srk};
use crate::base::text::counted;
use crate::base::{InputError, Message};
use crate::contest::Contest;
use comparison::Comparison;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Clics,
    Srk,
    Ghost,
    Vjudge,
    Csv,
}

impl Target {
    fn write(self, contest: &Contest) -> Written {
        match self {
            Self::Clics => clics::write(contest),
            Self::Srk => srk::write(contest),
            Self::Ghost => ghost::write(contest),
            Self::Vjudge => board::write_vjudge(contest),
            Self::Csv => board::write_csv(contest),
        }
    }

    /// Whether the format holds no totals, so that its readers score it, with each solve rounded down.
    fn is_rescored(self) -> bool {
        matches!(self, Self::Clics | Self::Ghost | Self::Vjudge)
    }
}

pub struct Conversion {
    pub bytes: Vec<u8>,
    /// What was lost or made up, and last, what became of the standings.
    pub notes: Vec<Message>,
    /// Why some team's solves or penalty minutes cannot be trusted to be what they were.
    pub changed_scores: Option<String>,
}

pub fn convert(source: &Contest, target: Target) -> Conversion {
    let recounted = target.is_rescored().then(|| rulings::left_out(source));
    let (recounted, on_rulings) = recounted.flatten().unzip();
    let source = recounted.as_ref().unwrap_or(source);
    let adapted = target.is_rescored().then(|| whole_minutes::adapt(source));
    let (adapted, moved) = adapted.flatten().unzip();
    let contest = adapted.as_ref().unwrap_or(source);
    let (written, mut notes) = (target.write(contest), Vec::new());
    if let Some(moved @ 1..) = moved {
        notes.push(format!(
            "this format rounds each solve down, so to keep the penalties, {} moved to the next whole minute",
            counted(moved, "solve")
        ));
    }

    let changed_scores = match read_back(&written.bytes) {
        Ok(copy) => {
            let comparison = Comparison::new(source, &copy);
            notes.extend(losses::notes(&comparison, contest));
            let changed = comparison.changed_scores();
            let outcome = changed.clone().unwrap_or_else(|| comparison.on_ranks());
            notes.push(match on_rulings {
                Some(loss) => format!("{loss}; apart from that, {outcome}"),
                None => outcome,
            });
            changed.filter(|_| !comparison.copy_prints_the_scores())
        }
        Err(error) => {
            let error = error.to_string();
            let cause = error.lines().next().unwrap_or_default();
            let doubt = format!("the output could not be read back to check it: {cause}");
            notes.push(doubt.clone());
            Some(doubt)
        }
    };
    let notes = written.notes.into_iter().chain(notes.into_iter().map(Message::from)).collect();
    Conversion { bytes: written.bytes, notes, changed_scores }
}

fn read_back(bytes: &[u8]) -> Result<Contest, InputError> {
    let reading = super::read(
        Source::File(bytes.to_vec()),
        &ReadOptions { trusts_times: true, ..ReadOptions::default() },
    )?;
    Ok(reading.contest)
}

#[cfg(test)]
mod tests;
