//! Turns a page's tags into the events that the table builder needs.

use std::convert::Infallible;

use html5gum::{Emitter, State, Tokenizer};
use memchr::memmem;

use super::colour;
use super::markup::{
    AFFILIATION, BADGE, BREAK, CLOSE, FAILED, HIDDEN, IMAGE, PENDING, SEAM, TOOLTIP,
};
use super::page::{Page, PageBuilder};
use crate::base::InputError;

pub fn parse(html: &str) -> Result<Page, InputError> {
    let mut builder = PageBuilder::default();
    let events =
        Events { page: &mut builder, tag: Tag::default(), raw: None, aside: None, fault: None };
    let first: Option<Result<InputError, Infallible>> =
        Tokenizer::new_with_emitter(html, events).next();
    match first {
        Some(Ok(fault)) => Err(fault),
        None => builder.finish(),
    }
}

#[derive(Default)]
struct Tag {
    name: Vec<u8>,
    is_end: bool,
    closes_itself: bool,
    attribute: Vec<u8>,
    /// Values of [`ATTRIBUTES`]; the others, whole images among them, are never copied.
    values: [Vec<u8>; ATTRIBUTES.len()],
}

const ATTRIBUTES: [&[u8]; 6] = [b"class", b"style", b"title", b"bgcolor", b"colspan", b"rowspan"];

/// Parts of class names, and the marks that they stand for.
const CLASSES: [(&[u8], char); 19] = [
    (b"reference", HIDDEN),
    (b"footnote", HIDDEN),
    (b"danger", FAILED),
    (b"badge", BADGE),
    (b"univ", AFFILIATION),
    (b"affil", AFFILIATION),
    (b"organi", AFFILIATION),
    (b"school", AFFILIATION),
    (b"institut", AFFILIATION),
    (b"sr-only", HIDDEN),
    (b"visually-hidden", HIDDEN),
    (b"pending", PENDING),
    (b"frozen", PENDING),
    (b"incorrect", FAILED),
    (b"wrong", FAILED),
    (b"fail", FAILED),
    (b"reject", FAILED),
    (b"attempted", FAILED),
    (b"unsolved", FAILED),
];

impl Tag {
    fn mark(&self) -> Option<char> {
        let [class, style, ..] = &self.values;
        let hides = |rule: &[u8]| memmem::find(style, rule).is_some();
        if !style.is_empty() && (hides(b"display:none") || hides(b"display: none")) {
            return Some(HIDDEN);
        }
        let word_starts =
            (0..class.len()).filter(|&at| at == 0 || !class[at - 1].is_ascii_alphabetic());
        word_starts.map(|at| &class[at..]).find_map(|rest| {
            let named = |word: &[u8]| rest[0] == word[0] && rest.starts_with(word);
            CLASSES.iter().find(|(word, _)| named(word)).map(|&(_, mark)| mark)
        })
    }

    fn is_red(&self) -> bool {
        let [_, style, _, bgcolor, ..] = &self.values;
        !(style.is_empty() && bgcolor.is_empty()) && colour::is_red(bgcolor, style)
    }

    /// Columns and rows, within the bounds that browsers keep to. Zero rows means all of them.
    fn span(&self) -> (usize, usize) {
        let [.., columns, rows] = &self.values;
        let number = |value: &[u8]| {
            let digits = value.trim_ascii().iter().take_while(|byte| byte.is_ascii_digit());
            digits.fold(None, |sum: Option<usize>, digit| {
                Some((sum.unwrap_or(0) * 10 + usize::from(digit - b'0')).min(65_534))
            })
        };
        let rows = number(rows).map_or(1, |rows| if rows == 0 { usize::MAX } else { rows });
        (number(columns).unwrap_or(1).clamp(1, 1000), rows)
    }
}

struct Events<'a> {
    page: &'a mut PageBuilder,
    tag: Tag,
    /// The open element whose content is not markup, such as a script.
    raw: Option<Vec<u8>>,
    /// The element that opened an aside, and how many of its name are open.
    aside: Option<(Vec<u8>, usize)>,
    fault: Option<InputError>,
}

