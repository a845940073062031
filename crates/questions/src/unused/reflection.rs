//! Whether a name that is put together as the program runs could be a definition's.

use std::cell::OnceCell;

use base_db::{Db, File, with_prefetch};
use hir_lite::kept::Volume;
use hir_lite::sketch::{Expr, Form, files};
use hir_lite::wiring::HOLE;
use hir_lite::{Def, ItemRef, Name};
use serde::{Deserialize, Serialize};

use super::candidates::is_product_source;
use super::macros;
use super::members::relatives;
use super::rules::{Oddity, Rules};

/// With fewer known letters a pattern fits too much to be heeded in other files.
const MIN_KNOWN_BYTES: usize = 3;

pub(super) struct Reflection<'db> {
    db: &'db dyn Db,
    patterns: OnceCell<Vec<&'db Pattern>>,
}

/// What a file looks up by a name that it does not spell.
#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
struct Lookups {
    patterns: Vec<Pattern>,
    any_member: bool,
    anything: bool,
}

/// What is known of a name.
#[derive(PartialEq, Eq, Serialize, Deserialize)]
struct Pattern {
    start: String,
    end: String,
}

impl<'db> Reflection<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Reflection<'db> {
        Reflection { db, patterns: OnceCell::new() }
    }

    pub(super) fn may_find(&self, item: ItemRef<'_>, rules: &Rules) -> bool {
        let db = self.db;
        let fits = |it: &&Pattern| item.text.starts_with(&it.start) && item.text.ends_with(&it.end);
        if lookups(db, item.file).anything || self.patterns().iter().any(fits) {
            return true;
        }
        if rules.has(Oddity::Preprocessor) {
            return macros::may_paste(db, item);
        }
        let Some(ty) = hir_lite::container(db, item.def()) else { return false };
        let looks_up = |it: Def| lookups(db, it.file).any_member;
        looks_up(item.def()) || relatives(db, ty).into_iter().any(looks_up)
    }

    fn patterns(&self) -> &[&'db Pattern] {
        let db = self.db;
        self.patterns.get_or_init(|| {
            let calling = Rules::all_member_lookups().flat_map(|name| files::calling(db, name));
            let files = &base_db::by_path(db, calling.chain(files::computing_members(db)));
            let all = || files.iter().flat_map(|&file| &lookups(db, file).patterns).collect();
            with_prefetch(db, files, |db, &file| _ = lookups(db, file), all)
        })
    }
}

#[base_db::query(kept = Volume::Unused)]
fn lookups(db: &dyn Db, file: File) -> Lookups {
    let mut lookups = Lookups::default();
    let Some(rules) = Rules::of(db, file) else { return lookups };
    if !is_product_source(db, file) {
        return lookups;
    }
    let is_used = |name: &&str| !hir_lite::spans_named(db, file, Name::new(name)).is_empty();
    lookups.anything = rules.scope_lookups.iter().any(is_used);
    for phrase in Expr::root(db, file).into_iter().flat_map(Expr::descendants) {
        let name = phrase.name();
        match phrase.form() {
            Form::OwnMember => lookups.add(phrase.held()),
            Form::Call if has_computed_name(db, file, phrase) => lookups.add(None),
            // The call of a call's result goes by the name of the first.
            Form::Call if phrase.children().any(|it| it.offset() == phrase.offset()) => {}
            // A parameter or a variable may have the name of a lookup.
            Form::Name if phrase.receiver().is_none() => {}
            Form::Call | Form::Name => {
                let lookup = rules.member_lookups.iter().find(|(known, _)| *known == name);
                if let Some(&(_, position)) = lookup {
                    lookups.add(phrase.arg(position));
                }
            }
            _ => {}
        }
    }
    lookups
}

/// `$this->$name()`, `$this->{"get$name"}()`.
fn has_computed_name(db: &dyn Db, file: File, call: Expr<'_>) -> bool {
    call.receiver().is_some()
        && (call.name().is_empty() || hir_lite::local_at(db, file, call.offset()).is_some())
}

impl Lookups {
    fn add(&mut self, name: Option<Expr<'_>>) {
        let text = name.map_or_else(|| HOLE.to_owned(), Expr::text_or_hole);
        // A name that is spelled whole counts as a use like any other word.
        let (Some((start, _)), Some((_, end))) = (text.split_once(HOLE), text.rsplit_once(HOLE))
        else {
            // A variable may be given another value before it is used.
            self.any_member |= name.is_some_and(|it| !it.is_string());
            return;
        };
        if start.len() + end.len() < MIN_KNOWN_BYTES {
            self.any_member = true;
        } else {
            self.patterns.push(Pattern { start: start.to_owned(), end: end.to_owned() });
        }
    }
}
