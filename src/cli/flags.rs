//! Words the offers of a note or an error as flags and commands.

use crate::base::text::quoted;
use crate::base::{Action, InputError, Message};
use crate::store;

pub fn worded(message: &Message) -> String {
    message.worded(|action| Some(flag(action)))
}

/// The error with all that it names, and then the offers of its cause.
pub fn worded_error(error: &anyhow::Error) -> String {
    let of_store = || error.downcast_ref::<store::Error>().cloned().map(InputError::from);
    let cause = error.downcast_ref::<InputError>().cloned().or_else(of_store);
    worded(&Message {
        text: format!("{error:#}"),
        ..cause.map(|it| it.message()).unwrap_or_default()
    })
}

fn flag(action: &Action) -> String {
    let text = match action {
        Action::SetCells(Some(words)) => return format!("give --cells {words}"),
        Action::SetCells(None) => "give --cells",
        Action::ChooseTable => "give --table NUMBER",
        Action::SetDuration => "give --duration",
        Action::GiveResults => "give --results FILE",
        Action::Recount => "give --recount",
        Action::ListTeams => "run `upsolve standings`",
        Action::ListDifferences => "run `upsolve check`",
        Action::LabelProblems => "write --problems A=100,C=102",
        Action::MakeAnotherPractice => "add --new",
        Action::NameRow => "add --team TEAM=ROW",
        Action::MergeTeams => "add --merge",
        Action::NameDatabase => "give --db PATH",
        Action::Import => "run `upsolve import FILE`",
        Action::NameJudge => "add --judge NAME",
        Action::NameSource => "add --source NAME",
        Action::ExplainColumn => "add --column HEADER=FIELD, as in Who=user",
        Action::ExplainVerdict(text) => {
            return format!("add --verdict {}", quoted(&format!("{text}=WA")));
        }
        Action::SetRuntimeUnit => "add --runtime-unit ms or --runtime-unit s",
        Action::SetMemoryUnit => "add --memory-unit kb, mb or bytes",
        Action::SetTimeZone => "add --time-zone ZONE",
        Action::SetDateOrder => "add --date-order dmy or --date-order mdy",
        Action::SetEncoding => "add --encoding NAME",
        Action::NameList => "add --list NAME",
    };
    text.to_owned()
}
