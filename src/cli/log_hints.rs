//! The options that say what a log leaves open.

use clap::builder::PossibleValuesParser;
use encoding_rs::Encoding;
use jiff::tz::TimeZone;

use crate::base::Verdict;
use crate::base::dates::{self, DateOrder};
use crate::cli::choices::{Choices, one_of};
use crate::logs::{self, DIALECTS, Dialect, MemoryUnit, Options, TimeUnit};

#[derive(clap::Args)]
#[command(next_help_heading = "If a file leaves it open")]
pub struct Hints {
    /// The judge whose codes and units the file has [default: told from its headers]
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = PossibleValuesParser::new(DIALECTS.iter().map(|it| it.name)))]
    judge: Option<String>,
    /// The source that it belongs to, if the site has several judges [default: told from its form]
    #[arg(long, value_name = "NAME", value_parser = logs::source_name)]
    source: Option<String>,
    /// What a column holds, such as Laufzeit=runtime_ms; may be repeated
    #[arg(long, value_name = "HEADER=FIELD", value_parser = column)]
    column: Vec<(String, String)>,
    /// What a verdict of your judge means, such as Richtig=AC; may be repeated
    #[arg(long, value_name = "TEXT=VERDICT", value_parser = verdict, allow_hyphen_values = true)]
    verdict: Vec<(String, String)>,
    /// The unit of running times and time limits that name none
    #[arg(long, value_name = "UNIT", value_parser = one_of(TIME_UNITS))]
    runtime_unit: Option<TimeUnit>,
    /// The unit of memory sizes that name none
    #[arg(long, value_name = "UNIT", value_parser = one_of(MEMORY_UNITS))]
    memory_unit: Option<MemoryUnit>,
    /// The zone of dates that name none, such as Asia/Dhaka or +06:00 [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = dates::time_zone, allow_hyphen_values = true)]
    time_zone: Option<TimeZone>,
    /// Whether 01/02/2024 has the day or the month first
    #[arg(long, value_name = "ORDER", value_parser = one_of(ORDERS))]
    date_order: Option<DateOrder>,
    /// The text's encoding, such as windows-1251 or gbk [default: told from the text]
    #[arg(long, value_name = "NAME", value_parser = encoding)]
    encoding: Option<&'static Encoding>,
    /// Make a table of problems, or uHunt's book, the problem list of this name
    #[arg(long, value_name = "NAME")]
    list: Option<String>,
}

const TIME_UNITS: Choices<TimeUnit> =
    &[("ms", TimeUnit::Milliseconds, ""), ("s", TimeUnit::Seconds, "")];
const MEMORY_UNITS: Choices<MemoryUnit> = &[
    ("bytes", MemoryUnit::Bytes, ""),
    ("kb", MemoryUnit::Kilobytes, ""),
    ("mb", MemoryUnit::Megabytes, ""),
];
const ORDERS: Choices<DateOrder> =
    &[("dmy", DateOrder::DayFirst, ""), ("mdy", DateOrder::MonthFirst, "")];

impl Hints {
    pub fn options(&self) -> Options {
        Options {
            judge: self.judge.as_deref().and_then(Dialect::named),
            source: self.source.clone(),
            columns: self.column.clone(),
            verdicts: self.verdict.clone(),
            runtime_unit: self.runtime_unit,
            memory_unit: self.memory_unit,
            time_zone: self.time_zone.clone(),
            date_order: self.date_order,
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

fn verdict(text: &str) -> Result<(String, String), String> {
    let pair = text.rsplit_once('=').and_then(|(spelling, meaning)| {
        Some((spelling.trim().to_owned(), logs::verdict_named(meaning)?.site_code().to_owned()))
    });
    let codes = Verdict::ON_SITE.map(Verdict::site_code).join(", ");
    pair.ok_or_else(|| format!("write the judge's word, then = and one of {codes}"))
}

fn encoding(text: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(text.as_bytes())
        .ok_or("write a name such as windows-1251, gbk or utf-16le")
}
