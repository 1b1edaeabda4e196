//! A page of Hydro's records, which names their users and problems only in tables beside them.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::json_stream::Item;
use crate::base::InputError;

#[derive(Deserialize)]
struct Page {
    rdocs: Vec<Map<String, Value>>,
    udict: HashMap<String, Value>,
    pdict: HashMap<String, Value>,
}

/// The records as an array of rows, with `uname` added and the displayed code as `pid`.
pub fn named_records(item: &Item) -> Result<Vec<u8>, InputError> {
    let Page { mut rdocs, udict, pdict } = item.parse("a page of Hydro's records")?;
    rdocs.retain_mut(|record| {
        let under = |key| record.get(key).map(Value::to_string).unwrap_or_default();
        // Hydro leaves out a problem that the visitor may not see.
        let (Some(user), Some(problem)) = (udict.get(&under("uid")), pdict.get(&under("pid")))
        else {
            return false;
        };
        record.insert("uname".into(), user["uname"].clone());
        if let Some(code) = problem["pid"].as_str().filter(|it| !it.is_empty() && *it != "*") {
            record.insert("pid".into(), code.into());
        }
        problem["hidden"] != true
    });
    Ok(serde_json::to_vec(&rdocs).expect("JSON values can be written"))
}
