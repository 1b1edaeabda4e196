//! Lets as many programs run at once as there are cores, in the order in which they asked.

use parking_lot::{Condvar, Mutex};

/// How many slots have been asked for, and how many given back.
static COUNTS: Mutex<(usize, usize)> = Mutex::new((0, 0));
static FREED: Condvar = Condvar::new();

pub fn cores() -> usize {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

pub struct Slot(());

impl Slot {
    pub fn take() -> Self {
        let mut counts = COUNTS.lock();
        counts.0 += 1;
        let ticket = counts.0;
        FREED.wait_while(&mut counts, |&mut (_, freed)| ticket > freed + cores());
        Self(())
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        COUNTS.lock().1 += 1;
        FREED.notify_all();
    }
}
