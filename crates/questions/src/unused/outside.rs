//! Whether something outside the project could reach a definition that nothing in it names.

use base_db::{Db, File};
use hir_lite::facts::ItemId;
use hir_lite::kept::Volume;
use hir_lite::sketch::{Expr, Form};
use hir_lite::{Def, Flags, ItemRef, Kind, TextRange, Visibility};

use super::exports::Modules;
use super::members;
use super::reflection::Reflection;
use super::rules::{Exports, Oddity, Rules};

/// What a framework, a supertype's user, an importer, a macro, the compiler or another language may use.
const ANNOUNCED: Flags = Flags::ATTRIBUTED
    .union(Flags::OVERRIDE)
    .union(Flags::DEFAULT_EXPORT)
    .union(Flags::EXTERN)
    .union(Flags::IMPLICIT)
    .union(Flags::IN_MACRO);
/// What is in these is offered to whoever includes them.
const HEADER_ENDINGS: [&str; 10] =
    [".h", ".hh", ".hpp", ".hxx", ".h++", ".cuh", ".inl", ".ipp", ".tpp", ".tcc"];

pub(super) struct Outside<'db> {
    db: &'db dyn Db,
    modules: Modules<'db>,
    reflection: Reflection<'db>,
}

impl<'db> Outside<'db> {
    pub(super) fn new(db: &'db dyn Db) -> Outside<'db> {
        Outside { db, modules: Modules::new(db), reflection: Reflection::new(db) }
    }

    /// `false` only where that can be shown.
    pub(super) fn may_reach(&self, def: Def) -> bool {
        let db = self.db;
        let Some(rules) = Rules::of(db, def.file) else { return true };
        is_announced(db, def, ())
            || self.is_in_sight(def.item(db), rules)
            || is_part_of_more(db, def, ())
            || self.reflection.may_find(def.item(db), rules)
    }

    fn is_in_sight(&self, item: ItemRef<'db>, rules: &Rules) -> bool {
        let db = self.db;
        if rules.has(Oddity::Preprocessor) && is_offered(db, item) {
            return true;
        }
        if item.kind.is_type() {
            return self.is_type_in_sight(item, rules);
        }
        let is_added = item.receiver.is_some() && !item.flags.contains(Flags::SCOPED_EXTENSION);
        if is_added || item.parent().is_some_and(|it| it.kind.is_type() || it.receiver.is_some()) {
            return members::may_be_called(db, item, rules, &self.modules);
        }
        rules.visibility(item) > rules.hidden_functions && self.modules.may_export(item, rules)
    }

    fn is_type_in_sight(&self, ty: ItemRef<'db>, rules: &Rules) -> bool {
        // A subtype may be found by what it extends, and a type be there for what it holds.
        let is_subtype = !ty.supertypes.is_empty() && ty.kind != Kind::Interface;
        let shared = Flags::PARTIAL | Flags::TRANSPARENT | Flags::UNLISTED_ACCESS;
        let holds_more = ty.flags.intersects(shared)
            || ty.children().any(|member| {
                member.flags.intersects(ANNOUNCED | Flags::STATIC) || member.receiver.is_some()
            });
        if is_subtype || holds_more {
            return true;
        }
        match ty.parent() {
            Some(outer) if outer.kind.is_type() || outer.kind == Kind::Extension => {
                Some(ty.visibility) > rules.sealed_methods
                    || outer.flags.contains(Flags::ATTRIBUTED)
            }
            // It may add to a type that another module declares.
            Some(outer) if outer.kind != Kind::File && rules.exports == Exports::Loaded => true,
            _ if ty.visibility <= rules.hidden_types => false,
            // Where a type cannot be hidden from scanning in its package, no export can either.
            _ if rules.hidden_types < rules.hidden_functions => true,
            _ => self.modules.may_export(ty, rules),
        }
    }
}

/// Whether it has an attribute or a keyword that speaks to someone else, or its block has.
#[base_db::query(returns(copy), kept = Volume::Unused)]
fn is_announced(db: &dyn Db, def: Def, _: ()) -> bool {
    let item = def.item(db);
    let has = |oddity| Rules::of(db, def.file).is_some_and(|rules| rules.has(oddity));
    let is_marked_block = |outer: ItemRef<'_>| {
        !outer.kind.is_type() && outer.flags.intersects(Flags::ATTRIBUTED | Flags::EXTERN)
    };
    item.flags.intersects(ANNOUNCED)
        || item.ancestors().skip(1).any(is_marked_block)
        || (has(Oddity::CommentDirectives) && has_directive(db, item))
        || (has(Oddity::CommentAnnotations) && has_annotation(db, item))
        || has_marked_parameter(db, item)
}

