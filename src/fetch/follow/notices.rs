//! Tells the user how the following goes, without repeating itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

const MOST_NOTES_OF_CONTENT: usize = 20;
/// A connection that keeps failing in one way is reported this often at most.
const BETWEEN_REPEATS: Duration = Duration::from_secs(60);

/// What keeps the feed from coming in at the moment.
pub type Trouble = Arc<Mutex<Option<String>>>;

pub struct Notices {
    say: Box<dyn Fn(&str) + Send>,
    told: HashSet<String>,
    notes_of_content: usize,
    troubles: HashMap<String, Instant>,
    /// When the user was told of a trouble that has not ended.
    troubled_since: Option<Instant>,
    pub current: Trouble,
}

impl Notices {
    pub fn new(say: impl Fn(&str) + Send + 'static) -> Self {
        Self {
            say: Box::new(say),
            told: HashSet::default(),
            notes_of_content: 0,
            troubles: HashMap::default(),
            troubled_since: None,
            current: Trouble::default(),
        }
    }

    pub fn once(&mut self, message: &str) {
        if self.told.insert(message.to_owned()) {
            (self.say)(message);
        }
    }

    /// A fault in the feed's content, of which there may be any number.
    pub fn of_content(&mut self, message: &str) {
        self.notes_of_content += usize::from(!self.told.contains(message));
        if self.notes_of_content <= MOST_NOTES_OF_CONTENT {
            self.once(message);
        } else {
            self.once("the feed has more faults, which will not be listed");
        }
    }

    pub fn trouble(&mut self, cause: &str) {
        *self.current.lock() = Some(cause.to_owned());
        let now = Instant::now();
        let is_known = self.troubles.get(cause).is_some_and(|&told| {
            now - told < BETWEEN_REPEATS || self.troubled_since.is_some_and(|since| told >= since)
        });
        if !is_known {
            self.troubles.insert(cause.to_owned(), now);
            self.troubled_since.get_or_insert(now);
            (self.say)(&format!("{cause}; trying until it works"));
        }
    }

    pub fn recovery(&mut self) {
        *self.current.lock() = None;
        if self.troubled_since.take().is_some() {
            (self.say)("the feed is coming in now");
        }
    }
}
