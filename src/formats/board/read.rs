//! Reads one table as a contest.

use super::columns::words::Role;
use super::columns::{Header, Names, Sample, Slot};
use super::fixed::{statement, vjudge};
use super::refusal::{self, Refusal};
use super::rows::RowReader;
use super::search::{self, Plan};
use super::table::{Grid, Row};
use crate::base::Message;
use crate::contest::{Contest, limits};
use crate::formats::ReadOptions;

pub struct Board {
    pub contest: Contest,
    pub notes: Vec<Message>,
    /// How a typical cell was read, in words.
    pub example: Option<String>,
    /// The table's own penalties confirm the reading.
    pub is_proved: bool,
    /// The rows above the header, as text.
    pub preamble: Vec<String>,
    pub precedent: Option<Precedent>,
}

/// A proved reading of one page, which holds for the pages that have the same columns.
#[derive(Clone, Debug)]
pub struct Precedent {
    columns: Columns,
    plan: Plan,
    names: Names,
}

/// The width of the rows, the roles of the headings, and the labelled problems.
type Columns = (usize, Vec<Option<Role>>, Vec<Slot>);

fn columns_of(header: &Header<'_>, sample: &Sample<'_>) -> Columns {
    let roles = (0..header.width()).map(|column| header.role(column));
    (sample.width, roles.collect(), header.labelled.iter().map(|&(slot, _)| slot).collect())
}

pub fn read(grid: &Grid, is_html: bool, options: &ReadOptions) -> Result<Board, Refusal> {
    as_board(grid, is_html, options).map_err(|other| refusal::log(grid).unwrap_or(other))
}

fn as_board(grid: &Grid, is_html: bool, options: &ReadOptions) -> Result<Board, Refusal> {
    let widest = grid.rows().map(Row::width).max().unwrap_or(0);
    limits::at_most(limits::COLUMNS, widest, "columns")?;
    grid.check_size(widest * grid.row_count())?;
    let is_replay = !is_html && options.cells.is_empty() && vjudge::has_shape(grid);
    let header = if is_replay { Header::default() } else { Header::find(grid) };
    let filled =
        || grid.rows().skip(header.end).filter(|row| row.cells().any(|cell| !cell.is_empty()));
    let in_statement_shape = is_html
        && options.cells.is_empty()
        && filled().next().is_some()
        && filled().all(statement::has_shape);

    let sample = Sample::new(grid, &header);
    // Under a header, the statement's way yields only to a reading that the penalties prove.
    let is_fixed = is_replay || in_statement_shape && header.is_absent();
    let columns = columns_of(&header, &sample);
    let precedent = options.precedent.as_ref().filter(|it| it.columns == columns);
    let searched = (!is_fixed).then(|| match precedent {
        Some(it) => Ok(it.plan.clone()),
        None => search::settle(&header, &sample, options)
            .map_err(|other| refusal::dates(&header, &sample).unwrap_or(other)),
    });
    let searched = searched.filter(|plan| {
        !in_statement_shape || plan.as_ref().is_ok_and(|it| it.reading.total.is_some())
    });
    let is_literal = searched.is_none();
    let (mut plan, names) = match searched.transpose()? {
        Some(plan) => {
            let found = || Names::find(&header, &sample, |column| plan.covers(column));
            let names = precedent.map(|it| it.names.clone()).or_else(found).ok_or_else(
                if plan.reading.is_confirmed() { refusal::no_names } else { refusal::not_a_board },
            )?;
            (plan, names)
        }
        None if is_replay => (Plan::fixed(1..widest, false), Names::in_column(0)),
        None => (Plan::fixed(statement::PROBLEMS, true), Names::in_column(statement::NAME_COLUMN)),
    };
    search::drop_false_penalties(&mut plan, &sample);

    let mut contest = Contest {
        problems: header.problems(&plan.reading.slots, sample.width),
        ..Contest::default()
    };
    limits::at_most(limits::PROBLEMS, contest.problems.len(), "problems")?;
    limits::at_most(
        limits::CELLS,
        contest.problems.len() * grid.row_count(),
        "cells (teams times problems)",
    )?;
    let reader =
        RowReader { header: &header, plan: &plan, names: &names, is_literal, is_typed: !is_html };
    let notes = reader.read(filled(), sample.width, &mut contest)?;
    if contest.teams.is_empty() {
        return Err(refusal::not_a_board());
    }
    let notes = notes.into_iter().map(Message::from).chain(plan.notes.drain(..)).collect();

    contest.number_teams();
    let above = grid.rows().take(header.end).take_while(|&row| !header.is_repeated_in(row));
    Ok(Board {
        contest,
        notes,
        example: plan.example.clone(),
        is_proved: is_literal || plan.reading.total.is_some(),
        preamble: above.map(|row| row.plain()).filter(|text| !text.is_empty()).collect(),
        precedent: plan.reading.total.is_some().then_some(Precedent { columns, plan, names }),
    })
}
