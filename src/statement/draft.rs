//! What the readers of all formats consult and collect.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::folder::Folder;

/// How deep groups, environments and elements may nest.
pub const NESTING: usize = 64;
const DOUBTS: usize = 20;

pub struct Draft<'a> {
    pub folder: Folder,
    pub pictures: Vec<PathBuf>,
    pub doubts: Vec<String>,
    constants: &'a BTreeMap<String, String>,
}

impl<'a> Draft<'a> {
    pub fn new(folder: Folder, constants: &'a BTreeMap<String, String>) -> Self {
        Self { folder, constants, pictures: Vec::new(), doubts: Vec::new() }
    }

    pub fn constant(&self, name: &str) -> Option<&'a str> {
        let value = |name| self.constants.get(name).map(String::as_str);
        value(name).or_else(|| value(name.strip_suffix(".value")?))
    }

    pub fn doubt(&mut self, doubt: String) {
        if self.doubts.len() < DOUBTS && !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Tells the coach the doubt, and gives the mark that teams see in the place.
    pub fn gap(&mut self, mark: &str, doubt: String) -> String {
        self.doubt(doubt);
        format!("<mark>{}</mark>", escaped(mark))
    }

    pub fn cut(&mut self) -> String {
        let doubt = "The statement is cut, because it is too long, too deeply nested or endless.";
        self.gap("[The statement is cut here]", doubt.into())
    }
}

pub fn escaped(text: &str) -> String {
    let text = text.replace('\0', "").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
