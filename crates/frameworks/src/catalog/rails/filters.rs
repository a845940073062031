//! The `before_action`s of controllers, of their bases and of their concerns.

use base_db::{Db, File};
use hir_lite::sketch::Expr;
use hir_lite::wiring::Guard;
use hir_lite::{Def, Kind};

use crate::lineage;
use crate::rules::guards;

/// The macros of libraries that add a filter of their own name.
const MACROS: [&str; 4] = [
    "http_basic_authenticate_with",
    "load_and_authorize_resource",
    "authorize_resource",
    "protect_from_forgery",
];

/// Those that run for an action, the base classes' first.
pub(super) fn before(db: &dyn Db, class: Def, action: &str) -> Vec<Guard> {
    let mut guards: Vec<Guard> = Vec::new();
    for filter in stated_for(db, class) {
        let covers = filter.covers(action);
        let earlier = guards.iter().position(|it| it.text == filter.name);
        match (filter.effect, earlier, covers) {
            (Effect::Skips, Some(at), Some(true)) => drop(guards.remove(at)),
            (Effect::Skips, Some(at), None) => guards[at].is_certain = false,
            (Effect::Skips | Effect::Calls, ..) => {}
            // One of the same name takes the place of the earlier, whichever actions it is for.
            (Effect::Adds, ..) => {
                guards.retain(|it| it.text != filter.name);
                let guard = Guard::new(&filter.name, lineage::method(db, class, &filter.name));
                let guard = Guard { is_certain: covers.is_some(), ..guard };
                guards.extend((covers != Some(false)).then_some(guard));
            }
        }
    }
    guards
}

/// In order, with each call of a macro of the project replaced by what that says.
fn stated_for(db: &dyn Db, class: Def) -> Vec<Filter> {
    let (mut files, mut types) = (Vec::new(), Vec::new());
    add_files(db, class, &mut files, &mut types);
    let all = || files.iter().flat_map(|&file| filters_in(db, file));
    let is_of_other_class = |it: Def| it.item(db).kind == Kind::Class && !types.contains(&it);
    let is_macro = |it: Def| it.item(db).kind.is_callable();
    let mut filters = Vec::new();
    for stated in all().filter(|it| !is_macro(it.owner) && !is_of_other_class(it.owner)) {
        if stated.effect != Effect::Calls {
            filters.push(stated.clone());
            continue;
        }
        let inside = all().filter(|it| is_macro(it.owner) && it.owner.item(db).text == stated.name);
        filters.extend(inside.map(|it| it.called_by(stated)));
    }
    filters
}

/// Its base class's, then its concerns', then its own.
fn add_files(db: &dyn Db, ty: Def, files: &mut Vec<File>, seen: &mut Vec<Def>) {
    if seen.contains(&ty) {
        return;
    }
    seen.push(ty);
    let mut bases = hir_lite::supertypes(db, ty).to_vec();
    bases.sort_by_key(|it| it.item(db).kind != Kind::Class);
    bases.into_iter().for_each(|base| add_files(db, base, files, seen));
    files.extend((!files.contains(&ty.file)).then_some(ty.file));
}

#[derive(Clone, PartialEq, Eq)]
struct Filter {
    name: String,
    effect: Effect,
    only: Option<Vec<String>>,
    except: Vec<String>,
    /// Whether it has a condition, or a list of actions that cannot be read.
    is_doubtful: bool,
    /// The class, the concern or the macro that it is written in.
    owner: Def,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Adds,
    Skips,
    /// Any other call in a class's body, which may be of a macro of the project.
    Calls,
}

impl Filter {
    /// `None` if that cannot be told.
    fn covers(&self, action: &str) -> Option<bool> {
        let has = |list: &Vec<String>| list.iter().any(|it| it == action);
        let is_listed = self.only.as_ref().is_none_or(has) && !has(&self.except);
        (!is_listed || !self.is_doubtful).then_some(is_listed)
    }

    /// A macro passes on the actions that it is given.
    fn called_by(&self, call: &Filter) -> Filter {
        Filter {
            only: call.only.clone().or(self.only.clone()),
            except: [&call.except[..], &self.except].concat(),
            is_doubtful: self.is_doubtful || call.is_doubtful,
            ..self.clone()
        }
    }
}

#[base_db::query]
fn filters_in(db: &dyn Db, file: File) -> Vec<Filter> {
    let mut filters = Vec::new();
    for call in Expr::root(db, file).into_iter().flat_map(Expr::descendants) {
        let is_filter = call.is_call()
            && ["before_action", "around_action"].iter().any(|it| call.name().ends_with(it));
        let is_statement =
            call.parent().is_some_and(|it| it.parent().is_none()) && !call.name().is_empty();
        if !is_filter && !is_statement {
            continue;
        }
        let lists = ["only", "except"].map(|label| Some(texts(call.option(&[label])?)));
        let is_doubtful = lists.contains(&Some(None))
            || call.option(&["if", "unless"]).is_some()
            || call.branch().is_some();
        let [only, except] = lists.map(Option::flatten);
        let effect = match call.name() {
            name if is_filter && name.starts_with("skip") => Effect::Skips,
            name if is_filter || MACROS.contains(&name) => Effect::Adds,
            _ => Effect::Calls,
        };
        let (name, except, owner) =
            (call.name().to_owned(), except.unwrap_or_default(), call.owner().def());
        let filter = Filter { name, effect, only, except, is_doubtful, owner };
        if !is_filter {
            filters.push(filter);
            continue;
        }
        let names = call.args().into_iter().filter_map(Expr::text);
        let names = names.chain(call.block().map(|it| guards::guard(it).text));
        filters.extend(names.map(|name| Filter { name, ..filter.clone() }));
    }
    filters
}

fn texts(list: Expr<'_>) -> Option<Vec<String>> {
    list.each().into_iter().map(Expr::text).collect()
}
