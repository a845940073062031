//! hir-lite
