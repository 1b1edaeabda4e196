//! `upsolve check`: how a file was read, and whether its own totals confirm that.

use std::io::{self, Write};

use anyhow::{Result, bail};
use serde_json::json;

use super::contest_args::ContestArgs;
use super::output::{self, Format};
use super::table::{self, Align, Entry};
use crate::base::Verdict;
use crate::base::text::{self, counted};
use crate::contest::audit::{self, Difference};
use crate::contest::standings::Cells;
use crate::contest::{Contest, ContestTime, Origin, official};
use crate::formats::Reading;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  upsolve check scoreboard.html")]
pub struct Args {
    /// The report's format; csv has the differing teams only
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    #[command(flatten)]
    contest: ContestArgs,
}

pub fn run(args: &Args) -> Result<()> {
    let reading = args.contest.read()?;
    let report = Report::new(&reading);
    let mut out = output::stdout();
    let written = match args.format {
        Format::Text => report.write_text(&mut out),
        Format::Csv => report.write_csv(&mut out),
        Format::Json => report.write_json(&mut out),
    }
    .and_then(|()| out.flush());
    // A closed pipe must not turn a failed check into a success.
    if !report.differences.is_empty() {
        bail!(
            "the totals of {} differ from what the runs give\n\
             help: the jury may have changed them; if the rule or the cells were misjudged, --help lists the options that set them",
            counted(report.differences.len(), "team")
        );
    }
    Ok(written?)
}

struct Report<'a> {
    format: &'a str,
    example: Option<&'a str>,
    contest: &'a Contest,
    solves: usize,
    untimed: usize,
    pending: usize,
    /// The teams that have a printed total.
    compared: usize,
    differences: Vec<Difference>,
}

const COLUMNS: [&str; 6] =
    ["team", "printed_solved", "printed_penalty", "solved", "penalty", "likely_cause"];

impl<'a> Report<'a> {
    fn new(reading: &'a Reading) -> Self {
        let contest = &reading.contest;
        let cells = Cells::at_end(contest);
        let printed = contest.teams.iter().filter_map(|team| team.printed);
        Self {
            format: &reading.format,
            example: reading.example.as_deref(),
            contest,
            solves: cells.iter().filter(|cell| cell.solved.is_some()).count(),
            untimed: contest.runs.iter().filter(|run| run.when.exact().is_none()).count(),
            pending: contest.runs.iter().filter(|run| run.verdict == Verdict::Pending).count(),
            compared: printed.filter(|it| it.solved.is_some() || it.penalty.is_some()).count(),
            differences: audit::differences(contest, &cells),
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let contest = self.contest;
        let mut line =
            |label: &str, value: &str| writeln!(out, "{label:<8} {}", text::isolated(value));
        if let Some(title) = &contest.title {
            line("Title", title)?;
        }
        line("Format", self.format)?;
        if let Some(example) = self.example {
            line("Cells", example)?;
        }
        let counts = [
            (contest.teams.len(), "team"),
            (contest.problems.len(), "problem"),
            (self.solves, "solve"),
        ];
        line("Size", &counts.map(|(count, noun)| counted(count, noun)).join(", "))?;
        let (runs, untimed, pending) = (contest.runs.len(), self.untimed, self.pending);
        line("Runs", &format!("{runs}, of which {untimed} of unknown time and {pending} pending"))?;
        line("Length", &format!("{} ({})", contest.length.value, explain(contest.length.origin)))?;
        line("Rule", &format!("{} ({})", contest.rule.value, explain(contest.rule.origin)))?;
        line("Totals", &self.verdict())?;
        let adjusted = official::adjusted_teams(contest);
        if adjusted > 0 {
            let teams = counted(adjusted, "team");
            line(
                "Result",
                &format!("the printed penalty stands for {teams} whose cells give another"),
            )?;
        }
        if let Some(names) = official::disqualified(contest) {
            line("Result", &format!("disqualified: {names}"))?;
        }
        if self.differences.is_empty() {
            return Ok(());
        }

        writeln!(out)?;
        let header =
            ["Team", "Printed solved", "Printed penalty", "Solved", "Penalty", "Likely cause"];
        let header = std::iter::once_with(|| header.map(Entry::heading).into());
        let rows = self.differences.iter().map(|it| self.fields(it).map(Entry::plain).into());
        let columns =
            [Align::Left, Align::Right, Align::Right, Align::Right, Align::Right, Align::Left];
        table::write(out, &columns, header.chain(rows))
    }

    fn verdict(&self) -> String {
        if self.compared == 0 {
            return "the file prints none, so there is nothing to compare".to_owned();
        }
        let mut printed = self.contest.teams.iter().filter_map(|team| team.printed);
        let caveat = if self.contest.hides_seconds {
            ", allowing for the seconds that the cells hide"
        } else if printed.all(|printed| printed.penalty.is_none()) {
            " in the number solved; the file prints no penalties"
        } else {
            ""
        };
        format!("{} of {} agree{caveat}", self.compared - self.differences.len(), self.compared)
    }

    fn fields(&self, difference: &Difference) -> [String; 6] {
        [
            self.contest.teams[difference.team].name.clone(),
            difference.printed.solved.map(|solved| solved.to_string()).unwrap_or_default(),
            difference.printed.penalty.map(ContestTime::as_penalty).unwrap_or_default(),
            difference.solved.to_string(),
            difference.penalty.as_penalty(),
            difference.cause.to_string(),
        ]
    }

    fn write_csv(&self, out: &mut impl Write) -> io::Result<()> {
        let guarded = |it| self.fields(it).map(|field| text::guard_formula(&field).into_owned());
        let rows = self.differences.iter().map(guarded);
        output::csv(out, [COLUMNS.map(String::from)].into_iter().chain(rows))
    }

    fn write_json(&self, out: &mut impl Write) -> io::Result<()> {
        let contest = self.contest;
        let difference = |it: &Difference| {
            json!({
                "team": contest.teams[it.team].name,
                "team_id": contest.teams[it.team].id,
                "printed_solved": it.printed.solved,
                "printed_penalty": it.printed.penalty.map(ContestTime::minutes),
                "printed_penalty_seconds": it.printed.penalty.map(ContestTime::seconds),
                "solved": it.solved,
                "penalty": it.penalty.minutes(),
                "penalty_seconds": it.penalty.seconds(),
                "likely_cause": it.cause.to_string(),
                "adjustment_seconds": contest.teams[it.team].adjustment.penalty.seconds(),
            })
        };
        let report = json!({
            "title": contest.title,
            "format": self.format,
            "example_cell": self.example,
            "teams": contest.teams.len(),
            "problems": contest.problems.len(),
            "solves": self.solves,
            "runs": contest.runs.len(),
            "untimed_runs": self.untimed,
            "pending_runs": self.pending,
            "duration_minutes": contest.length.value.minutes(),
            "duration_origin": explain(contest.length.origin),
            "rule": contest.rule.value.to_string(),
            "rule_origin": explain(contest.rule.origin),
            "hidden_seconds": contest.hides_seconds,
            "totals_compared": self.compared,
            "differences": self.differences.iter().map(difference).collect::<Vec<_>>(),
        });
        output::json(out, &report)
    }
}

fn explain(origin: Origin) -> &'static str {
    match origin {
        Origin::Assumed => "assumed",
        Origin::Stated => "stated by the file",
        Origin::Inferred => "inferred from the totals",
        Origin::Given => "given as an option",
    }
}
