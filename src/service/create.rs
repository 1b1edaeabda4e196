//! Makes a practice, or returns to the one that a command has made before.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Result, Service};
use crate::base::Message;
use crate::judging::sandbox;
use crate::practice::{OwnTeam, Plan, Wish};

#[derive(Serialize, Deserialize)]
pub struct Created {
    pub id: u32,
    /// The coach's.
    pub key: String,
    /// For the room's link.
    pub pass: String,
    /// Each team's name and key, if there are problems for it to read.
    pub teams: Vec<(String, String)>,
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
        let has_packages = practice.setup.packages.is_some();
        if has_packages {
            // They may have been mended, and opening them starts their check.
            self.open_kits(&practice, |_| true)?;
            notes.extend(sandbox::handicap());
            notes.extend(
                sandbox::check()
                    .err()
                    .map(|it| format!("{}; enter the verdicts on your page", it.cause())),
            );
        }
        let team = |(index, team): (usize, &OwnTeam)| {
            (team.name.clone(), self.token.team_key(&practice, index).reveal().to_owned())
        };
        let runs = practice.own_runs(&self.site());
        Ok(Created {
            id: practice.id,
            key: self.token.coach_key(&practice).reveal().to_owned(),
            pass: self.token.pass(&practice).reveal().to_owned(),
            teams: practice
                .setup
                .teams
                .iter()
                .enumerate()
                .filter(|_| has_packages)
                .map(team)
                .collect(),
            resumed: earlier.is_some(),
            summary: practice.summary(now),
            notes: notes.into_iter().map(Message::from).chain(practice.ghost_notes()).collect(),
            warnings: self.warnings(&practice, &runs),
        })
    }
}
