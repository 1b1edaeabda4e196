//! Makes a practice, or returns to the one that a command has made before.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Result, Service};
use crate::base::text::listed;
use crate::base::{InputError, Message};
use crate::judging::sandbox;
use crate::practice::{Plan, Practice, Tie, Wish};

#[derive(Serialize, Deserialize)]
pub struct Created {
    pub id: u32,
    /// The coach's.
    pub key: String,
    /// For the room's link.
    pub pass: String,
    /// Each team's name and key, if it has problems to read or a clock to start.
    pub teams: Vec<(String, String)>,
    /// The key of the club's coach, for a command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub club: Option<String>,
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
        let (club, others) = (self.club(), self.practices.all());
        if let Some(place) = plan.library.take() {
            let place = place
                .parse()
                .map_err(|it| InputError::new("the library has no such contest", it))?;
            club.lend(place, &mut plan, &others, now)?;
        }

        let is_command = plan.command.is_some();
        let earlier = match plan.command {
            Some(Wish::Resume) => plan.earlier(&others, now)?,
            _ => None,
        };
        // A team that has joined the club since is no part of a practice that is over.
        if plan.roster && !others.iter().any(|it| Some(it.id) == earlier && it.is_over(now)) {
            club.call_up(&mut plan)?;
        }
        let practice = match earlier {
            Some(id) => {
                let resume = |practice: &mut Practice| {
                    notes.extend(plan.apply_to(practice, now)?);
                    if practice.is_untouched() {
                        club.fill_members(practice, |_| true);
                    }
                    Ok(())
                };
                self.change(id, resume)?.0
            }
            None => {
                plan.check_date(now)?;
                let practice = self.add(|id| Ok(plan.build(id, now)?))?;
                notes.extend(practice.slips(now));
                if practice.setup.tie == Tie::Full {
                    notes.extend(club.seen_warning(&practice, &others, now));
                }
                practice
            }
        };
        let roster = self.club();
        let joined =
            Vec::from_iter(roster.teams().map(|it| &it.name).filter(|it| club.team(it).is_none()));
        // In the first practice all are new, and later a new name may be a slip.
        if !joined.is_empty() && club.teams().len() > 0 {
            notes.push(format!("new on the roster: {}", listed(joined)));
        }
        if practice.setup.packages.is_some() {
            // They may have been mended, and opening them starts their check.
            self.open_kits(&practice, |_| true)?;
            notes.extend(sandbox::handicap());
            notes.extend(
                sandbox::check()
                    .err()
                    .map(|it| format!("{}; enter the verdicts on your page", it.cause())),
            );
        }

        let teams = (0..practice.setup.teams.len())
            .filter(|_| practice.needs_links())
            .filter_map(|it| roster.team_in(&practice, it));
        let teams = teams.map(|it| (it.name.clone(), self.token.team_key(it).reveal().to_owned()));
        let runs = practice.own_runs(&self.site());
        Ok(Created {
            id: practice.id,
            key: self.token.coach_key(&practice).reveal().to_owned(),
            pass: self.token.pass(&practice).reveal().to_owned(),
            teams: teams.collect(),
            club: is_command.then(|| self.token.club_key().reveal().to_owned()),
            resumed: earlier.is_some(),
            summary: practice.summary(now),
            notes: notes.into_iter().map(Message::from).chain(practice.ghost_notes()).collect(),
            warnings: self.warnings(&practice, &runs),
        })
    }
}
