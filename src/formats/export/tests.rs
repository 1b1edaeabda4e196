//! Random contests through each export and back.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::base::Verdict;
use crate::contest::standings::Standings;
use crate::contest::{
    ContestTime, Learned, Problem, Rounding, Rule, Run, Team, TieBreak, VerdictSet, When,
};
use crate::formats::BoardCell;

const NAMES: [&str; 5] = ["Ants", "蜜蜂＿队", "=Cats, Inc", "Do\u{301}gs 👩‍💻", "فريق (3)"];
const PROBLEMS: usize = 3;

/// Few distinct times, so that ties are common; the last is overtime.
fn time() -> impl Strategy<Value = ContestTime> {
    let minute = select(&[0, 1, 2, 21, 299, 310][..]);
    let millis = select(&[0, 400, 29_000, 30_000, 59_999][..]);
    (minute, millis).prop_map(|(minute, millis)| ContestTime::from_millis(minute * 60_000 + millis))
}

#[derive(Clone, Debug)]
enum CellSource {
    Log(Vec<(ContestTime, Verdict)>),
    Board(BoardCell),
}

fn cell() -> impl Strategy<Value = CellSource> {
    use Verdict::*;
    let verdicts = &[Accepted, Accepted, WrongAnswer, CompileError, NoOutput, Pending, Waived];
    let maybe_time = || proptest::option::of(time());
    prop_oneof![
        vec((time(), select(&verdicts[..])), 0..4).prop_map(CellSource::Log),
        (maybe_time(), 0..3u32, 0..2u32, maybe_time()).prop_map(
            |(solved, wrong, pending, last_wrong)| CellSource::Board(BoardCell {
                solved,
                wrong,
                pending,
                last_wrong
            })
        ),
    ]
}

fn rule() -> impl Strategy<Value = Rule> {
    let free = [VerdictSet::EMPTY, Rule::ICPC.free, Rule::ICPC.free.with(Verdict::NoOutput)];
    (
        select(&[20, 20, 7, 0][..]),
        select(&Rounding::ALL[..]),
        select(free.to_vec()),
        select(&[TieBreak::LastSolve, TieBreak::None][..]),
    )
        .prop_map(|(minutes, rounding, free, tie_break)| Rule {
            penalty: ContestTime::from_minutes(minutes),
            rounding,
            free,
            tie_break,
        })
}

fn contest() -> impl Strategy<Value = Contest> {
    let teams = vec((vec(cell(), PROBLEMS), any::<bool>()), 2..=NAMES.len());
    (teams, rule()).prop_map(|(teams, rule)| {
        let mut contest = Contest { rule: Learned::stated(rule), ..Contest::default() };
        let problem = |index| Problem { label: Problem::default_label(index), title: None };
        contest.problems = (0..PROBLEMS).map(problem).collect();
        for ((team, (cells, unofficial)), name) in (0..).zip(teams).zip(NAMES) {
            let (id, name) = (format!("t{team}"), name.to_owned());
            contest.teams.push(Team { id, name, unofficial, ..Team::default() });
            for (problem, cell) in (0..).zip(cells) {
                let run = |(time, verdict)| Run { team, problem, when: When::At(time), verdict };
                match cell {
                    CellSource::Log(runs) => contest.runs.extend(runs.into_iter().map(run)),
                    CellSource::Board(cell) => {
                        cell.add_runs(&mut contest.runs, team, problem).unwrap()
                    }
                }
            }
        }
        contest.sort_runs();
        contest
    })
}

/// By name: rank, then solved, penalty minutes and the attempts on each problem tried.
type Results = Vec<(String, u32, (u32, i64, Vec<(usize, u32)>))>;

fn results(contest: &Contest) -> Results {
    let standings = Standings::new(contest, None);
    let mut results: Results = (standings.rows.iter())
        .map(|row| {
            let attempts = standings.cells.of_team(row.team).iter().map(|it| it.attempts());
            let attempts = attempts.enumerate().filter(|it| it.1 > 0).collect();
            let name = contest.teams[row.team].name.clone();
            (name, row.rank, (row.solved, row.penalty.minutes(), attempts))
        })
        .collect();
    results.sort();
    results
}

/// Checks that the scores survive, and that the notes tell the truth about the ranks.
fn round_trip(contest: &Contest, target: Target) -> Contest {
    let conversion = convert(contest, target);
    assert_eq!(conversion.changed_scores, None);
    assert!(conversion.bytes == convert(contest, target).bytes);
    let copy = read_back(&conversion.bytes).unwrap();
    let (before, after) = (results(contest), results(&copy));
    let unranked =
        |results: &Results| Vec::from_iter(results.iter().map(|it| (it.0.clone(), it.2.clone())));
    assert_eq!(unranked(&before), unranked(&after));
    let verdict = conversion.notes.last().unwrap();
    assert_eq!(verdict.text.contains("are identical"), before == after, "{verdict:?}");
    copy
}

proptest! {
    #![proptest_config(crate::testing::seeded(200))]

    #[test]
    fn srk_keeps_the_scores_the_rule_and_the_pending_runs(contest in contest()) {
        let copy = round_trip(&contest, Target::Srk);
        prop_assert_eq!(copy.rule.value, Rule { tie_break: TieBreak::None, ..contest.rule.value });
        let pending = |it: &Contest| it.runs.iter().filter(|run| run.verdict == Verdict::Pending).count();
        prop_assert_eq!(pending(&copy), pending(&contest));
        prop_assert_eq!(crate::contest::audit::differences(&copy, &Standings::new(&copy, None).cells), []);
    }

    #[test]
    fn a_ghost_file_keeps_the_scores_under_any_rule(contest in contest()) {
        round_trip(&contest, Target::Ghost);
    }

    #[test]
    fn a_clics_feed_keeps_the_scores_under_any_rule(contest in contest()) {
        round_trip(&contest, Target::Clics);
    }

    #[test]
    fn a_vjudge_workbook_keeps_the_scores_under_the_usual_penalty(mut contest in contest()) {
        contest.rule.value.penalty = Rule::ICPC.penalty;
        prop_assume!(has_a_solve(&contest));
        round_trip(&contest, Target::Vjudge);
    }

    #[test]
    fn csv_keeps_the_scores_under_the_usual_penalty(mut contest in contest()) {
        contest.rule.value.penalty = Rule::ICPC.penalty;
        prop_assume!(has_a_solve(&contest));
        round_trip(&contest, Target::Csv);
    }
}

/// A board without one is refused, as having no solve times.
fn has_a_solve(contest: &Contest) -> bool {
    contest.runs.iter().any(|run| run.verdict == Verdict::Accepted)
}
