//! What people type: an elevator's ride, times, what cells mean, and comparisons of users.
#![no_main]

use std::sync::LazyLock;

use upsolve::fuzzing::{
    CellOptions, ContestTime, Log, Options, Site, Stop, Store, comparison, parse, text,
};

static SITE: LazyLock<Site> = LazyLock::new(|| {
    let log = include_bytes!("../../examples/submissions.csv");
    let mut store = Store::in_memory().unwrap();
    let mut transaction = store.transaction().unwrap();
    let options = Options::default();
    let log = Log::open(&log[..], &options).unwrap();
    log.read(&options, &mut |_, record| Ok(transaction.add(&record)?)).unwrap();
    transaction.commit().unwrap();
    store.load().unwrap()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = &*text::decode(input);
    if let Ok(ride) = parse::ride(text) {
        for stop in ride.stops().take(20) {
            assert!(stop.landing.floor() <= stop.landing.top());
            assert!(stop.line(&mut [0; Stop::LONGEST_LINE]).ends_with(b"]\n"));
        }
    }
    let _ = parse::time_of_day(text);
    if let Ok(time) = text.parse::<ContestTime>() {
        assert_eq!(format!("{time:#}").parse(), Ok(time.floor_to_second()));
    }
    if let Ok(cells) = text.parse::<CellOptions>() {
        assert_eq!(cells.to_string().parse(), Ok(cells));
    }
    let count =
        |expression: &str| comparison::evaluate(&SITE, expression).map(|it| it.problems.len());
    if let (Ok(alone), Ok(twice)) = (count(text), count(&format!("({text}) & ({text})"))) {
        assert_eq!(alone, twice);
    }
    assert_eq!(text::unguard_formula(&text::guard_formula(text)), text);
    assert!(!text::isolated(text).contains(char::is_control));
});
