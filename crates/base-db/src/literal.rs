//! Reads a string of the program's own back as a `&'static str`, for `#[serde(deserialize_with)]`.

use std::collections::BTreeSet;

use parking_lot::Mutex;
use serde::{Deserialize, Deserializer};

/// Serde would try to borrow a field that is spelled `&str`.
pub type Literal = &'static str;

/// Only this build's literals are ever stored, so these are few.
static MET: Mutex<BTreeSet<Literal>> = Mutex::new(BTreeSet::new());

pub fn one<'de, D: Deserializer<'de>>(from: D) -> Result<Literal, D::Error> {
    <&str>::deserialize(from).map(lasting)
}

pub fn optional<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Literal>, D::Error> {
    Ok(Option::<&str>::deserialize(from)?.map(lasting))
}

pub fn list<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Literal>, D::Error> {
    Ok(Vec::<&str>::deserialize(from)?.into_iter().map(lasting).collect())
}

pub fn lasting(text: &str) -> Literal {
    let mut met = MET.lock();
    let literal = met.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    met.insert(literal);
    literal
}
