//! Fields that are named by keywords and strings: `Order.objects.filter(owner__name=x).update(status=y)`.

use base_db::Db;
use hir_lite::sketch::{Entry, Expr};
use hir_lite::{Access, Def, Kind, Name};

use crate::clue::Clue;
use crate::findings::Target;
use crate::lineage;
use crate::rule::{Phase, Rule};
use crate::scan::Scan;
use crate::sign::Sign;

/// What stands between the fields of a path through relations.
const STEP: &str = "__";
/// What a model's name ends in, in lower case, as a relation of the model that it refers to.
const REVERSE: &str = "_set";

/// The methods of one library's models and queries. Each list has its names apart by spaces.
pub(crate) struct Keywords {
    /// Those whose keywords are set. Constructing a type sets its keywords too.
    pub(crate) writes: &'static str,
    /// Those whose keywords are compared.
    pub(crate) reads: &'static str,
    /// Those whose strings are the names of fields.
    pub(crate) listing: &'static str,
    /// The functions that take the model as their first argument, and compare their keywords.
    pub(crate) finders: &'static str,
}

impl Keywords {
    pub(crate) const CONSTRUCTIONS: Keywords =
        Keywords { writes: "", reads: "", listing: "", finders: "" };

    fn subject(&self, call: Expr<'_>) -> Option<(Def, Access)> {
        let db = call.db();
        let is_type = |def: &Def| def.item(db).kind.is_type();
        if has(self.finders, call) {
            return Some((call.arg(0)?.definition().filter(is_type)?, Access::Read));
        }
        if has(self.writes, call) || has(self.reads, call) || has(self.listing, call) {
            let access = if has(self.writes, call) { Access::Write } else { Access::Read };
            let related =
                || call.chain().find_map(|it| reversed(db, it.name().strip_suffix(REVERSE)?));
            return Some((call.receiver_type().or_else(related)?, access));
        }
        let may_construct = call.name().starts_with(char::is_uppercase) || call.name() == "new";
        let named = if call.name() == "new" { call.receiver()? } else { call };
        Some((may_construct.then(|| named.definition())?.filter(is_type)?, Access::Write))
    }
}

impl Rule for Keywords {
    fn phase(&self) -> Phase {
        Phase::Keywords
    }

    fn signs(&self) -> Vec<Sign> {
        vec![Sign::Any]
    }

    fn call(&self, scan: &mut Scan<'_>, call: Expr<'_>) {
        let mut keys = labels(call);
        if has(self.listing, call) {
            // After the name of a field may come its value.
            let count =
                if has(self.writes, call) || has(self.reads, call) { 1 } else { usize::MAX };
            keys.extend(call.args().into_iter().take(count).filter(|it| it.is_string()));
        }
        let Some((model, access)) = (!keys.is_empty()).then(|| self.subject(call)).flatten() else {
            return;
        };
        for key in keys.into_iter().filter(|key| !is_parameter(call, model, key.label())) {
            add_path(scan, call.owner().def(), key, model, access);
        }
    }

    fn clues(&self, db: &dyn Db, def: Def) -> Vec<Clue> {
        let item = def.item(db);
        let is_field = item.kind.is_value() && item.parent().is_some_and(|it| it.kind.is_type());
        is_field.then(|| Clue::text(&item.text)).into_iter().collect()
    }
}

fn has(names: &str, call: Expr<'_>) -> bool {
    names.split_whitespace().any(|it| it == call.name())
}

/// Its keywords, and the keys of the maps that it is given.
fn labels(call: Expr<'_>) -> Vec<Expr<'_>> {
    let is_map = |it: &Entry<'_>| it.label.is_none_or(|label| label.label().ends_with("defaults"));
    let maps = call.entries().into_iter().filter(|it| it.value.is_collection() && is_map(it));
    let inner = maps.flat_map(|it| it.value.entries()).filter_map(|it| it.label);
    call.entries()
        .into_iter()
        .filter_map(|it| it.label)
        .chain(inner.filter(|it| it.is_string()))
        .collect()
}

/// Whether a keyword goes to a constructor or a method of the project, and so to no field.
fn is_parameter(call: Expr<'_>, model: Def, keyword: &str) -> bool {
    let db = call.db();
    let members = lineage::of(db, model).into_iter().flat_map(|it| hir_lite::members(db, it));
    let mut callees = members.map(|it| it.item(db));
    callees.any(|it| {
        (it.kind == Kind::Constructor || it.text == call.name())
            && it.params.iter().any(|it| it.label == Some(Name::new(keyword)))
    })
}

fn add_path(scan: &mut Scan<'_>, from: Def, key: Expr<'_>, model: Def, access: Access) {
    let db = scan.db;
    // A minus sorts the other way.
    let path = key.label().trim_start_matches('-');
    let start = if key.is_string() { key.pointed_at() } else { key.offset() };
    let mut offset = start + (key.label().len() - path.len()) as u32;
    let mut holder = Some(model);
    for step in path.split(STEP) {
        let Some(ty) = holder else { return };
        let field = lineage::field(db, ty, step);
        if let Some(field) = field {
            scan.targets.push((from, offset, Target::Field(field, access)));
        }
        holder = field.map_or_else(|| reversed(db, step), |it| Expr::type_in(db, it));
        offset += (step.len() + STEP.len()) as u32;
    }
}

/// The one model whose name this is in lower case.
fn reversed(db: &dyn Db, name: &str) -> Option<Def> {
    let (first, rest) = name.split_at_checked(1)?;
    let mut models = hir_lite::definitions(db, Name::new(&(first.to_uppercase() + rest))).to_vec();
    models.retain(|&it| lineage::derives_from(db, it, &["Model"]));
    models.pop().filter(|_| models.is_empty())
}
