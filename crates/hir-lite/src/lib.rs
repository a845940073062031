//! From source to meaning: definitions, imports, light types, calls and families.
//!
//! Each language lowers its syntax to the same facts, and one resolver reads those, lazily: nothing
//! here resolves the whole workspace. This crate names no language, and knows nothing of users' queries.
//!
//! Salsa takes a query's lone argument to be a struct of its own, and interns the arguments only
//! when there are several. So a query of one plain value has a second parameter, `_: ()`.
//!
//! This crate is internal to codegraph and has no stable API: depend on `codegraph-ide`.

#![warn(clippy::disallowed_methods)]

mod aliases;
mod containers;
mod def;
mod edge;
mod extract;
pub mod facts;
mod gap;
mod graph;
mod hierarchy;
pub mod index;
mod indirect;
pub mod installed;
pub mod kept;
mod language;
mod locals;
pub mod lower;
mod name;
mod named;
mod parse;
pub mod paths;
mod resolve;
pub mod search;
pub mod sketch;
pub mod soundness;
pub mod spec;
mod stores;
pub mod syntax;
pub mod tokens;
mod variant;
pub mod wiring;

pub use crate::containers::{container, members};
pub use crate::def::{
    Def, ItemRef, defining_file_count, defining_files, definition_count, definitions,
    files_with_problems, is_unique, problem,
};
pub use crate::edge::{Edge, EdgeKind, Resolution};
pub use crate::extract::{Extractor, Lowering, Summary};
pub use crate::facts::{
    Access, Flags, Item, ItemSpan, Kind, Local, LocalKind, Problem, SiteId, SiteSpan, TextRange,
    Visibility,
};
pub use crate::gap::{Gaps, Limit, Partial};
pub use crate::graph::{
    calls, dispatch_targets, edges_at, file_edges, files_mentioning, import_lines, indirect_uses,
    may_dispatch, mention_count, mentioning_files, nearest_mentioning_files, references,
    resolved_at, sites_named, spans_named, unbound_uses, unresolved_calls, uses_in,
};
pub use crate::hierarchy::{
    family, implementations, implementers, implementing_file_count, overridden, supertypes,
};
pub use crate::index::{
    FileUpdate, IndexWriter, LostIndex, StoredFiles, all_files, places, source_count, spellings,
};
pub use crate::language::{
    FileKind, Language, LanguageSet, Libraries, Module, install_libraries, is_component,
    is_peripheral_path, is_read_by_name, is_test_file, is_test_folder, language_of, reads_manifest,
};
pub use crate::locals::{local_at, locals_of};
pub use crate::name::Name;
pub use crate::parse::specifiers;
pub use crate::resolve::{Misfit, Outcome, imported_files};
pub use crate::spec::Spec;
pub use crate::syntax::PreviousParse;
pub use crate::variant::variant;
