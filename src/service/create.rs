//! Makes a practice, or returns to the one that a command has made before.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Result, Service};
use crate::base::Message;
use crate::practice::{Plan, Wish};

#[derive(Serialize, Deserialize)]
pub struct Created {
    pub id: u32,
    /// The coach's.
    pub key: String,
    /// For the room's link.
    pub pass: String,
    /// Whether it was there already.
    pub resumed: bool,
    pub summary: String,
    pub notes: Vec<Message>,
    /// The coach's page shows these for as long as they hold.
    pub warnings: Vec<String>,
}

impl Service {
    pub fn create(&self, mut plan: Plan) -> Result<Created> {
        let (now, mut notes) = (Timestamp::now(), Vec::new());
        if let Some(id) = plan.shadows {
            let past = self.practices.get(id)?.practice();
            notes.extend(plan.shadow(&past, self.results(&past)?.contest)?);
        }
        let earlier = match plan.command {
            Some(Wish::Resume) => plan.earlier(&self.practices.all(), now)?,
            _ => None,
        };
        let practice = match earlier {
            Some(id) => {
                self.change(id, |it| Ok(plan.apply_to(it, now).map(|more| notes.extend(more))?))?.0
            }
            None => {
                self.add(|id| Ok(plan.build(id, now)?)).inspect(|it| notes.extend(it.slips(now)))?
            }
        };
        let runs = practice.own_runs(&self.site());
        Ok(Created {
            id: practice.id,
            key: self.token.coach_key(&practice).reveal().to_owned(),
            pass: self.token.pass(&practice).reveal().to_owned(),
            resumed: earlier.is_some(),
            summary: practice.summary(now),
            notes: notes.into_iter().map(Message::from).chain(practice.ghost_notes()).collect(),
            warnings: self.warnings(&practice, &runs),
        })
    }
}
