//! `upsolve standings`: the board at any time.

use std::io::{self, Write};

use anstyle::Style;
use anyhow::Result;

use super::contest_args::ContestArgs;
use super::contest_view::{self, ViewArgs};
use super::output::{self, Format};
use super::table::{self, Align, Entry};
use crate::contest::standings::{Cells, Row, Standings};
use crate::contest::{Contest, ContestTime};
use crate::formats::board;
use crate::formats::standings_json::Board;
use crate::tui::board_text::{self, Detail};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve standings scoreboard.html --at 2:30")]
pub struct Args {
    /// The time on the contest's clock, as H:MM, H:MM:SS or minutes [default: the final board]
    #[arg(long, value_name = "TIME")]
    at: Option<ContestTime>,

    #[command(flatten)]
    view: ViewArgs,

    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let contest = args.contest.read()?.contest;
    let shown = contest_view::chosen_teams(&contest, &args.view.team)?;
    let cells = Cells::at_end(&contest);
    contest_view::note_doubts(&contest, &cells);
    if args.at.is_none() {
        contest_view::note_late_solves(&contest, &cells);
    }
    contest_view::note_hidden_seconds(&contest);
    let mut standings = Standings::new(&contest, args.at);
    standings.rows.retain(|row| shown[row.team]);

    let mut out = output::stdout();
    match args.view.format {
        Format::Text => write_text(&mut out, &contest, &standings)?,
        Format::Csv => output::csv(&mut out, board::sheet_rows(&contest, &standings))?,
        Format::Json => output::json(&mut out, &Board::new(&contest, &standings))?,
    }
    Ok(out.flush()?)
}

fn write_text(out: &mut impl Write, contest: &Contest, standings: &Standings) -> io::Result<()> {
    let dim = Style::new().dimmed();
    let team_row = |row: &Row| {
        let team = &contest.teams[row.team];
        let (name, style) = board_text::name(team);
        let mut entries = vec![
            Entry::plain(row.rank.to_string()),
            Entry::styled(name, style),
            Entry::heading(row.solved.to_string()),
            Entry::plain(contest.rule.value.penalty_text(row.penalty)),
        ];
        let cells = standings.cells.of_team(row.team).iter().enumerate();
        entries.extend(cells.map(|(problem, cell)| {
            let (text, style) =
                board_text::cell(cell, standings.is_first_solve(row.team, problem), Detail::Full);
            Entry::styled(text, style)
        }));
        entries.extend(
            team.affiliation.iter().filter(|&it| *it != team.name).map(|it| Entry::styled(it, dim)),
        );
        entries
    };
    let header = || {
        let labels = contest.problems.iter().map(|problem| problem.label.as_str());
        ["Rank", "Team", "Solved", "Penalty"]
            .into_iter()
            .chain(labels)
            .map(Entry::heading)
            .collect()
    };
    let summary = || {
        let solves: u32 = standings.problems.iter().map(|problem| problem.solvers).sum();
        let lead = [String::new(), "Solved/tries".to_owned(), solves.to_string(), String::new()];
        let problems =
            standings.problems.iter().map(|it| format!("{}/{}", it.solvers, it.attempts));
        lead.into_iter().chain(problems).map(|text| Entry::styled(text, dim)).collect()
    };

    let mut columns = vec![Align::Right; 4 + contest.problems.len()];
    columns[1] = Align::Left;
    columns.push(Align::Left);
    let rows = std::iter::once_with(header).chain(standings.rows.iter().map(team_row));
    table::write(out, &columns, rows.chain(std::iter::once_with(summary)))
}