/// The attribute of a parameter can make a listener of its function: `on(@Observes Start event)`.
fn has_marked_parameter(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let mut parameters = Expr::within(db, item.def()).filter(|it| it.form() == Form::Parameter);
    parameters.any(|parameter| parameter.children().any(Expr::is_attribute))
}

/// An annotation differs from a tag such as `@param` in being a class, which has a capital.
fn has_annotation(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let comment = crate::source::documentation(db, item);
    comment
        .split('@')
        .skip(1)
        .any(|tag| tag.trim_start_matches('\\').starts_with(char::is_uppercase))
}

/// A directive differs from a comment in having no space after its mark.
fn has_directive(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let lines = base_db::line_index(db, item.file);
    let above = (0..item.span(db).first_line.saturating_sub(1)).rev().map(|it| lines.line(it));
    let mut comments = above.map_while(|line| line.strip_prefix("//"));
    comments.any(|comment| comment.starts_with(char::is_alphabetic))
}

/// Whether a header has it, or a library's template may find it by the type of an argument.
fn is_offered(db: &dyn Db, item: ItemRef<'_>) -> bool {
    let path = item.file.path(db);
    let is_header = HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending));
    let is_own_type =
        |name| hir_lite::definitions(db, name).iter().any(|def| def.item(db).kind.is_type());
    let takes_own_type = || item.params.iter().filter_map(|it| it.ty.name()).any(is_own_type);
    let is_overloadable = item.kind == Kind::Function && !path.ends_with(".c");
    (is_header && item.visibility > Visibility::Private) || (is_overloadable && takes_own_type())
}

/// Whether it is more than a declaration: an argument, a member given to an object, or one of
/// several in a statement.
#[base_db::query(returns(copy), kept = Volume::Unused)]
fn is_part_of_more(db: &dyn Db, def: Def, _: ()) -> bool {
    let item = def.item(db);
    let (span, lines) = (item.span(db), base_db::line_index(db, item.file));
    let is_attached =
        TextRange { start: 0, end: span.name.start }.slice(lines.text()).ends_with('.');
    if is_attached && !item.flags.contains(Flags::STATES_VISIBILITY) {
        return true;
    }
    let takes_it = |phrase: Expr<'_>| {
        // In Ruby, a keyword of visibility is a call.
        phrase.form() == Form::Call
            && !phrase.name().starts_with("private")
            && phrase.range().start < span.name.start
            && span.name.start < phrase.range().end
    };
    let names = name_starts(db, item.file);
    let from = &names[names.partition_point(|&(start, _)| start < span.range.start)..];
    let mut inside = from.iter().take_while(|&&(start, _)| start < span.range.end);
    let is_sibling =
        |&(_, id): &(u32, ItemId)| id != item.id && item.at(id).parent() == item.parent();
    Expr::around(db, item.file, span.name.start).any(takes_it) || inside.any(is_sibling)
}

/// Where the name of each item of a file starts, in order.
#[base_db::query(capacity = 64)]
fn name_starts(db: &dyn Db, file: File) -> Vec<(u32, ItemId)> {
    let items = ItemRef::root(db, file).file_items();
    let mut starts: Vec<_> = items.map(|item| (item.span(db).name.start, item.id)).collect();
    starts.sort_unstable();
    starts
}
