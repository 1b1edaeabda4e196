//! Submissions in each form that `import` and the API read.

use std::fmt::Display;
use std::io::{self, Write};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::array;
use super::judge::{CROWDED_CODE, FIRST_CODE, Submission};
use crate::bench::Out;

pub type Runs<'a> = &'a mut dyn Iterator<Item = Submission>;

pub fn csv(out: &mut impl Write, runs: Runs) -> io::Result<()> {
    writeln!(out, "id,time,user,problem,verdict,runtime_ms,memory_kb,language")?;
    for Submission { id, time, user, problem, verdict, runtime_ms, memory_kb, language } in runs {
        writeln!(
            out,
            "{id},{time},u{user},{problem},{verdict},{runtime_ms},{memory_kb},{language}"
        )?;
    }
    Ok(())
}

pub fn gzipped_csv(out: &mut Out, runs: Runs) -> io::Result<()> {
    let mut packed = io::BufWriter::new(GzEncoder::new(out, Compression::fast()));
    csv(&mut packed, runs)?;
    packed.into_inner()?.try_finish()
}

/// As a person would keep it: tabs, dates, and a unit after each number.
pub fn spelt_out(out: &mut Out, runs: Runs) -> io::Result<()> {
    writeln!(out, "Run ID\tSubmitted at\tAuthor\tTask\tResult\tExecution time")?;
    for Submission { id, time, user, problem, verdict, runtime_ms, .. } in runs {
        let (time, seconds) = (date(time)?, f64::from(runtime_ms) / 1e3);
        writeln!(out, "{id}\t{time}\tu{user}\t{problem}\t{verdict}\t{seconds} s")?;
    }
    Ok(())
}

pub fn hustoj(out: &mut Out, runs: Runs) -> io::Result<()> {
    writeln!(out, "solution_id\tproblem_id\tuser_id\tin_date\tresult\ttime\tmemory\tlanguage")?;
    for Submission { id, time, user, problem, verdict, runtime_ms, memory_kb, .. } in runs {
        let (time, result) = (date(time)?, if verdict == "AC" { 4 } else { 6 });
        writeln!(out, "{id}\t{problem}\tu{user}\t{time}\t{result}\t{runtime_ms}\t{memory_kb}\t1")?;
    }
    Ok(())
}

pub fn qduoj(out: &mut Out, runs: Runs) -> io::Result<()> {
    writeln!(out, "id,create_time,username,problem,contest_id,result,language,time_cost")?;
    for Submission { id, time, user, problem, verdict, runtime_ms, language, .. } in runs {
        let id = u128::from(id).wrapping_mul(0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835);
        let (time, result) = (date(time)?, if verdict == "AC" { 0 } else { -1 });
        writeln!(out, "{id:032x},{time}+00,u{user},{problem},,{result},{language},{runtime_ms}")?;
    }
    Ok(())
}

fn date(time: u64) -> io::Result<impl Display> {
    Ok(jiff::Timestamp::from_second(time as i64).map_err(io::Error::other)?.strftime("%F %T"))
}

pub fn json_object(out: &mut impl Write, run: Submission) -> io::Result<()> {
    let Submission { id, time, user, problem, verdict, runtime_ms, memory_kb, language } = run;
    write!(out, r#"{{"id":{id},"time":{time},"user":"u{user}","problem":"{problem}","#)?;
    write!(out, r#""verdict":"{verdict}","runtime_ms":{runtime_ms},"#)?;
    write!(out, r#""memory_kb":{memory_kb},"language":"{language}"}}"#)
}

pub fn json_lines(out: &mut impl Write, runs: Runs) -> io::Result<()> {
    for run in runs {
        json_object(out, run)?;
        writeln!(out)?;
    }
    Ok(())
}

pub fn json(out: &mut Out, runs: Runs) -> io::Result<()> {
    array(out, runs, json_object)
}

pub fn atcoder(out: &mut Out, runs: Runs) -> io::Result<()> {
    array(out, runs, |out, Submission { id, time, user, problem, verdict, runtime_ms, .. }| {
        write!(out, r#"{{"id":{id},"epoch_second":{time},"problem_id":"c{problem}_a","#)?;
        write!(out, r#""contest_id":"c{problem}","user_id":"u{user}","language":"Rust","#)?;
        write!(out, r#""result":"{verdict}","execution_time":{runtime_ms}}}"#)
    })
}

pub fn codeforces(out: &mut Out, runs: Runs) -> io::Result<()> {
    write!(out, r#"{{"status":"OK","result":"#)?;
    array(out, runs, |out, Submission { id, time, user, problem, verdict, runtime_ms, .. }| {
        let verdict = if verdict == "AC" { "OK" } else { "WRONG_ANSWER" };
        write!(out, r#"{{"id":{id},"contestId":{problem},"creationTimeSeconds":{time},"#)?;
        write!(out, r#""problem":{{"contestId":{problem},"index":"A","name":"Task {problem}"}},"#)?;
        write!(out, r#""author":{{"members":[{{"handle":"u{user}"}}]}},"verdict":"{verdict}","#)?;
        write!(out, r#""programmingLanguage":"Rust","timeConsumedMillis":{runtime_ms}}}"#)
    })?;
    write!(out, "}}")
}

/// All as one user's. It needs [`uhunt_problems`].
pub fn uhunt(out: &mut Out, runs: Runs) -> io::Result<()> {
    write!(out, r#"{{"name":"Ann Lee","uname":"ann","subs":"#)?;
    array(out, runs, |out, Submission { id, time, problem, verdict, runtime_ms, .. }| {
        let verdict = if verdict == "AC" { 90 } else { 70 };
        write!(out, "[{id},{problem},{verdict},{runtime_ms},{time},5,-1]")
    })?;
    write!(out, "}}")
}

/// Each has its code as its pid.
pub fn uhunt_problems(out: &mut Out) -> io::Result<()> {
    array(out, FIRST_CODE..=CROWDED_CODE, |out, code| {
        write!(out, r#"[{code},{code},"Task {code}",{}3000,1,0]"#, "0,".repeat(16))
    })
}

/// Half of the problems, in nine chapters.
pub fn list(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "list,chapter,section,problem,starred")?;
    (FIRST_CODE..CROWDED_CODE).step_by(2).try_for_each(|code| {
        let starred = if code % 10 == 0 { "yes" } else { "" };
        writeln!(out, "cp3,Chapter {},Section {},{code},{starred}", code / 350, code / 35)
    })
}

pub fn tags(out: &mut Out) -> io::Result<()> {
    writeln!(out, "problem,rating,tags")?;
    (FIRST_CODE..=CROWDED_CODE).try_for_each(|code| {
        writeln!(out, "{code},{},t{};t{}", 800 + code % 25 * 100, code % 7, 7 + code % 23)
    })
}
