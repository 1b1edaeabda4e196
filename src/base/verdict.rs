//! What a judge says of a run, and how judges spell it.
//!
//! A contest and the site tell different verdicts apart, so each takes a verdict as the nearest of
//! its own, and has its own code for it. Both codes are stored, and so cannot change.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::text::quoted;

/// Those of [`Verdict::ON_SITE`] come first and in its order, so that `as usize` indexes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    PresentationError,
    CompileError,
    RestrictedFunction,
    SubmissionError,
    /// Not judged yet, or its verdict is withheld. It has no effect on the score.
    Pending,
    /// Skipped, or not judgeable: neither right nor wrong. No rule charges it.
    Waived,
    IdleLimit,
    NoOutput,
    /// Wrong in an unnamed way. Every rule charges it.
    Rejected,
}
use Verdict::*;

#[rustfmt::skip]
impl Verdict {
    pub const ON_SITE: [Self; 12] = [
        Accepted, WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, RuntimeError, PresentationError,
        CompileError, RestrictedFunction, SubmissionError, Pending, Waived,
    ];

    /// The rejections that a contest's rule may charge or not.
    pub const NAMED_REJECTIONS: [Self; 9] = [
        WrongAnswer, TimeLimit, MemoryLimit, OutputLimit, IdleLimit, RuntimeError, PresentationError,
        NoOutput, CompileError,
    ];

    /// The code in a contest, the code on the site, the title, and uHunt's number.
    const fn names(self) -> (&'static str, &'static str, &'static str, u8) {
        match self {
            Accepted           => ("AC",   "AC",      "Accepted",            90),
            WrongAnswer        => ("WA",   "WA",      "Wrong answer",        70),
            TimeLimit          => ("TLE",  "TLE",     "Time limit",          50),
            MemoryLimit        => ("MLE",  "MLE",     "Memory limit",        60),
            OutputLimit        => ("OLE",  "OLE",     "Output limit",        45),
            RuntimeError       => ("RTE",  "RE",      "Runtime error",       40),
            PresentationError  => ("PE",   "PE",      "Presentation error",  80),
            CompileError       => ("CE",   "CE",      "Compile error",       30),
            RestrictedFunction => ("RJ",   "RF",      "Restricted function", 35),
            SubmissionError    => ("FREE", "SE",      "Submission error",    10),
            Pending            => ("?",    "PENDING", "In queue",            20),
            Waived             => ("FREE", "OTHER",   "Not judged",          15),
            IdleLimit          => ("ILE",  "TLE",     "Idle limit",          50),
            NoOutput           => ("NO",   "WA",      "No output",           70),
            Rejected           => ("RJ",   "WA",      "Rejected",            70),
        }
    }

    /// The table of spellings: in lower case, with no spaces or punctuation.
    fn spelled(word: &str) -> Option<Self> {
        Some(match word.strip_suffix("exceeded").or(word.strip_suffix("exceed")).unwrap_or(word) {
            "ac" | "ok" | "fb" | "accepted" | "correct" | "correctanswer" | "yes" | "solved"
            | "perfectresult" | "happynewyear" => Accepted,
            "wa" | "wrong" | "wronganswer" => WrongAnswer,
            "tl" | "tle" | "timelimit" | "timeout" | "wtl" => TimeLimit,
            "ml" | "mle" | "memorylimit" => MemoryLimit,
            "ol" | "ole" | "outputlimit" => OutputLimit,
            "il" | "ile" | "idle" | "idlelimit" | "idlenesslimit" => IdleLimit,
            "re" | "rt" | "rte" | "runtimeerror" | "runerror" | "ir" | "invalidreturn" | "nzec"
            | "segmentationfault" => RuntimeError,
            "pe" | "presentationerror" | "presentatione" => PresentationError,
            "no" | "nout" | "nooutput" => NoOutput,
            "ce" | "compileerror" | "compilererror" | "compilationerror" => CompileError,
            "rf" | "restrictedfunction" | "sv" | "securityviolated" | "securityviolation" => RestrictedFunction,
            "rj" | "rejected" | "incorrect" | "hacked" | "challenged" | "partial" | "partialresult"
            | "partiallycorrect" | "partiallyaccepted" | "qle" | "querylimit" => Rejected,
            "se" | "sube" | "submissionerror" => SubmissionError,
            "?" | "??" | "pd" | "pending" | "fz" | "frozen" | "qu" | "queued" | "queuing" | "inqueue"
            | "injudgequeue" | "wj" | "wr" | "waiting" | "waitingforjudging" | "waitingforrejudging"
            | "judging" | "rejudging" | "testing" | "running" | "compiling" | "processing" | "grading"
            | "new" | "submitted" | "received" | "senttojudge" | "pretestspassed" | "notjudgedyet" => Pending,
            "free" | "other" | "notjudged" | "skipped" | "cj" | "cantbejudged" | "cannotbejudged" | "ie"
            | "internalerror" | "je" | "judgeerror" | "judgingerror" | "systemerror" | "configurationerror"
            | "judgementfailed" | "denialofjudgement" | "crashed" | "inputpreparationcrashed" | "ab"
            | "aborted" | "sc" | "shortcircuit" | "shortcircuited" | "toolate" | "ignored" | "canceled"
            | "cancelled" => Waived,
            _ => return None,
        })
    }
}

