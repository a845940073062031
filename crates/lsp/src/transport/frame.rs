//! Splits the input at its `Content-Length` headers, in bounded memory.
//!
//! After a mistake it looks for the next header instead of trusting a length. That cannot go wrong
//! inside a skipped body: a header ends with a line break, which a JSON string cannot hold.

use std::io::{BufRead, Read};
use std::{fmt, mem};

use lsp_server::ErrorCode;

/// Room for the largest file that is indexed, with the escapes that JSON adds.
const MAX_BODY_BYTES: u64 = 64 << 20;
/// Far more than any real header. Of a longer line only the end is kept.
const MAX_LINE_BYTES: usize = 4 << 10;

const CONTENT_LENGTH: &[u8] = b"content-length:";

/// The bodies in a stream, with one fault for each stretch of it that is not a frame.
pub(super) struct Frames<R> {
    input: R,
    length: Option<u64>,
    in_header: bool,
    /// A fault has been reported, and no body has come since.
    is_lost: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fault {
    NotAHeader,
    NoLength,
    TooLarge,
}

impl<R: BufRead> Iterator for Frames<R> {
    type Item = Result<Vec<u8>, Fault>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let line = self.read_line()?;
            let line = line.trim_ascii();
            if line.is_empty()
                && let Some(length) = self.length.take()
            {
                (self.in_header, self.is_lost) = (false, false);
                return self.read_body(length).map(Ok);
            }
            if let Err(fault) = self.accept(line)
                && !mem::replace(&mut self.is_lost, true)
            {
                return Some(Err(fault));
            }
        }
    }
}

impl<R: BufRead> Frames<R> {
    pub(super) fn new(input: R) -> Frames<R> {
        Frames { input, length: None, in_header: false, is_lost: false }
    }

    /// Takes a line that does not start a body.
    fn accept(&mut self, line: &[u8]) -> Result<(), Fault> {
        let was_in_header = mem::replace(&mut self.in_header, !line.is_empty());
        if line.is_empty() {
            return if was_in_header { Err(Fault::NoLength) } else { Ok(()) };
        }
        // A body has no line end of its own, so a header can follow a stray one on the same line.
        let mut names = line.windows(CONTENT_LENGTH.len());
        let Some(at) = names.rposition(|name| name.eq_ignore_ascii_case(CONTENT_LENGTH)) else {
            return if is_header(line) { Ok(()) } else { Err(Fault::NotAHeader) };
        };
        self.length = None;
        self.length = Some(parse_length(&line[at + CONTENT_LENGTH.len()..])?);
        if at == 0 { Ok(()) } else { Err(Fault::NotAHeader) }
    }

    fn read_line(&mut self) -> Option<Vec<u8>> {
        let mut line = Vec::new();
        while line.last() != Some(&b'\n') {
            line.drain(..line.len().saturating_sub(MAX_LINE_BYTES));
            let mut piece = (&mut self.input).take(MAX_LINE_BYTES as u64);
            if piece.read_until(b'\n', &mut line).ok()? == 0 {
                return None;
            }
        }
        Some(line)
    }

    fn read_body(&mut self, length: u64) -> Option<Vec<u8>> {
        let mut body = Vec::new();
        let read = (&mut self.input).take(length).read_to_end(&mut body).ok()?;
        (read as u64 == length).then_some(body)
    }
}

fn is_header(line: &[u8]) -> bool {
    let name = line.iter().take_while(|&&b| b.is_ascii_alphanumeric() || b == b'-').count();
    name > 0 && line.get(name) == Some(&b':')
}

fn parse_length(value: &[u8]) -> Result<u64, Fault> {
    let digits = str::from_utf8(value.trim_ascii()).map_err(|_| Fault::NoLength)?;
    if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
        return Err(Fault::NoLength);
    }
    digits.parse().ok().filter(|&length| length <= MAX_BODY_BYTES).ok_or(Fault::TooLarge)
}

impl Fault {
    pub(super) fn code(self) -> ErrorCode {
        match self {
            Fault::NotAHeader | Fault::NoLength => ErrorCode::ParseError,
            Fault::TooLarge => ErrorCode::InvalidRequest,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Fault::NotAHeader => write!(f, "expected a Content-Length header"),
            Fault::NoLength => write!(f, "the Content-Length header is missing or not a number"),
            Fault::TooLarge => write!(f, "the message is over {} MiB", MAX_BODY_BYTES >> 20),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn frame(body: &[u8]) -> Vec<u8> {
        [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat()
    }

    /// Reads `input` and then a good frame, which must always come through.
    #[track_caller]
    fn check(input: &str, expected: &[Result<&str, Fault>]) {
        let input = [input.as_bytes(), &frame(b"next")].concat();
        let expected = expected.iter().chain([&Ok("next")]).map(|it| it.map(Vec::from));
        assert_eq!(Frames::new(&input[..]).collect::<Vec<_>>(), expected.collect::<Vec<_>>());
    }

    #[test]
    fn headers_are_read_leniently() {
        check("content-length:2\n\n{}\r\n", &[Ok("{}")]);
        check("Content-Type: a/b\r\nContent-Length: 2\r\nOther: c\r\n\r\n{}", &[Ok("{}")]);
    }

    #[test]
    fn each_mistake_is_reported_once() {
        check("Content-Type: a/b\r\n\r\n{}", &[Err(Fault::NoLength)]);
        check("Content-Length: -2\r\n\r\n{}", &[Err(Fault::NoLength)]);
        check("{\"id\": 1}\n{\"id\": 2}\n", &[Err(Fault::NotAHeader)]);
        check("Content-Length: 1\r\n\r\n{}", &[Ok("{"), Err(Fault::NotAHeader)]);
        check(&"x".repeat(MAX_LINE_BYTES * 3 - 7), &[Err(Fault::NotAHeader)]);
    }

    #[test]
    fn an_oversized_length_swallows_nothing() {
        for length in [(MAX_BODY_BYTES + 1).to_string(), "9".repeat(40)] {
            check(&format!("Content-Length: {length}\r\n\r\n{{}}"), &[Err(Fault::TooLarge)]);
        }
    }

    #[test]
    fn a_body_that_is_cut_short_ends_the_stream() {
        assert_eq!(Frames::new(&b"Content-Length: 9\r\n\r\n{}"[..]).next(), None);
    }

    fn junk() -> impl Strategy<Value = Vec<u8>> {
        let header = "(Content-Length: (x|-1|99999999999)?|Content-Type: a)?(\r?\n){0,2}";
        let piece = prop_oneof![vec(any::<u8>(), 0..20), header.prop_map(String::into_bytes)];
        // The bar keeps random digits from completing a header.
        vec(piece, 0..4).prop_map(|pieces| pieces.join(&b'|'))
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn every_body_survives_junk_and_short_reads(
            parts in vec((junk(), vec(any::<u8>(), 0..60)), 0..8),
            read_size in 1..40_usize,
        ) {
            let input: Vec<_> =
                parts.iter().flat_map(|(junk, body)| [junk.clone(), frame(body)].concat()).collect();
            let frames: Vec<_> =
                Frames::new(BufReader::with_capacity(read_size, &input[..])).collect();
            let bodies: Vec<_> = frames.iter().flatten().collect();
            prop_assert_eq!(&bodies, &parts.iter().map(|(_, body)| body).collect::<Vec<_>>());
            let with_junk = parts.iter().filter(|(junk, _)| !junk.is_empty()).count();
            prop_assert!(frames.len() - bodies.len() <= with_junk);
        }
    }
}
