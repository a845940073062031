//! Decides what may be a candidate at all.

use base_db::{Db, File};
use hir_lite::{Flags, ItemRef, Kind};

use crate::profile::Form;
use crate::seed::Seeds;
use crate::standing;

#[derive(Clone, Copy)]
pub(super) struct Admission<'a, 'db> {
    pub(super) db: &'db dyn Db,
    pub(super) seeds: &'a Seeds<'db>,
    pub(super) low_value: LowValue,
}

/// Which tests and assets are admitted.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum LowValue {
    All,
    Named,
}

impl<'db> Admission<'_, 'db> {
    pub(super) fn admits(&self, item: ItemRef<'db>) -> bool {
        let is_code = match item.kind {
            Kind::File => is_script(self.db, item),
            Kind::Module | Kind::Namespace | Kind::Extension => false,
            _ => true,
        };
        let is_inline_test = item.flags.contains(Flags::TEST);
        is_code
            && self.admits_file(item.file)
            && (!is_inline_test || self.asks_for_tests_in(item.file))
    }

    pub(super) fn admits_file(&self, file: File) -> bool {
        !standing::is_low_value_file(self.db, file) || self.asks_for_tests_in(file)
    }

    fn asks_for_tests_in(&self, file: File) -> bool {
        let (db, seeds) = (self.db, self.seeds);
        let mut named = seeds.meant().map(|named| named.item);
        let is_named_place = seeds.names_place(db, file) && seeds.profile.form != Form::Report;
        self.low_value == LowValue::All
            || named.any(|item| item.file == file && standing::is_low_value(db, item))
            || (is_named_place && standing::is_low_value_file(db, file))
    }
}

/// Whether most of a file is top-level code, rather than a header above its definitions.
fn is_script(db: &dyn Db, root: ItemRef<'_>) -> bool {
    let spans = root.children().map(|item| item.span(db));
    let defined: u32 =
        spans.map(|span| span.last_line + 1 - span.doc_line.min(span.last_line)).sum();
    defined * 2 < root.span(db).last_line && !hir_lite::calls(db, root.def()).is_empty()
}
