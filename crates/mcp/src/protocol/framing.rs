//! Splits a byte stream into messages, and writes messages to one.

use std::io::{self, BufRead, Read, Write};

use serde_json::Value;

/// Far above any real request, which is a question and not a file, yet cheap to hold in memory.
pub(super) const MAX_MESSAGE_BYTES: usize = 4 << 20;

pub(super) enum Frame {
    Message(Vec<u8>),
    /// A line over the limit, which was skipped without being kept.
    Oversized,
}

/// Reads the next line that is not blank, or `None` at the end of the input.
pub(super) fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Frame>> {
    loop {
        let mut line = Vec::new();
        if input.take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > MAX_MESSAGE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            return Ok(Some(Frame::Oversized));
        }
        // PowerShell puts a byte order mark before what it pipes.
        if line.starts_with(BYTE_ORDER_MARK) {
            line.drain(..BYTE_ORDER_MARK.len());
        }
        if !line.trim_ascii().is_empty() {
            return Ok(Some(Frame::Message(line)));
        }
    }
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

pub(super) fn write_frame(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)?;
    output.flush()
}
