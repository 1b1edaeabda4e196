//! `upsolve next`: what some users might solve next, and why.

use std::io::{self, Write};
use std::iter;
use std::num::NonZeroUsize;

use anyhow::{Context, Result};

use super::database::Database;
use super::output::{self, Format};
use super::table::{self, Align, Entry};
use crate::base::InputError;
use crate::base::text::{self, guard_formula, quoted};
use crate::site::advice::{self, Advice, Request, Strategy, Suggestion};
use crate::site::{Filter, Site, UserRef};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  upsolve next ann\n  \
    upsolve next --db club.db --count 25 --by most-solved --volume 100 ann bo")]
pub struct Args {
    /// Whom to advise
    #[arg(value_name = "USER", required = true)]
    users: Vec<String>,
    #[command(flatten)]
    database: Database,
    /// How many problems to suggest to each user
    #[arg(long, value_name = "N", default_value = "10")]
    count: NonZeroUsize,
    /// How to choose them
    #[arg(long, value_name = "ORDER", value_enum, default_value_t)]
    by: Strategy,
    /// Keep to the problems numbered from 100 × N to 100 × N + 99
    #[arg(long, value_name = "N")]
    volume: Option<u32>,
    /// Keep to the problems of one source, such as codeforces
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Keep to the problems that have this tag
    #[arg(long, value_name = "TAG")]
    tag: Option<String>,
    /// Keep to the problems that their source rates at least so
    #[arg(long, value_name = "N")]
    min_rating: Option<i32>,
    /// Keep to the problems that their source rates at most so
    #[arg(long, value_name = "N")]
    max_rating: Option<i32>,
    /// How to print them
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

type Advised<'a> = (UserRef<'a>, Vec<Suggestion<'a>>);

pub fn run(args: &Args) -> Result<()> {
    let site = args.database.load()?;
    let (mut users, mut unknown) = (Vec::new(), Vec::new());
    for name in &args.users {
        match user_named(&site, name).with_context(|| args.database.name()) {
            Ok(user) => users.push(user),
            Err(error) => unknown.push(error),
        }
    }
    if !users.is_empty() {
        advise(args, &site, users)?;
    }
    output::fail_with(unknown)
}

fn advise<'a>(args: &Args, site: &'a Site, users: Vec<UserRef<'a>>) -> Result<()> {
    let request = Request { strategy: args.by, count: args.count.get() };
    let Args { volume, min_rating, max_rating, .. } = *args;
    let filter = Filter {
        volume,
        source: args.source.clone(),
        tag: args.tag.clone(),
        min_rating,
        max_rating,
    };
    check(site, &filter).with_context(|| args.database.name())?;
    let advised: Vec<Advised> = (users.into_iter())
        .map(|user| (user, advice::suggest(site, user, request, &filter)))
        .collect();

    let mut out = output::stdout();
    match args.format {
        Format::Text => write_text(&mut out, &advised)?,
        Format::Csv => write_csv(&mut out, &advised)?,
        Format::Json => {
            let entries = advised.iter().map(|(user, all)| Advice::new(*user, all));
            output::json(&mut out, &Vec::from_iter(entries))?;
        }
    }
    Ok(out.flush()?)
}

fn user_named<'a>(site: &'a Site, name: &str) -> Result<UserRef<'a>, InputError> {
    site.user_named(name).map_err(|cause| {
        let near = site.users_named_like(name, 5);
        let near: Vec<_> = near.iter().map(|user| quoted(user.name())).collect();
        let remedy = match site.user_count() {
            0 => "the site is empty; load submissions with `upsolve import FILE`".to_owned(),
            _ if near.is_empty() => "write the name as the judge's submissions do".to_owned(),
            _ => format!("did you mean {}?", near.join(" or ")),
        };
        InputError::new(cause, remedy)
    })
}

/// A mistyped filter must not look like having solved everything.
fn check(site: &Site, filter: &Filter) -> Result<(), InputError> {
    if let Some(volume) =
        filter.volume.filter(|&volume| site.problems().all(|it| it.volume() != Some(volume)))
    {
        return Err(InputError::new(
            format_args!("no problem is in volume {volume}"),
            "a volume holds problems whose code is a number: 10055 is in volume 100",
        ));
    } else if site.problems().len() > 0 && site.problems().find(filter.test()).is_none() {
        let remedy = "the page /problems lists the sources, the tags and the ratings";
        return Err(InputError::new("no problem fits these options", remedy));
    }
    Ok(())
}

fn write_text(out: &mut impl Write, advised: &[Advised]) -> io::Result<()> {
    for (index, (user, suggestions)) in advised.iter().enumerate() {
        let gap = if index > 0 { "\n" } else { "" };
        let (name, solved) = (text::isolated(user.name()), user.solved_count());
        writeln!(out, "{gap}Next for {name}, who has solved {solved}")?;
        if suggestions.is_empty() {
            writeln!(out, "Nothing is left to solve.")?;
            continue;
        }
        let has_titles = suggestions.iter().any(|it| it.problem.title().is_some());
        let header = ["Problem", if has_titles { "Title" } else { "" }, "Solvers", "Why"];
        let header = iter::once_with(|| header.map(Entry::heading).into());
        let rows = suggestions.iter().map(|Suggestion { problem, reason }| {
            vec![
                Entry::plain(problem.code()),
                Entry::plain(problem.title().unwrap_or_default()),
                Entry::plain(problem.solver_count().to_string()),
                Entry::plain(reason.to_string()),
            ]
        });
        let columns = [Align::Left, Align::Left, Align::Right, Align::Left];
        table::write(out, &columns, header.chain(rows))?;
    }
    Ok(())
}

fn write_csv(out: &mut impl Write, advised: &[Advised]) -> io::Result<()> {
    let header = ["user", "problem", "title", "url", "solvers", "reason"].map(String::from);
    let rows = advised.iter().flat_map(|(user, suggestions)| {
        suggestions.iter().map(|Suggestion { problem, reason }| {
            let fields = [
                user.name(),
                problem.code(),
                problem.title().unwrap_or_default(),
                problem.url().unwrap_or_default(),
                &problem.solver_count().to_string(),
                &reason.to_string(),
            ];
            fields.map(|field| guard_formula(field).into_owned())
        })
    });
    output::csv(out, iter::once(header).chain(rows))
}
