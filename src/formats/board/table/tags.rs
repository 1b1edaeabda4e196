//! Goes through a page's tags and text, and says what little a tag means for a cell.

use std::convert::Infallible;

use html5gum::{Emitter, State, Tokenizer};
use memchr::memmem;

use super::markup::{AFFILIATION, BADGE, BREAK, FAILED, HIDDEN, IMAGE, PENDING, SEAM};
use super::{colour, tooltip};
use crate::base::InputError;

pub trait Listener {
    fn tag(&mut self, tag: &Tag) -> Result<(), InputError>;
    fn text(&mut self, text: &[u8]);
    /// A part of the content of an element that holds no markup, such as a script.
    fn raw_text(&mut self, element: &[u8], text: &[u8]);
}

pub fn read(html: &str, listener: &mut impl Listener) -> Result<(), InputError> {
    let events = Events { listener, tag: Tag::default(), raw: None, fault: None };
    let first: Option<Result<InputError, Infallible>> =
        Tokenizer::new_with_emitter(html, events).next();
    first.map_or(Ok(()), |Ok(fault)| Err(fault))
}

#[derive(Default)]
pub struct Tag {
    pub name: Vec<u8>,
    pub is_end: bool,
    closes_itself: bool,
    attribute: Vec<u8>,
    /// Values by [`slot_of`]; the others, whole images among them, are never copied.
    values: [Vec<u8>; 7],
}

fn slot_of(attribute: &[u8]) -> Option<usize> {
    Some(match attribute {
        b"class" => 0,
        b"style" => 1,
        b"bgcolor" => 2,
        b"colspan" => 3,
        b"rowspan" => 4,
        b"title" => 5,
        // Where common libraries keep a tooltip.
        b"data-balloon" | b"data-tippy-content" | b"data-tooltip" | b"data-original-title" => 6,
        _ => return None,
    })
}

/// The mark that a part of a class name stands for, by how it begins.
fn mark_of_class(class: &[u8]) -> Option<char> {
    let words: &[(&[u8], char)] = match class[0] {
        b'a' => &[(b"affil", AFFILIATION), (b"attempted", FAILED)],
        b'b' => &[(b"badge", BADGE)],
        b'd' => &[(b"danger", FAILED)],
        b'f' => &[(b"fail", FAILED), (b"footnote", HIDDEN), (b"frozen", PENDING)],
        b'i' => &[(b"incorrect", FAILED), (b"institut", AFFILIATION)],
        b'o' => &[(b"organi", AFFILIATION)],
        b'p' => &[(b"pending", PENDING)],
        b'r' => &[(b"reference", HIDDEN), (b"reject", FAILED), (b"represents", AFFILIATION)],
        b's' => &[(b"school", AFFILIATION), (b"sr-only", HIDDEN)],
        b'u' => &[(b"univ", AFFILIATION), (b"unsolved", FAILED)],
        b'v' => &[(b"visually-hidden", HIDDEN)],
        b'w' => &[(b"wrong", FAILED)],
        _ => return None,
    };
    words.iter().find(|(word, _)| class.starts_with(word)).map(|&(_, mark)| mark)
}

impl Tag {
    pub fn class(&self) -> &[u8] {
        &self.values[0]
    }

    pub fn title(&self) -> &[u8] {
        let [.., title, _] = &self.values;
        title
    }

    pub fn tooltip(&self) -> &[u8] {
        let [.., title, other] = &self.values;
        if title.is_empty() { other } else { title }
    }

    /// What the tag leaves in the text: a gap, or the mark of a picture.
    pub fn trace(&self) -> Option<char> {
        Some(match self.name.as_slice() {
            b"img" | b"svg" => IMAGE,
            b"input" | b"wbr" | b"meta" | b"link" => return None,
            b"br" | b"hr" | b"div" | b"p" | b"li" | b"center" | b"dt" | b"dd" => BREAK,
            [b'h', b'1'..=b'6'] => BREAK,
            _ => SEAM,
        })
    }

    /// Whether it has no content, and so no end tag.
    pub fn is_void(&self) -> bool {
        self.closes_itself
            || matches!(
                self.name.as_slice(),
                b"img" | b"br" | b"hr" | b"input" | b"wbr" | b"meta" | b"link" | b"col" | b"source"
            )
    }

    pub fn mark(&self) -> Option<char> {
        let [class, style, ..] = &self.values;
        let hides = |rule: &[u8]| memmem::find(style, rule).is_some();
        if !style.is_empty() && (hides(b"display:none") || hides(b"display: none")) {
            return Some(HIDDEN);
        }
        let word_starts =
            (0..class.len()).filter(|&at| at == 0 || !class[at - 1].is_ascii_alphabetic());
        word_starts.map(|at| &class[at..]).find_map(mark_of_class)
    }

    pub fn is_red(&self) -> bool {
        let [_, style, bgcolor, ..] = &self.values;
        !(style.is_empty() && bgcolor.is_empty()) && colour::is_red(bgcolor, style)
    }

    /// Columns and rows, within the bounds that browsers keep to. Zero rows means all of them.
    pub fn span(&self) -> (usize, usize) {
        let [_, _, _, columns, rows, ..] = &self.values;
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

struct Events<'a, L> {
    listener: &'a mut L,
    tag: Tag,
    /// The open element whose content is not markup.
    raw: Option<Vec<u8>>,
    fault: Option<InputError>,
}

impl<L> Events<'_, L> {
    fn begin_tag(&mut self, is_end: bool) {
        self.tag.name.clear();
        self.tag.values.iter_mut().for_each(Vec::clear);
        (self.tag.is_end, self.tag.closes_itself) = (is_end, false);
    }
}

impl<L: Listener> Emitter for Events<'_, L> {
    /// Tokens go to the listener; only a fault comes out, and it ends the parse.
    type Token = InputError;

    fn pop_token(&mut self) -> Option<InputError> {
        self.fault.take()
    }

    fn emit_string(&mut self, text: &[u8]) {
        match self.raw.as_deref() {
            None => self.listener.text(tooltip::in_full(text, self.tag.tooltip()).unwrap_or(text)),
            Some(element) => self.listener.raw_text(element, text),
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
        if let Some(index) = slot_of(&self.tag.attribute) {
            self.tag.values[index].extend_from_slice(part);
        }
    }

    fn emit_current_tag(&mut self) -> Option<State> {
        self.raw = None;
        if let Err(fault) = self.listener.tag(&self.tag) {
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
