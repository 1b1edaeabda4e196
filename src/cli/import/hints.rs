//! The options of `import` that say what a file leaves open.

use clap::ValueEnum;
use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use crate::base::Verdict;
use crate::base::dates::{self, DateOrder};
use crate::logs::{self, MemoryUnit, Options, TimeUnit};

#[derive(clap::Args)]
#[command(next_help_heading = "If a file leaves it open")]
pub struct Hints {
    /// What a column holds, such as Laufzeit=runtime_ms; may be repeated
    #[arg(long, value_name = "HEADER=FIELD", value_parser = column)]
    column: Vec<(String, String)>,
    /// What a verdict of your judge means, such as Richtig=AC; may be repeated
    #[arg(long, value_name = "TEXT=VERDICT", value_parser = verdict, allow_hyphen_values = true)]
    verdict: Vec<(String, Verdict)>,
    /// The unit of running times and time limits that name none
    #[arg(long, value_name = "UNIT", value_enum)]
    runtime_unit: Option<Duration>,
    /// The unit of memory sizes that name none
    #[arg(long, value_name = "UNIT", value_enum)]
    memory_unit: Option<Size>,
    /// The zone of dates that name none, such as Asia/Dhaka or +06:00 [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = dates::time_zone, allow_hyphen_values = true)]
    time_zone: Option<TimeZone>,
    /// Whether 01/02/2024 has the day or the month first
    #[arg(long, value_name = "ORDER", value_enum)]
    date_order: Option<Order>,
    /// The text's encoding, such as windows-1251 or gbk [default: told from the text]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Make a table of problems, or uHunt's book, the problem list of this name
    #[arg(long, value_name = "NAME")]
    list: Option<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Duration {
    Ms,
    S,
}

#[derive(Clone, Copy, ValueEnum)]
enum Size {
    Bytes,
    Kb,
    Mb,
}

#[derive(Clone, Copy, ValueEnum)]
enum Order {
    Dmy,
    Mdy,
}

impl Hints {
    pub fn options(&self) -> Options {
        Options {
            columns: self.column.clone(),
            verdicts: self.verdict.clone(),
            runtime_unit: self.runtime_unit.map(|unit| match unit {
                Duration::Ms => TimeUnit::Milliseconds,
                Duration::S => TimeUnit::Seconds,
            }),
            memory_unit: self.memory_unit.map(|unit| match unit {
                Size::Bytes => MemoryUnit::Bytes,
                Size::Kb => MemoryUnit::Kilobytes,
                Size::Mb => MemoryUnit::Megabytes,
            }),
            time_zone: self.time_zone.clone(),
            date_order: self.date_order.map(|order| match order {
                Order::Dmy => DateOrder::DayFirst,
                Order::Mdy => DateOrder::MonthFirst,
            }),
            encoding: self.encoding,
            list: self.list.clone(),
            ..Options::default()
        }
    }
}

fn column(text: &str) -> Result<(String, String), &'static str> {
    (text.rsplit_once('=').filter(|it| logs::is_known_header(it.1)))
        .map(|(header, field)| (header.to_owned(), field.to_owned()))
        .ok_or("write the header, then = and a field such as user, verdict or runtime_ms")
}

fn verdict(text: &str) -> Result<(String, Verdict), String> {
    let pair = text.rsplit_once('=').and_then(|(spelling, meaning)| {
        Some((spelling.trim().to_owned(), logs::verdict_named(meaning)?))
    });
    let codes = Verdict::ON_SITE.map(Verdict::site_code).join(", ");
    pair.ok_or_else(|| format!("write the judge's word, then = and one of {codes}"))
}

fn encoding(text: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(text.as_bytes())
        .ok_or("write a name such as windows-1251, gbk or utf-16le")
}
