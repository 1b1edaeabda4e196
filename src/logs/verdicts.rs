//! How judges spell verdicts.

use crate::base::names;
use crate::logs::Verdict;

/// The verdict that this spells, in any case and with any punctuation.
pub fn verdict_named(text: &str) -> Option<Verdict> {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    // AtCoder shows "3/15" and "3/15 WA" while it judges. A full "15/15" could be a score.
    if let Some((done, rest)) = text.split_once('/')
        && let Some(all) = rest.split_whitespace().next()
        && is_number(done)
        && is_number(all)
    {
        return (done.trim() != all || rest.trim() != all).then_some(Verdict::Pending);
    }
    if text.starts_with(['-', '+'])
        || text.contains(['.', ',']) && is_number(&names::bare(text, &[]))
    {
        return None;
    }
    if text == "?" {
        return Some(Verdict::Pending);
    }
    // As in "Wrong answer on test 3" and "Runtime error (SIGSEGV)".
    let lower = text.to_lowercase();
    let bare = [" on test", " on pretest", " on hack", "(", ":"]
        .iter()
        .fold(&*lower, |text, detail| text.split_once(detail).map_or(text, |it| it.0));
    spelled(&names::bare(bare, &[]))
}

fn spelled(folded: &str) -> Option<Verdict> {
    if let Ok(number) = folded.parse::<u8>() {
        return Verdict::ALL.into_iter().find(|verdict| verdict.uhunt_number() == number);
    }
    let short = folded.strip_suffix("exceeded").or(folded.strip_suffix("exceed"));
    Some(match short.unwrap_or(folded) {
        "ac" | "ok" | "accepted" | "correct" | "correctanswer" | "yes" | "solved"
        | "perfectresult" | "happynewyear" => Verdict::Accepted,
        "wa" | "wrong" | "wronganswer" | "incorrect" | "rejected" | "no" | "nooutput"
        | "hacked" | "challenged" | "partial" | "partialresult" | "partiallycorrect"
        | "partiallyaccepted" | "qle" | "querylimit" => Verdict::WrongAnswer,
        "tl" | "tle" | "timelimit" | "timeout" | "il" | "ile" | "idlenesslimit" | "wtl" => {
            Verdict::TimeLimit
        }
        "ml" | "mle" | "memorylimit" => Verdict::MemoryLimit,
        "ol" | "ole" | "outputlimit" => Verdict::OutputLimit,
        "re" | "rt" | "rte" | "runtimeerror" | "runerror" | "ir" | "invalidreturn" | "nzec"
        | "segmentationfault" => Verdict::RuntimeError,
        "pe" | "presentationerror" | "presentatione" => Verdict::PresentationError,
        "ce" | "compileerror" | "compilererror" | "compilationerror" => Verdict::CompileError,
        "rf" | "restrictedfunction" | "sv" | "securityviolated" | "securityviolation" => {
            Verdict::RestrictedFunction
        }
        "se" | "sube" | "submissionerror" => Verdict::SubmissionError,
        "pending"
        | "pd"
        | "qu"
        | "queued"
        | "queuing"
        | "inqueue"
        | "injudgequeue"
        | "wj"
        | "wr"
        | "waiting"
        | "waitingforjudging"
        | "waitingforrejudging"
        | "judging"
        | "rejudging"
        | "testing"
        | "running"
        | "compiling"
        | "processing"
        | "grading"
        | "new"
        | "submitted"
        | "received"
        | "senttojudge"
        | "pretestspassed" => Verdict::Pending,
        "other"
        | "notjudged"
        | "skipped"
        | "cj"
        | "cantbejudged"
        | "cannotbejudged"
        | "ie"
        | "internalerror"
        | "je"
        | "judgeerror"
        | "judgingerror"
        | "systemerror"
        | "judgementfailed"
        | "denialofjudgement"
        | "crashed"
        | "inputpreparationcrashed"
        | "ab"
        | "aborted"
        | "sc"
        | "shortcircuit"
        | "shortcircuited"
        | "toolate"
        | "ignored"
        | "canceled"
        | "cancelled" => Verdict::Other,
        _ => return None,
    })
}
