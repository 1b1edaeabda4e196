//! What an operator can do to the site's users, problems, submissions and followed logs.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::names::find_user;
use super::{Error, Result, Transaction, followed};
use crate::base::text::{counted, quoted};
use crate::base::{InputError, names};
use crate::logs::{self, Judge, MAIN, Options, Profile, UserInfo, source_name};
use crate::site::{Followed, Target};

/// It is also the body of a request.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "edit", rename_all = "snake_case", deny_unknown_fields)]
pub enum Edit {
    /// It adds a user who is new.
    SetUser {
        user: String,
        profile: Profile,
    },
    RenameUser {
        user: String,
        to: String,
    },
    MergeUser {
        user: String,
        into: String,
    },
    RemoveUser {
        user: String,
    },
    HideUser {
        user: String,
    },
    ShowUser {
        user: String,
    },
    HideProblem {
        problem: String,
    },
    /// Whatever has kept it or its submissions back.
    ShowProblem {
        problem: String,
    },
    HoldProblem {
        problem: String,
        until: Timestamp,
    },
    MergeProblem {
        problem: String,
        into: String,
    },
    DeleteProblem {
        problem: String,
    },
    DeleteSubmission {
        id: String,
        source: Option<String>,
    },
    Follow {
        log: String,
        options: Box<Options>,
    },
    /// A log, or all those of a source.
    Unfollow {
        logs: Vec<String>,
    },
}

impl Transaction<'_> {
    /// Returns what was done, as a sentence.
    pub fn edit(&mut self, edit: Edit) -> Result<String> {
        let hidden = |hidden| Profile { hidden: Some(hidden), ..Profile::default() };
        let submissions = |count| counted(count, "submission");
        Ok(match edit {
            Edit::SetUser { user, profile } => self.set_user(&user, profile.checked()?)?,
            Edit::RenameUser { user, to } => {
                self.rename_user(&user, &to)?;
                format!("Renamed {} to {}.", quoted(&user), quoted(to.trim()))
            }
            Edit::MergeUser { user, into } => {
                let moved = submissions(self.merge_users(&user, &into)?);
                format!("Merged {} and {moved} into {}.", quoted(&user), quoted(&into))
            }
            Edit::RemoveUser { user } => {
                format!("Removed {} and {}.", quoted(&user), submissions(self.remove_user(&user)?))
            }
            Edit::HideUser { user } => {
                self.user_to_change(&user).and_then(|it| self.change_profile(it, &hidden(true)))?;
                format!("{} is hidden, with all of their submissions.", quoted(&user))
            }
            Edit::ShowUser { user } => {
                self.user_to_change(&user)
                    .and_then(|it| self.change_profile(it, &hidden(false)))?;
                format!("{} is shown.", quoted(&user))
            }
            Edit::HideProblem { problem } => {
                self.change_problem(&problem, |it| it.hidden = Some(true))?;
                format!("{} is hidden, with all of its submissions.", quoted(&problem))
            }
            Edit::ShowProblem { problem } => {
                self.change_problem(&problem, |it| {
                    // Only a problem that the judge hides now is to ignore the judge from here on.
                    let hidden = it.hidden_by_judge.filter(|&it| it).map(|_| false);
                    (it.hidden, it.held_until, it.deleted) = (hidden, None, false);
                })?;
                format!("{} is shown.", quoted(&problem))
            }
            Edit::HoldProblem { problem, until } => {
                let second =
                    u32::try_from(until.as_second()).ok().filter(|_| until > Timestamp::now());
                let second = second.ok_or_else(|| {
                    InputError::new(
                        format_args!("{until:.0} has passed, or is after 2105"),
                        "give a date that is yet to come",
                    )
                })?;
                self.change_problem(&problem, |it| it.held_until = Some(second))?;
                format!("The submissions to {} are held back until {until:.0}.", quoted(&problem))
            }
            Edit::MergeProblem { problem, into } => {
                self.merge_problems(&problem, &into)?;
                format!("Merged {} into {}.", quoted(&problem), quoted(&into))
            }
            Edit::DeleteProblem { problem } => {
                format!(
                    "Deleted {} and {}.",
                    quoted(&problem),
                    submissions(self.delete_problem(&problem)?)
                )
            }
            Edit::DeleteSubmission { id, source } => {
                let source = source_name(source.as_deref().unwrap_or(MAIN))?;
                format!(
                    "Deleted {}.",
                    submissions(self.delete_submission(&source, &logs::key(&id)?)?)
                )
            }
            Edit::Follow { log, options } => {
                self.unfollow_logs(|_, old| old == log)?;
                let source = source_name(options.source.as_deref().unwrap_or(MAIN))?;
                // A password may be in the login or in the query.
                if log.contains("://") && log.contains(['@', '?']) {
                    self.make_private()?;
                }
                self.follow(Followed {
                    options: *options,
                    ..Followed::new(&source, Target::Log(log))
                })?;
                "The server follows it while it runs.".to_owned()
            }
            Edit::Unfollow { logs } => {
                match self
                    .unfollow_logs(|source, log| logs.iter().any(|it| it == source || it == log))?
                {
                    0 => {
                        let remedy =
                            "name a log or its source; a handle is followed while a user has it";
                        return Err(Error::NotFound(InputError::new(
                            "no such log is followed",
                            remedy,
                        )));
                    }
                    count => {
                        format!("Stopped following {}. What was read stays.", counted(count, "log"))
                    }
                }
            }
        })
    }

    fn set_user(&mut self, name: &str, profile: Profile) -> Result<String> {
        let name = names::name(name).map_err(|it| it.at("the name"))?.to_owned();
        let verb = find_user(self.connection, &name)?.map_or("Added", |_| "Changed");
        let mut done = format!("{verb} {}.", quoted(&name));
        for (source, _) in profile.handles.iter().filter(|it| !it.1.is_empty()) {
            if Judge::named(source).is_none() && self.find_source(source)?.is_none() {
                done += &format!(
                    " The site has no source {} yet, and follows only codeforces, atcoder and uhunt by itself.",
                    quoted(source)
                );
            }
        }
        self.describe_user(&UserInfo { name, former: Vec::new(), profile })?;
        let moves = self.settle_handles()?;
        for (count, fate) in [
            (moves.set_aside, "Set aside the old handle's"),
            (moves.given_back, "Gave back the old handle's"),
            (moves.gained, "Took over"),
        ] {
            done.extend((count > 0).then(|| format!(" {fate} {}.", counted(count, "submission"))));
        }
        Ok(done)
    }

    fn unfollow_logs(&mut self, is_meant: impl Fn(&str, &str) -> bool) -> Result<usize> {
        let mut all = followed::read_all(self.connection)?;
        all.retain(|it| it.target.log().is_some_and(|log| is_meant(&it.source, log)));
        all.iter().try_for_each(|it| self.unfollow(&it.source, it.target.clone()))?;
        Ok(all.len())
    }
}
