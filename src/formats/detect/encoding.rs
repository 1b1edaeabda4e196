//! Decodes a page or an XML file in the encoding that it declares.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};
use html5gum::{Token, Tokenizer};
use quick_xml::events::Event;

use crate::base::text;

/// A browser takes a declaration from anywhere in a page's head, and this is a long one.
const HEAD: usize = 16 << 10;

/// Saving a file as UTF-8 leaves its declaration as it was, so valid UTF-8 stays that.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let head = &bytes[..bytes.len().min(HEAD)];
    let declared = in_xml(head).or_else(|| in_html(head)).map(Encoding::output_encoding);
    match declared.filter(|&encoding| encoding != UTF_8) {
        Some(encoding) if !encoding.is_ascii_compatible() || str::from_utf8(bytes).is_err() => {
            text::decode_as(bytes, encoding).into()
        }
        _ => text::decode(bytes),
    }
}

fn in_xml(head: &[u8]) -> Option<&'static Encoding> {
    match quick_xml::Reader::from_reader(head.trim_ascii_start()).read_event() {
        Ok(Event::Decl(it)) => Encoding::for_label(it.encoding()?.ok()?.as_bytes()),
        _ => None,
    }
}

fn in_html(head: &[u8]) -> Option<&'static Encoding> {
    let markup = &head[memchr::memchr(b'<', head)?..];
    Tokenizer::new(markup).flatten().find_map(|token| {
        let Token::StartTag(tag) = token else { return None };
        let value = |name: &str| str::from_utf8(tag.attributes.get(name.as_bytes())?).ok();
        let in_content = || {
            value("http-equiv").filter(|it| it.eq_ignore_ascii_case("content-type"))?;
            let media_type: mime::Mime = value("content")?.trim().parse().ok()?;
            Encoding::for_label(media_type.get_param(mime::CHARSET)?.as_str().as_bytes())
        };
        let named = || Encoding::for_label(value("charset")?.as_bytes());
        (*tag.name == b"meta").then(|| named().or_else(in_content))?
    })
}

#[test]
fn the_declaration_decides_unless_the_file_was_saved_again_as_utf8() {
    use encoding_rs::{ISO_2022_JP, ISO_8859_2, KOI8_R};
    for (head, encoding, name) in [
        ("<!-- <meta charset=gbk> --><META Charset=latin2>", ISO_8859_2, "Győr"),
        (r#"<meta content="text/html; Charset=KOI8-R" http-equiv=Content-Type>"#, KOI8_R, "МГУ"),
        ("<?xml version='1.0' encoding='ISO-8859-2'?><a>", ISO_8859_2, "Győr"),
        ("<meta charset=iso-2022-jp>", ISO_2022_JP, "会津"),
        ("<meta charset=windows-1251>", UTF_8, "МГУ"),
    ] {
        let page = format!("{head}{name}</a>");
        assert_eq!(decode(&encoding.encode(&page).0), page);
    }
}
