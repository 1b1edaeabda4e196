//! Turns a page's tags into the events that the table builder needs.

use super::markup::{AFFILIATION, BADGE, CLOSE, FAILED, HIDDEN, IMAGE, PENDING, TOOLTIP};
use super::page::{Page, PageBuilder};
use super::tags::{self, Listener, Tag};
use crate::base::InputError;

pub fn parse(html: &str) -> Result<Page, InputError> {
    let mut tables = Tables::default();
    tags::read(html, &mut tables)?;
    tables.page.finish()
}

#[derive(Default)]
struct Tables {
    page: PageBuilder,
    /// The element that opened an aside, and how many of its name are open.
    aside: Option<(Vec<u8>, usize)>,
}

impl Listener for Tables {
    fn tag(&mut self, tag: &Tag) -> Result<(), InputError> {
        let page = &mut self.page;
        let starts = !tag.is_end;
        match tag.name.as_slice() {
            b"td" | b"th" if starts => {
                page.begin_cell(tag.span())?;
                if let Some(mark @ (FAILED | PENDING)) =
                    tag.mark().or_else(|| tag.is_red().then_some(FAILED))
                {
                    page.mark(mark);
                }
                self.keep_tooltip(tag);
            }
            b"td" | b"th" => page.end_cell()?,
            b"tr" => page.end_row()?,
            b"thead" | b"tbody" | b"tfoot" | b"caption" => page.end_section()?,
            b"table" if starts => page.begin_table()?,
            b"table" => page.end_table()?,
            b"title" if !starts => page.end_title(),
            _ => {
                self.content_tag(tag);
                return Ok(());
            }
        }
        self.aside = None;
        Ok(())
    }

    fn text(&mut self, text: &[u8]) {
        self.page.text(text);
    }

    fn raw_text(&mut self, element: &[u8], text: &[u8]) {
        if element == b"title" {
            self.page.title(text);
        }
    }
}

impl Tables {
    fn content_tag(&mut self, tag: &Tag) {
        let page = &mut self.page;
        let Some(trace) = tag.trace() else { return };
        page.mark(trace);
        if trace == IMAGE || !page.is_in_cell() || tag.is_void() {
            return;
        }
        match &mut self.aside {
            Some((name, open)) if *name == tag.name => {
                *open = if tag.is_end { *open - 1 } else { *open + 1 };
                if *open == 0 {
                    page.mark(CLOSE);
                    self.aside = None;
                }
            }
            None if !tag.is_end => {
                let mark = tag.mark();
                mark.into_iter().for_each(|mark| page.mark(mark));
                match mark {
                    Some(BADGE | AFFILIATION | HIDDEN) => self.aside = Some((tag.name.clone(), 1)),
                    _ => self.keep_tooltip(tag),
                }
            }
            _ => {}
        }
    }

    /// Headers give a problem's full title as a tooltip.
    fn keep_tooltip(&mut self, tag: &Tag) {
        let title = tag.title();
        if !title.is_empty() && self.page.is_near_top() {
            self.page.mark(TOOLTIP);
            self.page.text(title);
            self.page.mark(CLOSE);
        }
    }
}
