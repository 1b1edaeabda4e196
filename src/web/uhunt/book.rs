//! `/api/cpbook`: a problem list as chapters, parts and sections.

use super::codes;
use crate::logs::{ProblemList, Section};
use crate::site::Site;
use crate::web::json::Json;

/// The edition 3 is the list `cp3`. Any other list goes by its own name.
pub fn answer(out: &mut Json, site: &Site, edition: &str) {
    let numbered = format!("cp{}", edition.trim_end_matches('.'));
    let Some(list) = site.list(&numbered).or_else(|| site.list(edition)) else {
        out.raw("[]");
        return;
    };
    group(out, list, &list.sections, 0, |out, chapter| {
        group(out, list, chapter, 1, |out, part| {
            out.array(part, |out, section| {
                out.raw("[").text(title(list, section, 2));
                for (code, is_starred) in &section.problems {
                    if let Some(num) = num(site, code) {
                        out.raw(",").number(if *is_starred { -num } else { num });
                    }
                }
                out.raw("]");
            });
        });
    });
}

/// A list may name problems that the site does not have yet. Only a number can stand for one.
fn num(site: &Site, code: &str) -> Option<i64> {
    match site.problem_by_code(code) {
        Some(problem) => Some(codes::num(problem)),
        None => code.parse::<u32>().ok().map(i64::from),
    }
}

/// uHunt's shape always has three levels, so the last heading stands in for missing ones.
fn title<'a>(list: &'a ProblemList, section: &'a Section, level: usize) -> &'a str {
    let heading = section.headings.get(level).or(section.headings.last());
    heading.unwrap_or(&list.name)
}

/// Writes an object for each run of sections that share their title at a level.
fn group(
    out: &mut Json,
    list: &ProblemList,
    sections: &[Section],
    level: usize,
    mut inside: impl FnMut(&mut Json, &[Section]),
) {
    let groups = sections.chunk_by(|a, b| title(list, a, level) == title(list, b, level));
    out.array(groups, |out, group| {
        out.raw(r#"{"title":"#).text(title(list, &group[0], level));
        inside(out.raw(r#","arr":"#), group);
        out.raw("}");
    });
}
