//! A page's elements as a tree over its text, in which a board may be drawn without a table.
//!
//! Memory is the text, and 40 bytes for each element.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use super::markup::{self, AFFILIATION, BADGE, CLOSE, FAILED, HIDDEN, PENDING, TOOLTIP};
use super::tags::{self, Listener, Tag};
use crate::base::InputError;
use crate::contest::limits;

/// An element's position in the page. Its descendants follow it directly.
pub type Id = usize;

#[derive(Clone, Default)]
pub struct Element {
    parent: u32,
    /// The first element after its descendants.
    end: u32,
    text: Range<u32>,
    /// Which of the style sheets' labels it bears, counted from 1.
    label: u32,
    pub children: u32,
    pub depth: u32,
    /// Hashes of its tag's name, and of that with its first class. Later classes tell states.
    pub name: u32,
    pub kind: u32,
    /// It has text outside its children, or is a table or a picture.
    is_whole: bool,
    is_table_row: bool,
    pub is_cut_short: bool,
    opens_aside: bool,
}

pub struct Outline {
    pub elements: Vec<Element>,
    /// With marks. Unlike in a cell, asides nest.
    text: Vec<u8>,
    labels: Vec<String>,
}

impl Outline {
    pub fn parse(html: &str) -> Result<Self, InputError> {
        let outline =
            Self { elements: vec![Element::default()], text: Vec::new(), labels: Vec::new() };
        let mut builder =
            Builder { outline, open: vec![0], style: Vec::new(), labelled: HashMap::default() };
        tags::read(html, &mut builder)?;
        builder.open.iter().for_each(|&id| builder.outline.elements[id].is_cut_short = true);
        builder.close_from(0);
        Ok(builder.outline)
    }

    pub fn parent(&self, id: Id) -> Id {
        self.elements[id].parent as Id
    }

    /// The element and its descendants.
    pub fn within(&self, id: Id) -> Range<Id> {
        id..self.elements[id].end as Id
    }

    pub fn children(&self, id: Id) -> impl Iterator<Item = Id> {
        let inside = move |child: Id| Some(child).filter(|it| self.within(id).contains(it));
        std::iter::successors(inside(id + 1), move |&child| inside(self.within(child).end))
    }

    /// Whether its children could be cells. A table's row counts only if it has the table to itself.
    pub fn has_parts(&self, id: Id) -> bool {
        let element = &self.elements[id];
        let is_among_rows = element.is_table_row && self.elements[self.parent(id)].children > 1;
        element.children > 1 && !element.is_whole && !is_among_rows
    }

    /// The letter that a style sheet writes on an element.
    pub fn label(&self, id: Id) -> Option<&str> {
        Some(&self.labels[self.elements[id].label.checked_sub(1)? as usize])
    }

    /// Appends an element's text to `shown` as a cell has it, and gives its first tooltip.
    pub fn write(&self, id: Id, shown: &mut Vec<u8>) -> &[u8] {
        let Range { start, end } = self.elements[id].text;
        let is_mark = |byte: &u8| matches!(*byte as char, BADGE..=CLOSE);
        let mut parts = self.text[start as usize..end as usize].split_inclusive(is_mark);
        let (mut asides, mut tooltip) = (0, None);
        while let Some(part) = parts.next() {
            let unmarked = &part[..part.len() - 1];
            let is_kept = match part[unmarked.len()] as char {
                TOOLTIP => {
                    tooltip = tooltip.or(parts.next().map(|text| &text[..text.len() - 1]));
                    false
                }
                BADGE | AFFILIATION | HIDDEN => {
                    asides += 1;
                    asides == 1
                }
                CLOSE => {
                    asides -= 1;
                    asides == 0
                }
                _ => true,
            };
            shown.extend_from_slice(if is_kept { part } else { unmarked });
        }
        tooltip.unwrap_or_default()
    }
}

struct Builder {
    outline: Outline,
    /// The page itself, and the elements that have not ended.
    open: Vec<Id>,
    style: Vec<u8>,
    /// The label of each class that has one.
    labelled: HashMap<Vec<u8>, u32>,
}

impl Builder {
    fn innermost(&mut self) -> &mut Element {
        &mut self.outline.elements[self.open[self.open.len() - 1]]
    }

    fn mark(&mut self, mark: Option<char>) {
        self.outline.text.extend(mark.map(|mark| mark as u8));
    }

