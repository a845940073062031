//! From a query to an answer: the call path, and the source that matters, sized to the answer.
//!
//! A query passes once through these modules, and `stages` runs them in order:
//!
//! | Stage | Gives |
//! |---|---|
//! | `query` | the tokens of the text |
//! | `seed` | what they name, and the `profile` that the other stages go by |
//! | `flow` | the chain of calls between those |
//! | `rank` | the chance that anything else is needed |
//! | `collapse` | the files that show only signatures |
//! | `notices` | what could not be found or seen |
//! | `pack` | the lines that are shown |
//! | `leads` | what to ask for next |
//! | `render` | the text of the `plan` that those have made; it decides nothing |
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

mod answer;
mod budget;
mod calls;
mod collapse;
pub mod fitting;
mod flow;
mod leads;
mod lines;
mod literal;
pub mod lookup;
mod memo;
mod notices;
mod pack;
mod plan;
mod profile;
mod query;
mod rank;
mod render;
mod search;
mod seed;
mod stages;
mod standing;
mod trail;
mod units;

pub use crate::answer::{Answer, Detail, FlowStep, Mention, Options, ShownFile, ShownSpan, View};
pub use crate::lines::Lines;
pub use crate::memo::{create_slots, explore, recycle_slots, wants_recycling};
pub use crate::query::MAX_QUERY_CHARS;
pub use crate::trail::Trail;
