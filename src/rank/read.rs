//! Turns the input into chunks of whole lines, parsed and with their words numbered.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::iter::zip;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::fault;
use super::parse::{self, LONGEST_LINE, Line, Text};
use super::problems::Submission;
use super::words::{GROUP, Words};
use crate::base::InputError;
use crate::base::text::counted;
use crate::ranking::User;

/// The submissions that one read brought.
pub struct Chunk {
    pub text: Text,
    pub lines: Vec<Line>,
    /// One for each of `lines`.
    pub submissions: Vec<Submission>,
    /// The number of problems so far.
    pub problems: usize,
}

/// Hands over chunks until the input ends, a line is bad, or `deliver` returns false.
pub fn chunks(input: impl Read, mut deliver: impl FnMut(Chunk) -> bool) -> Result<(), InputError> {
    let mut input = decoded(input).map_err(InputError::unreadable)?;
    let mut reader = Reader::default();
    let mut buffer = vec![0; Text::LONGEST];
    let mut filled = 0;
    loop {
        let arrived = match input.read(&mut buffer[filled..]) {
            Ok(arrived) => arrived,
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Err(error) => return Err(InputError::unreadable(error)),
        };
        filled += arrived;
        let mut whole = memchr::memrchr(b'\n', &buffer[..filled]).map_or(0, |newline| newline + 1);
        // An unfinished line waits for its end, unless none will come or it is already too long.
        if arrived == 0 || filled - whole > LONGEST_LINE {
            whole = filled;
        }
        let (chunk, outcome) = reader.chunk(&buffer[..whole]);
        if !chunk.lines.is_empty() && !deliver(chunk) {
            return Ok(());
        }
        outcome?;
        if arrived == 0 {
            return reader.check_count();
        }
        buffer.copy_within(whole..filled, 0);
        filled -= whole;
    }
}

/// The input as UTF-8, without its byte order mark.
fn decoded<'a>(input: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut input = BufReader::new(input);
    // The decoder waits for three bytes, and a person at a terminal may type fewer.
    Ok(match input.fill_buf()?.first() {
        None => Box::new(io::empty()),
        Some(byte) if byte.is_ascii() => Box::new(input),
        Some(_) => Box::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input),
        ),
    })
}

#[derive(Default)]
struct Reader {
    problems: Words,
    users: Words,
    /// The count line's line number, and what it says.
    count: Option<(u64, u64)>,
    lines_read: u64,
    submissions_read: u64,
}

impl Reader {
    /// Reads whole lines, up to the first bad one.
    fn chunk(&mut self, bytes: &[u8]) -> (Chunk, Result<(), InputError>) {
        let text = Text::new(bytes);
        let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', bytes).count());
        let mut bad = parse::lines(&text, 0, &mut lines).err();
        if let Some(at) = bad
            && self.count.is_none()
            && self.submissions_read == 0
            && lines.is_empty()
            && let Some((count, end)) = parse::count(&text, at)
        {
            self.count = Some((self.line_number(&bytes[..at]), count));
            bad = parse::lines(&text, end, &mut lines).err();
        }

        let submissions = self.submissions(&text, &lines);
        if let Some(unfit) = lines.get(submissions.len()) {
            bad = Some(unfit.problem.start());
            lines.truncate(submissions.len());
        }

        let outcome = bad.map_or(Ok(()), |at| {
            let is_first = self.submissions_read == 0 && lines.is_empty();
            Err(fault::explain(text.line_around(at), is_first)
                .at_line(self.line_number(&bytes[..at])))
        });
        self.lines_read = self.line_number(bytes) - 1;
        self.submissions_read += lines.len() as u64;
        let chunk = Chunk { text, lines, submissions, problems: self.problems.len() };
        (chunk, outcome)
    }

    /// Stops at the first line with a word that is not fit to be echoed.
    fn submissions(&mut self, text: &Text, lines: &[Line]) -> Vec<Submission> {
        let mut submissions = Vec::with_capacity(lines.len());
        let (mut problems, mut users) = ([0; GROUP], [0; GROUP]);
        for lines in lines.chunks(GROUP) {
            let fit =
                (self.problems).number_all(text, lines.iter().map(|it| it.problem), &mut problems);
            let fit =
                (self.users).number_all(text, lines[..fit].iter().map(|it| it.user), &mut users);
            let numbered = zip(&lines[..fit], zip(&problems, &users));
            submissions.extend(numbered.map(|(line, (&problem, &user))| Submission {
                problem,
                user: User::from_index(user),
                time: line.time,
            }));
            if fit < lines.len() {
                break;
            }
        }
        submissions
    }

    /// The number of the line that is reached after the first bytes of the current chunk.
    fn line_number(&self, passed: &[u8]) -> u64 {
        self.lines_read + memchr::memchr_iter(b'\n', passed).count() as u64 + 1
    }

    fn check_count(&self) -> Result<(), InputError> {
        match self.count {
            Some((line, count)) if count != self.submissions_read => {
                let found = counted(self.submissions_read as usize, "submission");
                let cause = format!("the count is {count}, but the input has {found}");
                Err(InputError::new(cause, "correct the count, or leave that line out")
                    .at_line(line))
            }
            _ => Ok(()),
        }
    }
}
