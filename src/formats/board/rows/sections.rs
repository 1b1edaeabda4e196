//! The rankings within one table, and which of them hold guests.

use crate::contest::Team;
use crate::formats::board::columns::words;
use crate::formats::board::table::Row;
use crate::formats::disqualification;

/// One table can hold several rankings, each from rank 1, perhaps under a caption.
#[derive(Default)]
pub struct Sections {
    caption: Option<String>,
    last_rank: u32,
    /// The first team of the second ranking.
    second: Option<usize>,
}

impl Sections {
    pub fn pass(&mut self, row: Row<'_>) {
        const LONGEST_CAPTION: usize = 60;
        if row.filled() == 1 {
            self.caption = Some(row.plain())
                .filter(|text| text.len() <= LONGEST_CAPTION && text.contains(char::is_alphabetic));
        }
    }

    pub fn enter(&mut self, team: &mut Team, rank: Option<u32>, index: usize) {
        if rank == Some(1) && self.last_rank > 1 {
            self.second.get_or_insert(index);
        }
        self.last_rank = rank.unwrap_or(self.last_rank);
        if let Some(caption) = &self.caption {
            team.unofficial |= words::names_guests(caption);
            team.disqualified |= disqualification::is_mentioned(caption);
            team.badges.push(caption.clone());
        }
    }

    /// Small rankings below the main one hold guests, as do several names that begin with a star.
    pub fn mark_guests(&self, teams: &mut [Team]) {
        if let Some(second) =
            self.second.filter(|&second| second * 2 > teams.len() && self.caption.is_none())
        {
            teams[second..].iter_mut().for_each(|team| team.unofficial = true);
        }
        let is_starred = |team: &Team| team.name.starts_with('*') && !team.name.ends_with('*');
        if teams.iter().filter(|team| is_starred(team)).count() > 1 {
            teams.iter_mut().for_each(|team| team.unofficial |= is_starred(team));
        }
    }
}
