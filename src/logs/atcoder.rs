//! The difficulties that AtCoder Problems has estimated. Its other replies are plain rows.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::json_stream::Item;
use super::rows::Rows;
use super::{Details, Judge, ProblemInfo};
use crate::base::{InputError, names};

pub fn is_models(item: &Item) -> bool {
    let mut members = item.members.iter().flatten();
    members.any(|it| it.1.get().starts_with('{') && it.1.get().contains("\"is_experimental\""))
}

/// AtCoder Problems' `problem-models.json`, which has an object under each problem's code.
pub fn models(item: &Item, rows: &mut Rows) -> Result<(), InputError> {
    #[derive(Deserialize)]
    struct Model {
        difficulty: Option<f64>,
    }
    let models: BTreeMap<String, Model> = item.parse("the models of AtCoder Problems")?;
    rows.enter(Some(Judge::AtCoder.name()), None)?;
    for (code, model) in models {
        // As its own pages show them, which keeps them above zero.
        let shown = |it: f64| if it < 400.0 { 400.0 / (1.0 - it / 400.0).exp() } else { it };
        let Some(rating) = model.difficulty.map(|it| shown(it).round() as i32) else { continue };
        let details = Details { rating: Some(rating), ..Details::default() };
        let code = names::name(&code)?.to_owned();
        rows.emit(ProblemInfo { code, details, ..ProblemInfo::default() }.into())?;
    }
    Ok(())
}
