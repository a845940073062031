//! Reading one file, without following a link, blocking on a pipe or swallowing a huge file.

use std::fs::{self, Metadata};
use std::io::{self, Read};
use std::path::Path;

use crate::text::{self, HEAD_BYTES};
use crate::{Decoded, MAX_FILE_BYTES, SkipReason, decode};

/// Longer than any `#!` line that a kernel accepts, even in UTF-16.
const SHEBANG_BYTES: u64 = 512;

/// The text of a regular file, in the engine's form.
pub(crate) fn read_text(path: &Path) -> Result<String, SkipReason> {
    Ok(decode(&read_text_bytes(path)?).text)
}

/// The same, before it is decoded.
pub(crate) fn read_text_bytes(path: &Path) -> Result<Vec<u8>, SkipReason> {
    let (file, metadata) = open(path)?;
    text_bytes(file, &metadata)
}

pub(crate) fn read_bytes(path: &Path) -> Option<Vec<u8>> {
    let (file, _) = open(path).ok().filter(|(_, metadata)| metadata.is_file())?;
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

pub(super) fn open(path: &Path) -> io::Result<(fs::File, Metadata)> {
    let mut options = fs::File::options();
    // The walk saw a regular file, but it may have been replaced since.
    #[cfg(unix)]
    {
        use rustix::fs::OFlags;
        let flags = (OFlags::NOFOLLOW | OFlags::NONBLOCK).bits().cast_signed();
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, flags);
    }
    let file = options.read(true).open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata))
}

pub(super) fn read_open(file: fs::File, metadata: &Metadata) -> Result<Decoded, SkipReason> {
    Ok(decode(&text_bytes(file, metadata)?))
}

fn text_bytes(file: fs::File, metadata: &Metadata) -> Result<Vec<u8>, SkipReason> {
    if !metadata.is_file() {
        return Err(SkipReason::Special);
    }
    text::check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    if (&file).take(HEAD_BYTES as u64).read_to_end(&mut bytes)? > 0 && text::is_binary(&bytes) {
        return Err(SkipReason::Binary);
    }
    if bytes.len() == HEAD_BYTES {
        file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
        text::check_size(bytes.len() as u64)?;
    }
    Ok(bytes)
}

/// The start of a file's text, for its `#!` line.
pub(super) fn read_start(path: &Path) -> Option<String> {
    let (file, _) = open(path).ok().filter(|(_, metadata)| metadata.is_file())?;
    let mut bytes = Vec::with_capacity(SHEBANG_BYTES as usize);
    file.take(SHEBANG_BYTES).read_to_end(&mut bytes).ok()?;
    (!text::is_binary(&bytes)).then(|| decode(&bytes).text)
}

/// Whether an error says that nothing is at the path.
pub(super) fn is_missing(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}
