//! From source to meaning: definitions, imports, light types, calls and families.
//!
//! Each language lowers its syntax to the same facts, and one resolver reads those, lazily: nothing
//! here resolves the whole workspace. This crate does no IO and knows nothing of users' queries.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

// A build with fewer languages uses less of what is there for all of them.
#![cfg_attr(not(feature = "default"), allow(dead_code, unused_imports))]

mod def;
mod facts;
pub mod fixture;
mod graph;
mod hierarchy;
mod index;
mod lang;
mod lower;
mod name;
pub mod paths;
mod resolve;
pub mod search;
mod stores;
mod syntax;

pub use crate::def::{
    Def, ItemRef, defining_file_count, defining_files, definition_count, definitions,
    files_with_problems, is_unique, problem,
};
pub use crate::facts::{Flags, Item, ItemSpan, Kind, Problem, SiteId, SiteSpan, TextRange};
pub use crate::graph::{
    Edge, EdgeKind, Resolution, calls, dispatch_targets, edges_at, file_edges, mention_count,
    mentioning_files, references, unbound_uses, unresolved_calls, uses_in, uses_of,
};
pub use crate::hierarchy::{
    container, family, implementations, implementers, implementing_file_count, members, overridden,
    supertypes,
};
pub use crate::index::{
    FileUpdate, IndexWriter, Summary, all_files, places, source_count, spellings,
};
pub use crate::lang::{classify, is_component, is_test_file, language_named, language_names};
pub use crate::name::Name;
pub use crate::syntax::{PreviousParse, parse_only};
