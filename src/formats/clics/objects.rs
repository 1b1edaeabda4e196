//! The objects of the Contest API, cut down to the fields that bear on results.
//!
//! Every field may be missing: real systems omit required ones, and a deletion has only an id.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt, HashSet};
use serde::Deserialize;

use super::scalars::{Clock, Minutes, Text, Whole};
use crate::base::json;
use crate::contest::limits;

#[derive(Default)]
pub struct Objects {
    pub contest: ContestInfo,
    pub state: State,
    pub judgement_types: Collection<JudgementType>,
    pub problems: Collection<Problem>,
    pub groups: Collection<Group>,
    pub organizations: Collection<Organization>,
    pub teams: Collection<Team>,
    pub submissions: Collection<Submission>,
    pub judgements: Collection<Judgement>,
    pub notes: Vec<String>,
}

/// The aliases are the keys of an older `contest.yaml`.
#[derive(Default, Deserialize)]
#[serde(default, expecting = "a contest")]
pub struct ContestInfo {
    pub id: Text,
    pub name: Text,
    pub formal_name: Text,
    #[serde(alias = "start-time")]
    pub start_time: Text,
    pub duration: Clock,
    #[serde(alias = "scoreboard-freeze-length")]
    pub scoreboard_freeze_duration: Clock,
    pub scoreboard_type: Text,
    #[serde(alias = "penalty-time")]
    pub penalty_time: Minutes,
    pub main_scoreboard_group_id: Text,
    /// Our own mark: the fields that the writer had to make up.
    pub invented: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, expecting = "a contest's state")]
pub struct State {
    pub started: Text,
    pub frozen: Text,
    pub ended: Text,
    pub end_of_updates: Text,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a judgement type")]
pub struct JudgementType {
    pub id: Text,
    pub solved: Option<bool>,
    pub penalty: Option<bool>,
    /// The verdict's abbreviation, where that is not the id.
    #[serde(skip)]
    pub acronym: Option<String>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a problem")]
pub struct Problem {
    pub id: Text,
    pub label: Text,
    pub name: Text,
    pub ordinal: Whole<i64>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a group")]
pub struct Group {
    pub id: Text,
    pub name: Text,
    pub hidden: Option<bool>,
    /// DOMjudge ranks each value in a block of its own, the lowest on top.
    pub sortorder: Whole<i64>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "an organization")]
pub struct Organization {
    pub id: Text,
    pub name: Text,
    pub formal_name: Text,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a team")]
pub struct Team {
    pub id: Text,
    pub name: Text,
    pub label: Text,
    pub display_name: Text,
    pub organization_id: Text,
    /// DOMjudge repeats the organization's name here.
    pub affiliation: Text,
    pub group_ids: Option<Vec<Text>>,
    pub hidden: Option<bool>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a submission")]
pub struct Submission {
    pub id: Text,
    pub team_id: Text,
    pub problem_id: Text,
    pub contest_time: Clock,
    /// Our own mark: the times are made up.
    pub time_unknown: bool,
    /// Our own mark: all that is known of an unknown time.
    pub sent_before: Clock,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(default, expecting = "a judgement")]
pub struct Judgement {
    pub id: Text,
    pub submission_id: Text,
    pub judgement_type_id: Text,
    pub simplified_judgement_type_id: Text,
    pub start_time: Text,
    pub current: Option<bool>,
    /// DOMjudge's word for `current`.
    pub valid: Option<bool>,
}

impl Judgement {
    /// The id of its type, unless it has none yet or was withdrawn.
    pub fn verdict(&self) -> Option<&Text> {
        let is_withdrawn = self.current == Some(false) || self.valid == Some(false);
        let types = [&self.judgement_type_id, &self.simplified_judgement_type_id];
        types.into_iter().find(|id| id.filled().is_some() && !is_withdrawn)
    }

