//! Saves and loads the club.

use std::sync::Arc;

use rusqlite::params;

use super::contests::{from_json, json};
use super::{Result, Store, Transaction};
use crate::practice::Practice;
use crate::season::Club;

impl Transaction<'_> {
    /// `old` is what is stored now, and only the boards that differ from its are written.
    pub fn save_club(&mut self, old: &Club, new: &Club) -> Result<()> {
        self.execute("REPLACE INTO club VALUES (1, ?)", [json(new)])?;
        for gone in old.boards.keys().filter(|id| !new.boards.contains_key(id)) {
            self.execute("DELETE FROM club_boards WHERE id = ?", [gone])?;
        }
        for (id, board) in &new.boards {
            if old.boards.get(id).is_none_or(|old| !Arc::ptr_eq(old, board)) {
                self.execute("REPLACE INTO club_boards VALUES (?, ?)", params![id, json(board)])?;
            }
        }
        Ok(())
    }
}

impl Store {
    /// `practices` are all that are stored. They give the club of a database that has none yet.
    pub fn load_club(&self, practices: &[Practice]) -> Result<Club> {
        let Some(mut club) = self.stored_club()? else { return Ok(Club::of(practices)) };
        let mut query = self.connection.prepare("SELECT * FROM club_boards")?;
        let boards =
            query.query_and_then([], |row| Ok((row.get("id")?, from_json(row, "board")?)))?;
        club.boards = boards.collect::<Result<_>>()?;
        Ok(club)
    }

    fn stored_club(&self) -> Result<Option<Club>> {
        // A database that is only read is not migrated.
        if !self.connection.table_exists(None, "club")? {
            return Ok(None);
        }
        let mut query = self.connection.prepare("SELECT * FROM club")?;
        query.query_and_then([], |row| from_json(row, "club"))?.next().transpose()
    }
}
