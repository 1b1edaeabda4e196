//! Turns a stream of bytes, perhaps gzipped, into a stream of UTF-8.

use std::io::{self, Cursor, Read, Take};
use std::mem;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;

use crate::base::limits::log::{ANY_RATIO_BYTES, GZIP_RATIO};
use crate::base::text::legacy_encoding;
use crate::base::{Action, InputError, Message};

/// How much text is looked at to tell the format and to find the header.
const HEAD: u64 = 1 << 16;
/// How much text, from its first byte that is not ASCII, tells the encoding.
const SAMPLE: u64 = 1 << 20;

type Stream<'a> = Box<dyn Read + Send + 'a>;

pub struct Source<'a> {
    head: Cursor<Vec<u8>>,
    rest: Decoded<'a>,
    lines_end_in_cr: bool,
}

impl<'a> Source<'a> {
    pub fn open(
        mut input: impl Read + Send + 'a,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, InputError> {
        let magic = first(&mut input, 4).map_err(InputError::unreadable)?;
        let packed = match magic[..] {
            [0x1f, 0x8b, ..] => {
                let gzip = MultiGzDecoder::new(Cursor::new(magic).chain(input).take(u64::MAX));
                return Self::uncompressed(Unpacked { gzip, bytes: 0 }, encoding);
            }
            [b'P', b'K', 3, 4] => "a zip archive or a workbook",
            [0xd0, 0xcf, 0x11, 0xe0] => "a workbook",
            [0x28, 0xb5, 0x2f, 0xfd] | [0xfd, b'7', b'z', b'X'] | [b'B', b'Z', b'h', _] => {
                "compressed, but not with gzip"
            }
            _ => return Self::uncompressed(Cursor::new(magic).chain(input), encoding),
        };
        let remedy = "unpack it, or save it as CSV";
        Err(InputError::new(format_args!("this is {packed}"), remedy))
    }

    fn uncompressed(
        input: impl Read + Send + 'a,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, InputError> {
        let mut rest = Decoded {
            stream: match encoding {
                Some(encoding) => decoder(input, encoding),
                None => Box::new(input),
            },
            is_settled: encoding.is_some(),
            guessed: None,
        };
        let mut head = first(&mut rest, HEAD).map_err(InputError::unreadable)?;
        if head.contains(&0) {
            return Err(InputError::new(
                "this is not text, or it is UTF-16 with no byte order mark",
                "save it as CSV or JSON in UTF-8",
            ));
        }
        let lines_end_in_cr = !head.contains(&b'\n') && head.contains(&b'\r');
        if lines_end_in_cr {
            end_lines_in_lf(&mut head);
        }
        Ok(Self { head: Cursor::new(head), rest, lines_end_in_cr })
    }

    pub fn head(&self) -> &[u8] {
        self.head.get_ref()
    }

    pub fn is_json(&self) -> bool {
        match self.head().trim_ascii_start() {
            [b'{', ..] => true,
            // A table's title may begin with a bracket too.
            [b'[', rest @ ..] => !rest.first().is_some_and(u8::is_ascii_alphabetic),
            _ => false,
        }
    }

    pub fn note(&self) -> Option<Message> {
        let name = self.rest.guessed?.name();
        Some(
            Message::new(format_args!("it is not UTF-8, and was read as {name}"))
                .offer("for another encoding", Action::SetEncoding),
        )
    }
}

impl Read for Source<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.head.read(buffer)? {
            0 => self.rest.read(buffer)?,
            count => count,
        };
        if self.lines_end_in_cr {
            end_lines_in_lf(&mut buffer[..count]);
        }
        Ok(count)
    }
}

fn end_lines_in_lf(text: &mut [u8]) {
    for byte in text.iter_mut().filter(|byte| **byte == b'\r') {
        *byte = b'\n';
    }
}

/// A log has no limit of size, so what is bounded is how much a few bytes may unpack to.
struct Unpacked<R> {
    gzip: MultiGzDecoder<Take<R>>,
    bytes: u64,
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.gzip.read(buffer)?;
        self.bytes += count as u64;
        let packed = u64::MAX - self.gzip.get_ref().limit();
        if self.bytes > ANY_RATIO_BYTES.max(packed * GZIP_RATIO) {
            return Err(io::Error::other(InputError::new(
                format_args!("it unpacks to more than {GZIP_RATIO} times its size"),
                "if it is a log after all, unpack it first",
            )));
        }
        Ok(count)
    }
}

/// A log may be ASCII for a million rows, so its encoding is settled where that ends.
struct Decoded<'a> {
    stream: Stream<'a>,
    is_settled: bool,
    guessed: Option<&'static Encoding>,
}

impl Read for Decoded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        if self.is_settled || buffer[..count].is_ascii() {
            return Ok(count);
        }
        let mut rest = mem::replace(&mut self.stream, Box::new(io::empty()));
        let sample = first(&mut buffer[..count].chain(&mut rest), SAMPLE + count as u64)?;
        let encoding = Encoding::for_bom(&sample).map(|it| it.0).or_else(|| {
            self.guessed = legacy_encoding(&sample);
            self.guessed
        });
        self.stream = decoder(Cursor::new(sample).chain(rest), encoding.unwrap_or(UTF_8));
        self.is_settled = true;
        self.stream.read(buffer)
    }
}

fn decoder<'a>(input: impl Read + Send + 'a, encoding: &'static Encoding) -> Stream<'a> {
    let mut builder = DecodeReaderBytesBuilder::new();
    builder.encoding(Some(encoding).filter(|&it| it != UTF_8));
    Box::new(builder.utf8_passthru(true).strip_bom(true).build(input))
}

fn first(input: &mut impl Read, count: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(count).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn not_utf8() -> InputError {
    InputError::new("this is not UTF-8, unlike the rest", "save the whole file in one encoding")
}
