//! zstd, with one context for each thread, since making one costs more than a small value does.

use std::cell::RefCell;

use zstd::bulk::{Compressor, Decompressor};

/// The fastest of the ordinary levels.
const LEVEL: i32 = 1;
/// A frame's header takes what compression could save of fewer bytes.
const MIN_COMPRESSED_BYTES: usize = 96;

thread_local! {
    static COMPRESSOR: RefCell<Option<Compressor<'static>>> =
        RefCell::new(Compressor::new(LEVEL).ok());
    static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default();
}

/// A frame with `bytes`, then `plain` as it is, and last the length of that frame. Hashes belong in
/// `plain`, since they would spoil the compression of what is beside them.
pub fn packed(bytes: &[u8], plain: &[u8]) -> Vec<u8> {
    let frame = compressed(bytes).filter(|frame| frame.len() < bytes.len());
    let length = frame.as_ref().map_or(0, Vec::len) as u32;
    [frame.as_deref().unwrap_or(bytes), plain, &length.to_le_bytes()].concat()
}

/// Both parts of what was [`packed`], one after the other.
pub fn unpacked(packed: &[u8]) -> Option<Vec<u8>> {
    let (parts, &length) = packed.split_last_chunk()?;
    let (frame, plain) = parts.split_at_checked(u32::from_le_bytes(length) as usize)?;
    if frame.is_empty() {
        return Some(plain.to_vec());
    }
    let length = zstd::zstd_safe::get_frame_content_size(frame).ok()??;
    let mut bytes = Vec::with_capacity(length as usize + plain.len());
    DECOMPRESSOR.with_borrow_mut(|it| it.decompress_to_buffer(frame, &mut bytes)).ok()?;
    bytes.extend(plain);
    Some(bytes)
}

fn compressed(bytes: &[u8]) -> Option<Vec<u8>> {
    if bytes.len() < MIN_COMPRESSED_BYTES {
        return None;
    }
    COMPRESSOR.with_borrow_mut(|compressor| compressor.as_mut()?.compress(bytes).ok())
}
