//! uHunt's contests, written from what a viewer may know.

use axum::body::Body;
use jiff::Timestamp;

use super::codes;
use crate::contest::{ContestTime, Run};
use crate::practice::{Practice, Stage, View};
use crate::site::Site;
use crate::web::App;
use crate::web::json::Json;
use crate::web::rooms::Scene;
use crate::web::turns::Lane;

/// A problem that is not the site's has this plus its place as its `num`, and a team that is not
/// one user as its `uid`.
const NOT_OF_THE_SITE: i64 = 2_000_000_000;
/// As on uHunt, for a problem that is secret until the start.
const SECRET: i64 = -1;

pub fn list(out: &mut Json, app: &App) {
    let (all, now) = (app.practices.all(), Timestamp::now());
    let under_way = app.practices.under_way(now);
    out.array(&all, |out, practice| {
        // The problems of a guarded practice are those of one that may not have begun.
        let is_open =
            practice.clock_state(now).has_begun() && !practice.is_guarded(&under_way, now);
        let title = practice.title_for(None, &under_way, now);
        heading(out, &app.site(), practice, title, is_open);
        out.raw("}");
    });
}

pub async fn one(app: App, lane: Lane, id: i64) -> Body {
    let Some(room) = id.try_into().ok().and_then(|id| app.rooms.get(id).ok()) else {
        return "{}".into();
    };
    let (scene, mut out) = (room.scene(lane).await, Json::new());
    let numbers = {
        let (practice, view, site) = (&scene.practice, &scene.view, app.site());
        let is_open = view.stage != Stage::Waiting && !scene.is_guarded;
        heading(&mut out, &site, practice, view.contest.shown_title(), is_open);
        Numbers::new(&site, practice, view)
    };
    if scene.is_guarded {
        out.raw(r#","subs":[]}"#);
        return out.into_bytes().into();
    }
    // The site's numbers may change while the scene stands. Those in the heading are among them.
    let name = format!("uhunt {numbers:?}");
    let write = move |it: &Scene| {
        numbers.subs(&mut out, &it.practice, &it.view);
        out.into_bytes()
    };
    app.replies.get(lane, scene, name, write).await.into_body()
}

fn nums(site: &Site, codes: &[Option<String>]) -> Vec<i64> {
    let num = |(code, place): (&Option<String>, i64)| {
        let problem = code.as_ref().and_then(|code| site.problem_by_code(code));
        problem.map_or(NOT_OF_THE_SITE + place, codes::num)
    };
    codes.iter().zip(1..).map(num).collect()
}

/// Leaves the object open. A contest that has never run has its start at 0.
fn heading(out: &mut Json, site: &Site, practice: &Practice, title: &str, is_open: bool) {
    let start = practice.clock.start().unwrap_or(0);
    out.raw(r#"{"id":"#).number(practice.id);
    out.raw(r#","name":"#).text(title);
    out.raw(r#","starttime":"#).number(start);
    out.raw(r#","endtime":"#).number(start + practice.length().seconds());
    let nums = nums(site, &practice.setup.codes).into_iter();
    out.raw(r#","problems":"#).numbers(nums.map(|num| if is_open { num } else { SECRET }));
}

/// What the rows of a contest need of the site, so that it is not held while they are written.
#[derive(Debug)]
struct Numbers {
    nums: Vec<i64>,
    own_uids: Vec<Option<u32>>,
}

impl Numbers {
    fn new(site: &Site, practice: &Practice, view: &View) -> Self {
        let uids =
            view.own_teams.iter().map(|&team| match &practice.setup.teams[team].members[..] {
                [only] => site.user_by_name(only).map(|user| user.uid()),
                _ => None,
            });
        Self { nums: nums(site, &view.codes), own_uids: uids.collect() }
    }

    /// Closes the object. Running times and languages are left out, since they hint at verdicts.
    fn subs(&self, out: &mut Json, practice: &Practice, view: &View) {
        let start = practice.clock.start().unwrap_or(0);
        let row = |out: &mut Json, (time, run): (ContestTime, Run)| {
            let team = run.team as usize;
            let uid = team.checked_sub(view.first_own_team).and_then(|own| self.own_uids[own]);
            let name = &view.contest.teams[team].name;
            out.raw("[").number(self.nums[usize::from(run.problem)]);
            out.raw(",").number(run.verdict.uhunt_number());
            out.raw(",0,").number(uid.map_or(NOT_OF_THE_SITE + 1 + i64::from(run.team), i64::from));
            out.raw(",").number(start + time.seconds());
            out.raw(",").number(codes::language(None));
            out.raw(",").text(name).raw(",").text(name).raw("]");
        };
        out.raw(r#","subs":"#).array(view.contest.runs_with_invented_times(), row).raw("}");
    }
}
