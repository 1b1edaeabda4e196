//! Makes a practice, or returns to the one that a command has made before.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Error, Result, Service};
use crate::base::{InputError, Message};
use crate::practice::{Plan, Stage, Wish};

#[derive(Serialize, Deserialize)]
pub struct Created {
    pub id: u32,
    /// The coach's.
    pub key: String,
    /// Whether it was there already.
    pub resumed: bool,
    pub summary: String,
    pub notes: Vec<Message>,
    /// The coach's page shows these for as long as they hold.
    pub warnings: Vec<String>,
}

impl Service {
    pub fn create(&self, mut plan: Plan) -> Result<Created> {
        let now = Timestamp::now();
        if let Some(id) = plan.shadows {
            let past = self.practices.get(id)?.practice();
            let view = self.view(&past);
            if view.stage != Stage::Final {
                let cause = format_args!("contest {id} is not over, or not yet revealed");
                return Err(Error::Conflict(InputError::new(cause, "choose one that is")));
            }
            plan.shadow(&past, view.contest);
        }
        let earlier = match plan.command {
            Some(Wish::Resume) => plan.earlier(&self.practices.all(), now)?,
            _ => None,
        };
        let (practice, notes) = match earlier {
            Some(id) => self.change(id, |practice| Ok(plan.apply_to(practice, now)?))?,
            None => (self.add(|id| Ok(plan.build(id, now)?))?, Vec::new()),
        };
        let runs = practice.own_runs(&self.site());
        Ok(Created {
            id: practice.id,
            key: self.token.coach_key(&practice).reveal().to_owned(),
            resumed: earlier.is_some(),
            summary: practice.summary(now),
            notes: notes.into_iter().map(Message::from).chain(practice.ghost_notes()).collect(),
            warnings: self.warnings(&practice, &runs),
        })
    }
}
