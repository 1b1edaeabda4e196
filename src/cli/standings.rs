//! `upsolve standings`: the board at any time.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use anyhow::Result;

use super::contest_args::ContestArgs;
use super::contest_view::{self, ViewArgs};
use super::output::{self, Format};
use super::table::{self, Align, Entry};
use crate::contest::standings::{Cell, Cells, Row, Standings};
use crate::contest::{Contest, ContestTime, Rounding};
use crate::formats::board;
use crate::formats::standings_json::Board;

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
    contest_view::note_doubts(&contest, &Cells::at_end(&contest));
    if contest.hides_seconds {
        output::note(
            "the board's totals count seconds that its cells hide, so close teams may swap places here",
        );
    }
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
        let penalty = match contest.rule.value.rounding {
            Rounding::Seconds => format!("{:#}", row.penalty),
            _ => row.penalty.minutes().to_string(),
        };
        let mut entries = vec![
            Entry::plain(row.rank.to_string()),
            match team.unofficial {
                true => Entry::styled(format!("{} (unofficial)", team.name), dim),
                false => Entry::plain(&team.name),
            },
            Entry::heading(row.solved.to_string()),
            Entry::plain(penalty),
        ];
        let cells = standings.cells.of_team(row.team).iter().enumerate();
        entries.extend(
            cells.map(|(problem, cell)| {
                cell_entry(cell, standings.is_first_solve(row.team, problem))
            }),
        );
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

fn cell_entry(cell: &Cell, first: bool) -> Entry {
    let (green, tries) = (AnsiColor::Green.on_default(), cell.attempts());
    match (cell.solved, cell.pending) {
        (Some(time), _) if first => {
            Entry::styled(format!("*{tries}/{}", time.minutes()), green.bold().invert())
        }
        (Some(time), _) => Entry::styled(format!("{tries}/{}", time.minutes()), green),
        (None, 0) if tries == 0 => Entry::styled(".", Style::new().dimmed()),
        (None, 0) => Entry::styled(format!("{tries}/--"), AnsiColor::Red.on_default()),
        (None, pending) => {
            Entry::styled(format!("{tries}+{pending}?"), AnsiColor::Yellow.on_default())
        }
    }
}
