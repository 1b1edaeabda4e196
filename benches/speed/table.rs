//! The results as one Markdown table, a row to a case, and then the worst gaps.

use std::fmt::{self, Display};
use std::time::Duration;

use crate::bench::Results;
use crate::figure::Figure;

const HEADER: [&str; 7] = ["Case", "Size", "Time", "MiB", "Growth", "Beside", "Speed"];
const WORST: usize = 4;

#[derive(Default)]
pub struct Table {
    rows: Vec<Row>,
    failures: Vec<String>,
}

struct Row {
    name: String,
    /// The smaller size first.
    figures: Vec<Figure>,
}

impl Table {
    pub fn add(&mut self, results: Results) {
        for (name, figure) in results {
            match (figure, self.rows.iter_mut().find(|row| row.name == name)) {
                (Err(error), _) => self.failures.push(format!("{name}: {error:#}")),
                (Ok(figure), Some(row)) => row.figures.push(figure),
                (Ok(figure), None) => self.rows.push(Row { name, figures: vec![figure] }),
            }
        }
    }

    pub fn is_sound(&self) -> bool {
        self.failures.is_empty() && !self.rows.is_empty()
    }

    /// Lists the rows with the lowest or the highest values.
    fn worst(
        &self,
        f: &mut fmt::Formatter<'_>,
        title: &str,
        is_high_bad: bool,
        value: impl Fn(&Row) -> Option<f64>,
    ) -> fmt::Result {
        let mut rows: Vec<_> = self.rows.iter().filter_map(|it| Some((value(it)?, it))).collect();
        rows.sort_by(|a, b| if is_high_bad { b.0.total_cmp(&a.0) } else { a.0.total_cmp(&b.0) });
        if !rows.is_empty() {
            writeln!(f, "\n{title}:")?;
        }
        let mut worst = rows.iter().take(WORST);
        worst.try_for_each(|(value, row)| writeln!(f, "- {}: {}", row.name, number(*value)))
    }
}

impl Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() && self.failures.is_empty() {
            return writeln!(f, "No case has such a name.");
        }
        let mut lines = vec![HEADER.map(String::from)];
        lines.extend(self.rows.iter().map(Row::cells));
        let width = |column: usize| lines.iter().map(|it| it[column].chars().count()).max();
        let widths: [_; HEADER.len()] = std::array::from_fn(|column| width(column).unwrap_or(0));
        lines.insert(1, widths.map(|width| "-".repeat(width)));
        for line in lines {
            line.iter().zip(widths).try_for_each(|(cell, width)| write!(f, "| {cell:width$} "))?;
            writeln!(f, "|")?;
        }
        self.worst(f, "Lowest speed beside a peer", false, |row| row.lowest_speed(true))?;
        self.worst(f, "Lowest speed beside a baseline", false, |row| row.lowest_speed(false))?;
        self.worst(f, "Steepest growth of time", true, Row::time_growth)?;
        self.worst(f, "Steepest growth of memory", true, Row::memory_growth)?;
        self.failures.iter().try_for_each(|failure| writeln!(f, "\nFAILED {failure}"))
    }
}

impl Row {
    fn cells(&self) -> [String; HEADER.len()] {
        let growths = [self.time_growth(), self.memory_growth()].into_iter().flatten();
        let beside = self.figures.iter().rev().find_map(|it| it.beside.as_ref());
        let peer_memory = self.each(|it| it.beside.as_ref()?.memory.map(mebibytes));
        let sizes = self.each(|it| (it.amount > 0).then(|| amount(it.amount)));
        [
            self.name.clone(),
            format!("{sizes} {}", self.figures[0].unit),
            self.each(|it| Some(time(it.cost.time))),
            self.each(|it| it.cost.memory.map(mebibytes)),
            growths.map(number).collect::<Vec<_>>().join(", "),
            match beside {
                Some(beside) if peer_memory.is_empty() => beside.name.to_owned(),
                Some(beside) => format!("{}, {peer_memory} MiB", beside.name),
                None => String::new(),
            },
            self.each(|it| Some(number(it.beside.as_ref()?.speed))),
        ]
    }

    /// A text for each size, if any has one.
    fn each(&self, text: impl Fn(&Figure) -> Option<String>) -> String {
        let texts: Vec<_> = self.figures.iter().map(text).collect();
        if texts.iter().all(Option::is_none) {
            return String::new();
        }
        texts.iter().map(|text| text.as_deref().unwrap_or("-")).collect::<Vec<_>>().join(" → ")
    }

    fn lowest_speed(&self, is_peer: bool) -> Option<f64> {
        let besides = self.figures.iter().filter_map(|it| it.beside.as_ref());
        besides.filter(|it| it.is_peer == is_peer).map(|it| it.speed).reduce(f64::min)
    }

    fn time_growth(&self) -> Option<f64> {
        self.growth(|it| Some(it.cost.time.as_secs_f64()))
    }

    fn memory_growth(&self) -> Option<f64> {
        self.growth(|it| Some(it.cost.memory? as f64))
    }

    /// 1 where the cost grows as the job does.
    fn growth(&self, cost: impl Fn(&Figure) -> Option<f64>) -> Option<f64> {
        let [smaller, larger] = &self.figures[..] else {
            return None;
        };
        let job = if larger.is_linear { larger.amount as f64 / smaller.amount as f64 } else { 1.0 };
        Some(cost(larger)? / cost(smaller)? / job)
    }
}

/// At least two significant digits.
fn number(value: f64) -> String {
    let decimals = (1.0 - (value * 1.005).log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{} s", number(seconds)),
        seconds @ 0.001.. => format!("{} ms", number(seconds * 1e3)),
        seconds => format!("{} µs", number(seconds * 1e6)),
    }
}

fn mebibytes(bytes: u64) -> String {
    bytes.div_ceil(1 << 20).to_string()
}

fn amount(count: usize) -> String {
    match count {
        1_000_000.. => format!("{}M", (count as f64 / 1e5).round() / 10.0),
        1_000.. => format!("{}k", (count as f64 / 1e2).round() / 10.0),
        _ => count.to_string(),
    }
}
