//! What judgement types mean. A feed's own flags decide; the standard ids fill its gaps.

use foldhash::HashMap;

use super::objects::{Collection, JudgementType};
use super::scalars::Text;
use crate::base::Verdict;
use crate::contest::{Rule, VerdictSet};

/// The standard id and the name that each verdict is written with.
pub const TYPES: [(Verdict, &str, &str); 12] = [
    (Verdict::Accepted, "AC", "Accepted"),
    (Verdict::WrongAnswer, "WA", "Wrong Answer"),
    (Verdict::TimeLimit, "TLE", "Time Limit Exceeded"),
    (Verdict::MemoryLimit, "MLE", "Memory Limit Exceeded"),
    (Verdict::OutputLimit, "OLE", "Output Limit Exceeded"),
    (Verdict::IdleLimit, "ILE", "Idle Limit Exceeded"),
    (Verdict::RuntimeError, "RTE", "Run-Time Error"),
    (Verdict::PresentationError, "PE", "Presentation Error"),
    (Verdict::NoOutput, "NO", "No Output"),
    (Verdict::CompileError, "CE", "Compile Error"),
    (Verdict::Rejected, "RE", "Rejected"),
    (Verdict::Waived, "SE", "Not Counted"),
];

/// The meaning of a standard id, in a feed that says nothing else about it.
fn standard(id: &str) -> Option<Verdict> {
    let id = id.to_ascii_uppercase();
    Some(match id.as_str() {
        "APE" => Verdict::Accepted,
        "JE" => Verdict::Pending,
        "CTL" => Verdict::CompileError,
        "EO" | "IO" | "IF" | "SV" => Verdict::Rejected,
        "WTL" | "TCO" | "TWA" | "TPE" | "TEO" | "TIO" | "TNO" => Verdict::TimeLimit,
        "RCO" | "RWA" | "RPE" | "REO" | "RIO" | "RNO" => Verdict::RuntimeError,
        _ => TYPES.iter().find(|known| known.1 == id)?.0,
    })
}

pub struct Verdicts<'a> {
    declared: HashMap<&'a Text, Option<Verdict>>,
    pub free: VerdictSet,
}

impl<'a> Verdicts<'a> {
    pub fn new(types: &'a Collection<JudgementType>) -> Self {
        let mut free = Rule::ICPC.free;
        let mut settled = VerdictSet::EMPTY;
        let mut meaning = |it: &JudgementType| {
            let usual = standard(it.acronym.as_deref().unwrap_or(&it.id.0));
            let named = usual.filter(|usual| Verdict::NAMED_REJECTIONS.contains(usual));
            let charged = match (it.solved, it.penalty) {
                (Some(true), _) => return Some(Verdict::Accepted),
                _ if usual == Some(Verdict::Pending) => return usual,
                (None, _) if matches!(usual, None | Some(Verdict::Accepted)) => return usual,
                (_, Some(charged)) => charged,
                (_, None) => usual != Some(Verdict::CompileError) && usual != Some(Verdict::Waived),
            };
            if let Some(named) = named.filter(|&named| !settled.contains(named)) {
                settled = settled.with(named);
                free = if charged { free.without(named) } else { free.with(named) };
            }
            // Two types of one meaning may differ in cost, which the rule cannot say.
            let unnamed = if charged { Verdict::Rejected } else { Verdict::Waived };
            let fits = |&named: &Verdict| free.contains(named) != charged;
            Some(named.filter(fits).unwrap_or(unnamed))
        };
        let declared = types.iter().map(|it| (&it.id, meaning(it))).collect();
        Self { declared, free }
    }

    /// The verdict that a type stands for, unless nothing says what it means.
    pub fn of(&self, id: &Text) -> Option<Verdict> {
        let declared = self.declared.get(id).copied();
        declared.unwrap_or_else(|| standard(&id.0))
    }
}
