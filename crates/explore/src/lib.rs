//! From a query to an answer: the call path, and the source that matters, sized to the answer.
//!
//! Each stage is a module, and `plan` runs them in order: `query` reads the text, `seed` finds what
//! it names, `spine` the path between those, `rank` what else is relevant, `size` which files
//! collapse, and `pack` the lines that fit. `render` decides nothing.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

mod answer;
mod budget;
mod lines;
mod links;
mod literal;
pub mod lookup;
mod memo;
mod notices;
mod pack;
mod plan;
mod pointers;
mod query;
mod rank;
mod render;
mod search;
mod seed;
mod size;
mod spine;
mod standing;

pub use crate::answer::{Answer, Detail, Mention, Options, ShownFile, ShownSpan, Step, View};
pub use crate::memo::{create_slots, explore, recycle_slots, wants_recycling};
pub use crate::query::MAX_QUERY_CHARS;