    /// Of a submission's judgements, the newest that has a verdict stands.
    pub fn standing<'a>(kept: Option<&'a Self>, next: &'a Self) -> Option<&'a Self> {
        let is_later = |kept: &Self| {
            let starts = next.start_time.timestamp().zip(kept.start_time.timestamp());
            starts.is_none_or(|(next, kept)| next >= kept)
        };
        if next.verdict().is_some() && kept.is_none_or(is_later) { Some(next) } else { kept }
    }
}

pub trait Identified: PartialEq {
    /// How many of the kind a contest may have.
    const MOST: usize;

    fn id(&mut self) -> &mut Text;
}

macro_rules! identified {
    ($most:expr; $($object:ty),*) => {$(
        impl Identified for $object {
            const MOST: usize = $most;

            fn id(&mut self) -> &mut Text {
                &mut self.id
            }
        }
    )*};
}

identified!(limits::TEAMS; JudgementType, Problem, Group, Organization, Team);
identified!(limits::RUNS; Submission, Judgement);

/// The last version of each object, in order of first appearance.
#[derive(Default)]
pub struct Collection<T> {
    slots: Vec<Option<T>>,
    slot_of: HashMap<Text, usize>,
    /// The ids that were ever deleted, or in a list that was replaced.
    removed: HashSet<Text>,
    /// The ids that changed, once [`Self::take_changes`] has shown that someone asks.
    changes: Option<Vec<Text>>,
}

impl<T: Identified> Collection<T> {
    pub fn put(&mut self, mut object: T) -> Result<(), String> {
        let id = object.id();
        if id.filled().is_none() {
            return Err("an object has no id".to_owned());
        }
        let slot = match self.slot_of.entry(id.clone()) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(_) if self.slots.len() == T::MOST => return Err(json::too_long(T::MOST)),
            Entry::Vacant(new) => {
                self.slots.push(None);
                *new.insert(self.slots.len() - 1)
            }
        };
        if let Some(changes) = &mut self.changes
            && self.slots[slot].as_ref() != Some(&object)
        {
            changes.push(object.id().clone());
        }
        self.slots[slot] = Some(object);
        Ok(())
    }

    pub fn replace_all(&mut self, objects: Vec<T>) -> Result<(), String> {
        self.slots = Vec::with_capacity(objects.len());
        let old = std::mem::replace(&mut self.slot_of, HashMap::with_capacity(objects.len()));
        if let Some(changes) = &mut self.changes {
            changes.extend(old.keys().cloned());
        }
        self.removed.extend(old.into_keys());
        objects.into_iter().try_for_each(|object| self.put(object))
    }

    pub fn remove(&mut self, id: &Text) {
        if let Some(slot) = self.slot(id) {
            self.slots[slot] = None;
        }
        if let Some(changes) = &mut self.changes {
            changes.push(id.clone());
        }
        self.removed.insert(id.clone());
    }

    /// The ids of the objects that came, changed or went since the last call.
    pub fn take_changes(&mut self) -> Vec<Text> {
        self.changes.replace(Vec::new()).unwrap_or_default()
    }

    /// The objects that have these ids, in the collection's order.
    pub fn among<'a>(&self, ids: impl Iterator<Item = &'a Text>) -> impl Iterator<Item = &T> {
        let mut slots: Vec<_> = ids.filter_map(|id| self.slot(id)).collect();
        slots.sort_unstable();
        slots.into_iter().filter_map(|slot| self.slots[slot].as_ref())
    }

    pub fn get(&self, id: &Text) -> Option<&T> {
        self.slots[self.slot(id)?].as_ref()
    }

    /// Where an object is, or was, in [`Self::slots`].
    pub fn slot(&self, id: &Text) -> Option<usize> {
        self.slot_of.get(id).copied()
    }

    pub fn slots(&self) -> &[Option<T>] {
        &self.slots
    }

    /// Whether the object was deleted. It need not have been there: that is how PC² hides a team.
    pub fn was_removed(&self, id: &Text) -> bool {
        self.removed.contains(id) && self.get(id).is_none()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }
}