impl Events<'_> {
    fn handle_tag(&mut self) -> Result<(), InputError> {
        let (page, tag) = (&mut *self.page, &self.tag);
        let starts = !tag.is_end;
        match tag.name.as_slice() {
            b"td" | b"th" if starts => {
                page.begin_cell(tag.span())?;
                if let Some(mark @ (FAILED | PENDING)) =
                    tag.mark().or_else(|| tag.is_red().then_some(FAILED))
                {
                    page.mark(mark);
                }
                self.keep_tooltip();
            }
            b"td" | b"th" => page.end_cell()?,
            b"tr" => page.end_row()?,
            b"thead" | b"tbody" | b"tfoot" | b"caption" => page.end_section()?,
            b"table" if starts => page.begin_table()?,
            b"table" => page.end_table()?,
            _ => {
                self.handle_content_tag();
                return Ok(());
            }
        }
        self.aside = None;
        Ok(())
    }

    fn handle_content_tag(&mut self) {
        let (page, tag) = (&mut *self.page, &self.tag);
        let gap = match tag.name.as_slice() {
            b"img" | b"svg" => return page.mark(IMAGE),
            b"br" | b"hr" => return page.mark(BREAK),
            b"input" | b"wbr" | b"meta" | b"link" => return,
            b"div" | b"p" | b"li" | b"center" | b"dt" | b"dd" | [b'h', b'1'..=b'6'] => BREAK,
            _ => SEAM,
        };
        page.mark(gap);
        if tag.closes_itself || !page.is_in_cell() {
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
                    _ => self.keep_tooltip(),
                }
            }
            _ => {}
        }
    }

    /// Headers give a problem's full title as a tooltip.
    fn keep_tooltip(&mut self) {
        let [_, _, title, ..] = &self.tag.values;
        if !title.is_empty() && self.page.is_near_top() {
            self.page.mark(TOOLTIP);
            self.page.text(title);
            self.page.mark(CLOSE);
        }
    }

    fn begin_tag(&mut self, is_end: bool) {
        self.tag.name.clear();
        self.tag.values.iter_mut().for_each(Vec::clear);
        (self.tag.is_end, self.tag.closes_itself) = (is_end, false);
    }
}

impl Emitter for Events<'_> {
    /// Tokens go to the builder; only a fault comes out, and it ends the parse.
    type Token = InputError;

    fn pop_token(&mut self) -> Option<InputError> {
        self.fault.take()
    }

    fn emit_string(&mut self, text: &[u8]) {
        match self.raw.as_deref() {
            None => self.page.text(text),
            Some(b"title") => self.page.title(text),
            Some(_) => {}
        }
    }

    fn init_start_tag(&mut self) {
        self.begin_tag(false);
    }

    fn init_end_tag(&mut self) {
        self.begin_tag(true);
    }

    fn push_tag_name(&mut self, part: &[u8]) {
        self.tag.name.extend_from_slice(part);
    }

    fn set_self_closing(&mut self) {
        self.tag.closes_itself = true;
    }

    fn init_attribute(&mut self) {
        self.tag.attribute.clear();
    }

    fn push_attribute_name(&mut self, part: &[u8]) {
        self.tag.attribute.extend_from_slice(part);
    }

    fn push_attribute_value(&mut self, part: &[u8]) {
        if let Some(index) = ATTRIBUTES.iter().position(|name| *name == self.tag.attribute) {
            self.tag.values[index].extend_from_slice(part);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        if let Some(raw) = self.raw.take() {
            if raw == b"title" {
                self.page.end_title();
            }
            return None;
        }
        if let Err(fault) = self.handle_tag() {
            self.fault = Some(fault);
        }
        // We run no scripts, so what a page offers in their place is markup.
        let has_content =
            !self.tag.is_end && !self.tag.closes_itself && self.tag.name != b"noscript";
        let state = html5gum::naive_next_state(&self.tag.name).filter(|_| has_content)?;
        self.raw = Some(self.tag.name.clone());
        Some(state)
    }

    fn current_is_appropriate_end_tag_token(&mut self) -> bool {
        self.tag.is_end && self.raw.as_ref() == Some(&self.tag.name)
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }

    fn set_last_start_tag(&mut self, _: Option<&[u8]>) {}
    fn emit_eof(&mut self) {}
    fn emit_error(&mut self, _: html5gum::Error) {}
    fn init_comment(&mut self) {}
    fn push_comment(&mut self, _: &[u8]) {}
    fn emit_current_comment(&mut self) {}
    fn init_doctype(&mut self) {}
    fn push_doctype_name(&mut self, _: &[u8]) {}
    fn set_force_quirks(&mut self) {}
    fn set_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn set_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_public_identifier(&mut self, _: &[u8]) {}
    fn push_doctype_system_identifier(&mut self, _: &[u8]) {}
    fn emit_current_doctype(&mut self) {}
    fn init_processing_instruction(&mut self) {}
    fn push_processing_instruction_target(&mut self, _: &[u8]) {}
    fn push_processing_instruction_data(&mut self, _: &[u8]) {}
    fn emit_current_processing_instruction(&mut self) {}
}
