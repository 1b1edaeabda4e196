//! The words that boards use for their columns and their summary rows, in many languages.

use crate::base::dates::is_month;
use crate::base::names::bare;
use crate::formats::board::table::markup;
use crate::formats::disqualification;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Rank,
    /// Where several columns could be the name, the highest of these wins.
    Name(u8),
    Surname,
    Affiliation,
    Official,
    Solved,
    /// A penalty, or the time of one problem.
    Penalty,
    Tries,
    Pending,
    /// What a jury may write beside a team.
    Remark,
    /// Known not to be a problem.
    Other,
}

/// Headings in lower case, without spaces or punctuation.
const HEADINGS: [(Role, &str); 13] = [
    (Role::Surname, "lastname surname familyname"),
    (
        Role::Rank,
        "# № rank rk ranking place pos position no nr plaats platz rang puesto posición posição lugar miejsce место місце hạng 排名 名次 順位 순위",
    ),
    (
        Role::Name(2),
        "team teams teamname nameofteam nickname equipo equipe équipe drużyna команда đội 队名 队伍 队伍名 队伍名称 チーム チーム名 팀 팀명",
    ),
    (
        Role::Name(1),
        "name firstname student who participant contestant party competitor nome nombre nom naam nazwa участник учасник имя tên 姓名 名称 昵称 이름",
    ),
    (Role::Name(0), "user username handle login nick account usuario usuário 用户 用户名"),
    (
        Role::Affiliation,
        "affiliation affil university univ school institution institute organization organisation org college from escola escuela instituição institución universidad universidade université universität uczelnia вуз университет trường 学校 大学 所属 학교",
    ),
    (Role::Official, "official"),
    (
        Role::Solved,
        "= solved slv solves score points pts total correct ac accepted solvedtasks problemssolved solvedproblems #solved resueltos resolvidos résolus gelöst opgelost решено всего 解题 解题数 通过 通过数 过题数 题数 正解数",
    ),
    (
        Role::Penalty,
        "time penalty pen min minute minutes totaltime penaltytime timepenalty tiempo tempo temps zeit tijd czas penalidad penalidade pénalité strafzeit штраф время 罚时 总罚时 用时 总用时 时间 時間 ペナルティ",
    ),
    (
        Role::Tries,
        "tries try attempts attempt att submissions subs runs wrong wa intentos tentativas essais versuche попытки",
    ),
    (Role::Pending, "pending"),
    (Role::Remark, "award medal notes note remarks comment status type class category group 备注"),
    (
        Role::Other,
        "id teamid team# email lastsolve totalatt country region site division dirt se penalties totalattsolv attemptpenalties members coach schoolrank last lastac rating 学号 序号 编号",
    ),
];

/// First words of the rows that sum up a board.
const SUMMARIES: &str = "summary total totals sum submitted submissions submits accepted rejected success solved solvers \
    tried tries attempts average averages first last dirt statistics stats fastest gesamt summe totaal suma razem % всего итого 总计 合计";

/// Parts of the names that boards give to their unofficial sections.
const GUESTS: [&str; 9] = [
    "spectator",
    "guest",
    "observer",
    "unofficial",
    "out of comp",
    "jury",
    "вне конкурса",
    "打星",
    "旅游",
];

/// Headings of a log's columns: for the problem, and for the verdict.
const LOG_HEADINGS: [&str; 2] = [
    "problem problemid prob pid task problema задача 题目 题号 問題 문제",
    "verdict result status answer judgement outcome veredicto вердикт результат 结果 状态 結果 결과",
];

fn normalised(text: &str) -> String {
    bare(text, &['#', '№', '=', '%'])
}

/// What a heading says that its column is. A unit in brackets is passed over.
pub fn role(cell: &str) -> Option<Role> {
    const LONGEST: usize = 200;
    let shown = markup::plain(Some(cell).filter(|cell| cell.len() <= LONGEST)?);
    let word = Some(normalised(shown.split('(').next()?)).filter(|word| !word.is_empty())?;
    HEADINGS
        .iter()
        .find(|(_, words)| words.split(' ').any(|known| known == word))
        .map(|&(role, _)| role)
}

/// Splits "A tries" into the label and which of the problem's columns it is.
pub fn without_part(heading: &str) -> (&str, Option<Role>) {
    let (label, last) = heading.rsplit_once([' ', '_', '-']).unwrap_or(("", heading));
    match role(last.trim_start_matches('(')) {
        part @ Some(Role::Tries | Role::Penalty | Role::Pending) => (label.trim(), part),
        _ => (heading, None),
    }
}

/// Takes "Problem" or "Task" off the front.
pub fn without_problem(text: &str) -> &str {
    let (first, rest) = text.split_once([' ', '_']).unwrap_or((text, ""));
    let is_noun =
        ["problem", "problema", "task", "задача"].contains(&first.to_lowercase().as_str());
    if is_noun { rest.trim_start() } else { text }
}

/// Whether this could be the caption of a summary row. It could also be a team's name.
pub fn is_summary(name: &str) -> bool {
    let first = normalised(name.split([' ', '/', ':']).next().unwrap_or_default());
    SUMMARIES.split(' ').any(|word| word == first)
}

/// Whether these are the headings of a table with a row for each submission.
pub fn head_a_log<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let headings: Vec<_> = cells.map(|cell| normalised(&markup::plain(cell))).collect();
    let has = |words: &&str| words.split(' ').any(|word| headings.iter().any(|it| it == word));
    LOG_HEADINGS.iter().all(has)
}

/// Whether a cell shows "disqualified" or "DQ".
pub fn marks_disqualified(cell: &str) -> bool {
    let shown = markup::parts(cell).filter(|&(aside, _)| markup::is_shown(aside));
    shown
        .map(|(_, text)| text)
        .find(|text| text.contains(char::is_alphabetic))
        .is_some_and(disqualification::is_mark)
}

pub fn names_guests(text: &str) -> bool {
    let text = text.to_lowercase();
    GUESTS.iter().any(|word| text.contains(word))
}

pub fn names_school(text: &str) -> bool {
    let text = text.to_lowercase();
    ["univ", "institut", "college", "school", "academy", "大学", "学院", "универс"]
        .iter()
        .any(|word| text.contains(word))
}

/// Whether it is a date as a spreadsheet shows one: `30-Jan`, `01/30/27` or `2027-01-30`.
pub fn is_date(text: &str) -> bool {
    let is_number = |part: &&str| part.len() <= 4 && part.parse::<u16>().is_ok_and(|it| it > 0);
    match Vec::from_iter(text.trim_start_matches("date ").split(['/', '-', '.']).take(4))[..] {
        [first, second] => is_month(first) || is_month(second),
        [first, second, year] => [first, second, year].iter().all(is_number) && year.len() > 1,
        _ => false,
    }
}

pub fn means_no(text: &str) -> bool {
    ["no", "n", "false", "0"].iter().any(|word| word.eq_ignore_ascii_case(text))
}

pub fn means_yes(text: &str) -> bool {
    ["yes", "y", "true", "1", "x", "✓", "✔", "да", "是"].contains(&&*text.to_lowercase())
}
