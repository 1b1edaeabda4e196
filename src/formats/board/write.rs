//! Writes a board for a spreadsheet.

use crate::base::text::guard_formula;
use crate::contest::standings::{Cell, Row, Standings};
use crate::contest::{Contest, ContestTime, Rounding};
use crate::formats::written::Written;

/// The board with a header row, and a column for each number.
///
/// A spreadsheet would turn `1/12` into a date and `+2` into a number, so tries, time and
/// pending runs stand apart. Times are minutes, or `H:MM:SS` where seconds count.
pub fn sheet_rows<'a>(
    contest: &'a Contest,
    standings: &'a Standings,
) -> impl Iterator<Item = Vec<String>> + 'a {
    let rounding = contest.rule.value.rounding;
    let time = |time: ContestTime, to_the_second: bool| match to_the_second {
        true => format!("{time:#}"),
        false => time.minutes().to_string(),
    };
    let count = |count: u32| {
        if count == 0 { String::new() } else { count.to_string() }
    };
    let counts_seconds = rounding == Rounding::Seconds
        || contest.teams.iter().any(|team| !team.adjustment.penalty.is_whole_minutes());
    let has_pending = standings.problems.iter().any(|problem| problem.pending > 0);
    let parts = if has_pending { &["tries", "time", "pending"][..] } else { &["tries", "time"] };

    let mut header = Vec::from(
        ["Rank", "Team", "Affiliation", "Official", "Solved", "Penalty"].map(String::from),
    );
    for problem in &contest.problems {
        header.extend(
            parts
                .iter()
                .map(|part| guard_formula(&format!("{} {part}", problem.label)).into_owned()),
        );
    }
    let cell_fields = move |cell: &Cell| {
        let solved = cell.solved.map(|solved| time(solved, rounding != Rounding::Down));
        [count(cell.attempts()), solved.unwrap_or_default(), count(cell.pending)]
            .into_iter()
            .take(parts.len())
    };
    let team_row = move |row: &Row| {
        let team = &contest.teams[row.team];
        let mut fields = vec![
            row.rank.to_string(),
            guard_formula(&team.name).into_owned(),
            guard_formula(team.affiliation.as_deref().unwrap_or_default()).into_owned(),
            match (team.disqualified, team.unofficial) {
                (true, _) => "disqualified",
                (_, true) => "no",
                _ => "yes",
            }
            .to_owned(),
            row.solved.to_string(),
            time(row.penalty, counts_seconds),
        ];
        fields.extend(standings.cells.of_team(row.team).iter().flat_map(cell_fields));
        fields
    };
    [header].into_iter().chain(standings.rows.iter().map(team_row))
}

/// The final board as CSV, with the byte order mark that makes Excel read it as UTF-8.
pub fn write_csv(contest: &Contest) -> Written {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from("\u{feff}"));
    for row in sheet_rows(contest, &Standings::new(contest, None)) {
        writer.write_record(row).expect("rows of one length are written to memory");
    }
    let bytes = writer.into_inner().expect("memory needs no flushing");
    Written { bytes, notes: Vec::new() }
}
