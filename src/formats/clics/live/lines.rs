//! Bytes that arrive in pieces, as lines of text. It keeps at most one line, of bounded length.

use encoding_rs::{Decoder, UTF_8};

use crate::formats::clics::feed::FeedWatch;

pub struct Line {
    pub number: usize,
    /// None if it was too long to keep.
    pub text: Option<String>,
}

pub struct Lines {
    /// A byte order mark overrides its UTF-8.
    decoder: Decoder,
    ended: usize,
    /// None while the rest of a line that is too long goes by.
    unended: Option<String>,
}

impl Default for Lines {
    fn default() -> Self {
        Self { decoder: UTF_8.new_decoder(), ended: 0, unended: Some(String::new()) }
    }
}

impl Lines {
    /// The lines that these bytes end, or make too long.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Line> {
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.expect("a piece is far smaller than memory"));
        let _ = self.decoder.decode_to_string(bytes, &mut text, false);

        let mut lines = Vec::new();
        for piece in text.split_inclusive('\n') {
            let number = self.ended + 1;
            let overflows = |line: &mut String| line.len() + piece.len() > FeedWatch::LONGEST_LINE;
            if self.unended.take_if(overflows).is_some() {
                lines.push(Line { number, text: None });
            }
            if let Some(line) = &mut self.unended {
                line.push_str(piece);
            }
            if piece.ends_with('\n') {
                self.ended = number;
                let kept = self.unended.replace(String::new());
                lines.extend(kept.map(|text| Line { number, text: Some(text) }));
            }
        }
        lines
    }

    /// What has come of the next line.
    pub fn unended(&self) -> &str {
        self.unended.as_deref().unwrap_or_default()
    }

    /// The next line, if it lacks nothing but its line break.
    pub fn take_unended(&mut self, is_whole: impl Fn(&str) -> bool) -> Option<Line> {
        let text = self.unended.as_mut().filter(|text| is_whole(text)).map(std::mem::take)?;
        Some(Line { number: self.ended + 1, text: Some(text) })
    }
}
