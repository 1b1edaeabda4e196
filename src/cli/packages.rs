//! Matches a set's packages to the board's problems, shows the matching, and asks where it is open.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Context, Result};

use crate::base::InputError;
use crate::base::text::{counted, listed, printable, quoted};
use crate::cli::output;
use crate::contest::Problem;
use crate::judging::matching::{self, Match};
use crate::judging::{Languages, Set};
use crate::practice::{Codes, Ghosts, Packages};
use crate::store::Store;

/// Nothing while it is open. Within that, nothing for a problem that has no package.
type Choice = Option<Option<Match>>;

pub fn choose(
    path: &Path,
    languages: Option<&Path>,
    named: Option<Codes>,
    ghosts: &Ghosts,
    database: &Path,
) -> Result<Packages> {
    let problems = &ghosts.contest().problems;
    let set = Set::open(path).with_context(|| path.display().to_string())?;
    set.refused.values().for_each(output::note);
    Languages::new(languages)?;
    let mut given = given(&set, named, problems).context("--problems")?;
    // The server may run in another folder.
    let path = std::path::absolute(path)?;
    let earlier = earlier(database, &path, ghosts).map_or_else(Vec::new, |it| it.problems);
    for (problem, package) in earlier.iter().enumerate() {
        let is_it =
            |&it: &usize| package.as_ref().is_some_and(|was| was.0 == set.packages[it].name);
        let same = unused(&set, &given).into_iter().find(is_it);
        given[problem] = given[problem].or(same.map(|it| Some((it, "as before"))));
    }
    let titles = Vec::from_iter(problems.iter().map(|it| (&*it.label, it.title.as_deref())));
    let mut choices = matching::complete(&set, &titles, given);
    for (choice, package) in choices.iter_mut().zip(&earlier) {
        *choice = choice.or(package.is_none().then_some(None));
    }
    show(&set, problems, &choices);
    while let Some(open) = choices.iter().position(Option::is_none) {
        let left = unused(&set, &choices);
        choices[open] = Some(match left.is_empty() {
            true => None,
            false if io::stdin().is_terminal() => ask(&set, &problems[open], &left)?,
            false => {
                let labels =
                    problems.iter().zip(&choices).filter(|it| it.1.is_none()).map(|it| &it.0.label);
                let (label, names) =
                    (&problems[open].label, listed(left.iter().map(|&it| &set.packages[it].name)));
                let cause =
                    format_args!("nothing says which package belongs to {}", listed(labels));
                let remedy = format_args!(
                    "name each, as in --problems {label}=NAME, or {label}= for none; those left are {names}"
                );
                return Err(InputError::new(cause, remedy).into());
            }
        });
    }
    let names =
        Vec::from_iter(choices.iter().map(|it| it.flatten().map(|it| &*set.packages[it.0].name)));

    let open = |problem: &Problem, name: &str| {
        let package = set.package(name).inspect_err(|_| {
            output::note(format_args!(
                "--problems {}= leaves out {name}, and you then enter its verdicts",
                problem.label
            ))
        })?;
        package.notes.iter().for_each(|note| output::note(format_args!("{name}: {note}")));
        Ok::<_, InputError>((package.name, package.title))
    };
    Ok(Packages {
        problems: names
            .into_iter()
            .zip(problems)
            .map(|(name, problem)| name.map(|it| open(problem, it)).transpose())
            .collect::<Result<_, _>>()?,
        set: path,
        languages: languages.map(std::path::absolute).transpose()?,
    })
}

/// The matching of the latest practice with this board and this set.
fn earlier(database: &Path, set: &Path, ghosts: &Ghosts) -> Option<Packages> {
    Store::open_read_only(database).ok()?.latest_packages(set, ghosts).ok()?
}

fn given(set: &Set, named: Option<Codes>, problems: &[Problem]) -> Result<Vec<Choice>, InputError> {
    let place = |label: &str| {
        let exact = problems.iter().position(|it| it.label == label);
        exact
            .or(problems.iter().position(|it| it.label.eq_ignore_ascii_case(label.trim())))
            .ok_or_else(|| {
                let remedy = format_args!(
                    "the problems are {}",
                    listed(problems.iter().map(|it| &it.label))
                );
                InputError::new(format_args!("there is no problem {}", quoted(label)), remedy)
            })
    };
    let pairs: Vec<_> = match named {
        None => Vec::new(),
        Some(Codes::InOrder(names)) if names.len() == problems.len() => {
            names.into_iter().enumerate().collect()
        }
        Some(Codes::InOrder(names)) => {
            let cause = format_args!(
                "the contest has {}, not {}",
                counted(problems.len(), "problem"),
                names.len()
            );
            return Err(InputError::new(
                cause,
                "name a package for each in order, or only some, as in A=apples,C=canals",
            ));
        }
        Some(Codes::ByLabel(names)) => names
            .into_iter()
            .map(|(label, name)| Ok((place(&label)?, name)))
            .collect::<Result<_, InputError>>()?,
    };
    let mut choices = vec![None; problems.len()];
    for (problem, name) in pairs {
        let (name, left) = (name.trim().trim_end_matches('/'), unused(set, &choices));
        let is_it = |&&it: &&usize| {
            [name, name.trim_end_matches(".zip")]
                .iter()
                .any(|name| set.packages[it].name.eq_ignore_ascii_case(name))
        };
        choices[problem] = Some(match left.iter().find(is_it) {
            _ if name.is_empty() => None,
            Some(&package) => Some((package, "as you said")),
            None => {
                let remedy = format_args!(
                    "name each once; those left are {}",
                    listed(left.iter().map(|&it| &set.packages[it].name))
                );
                return Err(InputError::new(
                    format_args!("no package that is left is called {}", quoted(name)),
                    remedy,
                ));
            }
        });
    }
    Ok(choices)
}

fn unused(set: &Set, choices: &[Choice]) -> Vec<usize> {
    (0..set.packages.len())
        .filter(|&package| choices.iter().all(|it| it.flatten().is_none_or(|it| it.0 != package)))
        .collect()
}

fn show(set: &Set, problems: &[Problem], choices: &[Choice]) {
    let lines = problems.iter().zip(choices).map(|(problem, choice)| match choice.flatten() {
        Some((package, reason)) => {
            format!("\n  {}  {} ({reason})", problem.label, set.packages[package].name)
        }
        None => format!("\n  {}  none", problem.label),
    });
    output::note(format_args!("the problems' packages are:{}", String::from_iter(lines)));
}

fn ask(set: &Set, problem: &Problem, left: &[usize]) -> Result<Option<Match>> {
    let title =
        |title: &Option<String>| title.as_ref().map_or_else(String::new, |it| format!(" ({it})"));
    let choices = left.iter().map(|&it| {
        format!("\n  {}  {}{}", it + 1, set.packages[it].name, title(&set.packages[it].title))
    });
    output::note(format_args!(
        "which package is problem {}{}?{}\n  0  none",
        printable(&problem.label),
        title(&problem.title),
        String::from_iter(choices)
    ));
    for line in io::stdin().lines() {
        let answer = line?.trim().to_owned();
        let is_it =
            |&&it: &&usize| answer == (it + 1).to_string() || answer == set.packages[it].name;
        match left.iter().find(is_it) {
            None if answer != "0" => output::note("type one of those numbers or names"),
            found => return Ok(found.map(|&it| (it, "as you said"))),
        }
    }
    Err(InputError::new("the question was not answered", "name the packages with --problems")
        .into())
}
