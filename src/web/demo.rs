//! Keeps the invented judge's users submitting.

use std::time::Duration;

use tokio::time::sleep;

use super::App;
use crate::base::Verdict;
use crate::logs::Submission;
use crate::site::demo::Demo;

/// Each submission is first in the queue and then judged, as on a real judge.
pub async fn keep_submitting(app: App, mut demo: Demo) {
    loop {
        let judged = demo.submission_at(app.now());
        let queued = Submission {
            verdict: Verdict::Pending,
            runtime: None,
            memory_kb: None,
            ..judged.clone()
        };
        for submission in [queued, judged] {
            // Whoever holds the token may have taken the id, and the demo goes on without it.
            let _ = app.write(move |store| store.submit(&submission)).done().await;
            sleep(Duration::from_millis(fastrand::u64(500..1800))).await;
        }
    }
}
