//! Submission logs, judges' dumps and replies, problem tables, lists and sheets of people, as files
//! and as the bodies of requests.
#![no_main]

use upsolve::fuzzing::{DIALECTS, DateOrder, Log, Options, Record, TimeUnit, write};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    read(input, &Options { only_submissions: true, ..Options::default() });
    let has_hints = input.len().is_multiple_of(2);
    let options = Options {
        file_stem: Some("cpbook-3".to_owned()),
        uhunt_codes: (30..50).map(|pid| (pid, (pid + 64).to_string())).collect(),
        runtime_unit: has_hints.then_some(TimeUnit::Seconds),
        date_order: has_hints.then_some(DateOrder::DayFirst),
        ..Options::default()
    };
    for judge in [None, Some(&DIALECTS[input.len() / 2 % DIALECTS.len()])] {
        let options = Options { judge, ..options.clone() };
        if let Some(records) = read(input, &options).filter(|it| !it.is_empty()) {
            survive_export(records);
        }
    }
});

fn read(input: &[u8], options: &Options) -> Option<Vec<Record<'static>>> {
    let mut records = Vec::new();
    let mut keep = |_, record: Record| {
        records.push(record.into_owned());
        Ok(())
    };
    Log::open(input, options).and_then(|log| log.read(options, &mut keep)).ok()?;
    Some(records)
}

fn survive_export(mut records: Vec<Record<'static>>) {
    let mut json = Vec::new();
    let mut lines = write::JsonLines::default();
    records.iter().for_each(|record| lines.add(&mut json, record).unwrap());
    // A line's origin is told only when a record needs it.
    let without_origins = |all: &mut Vec<Record>| all.retain(|it| !matches!(it, Record::Origin(_)));
    without_origins(&mut records);
    let mut again =
        if json.is_empty() { Vec::new() } else { read(&json, &Options::default()).unwrap() };
    without_origins(&mut again);
    assert_eq!(again, records);

    records.retain(|record| matches!(record, Record::Submission(_)));
    let mut table = Vec::new();
    let mut writer = write::Csv::new(&mut table, false).unwrap();
    records.iter().for_each(|record| writer.add(record).unwrap());
    writer.finish().unwrap();
    assert_eq!(read(&table, &Options::default()), Some(records));
}
