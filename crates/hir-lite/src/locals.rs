//! Parameters and local variables, which no other file can name.

use base_db::{Db, File};

use crate::facts::{Local, Section, decode};
use crate::parse;

/// In the order of their declarations.
#[base_db::query(capacity = 16)]
pub fn locals_of(db: &dyn Db, file: File) -> Vec<Local> {
    decode(&parse::section(db, file, Section::Locals))
}

/// The local that is declared or used at an offset.
pub fn local_at(db: &dyn Db, file: File, offset: u32) -> Option<&Local> {
    locals_of(db, file)
        .iter()
        .find(|local| local.scope.touches(offset) && local.is_named_at(offset))
}
