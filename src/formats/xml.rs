//! Walks an XML document once, and shows each element to a reader.

use std::borrow::Cow;
use std::str::FromStr;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

use crate::base::InputError;
use crate::base::text::quoted;
use crate::contest::limits;

/// Each element is met twice.
#[derive(Clone, Copy)]
pub enum Step<'a, 't> {
    Open(Tag<'a>),
    /// With the text of an element that has no children, trimmed.
    Close(&'t str),
}

/// Where a document ends that does not close its root.
pub struct Cut {
    pub line: usize,
    /// A child of the root is unfinished too.
    pub is_in_child: bool,
}

/// The name of the root element, if the text is markup.
pub fn root(text: &str) -> Option<String> {
    text.trim_start().starts_with('<').then_some(())?;
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.name().as_ref().to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// As [`walk_open_ended`], for a format that is written whole.
pub fn walk<'a>(
    text: &'a str,
    mut visit: impl FnMut(&[&'a str], Step<'a, '_>) -> Result<(), InputError>,
) -> Result<(), InputError> {
    let mut is_closed = false;
    let cut = walk_open_ended(text, |path, step| {
        if is_closed {
            let remedy = "keep each contest in a file of its own";
            return Err(InputError::new("a second document begins here", remedy));
        }
        is_closed = matches!((path, step), ([], Step::Close(_)));
        visit(path, step)
    })?;
    cut.map_or(Ok(()), |Cut { line, .. }| {
        Err(InputError::new("the file is cut short", "download or export it again").at_line(line))
    })
}

/// Calls `visit` with the names of the elements from below the root down to the current one.
/// An error gets the line in which that element opens.
pub fn walk_open_ended<'a>(
    text: &'a str,
    mut visit: impl FnMut(&[&'a str], Step<'a, '_>) -> Result<(), InputError>,
) -> Result<Option<Cut>, InputError> {
    // The parser's positions would not count a byte order mark.
    let text = text.trim_start_matches('\u{feff}');
    let line = |offset: usize| text.bytes().take(offset).filter(|&it| it == b'\n').count() + 1;
    let mut reader = Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    let (mut path, mut starts, mut content) = (Vec::new(), Vec::new(), String::new());
    let mut is_leaf = false;
    loop {
        let event = reader.read_event();
        let position = reader.buffer_position() as usize;
        let is_empty = matches!(event, Ok(Event::Empty(_)));
        let closes = is_empty || matches!(event, Ok(Event::End(_)));
        match event {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                let end = position - if is_empty { "/>" } else { ">" }.len();
                let start = end - tag.len();
                let (name, attributes) = text[start..end].split_at(tag.name().as_ref().len());
                path.push(name);
                starts.push(start);
                content.clear();
                is_leaf = true;
                limits::at_most(limits::NESTING, path.len(), "XML elements inside each other")
                    .and_then(|()| visit(&path[1..], Step::Open(Tag(attributes))))
                    .map_err(|error| error.at_line(line(start)))?;
            }
            Ok(Event::Text(text)) if is_leaf => content.push_str(&text),
            Ok(Event::CData(text)) if is_leaf => content.push_str(&text),
            Ok(Event::GeneralRef(name)) if is_leaf => {
                content.push_str(&unescaped(format!("&{};", &*name).into()));
            }
            Ok(Event::Eof) => {
                let cut = Cut { line: line(position), is_in_child: path.len() > 1 };
                return Ok((!path.is_empty()).then_some(cut));
            }
            Ok(_) => {}
            // A syntax error at the end means that the text stops inside a tag.
            Err(quick_xml::Error::Syntax(_)) if position >= text.len() => {
                return Ok(Some(Cut { line: line(position), is_in_child: true }));
            }
            Err(error) => {
                return Err(malformed(error).at_line(line(reader.error_position() as usize)));
            }
        }
        if closes && let Some(start) = starts.pop() {
            visit(&path[1..], Step::Close(content.trim()))
                .map_err(|error| error.at_line(line(start)))?;
            path.pop();
            content.clear();
            is_leaf = false;
        }
    }
}

/// The attributes of an element, unparsed until a reader asks.
#[derive(Clone, Copy)]
pub struct Tag<'a>(&'a str);

impl<'a> Tag<'a> {
    /// The attributes with these names. One that is missing is blank.
    pub fn fields<const N: usize>(
        self,
        names: [&'static str; N],
    ) -> Result<[Field<'a>; N], InputError> {
        let mut fields = names.map(|name| Field::new(name, ""));
        for attribute in Attributes::new(self.0, 0).with_checks(false) {
            let attribute =
                attribute.map_err(|_| malformed("an attribute is not name=\"value\""))?;
            if let Some(field) = fields.iter_mut().find(|it| it.name == attribute.key.as_ref()) {
                field.value = attribute.value;
                if field.value.as_bytes().contains(&b'&') {
                    field.value = unescaped(std::mem::take(&mut field.value));
                }
            }
        }
        Ok(fields)
    }
}

/// A value, with the name that an error calls it by.
pub struct Field<'a> {
    name: &'static str,
    value: Cow<'a, str>,
}

impl<'a> Field<'a> {
    pub fn new(name: &'static str, value: &'a str) -> Self {
        Self { name, value: value.into() }
    }

    pub fn text(&self) -> &str {
        self.value.trim_ascii()
    }

    pub fn into_text(self) -> Cow<'a, str> {
        match self.value {
            Cow::Borrowed(text) => text.trim_ascii().into(),
            Cow::Owned(text) => text.trim_ascii().to_owned().into(),
        }
    }

    pub fn filled(&self) -> Option<String> {
        Some(self.text()).filter(|text| !text.is_empty()).map(str::to_owned)
    }

    /// This one or, if it is blank, the other.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        if self.text().is_empty() && !other.text().is_empty() { other } else { self }
    }

    /// Nothing if it is blank, and an error if `parse` does not understand it.
    pub fn read<T>(&self, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, InputError> {
        match self.text() {
            "" => Ok(None),
            text => parse(text).map(Some).ok_or_else(|| {
                malformed(format_args!("{} is not valid as {}", quoted(text), self.name))
            }),
        }
    }

    pub fn optional<T: FromStr>(&self) -> Result<Option<T>, InputError> {
        self.read(|text| text.parse().ok())
    }

    pub fn required<T: FromStr>(&self) -> Result<T, InputError> {
        self.optional()?.ok_or_else(|| malformed(format_args!("{} is missing", self.name)))
    }

    pub fn flag(&self) -> Result<Option<bool>, InputError> {
        self.read(|text| {
            let is_any = |words: [&str; 3]| words.iter().any(|it| it.eq_ignore_ascii_case(text));
            let is_set = is_any(["true", "yes", "1"]);
            (is_set || is_any(["false", "no", "0"])).then_some(is_set)
        })
    }
}

/// Text with an `&` that begins no reference stays as it is written.
fn unescaped(text: Cow<'_, str>) -> Cow<'_, str> {
    unescape(&text).map(|plain| plain.into_owned().into()).unwrap_or(text)
}

fn malformed(cause: impl std::fmt::Display) -> InputError {
    InputError::new(cause, "correct it there, or export the file again")
}