impl Verdict {
    /// The verdict that this spells, in any letter case and with any punctuation. A detail is passed
    /// over, as in "Wrong answer on test 3" and "Runtime error (SIGSEGV)".
    pub fn named(text: &str) -> Option<Self> {
        // Every run of a stored contest comes here at start-up, so this does not allocate as `bare` does.
        let (mut buffer, mut length) = ([0; 64], 0);
        let is_all_marks = text.trim().bytes().all(|byte| byte == b'?');
        let letters = text.chars().take_while(|c| !matches!(c, '(' | ':'));
        let letters = letters.filter(|&c| c.is_alphanumeric() || c == '?' && is_all_marks);
        for (byte, letter) in buffer.iter_mut().zip(letters) {
            // No spelling has a letter beyond ASCII, or fills the buffer.
            *byte = if letter.is_ascii() { letter.to_ascii_lowercase() as u8 } else { b'#' };
            length += 1;
        }
        let word = str::from_utf8(&buffer[..length]).ok()?;
        let before = |detail| Self::spelled(word.split_once(detail)?.0);
        Self::spelled(word)
            .or_else(|| ["ontest", "onpretest", "onhack"].into_iter().find_map(before))
    }

    #[must_use]
    pub fn in_contest(self) -> Self {
        match self {
            RestrictedFunction => Rejected,
            SubmissionError => Waived,
            other => other,
        }
    }

    #[must_use]
    pub fn on_site(self) -> Self {
        match self {
            IdleLimit => TimeLimit,
            NoOutput | Rejected => WrongAnswer,
            other => other,
        }
    }

    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub fn site_code(self) -> &'static str {
        self.names().1
    }

    pub fn title(self) -> &'static str {
        self.names().2
    }

    pub fn uhunt_number(self) -> u8 {
        self.names().3
    }
}

/// As a contest has it.
impl Serialize for Verdict {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.code())
    }
}

impl<'de> Deserialize<'de> for Verdict {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        Self::named(&text).map(Self::in_contest).ok_or_else(|| {
            let (text, named) = (quoted(&text), Self::NAMED_REJECTIONS.map(Self::code).join(", "));
            de::Error::custom(format_args!(
                "{text} is not a verdict: write one of AC, {named}, RJ, FREE, ?"
            ))
        })
    }
}

#[test]
fn all_that_is_printed_of_a_verdict_reads_back() {
    for verdict in Verdict::ON_SITE.into_iter().chain([IdleLimit, NoOutput, Rejected]) {
        assert_eq!(Verdict::named(verdict.title()), Some(verdict));
        assert_eq!(Verdict::named(verdict.code()), Some(verdict.in_contest()));
        assert_eq!(Verdict::named(verdict.site_code()), Some(verdict.on_site()));
        assert_eq!(verdict.uhunt_number(), verdict.on_site().uhunt_number());
        assert_eq!(Verdict::ON_SITE[verdict.on_site() as usize], verdict.on_site());
    }
    assert_eq!(["", "ACé", "90"].map(Verdict::named), [None; 3]);
    for detail in [" — тест", &", and more".repeat(20)] {
        assert_eq!(Verdict::named(&format!("Wrong answer on test 3{detail}")), Some(WrongAnswer));
    }
}
