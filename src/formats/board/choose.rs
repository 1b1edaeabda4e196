//! Picks the scoreboard among a page's tables, and adds what the page says around it.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::cell::tokens::Tokens;
use super::columns::split;
use super::prose::Prose;
use super::read::{self, Board};
use super::refusal::{self, Refusal};
use super::table::{Grid, Page};
use crate::base::text::{counted, quoted};
use crate::base::{Action, InputError, Message, Verdict};
use crate::contest::{ContestTime, Learned, limits};
use crate::formats::{Evidence, ReadOptions, Reading};

pub const HTML: &str = "HTML";

pub const SMALL_TABLE_CELLS: usize = 100;
/// Only the largest tables are tried; the rest are legends and pop-ups.
const MOST_TABLES: usize = 24;

pub fn read(mut page: Page, container: &str, options: &ReadOptions) -> Result<Reading, Refusal> {
    let is_html = container == HTML;
    if is_html {
        let whole = |grid: Grid| grid.with_split_rows_joined(|cell| Tokens::of(cell).has_words);
        page.tables = split::with_continuations_joined(page.tables.into_iter().map(whole));
    }
    let boards_in = |grid| split::boards_in(&grid).unwrap_or_else(|| vec![grid]);
    page.tables = page.tables.into_iter().flat_map(boards_in).collect();
    let mut by_size: Vec<_> = (0..page.tables.len()).collect();
    by_size.sort_by_key(|&index| Reverse(page.tables[index].cell_count()));
    let (mut boards, mut refusals) = (Vec::new(), Vec::new());
    for index in by_size.into_iter().take(MOST_TABLES) {
        match read::read(&page.tables[index], is_html, options) {
            Ok(board) => boards.push((index, board)),
            Err(refusal) => refusals.push((index, refusal)),
        }
        let runs = boards.iter().map(|(_, board)| board.contest.runs.len());
        limits::at_most(limits::RUNS, runs.sum(), "runs")?;
    }

    let Some(&(chosen, _)) = boards
        .iter()
        .max_by_key(|(index, board)| (board.is_proved, board.contest.runs.len(), Reverse(*index)))
    else {
        return Err(most_telling(refusals));
    };
    // A legend that happens to read must not stand in for a real board that does not.
    let size = |index: usize| page.tables[index].cell_count();
    let is_proved = boards.iter().any(|(index, board)| *index == chosen && board.is_proved);
    refusals.retain(|(index, refusal)| refusal.is_about_a_board && size(*index) > size(chosen));
    if !is_proved && !refusals.is_empty() && options.table.is_none() {
        return Err(most_telling(refusals));
    }

    let (index, mut board) = pick(boards, chosen, options.table)?;
    if page.cut_short {
        board
            .notes
            .push(Message::new("the file ends inside a table row, so it may have been cut short"));
    }
    add_surroundings(&mut board, &page, index, options);
    let mut reading =
        Reading::new(format!("scoreboard in {container}"), Evidence::Board, board.contest);
    reading.notes = board.notes;
    (reading.example, reading.precedent) = (board.example, board.precedent);
    Ok(reading)
}

fn most_telling(refusals: Vec<(usize, Refusal)>) -> Refusal {
    let telling =
        refusals.into_iter().map(|(_, refusal)| refusal).find(|refusal| refusal.is_about_a_board);
    telling.unwrap_or_else(refusal::not_a_board)
}

/// Takes the board that the user asks for, else the best, with a note of any that has other results.
fn pick(
    mut boards: Vec<(usize, Board)>,
    best: usize,
    wanted: Option<usize>,
) -> Result<(usize, Board), InputError> {
    let results = |board: &Board| -> HashSet<_> {
        let solves = board.contest.runs.iter().filter(|run| run.verdict == Verdict::Accepted);
        solves
            .map(|run| {
                (
                    board.contest.teams[run.team as usize].name.clone(),
                    run.problem,
                    run.when.latest(),
                )
            })
            .collect()
    };
    if boards.len() > 1 {
        let main = boards.iter().find(|(index, _)| *index == best).map(|(_, board)| board);
        let (known, is_proved) =
            main.map(|board| (results(board), board.is_proved)).unwrap_or_default();
        boards.retain(|(index, board)| {
            *index == best || (board.is_proved || !is_proved) && !results(board).is_subset(&known)
        });
        boards.sort_by_key(|&(index, _)| index);
    }
    let describe = |(number, (_, board)): (usize, &(usize, Board))| {
        let teams = &board.contest.teams;
        format!("{number}: {}, led by {}", counted(teams.len(), "team"), quoted(&teams[0].name))
    };
    let list = (1..).zip(&boards).map(describe).collect::<Vec<_>>().join("; ");
    let position = match wanted {
        Some(number) => number.checked_sub(1).filter(|&position| position < boards.len()),
        None => boards.iter().position(|(index, _)| *index == best),
    };
    let count = counted(boards.len(), "scoreboard");
    let position = position.ok_or_else(|| {
        InputError::new(format_args!("the file has {count} ({list})"), "choose one of those")
            .offer("to read one", Action::ChooseTable)
    })?;
    let is_only = boards.len() == 1;
    let (index, mut board) = boards.swap_remove(position);
    if wanted.is_none() && !is_only {
        let note = Message::new(format_args!(
            "the file has {count} ({list}); read number {}",
            position + 1
        ));
        board.notes.push(note.offer("for another", Action::ChooseTable));
    }
    Ok((index, board))
}

fn add_surroundings(board: &mut Board, page: &Page, own_table: usize, options: &ReadOptions) {
    let small = page
        .tables
        .iter()
        .enumerate()
        .filter(|&(index, grid)| index != own_table && grid.cell_count() <= SMALL_TABLE_CELLS);
    let small = small.take(MOST_TABLES).flat_map(|(_, grid)| grid.rows()).map(|row| row.plain());
    let text: Vec<_> =
        [page.prose.clone()].into_iter().chain(board.preamble.clone()).chain(small).collect();
    let prose = Prose::new(&text.join("\n"));

    let contest = &mut board.contest;
    let title = page.title.as_ref().or(board.preamble.first());
    contest.title = title.filter(|title| title.chars().count() <= limits::NAME_LENGTH).cloned();
    contest.freeze_length = prose.freeze_length();
    // Solves long after the stated end show that the words meant something else.
    let last = contest.runs.iter().filter_map(|run| run.when.latest()).max().unwrap_or_default();
    if let Some((length, passed)) =
        prose.length().filter(|&(length, _)| last <= length + ContestTime::from_minutes(60))
    {
        contest.length = Learned::stated(length);
        if let Some(passed) = passed.filter(|&passed| passed < length && options.length.is_none()) {
            board.notes.push(Message::new(format_args!(
                "the page was saved {passed} into the contest, so later solves are missing"
            )));
        }
    }
}
