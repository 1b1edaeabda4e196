//! The club: changes to it, its season, and its teams' keys.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};

use super::{Result, Service, Token};
use crate::practice::Practice;
use crate::season::{Change, Changed, Club, Memo, Season, Sources};
use crate::site::Site;
use crate::store::Store;

type Latest = (Arc<Club>, Sources, Arc<Season>);

pub(super) struct Clubhouse {
    pub current: RwLock<Arc<Club>>,
    /// Held through each change. It is taken after any practice's turn.
    pub turn: Mutex<()>,
    /// With the latest season, and what that was made from.
    memo: Mutex<(Memo, Option<Latest>)>,
    /// Whether anything has changed since the season was last prepared.
    pub has_news: AtomicBool,
}

impl Clubhouse {
    pub fn new(club: Club) -> Self {
        Self {
            current: RwLock::new(Arc::new(club)),
            turn: Mutex::default(),
            memo: Mutex::default(),
            has_news: true.into(),
        }
    }
}

impl Service {
    pub fn club(&self) -> Arc<Club> {
        self.clubhouse.current.read().clone()
    }

    pub fn change_club(&self, change: Change) -> Result<Changed> {
        self.change_all(|club, practices| Ok(club.change(change, practices, Timestamp::now())?))
    }

    /// It may have to go through every contest first. It is the same one while nothing changes.
    pub fn season(&self) -> Arc<Season> {
        let (memo, latest) = &mut *self.clubhouse.memo.lock();
        let (club, now) = (self.club(), Timestamp::now());
        let sources = Sources::new(&club, &self.practices.all(), &self.site(), now);
        latest.take_if(|it| !Arc::ptr_eq(&it.0, &club) || it.1 != sources);
        let make = || {
            let season = Arc::new(memo.season(&club, sources.clone(), now));
            (club, sources, season)
        };
        latest.get_or_insert_with(make).2.clone()
    }

    /// Does the slow part of the season before anybody asks for it.
    pub fn prepare_season(&self) {
        if self.club().teams().len() > 0 && self.clubhouse.has_news.swap(false, Ordering::Relaxed) {
            self.season();
        }
    }

    /// A team of the roster has one key in all of the club's practices. Any other's is the contest's own.
    pub fn team_key(&self, practice: &Practice, team: usize) -> Token {
        match self.club().team_in(practice, team) {
            Some(team) => self.token.team_key(team),
            None => self.token.guest_key(practice, team),
        }
    }

    /// What opens the board as a team sees it, where each has its own clock.
    pub fn team_pass(&self, practice: &Practice, team: usize) -> Token {
        self.token.team_pass(practice, &self.team_key(practice, team))
    }
}

/// The club and its practices as they are stored, for a command that has no server.
pub struct StoredClub {
    pub club: Club,
    pub practices: Vec<Arc<Practice>>,
    site: Site,
}

impl StoredClub {
    /// The site is loaded only `with_results`, and then only if some contest has its problems there.
    pub fn load(store: &Store, with_results: bool) -> Result<Self> {
        let (mut practices, _) = store.load_practices()?;
        let club = store.load_club(&practices)?;
        let has_codes = practices.iter().any(|it| {
            it.is_in_the_season() && (it.depends_on_the_site() || it.setup.packages.is_some())
        }) || club.boards.values().any(|it| it.codes.iter().any(Option::is_some));
        let site = if with_results && has_codes { store.load()? } else { Site::default() };
        if with_results {
            practices.iter_mut().for_each(|it| it.ripen(None, Timestamp::now()));
        }
        Ok(Self { club, practices: practices.into_iter().map(Arc::new).collect(), site })
    }

    pub fn season(&self) -> Season {
        let now = Timestamp::now();
        Memo::default().season(&self.club, self.sources(now), now)
    }

    pub fn sources(&self, now: Timestamp) -> Sources {
        Sources::new(&self.club, &self.practices, &self.site, now)
    }

    pub fn change(store: &mut Store, change: Change) -> Result<Changed> {
        let old = Self::load(store, false)?;
        let (mut club, mut practices) = (old.club.clone(), old.practices.clone());
        let changed = club.change(change, &mut practices, Timestamp::now())?;
        let mut transaction = store.transaction()?;
        transaction.save_club(&old.club, &club)?;
        for (old, new) in old.practices.iter().zip(&practices).filter(|it| !Arc::ptr_eq(it.0, it.1))
        {
            transaction.save_practice(Some(old), new)?;
        }
        transaction.commit()?;
        Ok(changed)
    }
}
