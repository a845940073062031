//! Half of a surrogate pair is valid in JSON as JavaScript writes it, and in no Rust string.

/// Puts the replacement character in the place of each.
pub fn replace_lone_surrogates(json: &str) -> String {
    const ESCAPE_BYTES: usize = r"\u0000".len();
    let unit_at = |at: usize| {
        u16::from_str_radix(json.get(at..at + ESCAPE_BYTES)?.strip_prefix(r"\u")?, 16).ok()
    };
    let mut repaired = json.to_owned();
    let mut next = 0;
    for (at, _) in json.match_indices('\\') {
        if at < next {
            continue;
        }
        next = at + r"\\".len();
        match (unit_at(at), unit_at(at + ESCAPE_BYTES)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => next = at + 2 * ESCAPE_BYTES,
            (Some(0xd800..0xe000), _) => repaired.replace_range(at..at + ESCAPE_BYTES, r"\ufffd"),
            _ => {}
        }
    }
    repaired
}
