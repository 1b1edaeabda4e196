//! Every practice of the site, and the one way to change one: on a copy, which is stored and then shown.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::http::StatusCode;
use parking_lot::RwLock;
use tokio::sync::Mutex;

use super::room::Room;
use super::{finished, in_background};
use crate::base::error::InputError;
use crate::base::limits::practice::CONTESTS;
use crate::practice::Practice;
use crate::web::{ApiError, App};

pub struct Hall {
    rooms: RwLock<BTreeMap<u32, Arc<Room>>>,
    /// Held until the next contest is stored.
    last_id: Mutex<u32>,
}

impl Hall {
    pub fn new(practices: Vec<Practice>, last_id: u32) -> Self {
        let rooms = practices.into_iter().map(|it| (it.id, Room::new(Arc::new(it))));
        Self { rooms: RwLock::new(rooms.collect()), last_id: Mutex::new(last_id) }
    }

    pub fn room(&self, id: u32) -> Option<Arc<Room>> {
        self.rooms.read().get(&id).cloned()
    }

    pub(super) fn needed(&self, id: u32) -> Result<Arc<Room>, ApiError> {
        self.room(id).ok_or_else(|| no_such_contest(id))
    }

    /// In order of id.
    pub fn practices(&self) -> Vec<Arc<Practice>> {
        self.rooms.read().values().map(|room| room.practice()).collect()
    }
}

pub(super) fn no_such_contest(id: impl std::fmt::Display) -> ApiError {
    let error = InputError::new(format_args!("there is no contest {id}"), "/contests lists them");
    ApiError::new(StatusCode::NOT_FOUND, error)
}

// Each change is a task of its own: a client that leaves must not stop it between disk and memory.

/// `build` is given the new id.
pub(super) async fn add(
    app: App,
    build: impl FnOnce(u32) -> Result<Practice, InputError> + Send + 'static,
) -> Result<Arc<Practice>, ApiError> {
    finished(tokio::spawn(async move {
        let mut last_id = app.hall().last_id.lock().await;
        if app.hall().rooms.read().len() >= CONTESTS {
            let cause = format_args!("a site holds at most {CONTESTS} contests");
            return Err(InputError::new(cause, "delete some old ones").into());
        }
        let practice = Arc::new(build(*last_id + 1)?);
        let stored = practice.clone();
        app.write(move |store| store.save_practice(None, &stored)).await?;
        *last_id = practice.id;
        app.hall().rooms.write().insert(practice.id, Room::new(practice.clone()));
        Ok(practice)
    }))
    .await
}

/// If `edit` fails, nothing has changed.
pub(super) async fn change<T: Send + 'static>(
    app: App,
    id: u32,
    edit: impl FnOnce(&mut Practice) -> Result<T, ApiError> + Send + 'static,
) -> Result<(Arc<Practice>, T), ApiError> {
    finished(tokio::spawn(async move {
        let room = app.hall().needed(id)?;
        let _turn = room.turn.lock().await;
        // It may have been deleted meanwhile.
        let old = app.hall().needed(id)?.practice();
        let mut new = Practice::clone(&old);
        let (new, outcome) =
            in_background(move || edit(&mut new).map(|outcome| (Arc::new(new), outcome))).await?;
        let stored = new.clone();
        app.write(move |store| store.save_practice(Some(&old), &stored)).await?;
        room.replace(new.clone());
        Ok((new, outcome))
    }))
    .await
}

pub(super) async fn remove(app: App, id: u32) -> Result<(), ApiError> {
    finished(tokio::spawn(async move {
        let room = app.hall().needed(id)?;
        let _turn = room.turn.lock().await;
        app.write(move |store| store.remove_practice(id)).await?;
        app.hall().rooms.write().remove(&id);
        Ok(())
    }))
    .await
}
