//! Makes any HTML safe. One pass settles pictures, links and styles, and then `ammonia` balances
//! the elements and keeps only the harmless ones.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use percent_encoding::percent_decode_str;

use super::draft::{Draft, NESTING, escaped};
use super::folder::extension;
use super::names::among;
use crate::base::text::quoted;

const ELEMENTS: usize = 50_000;
const MORE_ELEMENTS: &str = "big object tfoot math menclose merror mfrac mi mmultiscripts mn mo \
    mover mpadded mphantom mprescripts mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd \
    mtext mtr munder munderover semantics";
const ATTRIBUTES: &str = "accent accentunder colspan depth display displaystyle form height largeop \
    linethickness lspace mathvariant maxsize minsize movablelimits notation rowspan rspace \
    scriptlevel stretchy symmetric voffset width";
/// Only these, so that a statement cannot borrow the looks or the hooks of the page around it.
const CLASSES: &str = "caps center display epigraph footnote-definition joined left long named note \
    plain prose right ruled side w2 w3 w4 w5";
const UNSEEN: &str = "annotation annotation-xml noembed noframes script style template title";
const UNDRAWN: &str = "audio canvas iframe svg video";
/// These need no end tag, so they do not count towards the nesting.
const UNCLOSED: &str =
    "area base br col dd dt embed hr img input li link meta p param source td th tr wbr";

fn tokens(html: &str) -> impl Iterator<Item = Token> {
    let mut emitter = DefaultEmitter::default();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

fn string(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn attribute(tag: &StartTag<()>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| string(value).trim().to_owned())
}

/// The text without its markup.
pub fn text(html: &str) -> String {
    tokens(html)
        .filter_map(|it| if let Token::String(text) = it { Some(string(&text)) } else { None })
        .collect()
}

pub fn html(html: &str, draft: &mut Draft, pictures_at: &str) -> String {
    let mut cleaner = ammonia::Builder::default();
    cleaner
        .add_tags(MORE_ELEMENTS.split(' '))
        .add_generic_attributes(ATTRIBUTES.split(' ').chain(["class"]))
        .add_tag_attributes("object", ["data", "type"])
        .add_tag_attributes("ol", ["type"])
        .add_url_schemes(["data"]);
    let html = cleaner.clean(&settled(html, draft, pictures_at)).to_string();
    html.replace("<p> </p>", "").replace("<p></p>", "").trim().to_owned()
}

fn settled(html: &str, draft: &mut Draft, pictures_at: &str) -> String {
    let (mut out, mut open) = (String::new(), Vec::new());
    let (mut tokens, mut elements, mut has_text) = (tokens(html), 0, false);
    let renamed = |name: &[u8]| if name == b"h1" { "h2".into() } else { string(name) };
    while let Some(token) = tokens.next() {
        match token {
            Token::String(text) => {
                has_text |= !text.trim_ascii().is_empty();
                out += &escaped(&string(&text));
            }
            Token::StartTag(_) if elements > ELEMENTS || open.len() > NESTING => {
                return out + &draft.cut();
            }
            Token::StartTag(tag) => {
                elements += 1;
                let name = renamed(&tag.name);
                let style = attribute(&tag, "style").unwrap_or_default().replace(' ', "");
                let is_hidden =
                    attribute(&tag, "hidden").is_some() || style.contains("display:none");
                let is_title = **tag.name == *b"h1" && !has_text;
                if is_hidden || is_title || among(UNSEEN, &name) {
                    has_text |= is_title;
                    skip(&tag, &mut tokens);
                } else if among(UNDRAWN, &name) {
                    out += &draft.gap("[Not shown]", format!("An element <{name}> is not shown."));
                    skip(&tag, &mut tokens);
                } else if among("embed image img object", &name) {
                    out += &picture(&tag, draft, pictures_at);
                    skip(&tag, &mut tokens);
                } else if name.chars().all(|c| c.is_ascii_alphanumeric()) {
                    out += &format!("<{name}{}>", attributes(&tag, &style));
                    if tag.self_closing && name.starts_with('m') {
                        out += &format!("</{name}>");
                    } else if !among(UNCLOSED, &name) {
                        open.push(name);
                    }
                }
            }
            Token::EndTag(tag) => {
                let name = renamed(&tag.name);
                let closed = open.iter().rposition(|it| *it == name).map(|at| open.remove(at));
                if closed.is_some() || among(UNCLOSED, &name) {
                    out += &format!("</{name}>");
                }
            }
            _ => {}
        }
    }
    out
}

/// Passes over the contents of an element.
fn skip(start: &StartTag<()>, tokens: &mut impl Iterator<Item = Token>) {
    let is_void = among("br embed hr image img input link meta", &string(&start.name));
    let mut depth = usize::from(!is_void && !start.self_closing);
    while depth > 0 {
        match tokens.next() {
            Some(Token::StartTag(tag)) if tag.name == start.name => depth += 1,
            Some(Token::EndTag(tag)) if tag.name == start.name => depth -= 1,
            Some(_) => {}
            None => break,
        }
    }
}

fn attributes(tag: &StartTag<()>, style: &str) -> String {
    let given = attribute(tag, "class").unwrap_or_default();
    let classes = CLASSES.split(' ').filter(|class| {
        let is_aligned =
            among("left center right", class) && style.contains(&format!("text-align:{class}"));
        among(&given, class) || is_aligned
    });
    let class = Some(Vec::from_iter(classes).join(" ")).filter(|it| !it.is_empty());
    let link =
        attribute(tag, "href").filter(|it| it.starts_with("http://") || it.starts_with("https://"));
    let kept = ATTRIBUTES
        .split(' ')
        .chain(["align", "start", "type"])
        .map(|name| (name, attribute(tag, name)));
    let all = kept.chain([("class", class), ("href", link)]);
    all.filter_map(|(name, value)| Some(format!(" {name}=\"{}\"", escaped(&value?)))).collect()
}

fn picture(tag: &StartTag<()>, draft: &mut Draft, pictures_at: &str) -> String {
    let name = attribute(tag, "src").or_else(|| attribute(tag, "data")).unwrap_or_default();
    let alt = escaped(&attribute(tag, "alt").unwrap_or_else(|| "Figure".into()));
    let width = attribute(tag, "width")
        .map(|it| format!(" width=\"{}\"", escaped(&it)))
        .unwrap_or_default();
    let image = |address: &str| format!("<img src=\"{}\" alt=\"{alt}\"{width}>", escaped(address));
    if name.starts_with("data:image/") {
        return image(&name);
    }
    let find =
        |name: &str| draft.folder.file(name, &["png", "jpg", "jpeg", "svg", "gif", "webp", "pdf"]);
    let Some(file) = find(&name).or_else(|| find(&percent_decode_str(&name).decode_utf8_lossy()))
    else {
        let doubt = format!("{} is not a picture in the statement's folder.", quoted(&name));
        return draft.gap("[Picture not shown]", doubt);
    };
    let is_pdf = extension(&file) == "pdf";
    let number = draft.pictures.iter().position(|it| *it == file).unwrap_or_else(|| {
        draft.pictures.push(file);
        draft.pictures.len() - 1
    });
    let address = format!("{pictures_at}{number}");
    if !is_pdf {
        return image(&address);
    }
    let address = escaped(&address);
    format!(
        "<object data=\"{address}#toolbar=0&amp;navpanes=0&amp;view=Fit\" type=\"application/pdf\" \
         title=\"Figure\"{width}><a href=\"{address}\">Open the figure (PDF)</a></object>"
    )
}
