//! Gathers a file's problem lists, whose rows may come in any order.

use foldhash::HashMap;

use super::options::Options;
use crate::base::limits::log::{HEADINGS, LIST_ENTRIES};
use crate::base::{Action, InputError, names};
use crate::logs::{ProblemList, Section};

#[derive(Default)]
pub struct Lists {
    pub all: Vec<ProblemList>,
    by_name: HashMap<String, usize>,
    sections: HashMap<(usize, Vec<String>), usize>,
    /// The list and the section that `add` adds to.
    open: (usize, usize),
    entries: usize,
}

impl Lists {
    /// The name that the file gives, or else the one that the user or the file's own name gives.
    pub fn name(given: &str, options: &Options) -> Result<String, InputError> {
        let others = [&options.list, &options.file_stem];
        let mut names = [given].into_iter().chain(others.into_iter().flatten().map(|it| &**it));
        let name = (names.find(|it| !it.is_empty())).ok_or_else(|| {
            InputError::new("the list has no name", "give it one in a field called list")
                .offer("to name it here", Action::NameList)
        })?;
        names::name(name).map(str::to_owned)
    }

    /// The list's index. A new one is empty.
    pub fn list(&mut self, name: &str) -> Result<usize, InputError> {
        if let Some(&index) = self.by_name.get(name) {
            return Ok(index);
        }
        self.count()?;
        self.by_name.insert(name.to_owned(), self.all.len());
        self.all.push(ProblemList { name: name.to_owned(), sections: Vec::new() });
        Ok(self.all.len() - 1)
    }

    pub fn begin_section(&mut self, list: &str, headings: Vec<String>) -> Result<(), InputError> {
        if headings.len() > HEADINGS {
            let cause = format_args!("a section has at most {HEADINGS} headings");
            return Err(InputError::new(cause, "join the last ones"));
        }
        let list = self.list(list)?;
        let sections = &mut self.all[list].sections;
        self.open = (list, sections.len());
        sections.push(Section { headings, problems: Vec::new() });
        self.count()
    }

    /// Goes back to the section with these headings, or begins it.
    pub fn continue_section(
        &mut self,
        list: &str,
        headings: Vec<String>,
    ) -> Result<(), InputError> {
        let key = (self.list(list)?, headings);
        if let Some(&section) = self.sections.get(&key) {
            self.open = (key.0, section);
        } else {
            self.begin_section(list, key.1.clone())?;
            self.sections.insert(key, self.open.1);
        }
        Ok(())
    }

    /// Adds to the section last begun or continued.
    pub fn add(&mut self, code: String, starred: bool) -> Result<(), InputError> {
        let (list, section) = self.open;
        self.all[list].sections[section].problems.push((code, starred));
        self.count()
    }

    fn count(&mut self) -> Result<(), InputError> {
        self.entries += 1;
        if self.entries > LIST_ENTRIES {
            let cause = format_args!("the lists have over {LIST_ENTRIES} entries");
            return Err(InputError::new(cause, "put each list in a file of its own"));
        }
        Ok(())
    }
}

pub fn headings(texts: &[impl AsRef<str>]) -> Result<Vec<String>, InputError> {
    let titles = texts.iter().map(|it| names::title(it.as_ref()));
    titles.filter_map(Result::transpose).collect()
}
