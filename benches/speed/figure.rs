//! What a case measures, and how often it is repeated.

use std::fmt::{self, Display};
use std::time::{Duration, Instant};

use anyhow::Result;

/// Of one run.
#[derive(Clone, Copy)]
pub struct Cost {
    pub time: Duration,
    /// The most resident bytes.
    pub memory: Option<u64>,
}

impl From<Duration> for Cost {
    fn from(time: Duration) -> Self {
        Self { time, memory: None }
    }
}

pub struct Figure {
    pub cost: Cost,
    pub amount: usize,
    pub unit: &'static str,
    /// Whether the job grows with the amount, as reading a file does and a query does not.
    pub is_linear: bool,
    pub beside: Option<Beside>,
}

pub struct Beside {
    pub name: &'static str,
    /// Another program that does the job, or else a simpler job of upsolve's own.
    pub is_peer: bool,
    /// Above 1, the case is the faster.
    pub speed: f64,
    pub memory: Option<u64>,
}

impl Figure {
    pub fn linear(cost: impl Into<Cost>, amount: usize, unit: &'static str) -> Self {
        Self { cost: cost.into(), amount, unit, is_linear: true, beside: None }
    }

    pub fn constant(cost: impl Into<Cost>, amount: usize, unit: &'static str) -> Self {
        Self { is_linear: false, ..Self::linear(cost, amount, unit) }
    }

    /// A peer that is not installed has no cost.
    pub fn peer(self, name: &'static str, cost: Option<Cost>) -> Self {
        let beside = cost.map(|Cost { time, memory }| Beside {
            name,
            is_peer: true,
            speed: time.div_duration_f64(self.cost.time),
            memory,
        });
        Self { beside, ..self }
    }

    pub fn baseline(self, name: &'static str, time: Duration) -> Self {
        let speed = time.div_duration_f64(self.cost.time);
        self.baseline_speed(name, speed)
    }

    pub fn baseline_speed(self, name: &'static str, speed: f64) -> Self {
        Self { beside: Some(Beside { name, is_peer: false, speed, memory: None }), ..self }
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} in {:.1?}", self.amount, self.unit, self.cost.time)?;
        self.beside.iter().try_for_each(|it| write!(f, ", {:.2} of {}", it.speed, it.name))
    }
}

/// Repeats a quick job for a quarter of a second, a slower one thrice, and a slow one not at all.
fn repeat<T>(mut job: impl FnMut() -> Result<T>) -> Result<Vec<T>> {
    let (began, mut results) = (Instant::now(), Vec::new());
    loop {
        results.push(job()?);
        let allowed = Duration::from_millis(if results.len() < 3 { 1500 } else { 250 });
        if began.elapsed() > allowed {
            return Ok(results);
        }
    }
}

pub fn median(job: impl FnMut() -> Result<Cost>) -> Result<Cost> {
    Ok(middle(repeat(job)?).expect("the job ran"))
}

/// The medians of two jobs that take turns, so that the machine's moods affect both alike.
pub fn race(
    mut ours: impl FnMut() -> Result<Cost>,
    mut theirs: impl FnMut() -> Result<Option<Cost>>,
) -> Result<(Cost, Option<Cost>)> {
    let (ours, theirs): (_, Vec<_>) = repeat(|| Ok((ours()?, theirs()?)))?.into_iter().unzip();
    Ok((middle(ours).expect("the job ran"), middle(theirs.into_iter().flatten().collect())))
}

/// Of an even number, the lower: noise only ever adds time.
pub fn middle(mut costs: Vec<Cost>) -> Option<Cost> {
    costs.sort_by_key(|cost| cost.time);
    costs.get(costs.len().checked_sub(1)? / 2).copied()
}

pub fn timed(job: impl FnOnce() -> Result<()>) -> Result<Cost> {
    let began = Instant::now();
    job()?;
    Ok(began.elapsed().into())
}