    fn begin(&mut self, tag: &Tag, name: u32) {
        let mut classes = tag.class().split(u8::is_ascii_whitespace).filter(|it| !it.is_empty());
        let (mark, start) = (tag.mark(), self.outline.text.len() as u32);
        let element = Element {
            parent: self.open[self.open.len() - 1] as u32,
            text: start..start,
            depth: self.open.len() as u32,
            name,
            kind: name ^ hash(classes.clone().next().unwrap_or_default()),
            label: classes.find_map(|class| self.labelled.get(class).copied()).unwrap_or(0),
            is_whole: matches!(&*tag.name, b"thead" | b"tbody" | b"table" | b"svg"),
            is_table_row: tag.name == b"tr",
            opens_aside: !matches!(mark, None | Some(FAILED | PENDING)),
            ..Element::default()
        };
        self.innermost().children += 1;
        self.open.push(self.outline.elements.len());
        self.outline.elements.push(element);
        self.mark(tag.trace());
        self.mark(mark);
        if !tag.tooltip().is_empty() {
            self.mark(Some(TOOLTIP));
            markup::push_text(&mut self.outline.text, tag.tooltip());
            self.mark(Some(CLOSE));
        }
    }

    fn close_from(&mut self, depth: usize) {
        let Outline { elements, text, .. } = &mut self.outline;
        let end = elements.len() as u32;
        for id in self.open.drain(depth..).rev() {
            text.extend(elements[id].opens_aside.then_some(CLOSE as u8));
            (elements[id].end, elements[id].text.end) = (end, text.len() as u32);
        }
    }

    /// Notes rules such as `.problem-7 b:before { content: "A" }`.
    fn end_style(&mut self) {
        let style = std::mem::take(&mut self.style);
        for (class, label) in String::from_utf8_lossy(&style).split('}').filter_map(label_rule) {
            self.outline.labels.push(label.to_owned());
            self.labelled.insert(class.into(), self.outline.labels.len() as u32);
        }
    }
}

impl Listener for Builder {
    fn tag(&mut self, tag: &Tag) -> Result<(), InputError> {
        let name = hash(&tag.name);
        if tag.is_end {
            let is_its_start = |&id: &Id| id > 0 && self.outline.elements[id].name == name;
            self.close_from(self.open.iter().rposition(is_its_start).unwrap_or(self.open.len()));
            self.mark(tag.trace());
            self.end_style();
            return Ok(());
        }
        if tag.name == b"br" {
            self.mark(tag.trace());
            return Ok(());
        }
        let may_lack_end = matches!(&*tag.name, b"li" | b"p" | b"dd" | b"td" | b"th" | b"option");
        if may_lack_end && self.open.len() > 1 && self.innermost().name == name {
            self.close_from(self.open.len() - 1);
        }
        self.begin(tag, name);
        if tag.is_void() {
            self.close_from(self.open.len() - 1);
        }
        limits::at_most(limits::NESTING, self.open.len() - 1, "elements inside each other")?;
        limits::at_most(limits::ELEMENTS, self.outline.elements.len() - 1, "elements")
    }

    fn text(&mut self, text: &[u8]) {
        let is_blank = text.trim_ascii().is_empty() || text == "\u{a0}".as_bytes();
        self.innermost().is_whole |= !is_blank;
        markup::push_text(&mut self.outline.text, if is_blank { b" " } else { text });
    }

    fn raw_text(&mut self, element: &[u8], text: &[u8]) {
        if element == b"style" {
            self.style.extend_from_slice(text);
        }
    }
}

fn hash(name: &[u8]) -> u32 {
    FixedState::default().hash_one(name) as u32
}

/// The last class in a rule's selector, and the short label that the rule puts before it.
fn label_rule(rule: &str) -> Option<(&str, &str)> {
    let (selector, body) = rule.rsplit_once('{')?;
    let class = selector.trim().strip_suffix(":before")?.rsplit_once('.')?.1;
    let label = body.split_once("content:")?.1.trim_start().strip_prefix(['"', '\''])?;
    let label = label.split(['"', '\'']).next()?;
    let is_label = matches!(label.len(), 1..=3) && label.chars().all(char::is_alphanumeric);
    Some((class.split([' ', ':', '>']).next()?, label)).filter(|_| is_label)
}
