//! Users' submissions, in order of id: `subs-user`, `subs-user-last`, `subs-pids` and `subs-nums`.
//!
//! A history has no limit, so it is written in slices, between which the site may change. The
//! place reached is kept as a submission's id: no row comes twice, and none is skipped that was
//! there throughout.

use std::collections::VecDeque;

use super::{codes, params, shapes};
use crate::logs::UHUNT_NOBODY;
use crate::ranking::SubmissionId;
use crate::site::{ProblemId, ProblemRef, Site, SubmissionRef, UserRef, bands};
use crate::web::ApiError;
use crate::web::json::Json;

/// The work of one slice, in submissions passed over: about a millisecond.
const SLICE: usize = 8192;
/// Of one that is written, whose rank has to be found.
const ROW_COST: usize = 32;

pub struct Histories {
    /// Those that are not finished, the one being written first.
    uids: VecDeque<i64>,
    /// Whether the answer is an object with a history for each uid, or one history.
    is_keyed: bool,
    start: Start,
    /// Sorted. None is all of them.
    problems: Option<Vec<ProblemId>>,
    has_begun: bool,
    place: Option<Place>,
}

#[derive(Clone, Copy)]
enum Start {
    AtId(i64),
    Newest(usize),
}

/// Within a history whose beginning is written.
struct Place {
    next: SubmissionId,
    /// Later submissions came after the question, and could keep the answer from ending.
    last: SubmissionId,
    /// Among ids of several sources, the submission that the question counts from. Those of the
    /// other sources are compared with it by time.
    after: Option<(u32, SubmissionId)>,
    has_rows: bool,
}

impl Histories {
    /// Takes the path after `/api`, as its first part and the rest, and the `sid` of the query.
    pub fn asked(
        site: &Site,
        family: &str,
        path: &[&str],
        sid: Option<String>,
    ) -> Result<Self, ApiError> {
        let above = |sid| params::number(sid).map(|sid| Start::AtId(sid.saturating_add(1)));
        let (uid, start) = match (family, path) {
            ("subs-user", [uid]) => (uid, above(sid.as_deref().unwrap_or("0"))?),
            ("subs-user", [uid, sid]) => (uid, above(sid)?),
            ("subs-user-last", [uid, count]) => (uid, Start::Newest(params::count(count)?)),
            ("subs-pids", _) => return Self::on_problems(site, path, codes::problem_by_pid),
            ("subs-nums", _) => return Self::on_problems(site, path, codes::problem_by_num),
            _ => return Err(params::no_such_path()),
        };
        Ok(Self {
            uids: [params::number(uid)?].into(),
            is_keyed: false,
            start,
            problems: None,
            has_begun: false,
            place: None,
        })
    }

    /// From the id `sid` on. The problem 0, unless there is one, stands for all.
    fn on_problems(
        site: &Site,
        path: &[&str],
        find: fn(&Site, i64) -> Option<ProblemRef>,
    ) -> Result<Self, ApiError> {
        let [uids, problems, sid] = path else {
            return Err(params::no_such_path());
        };
        let asked = params::numbers(problems)?;
        let mut known: Vec<_> =
            (asked.iter().filter_map(|&it| Some(find(site, it)?.id()))).collect();
        known.sort_unstable();
        let wants_all = asked == [0] && known.is_empty();
        Ok(Self {
            uids: params::numbers(uids)?.into(),
            is_keyed: true,
            start: Start::AtId(params::number(sid)?),
            problems: (!wants_all).then_some(known),
            has_begun: false,
            place: None,
        })
    }

    /// Writes the next slice. Returns whether that was the last.
    pub fn write_slice(&mut self, out: &mut Json, site: &Site) -> bool {
        if self.is_keyed && !self.has_begun {
            out.raw("{");
        }
        let mut budget = SLICE;
        while let Some(&uid) = self.uids.front() {
            let user = codes::user_by_uid(site, uid);
            let mut place = (self.place.take()).unwrap_or_else(|| self.begin(out, site, uid, user));
            if user.is_some_and(|user| !self.write_rows(out, user, &mut place, &mut budget)) {
                self.place = Some(place);
                return false;
            }
            out.raw("]}");
            self.uids.pop_front();
        }
        if self.is_keyed {
            out.raw("}");
        }
        true
    }

    fn begin(&mut self, out: &mut Json, site: &Site, uid: i64, user: Option<UserRef>) -> Place {
        if self.is_keyed {
            out.raw(if self.has_begun { ",\"" } else { "\"" });
            out.number(uid).raw("\":");
        }
        self.has_begun = true;
        let name = user.map_or(UHUNT_NOBODY, UserRef::name);
        out.raw(r#"{"name":"#).text(user.map_or(name, UserRef::display_name));
        out.raw(r#","uname":"#).text(name).raw(r#","subs":["#);
        let id_of = |run: Option<SubmissionRef>| run.map_or(SubmissionId(0), SubmissionRef::id);
        let last = id_of(user.and_then(|it| it.submissions().next_back()));
        let (before, next) = match self.start {
            Start::AtId(id) => {
                let id = id.try_into().unwrap_or(0u64);
                let at = |id| site.submission(SubmissionId(id));
                // The first ids ask for all.
                (at(id.saturating_sub(1)).or(at(id)).filter(|_| id > 1), SubmissionId(id))
            }
            Start::Newest(count) => {
                let before = user.and_then(|it| it.newest().nth(count));
                (before, SubmissionId(id_of(before).0 + 1))
            }
        };
        let first = id_of(user.and_then(|it| it.submissions().next()));
        let is_mixed = [first, last].iter().any(|&it| bands::floor(it) != bands::floor(next));
        let after = before.filter(|_| is_mixed).map(|it| (it.time(), next));
        Place { next: if after.is_some() { first } else { next }, last, after, has_rows: false }
    }

    /// Returns whether it reached the end of the history.
    fn write_rows(
        &self,
        out: &mut Json,
        user: UserRef,
        place: &mut Place,
        budget: &mut usize,
    ) -> bool {
        let all = user.submissions();
        let (asked, _) = all.split_at(all.partition_point(|it| it.id() <= place.last));
        let (_, left) = asked.split_at(asked.partition_point(|it| it.id() < place.next));
        if self.problems.is_none() {
            let slice = left.split_at(budget.div_ceil(ROW_COST)).0;
            (0..2).for_each(|step| slice.clone().for_each(|it| it.prefetch_rank(step)));
        }
        for submission in left {
            if *budget == 0 {
                place.next = submission.id();
                return false;
            }
            let problems = self.problems.as_ref();
            let is_later = |(time, next): (u32, SubmissionId)| match bands::floor(next)
                == bands::floor(submission.id())
            {
                true => submission.id() >= next,
                false => (submission.time(), submission.id()) >= (time, next),
            };
            let is_wanted = place.after.is_none_or(is_later)
                && problems.is_none_or(|it| it.binary_search(&submission.problem_id()).is_ok());
            if is_wanted {
                out.raw(if place.has_rows { "," } else { "" });
                shapes::submission_row(out, submission);
                place.has_rows = true;
            }
            *budget = budget.saturating_sub(if is_wanted { ROW_COST } else { 1 });
        }
        true
    }
}
