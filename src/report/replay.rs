//! The page that plays a whole contest back, with a slider for its clock.

use askama::Template;

use super::chart::{SolveCharts, TimeAxis};
use super::{Page, recording, wording};
use crate::base::text::isolated;
use crate::base::ui_file;
use crate::contest::Contest;
use crate::contest::history::History;
use crate::contest::standings::Standings;

/// How much of the final board is shown where scripts do not run, as in a mail program's preview.
const ROWS_WITHOUT_SCRIPT: usize = 150;

/// `pinned` are indices into the contest's teams.
pub fn replay(contest: &Contest, pinned: &[usize]) -> Page {
    let standings = Standings::new(contest, None);
    let history = History::new(contest, &standings.cells);
    let body = Body {
        contest,
        time: TimeAxis { end: contest.end() },
        solve_charts: SolveCharts::new(contest, &history, &[]),
        recording: recording::encode(contest, &standings, &history, pinned),
        standings,
    };
    let modules = [
        ui_file!("common/board.js"),
        ui_file!("common/search.js"),
        ui_file!("report/recording.js"),
        ui_file!("report/charts.js"),
        ui_file!("report/replay.js"),
    ];
    let title = format!("{} · Replay", isolated(contest.shown_title()));
    Page::new(
        &title,
        &body,
        &[ui_file!("common/board.css"), ui_file!("report/replay.css")],
        &modules,
    )
}

#[derive(Template)]
#[template(path = "report/replay.html")]
struct Body<'a> {
    contest: &'a Contest,
    standings: Standings,
    time: TimeAxis,
    solve_charts: SolveCharts<'a>,
    recording: String,
}

impl Body<'_> {
    /// Each speed at which playing takes ten seconds or more, and whether it is the one to start with.
    fn speeds(&self) -> Vec<(i64, bool)> {
        const SPEEDS: [i64; 9] = [1, 10, 30, 120, 600, 3600, 20_000, 100_000, 500_000];
        let seconds = self.time.end.seconds();
        let usual = SPEEDS.into_iter().rfind(|speed| seconds / speed >= 60).unwrap_or(1);
        let offered = SPEEDS.into_iter().filter(|&speed| speed == 1 || seconds / speed >= 10);
        offered.map(|speed| (speed, speed == usual)).collect()
    }

    fn has_untimed_tries(&self) -> bool {
        self.contest.runs.iter().any(|run| run.when.exact().is_none())
    }
}
