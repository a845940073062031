//! Rails, Active Job and Sidekiq.

mod filters;
mod inflections;
mod routes;

use base_db::Db;
use hir_lite::sketch::{Expr, Form};
use hir_lite::{Def, EdgeKind, Kind};

use crate::clue::Clue;
use crate::findings::Target;
use crate::framework::Framework;
use crate::rules::{
    Callable, Custom, Keywords, Links, Markup, Renders, Runs, Subject, named_route,
};
use crate::scan::Scan;
use crate::sign::Sign;
use crate::templates;

pub(super) const RAILS: Framework = Framework {
    name: "Rails",
    base: "",
    language: "ruby",
    signs: &[Sign::File("config/routes.rb"), Sign::Name("ApplicationRecord")],
    rules: &[
        &Custom {
            signs: &[Sign::Call("routes.draw")],
            root: routes::draw,
            clues: routes::clues,
            ..Custom::ROUTES
        },
        &Custom { signs: &[Sign::Any], root: path_helpers, clues: helper_clues, ..Custom::USES },
        &Custom {
            signs: &[Sign::Ending("_controller.rb")],
            root: default_views,
            clues: view_clues,
            ..Custom::USES
        },
        &Renders {
            signs: &[Sign::Call("render"), Sign::Call("render_to_string")],
            calls: &["render"],
        },
        &Markup { endings: &[".erb"], callable: Callable::Unique },
        &Links(&[".erb"]),
        &Keywords {
            writes: "create create! build update update! update_all update_column update_columns \
                update_attribute assign_attributes find_or_create_by find_or_create_by! increment! \
                decrement! toggle! insert upsert",
            reads: "where not find_by find_by! exists? find_or_initialize_by",
            listing: "order pluck pick select group sum minimum maximum update_column update_attribute \
                increment! decrement! toggle! validates",
            finders: "",
        },
    ],
    prelude: include_str!("prelude.rb"),
};

pub(super) const JOBS: Framework = Framework {
    language: "ruby",
    signs: &[
        Sign::Name("Sidekiq"),
        Sign::Name("ApplicationJob"),
        Sign::Name("ApplicationMailer"),
        Sign::Name("ActionMailer"),
    ],
    rules: &[
        &Runs {
            calls: &["perform_async", "perform_in", "perform_at", "perform_later", "perform_now"],
            subject: Subject::Job,
        },
        &Runs { calls: &["deliver_later", "deliver_now", "deliver"], subject: Subject::Message },
    ],
    ..Framework::BLANK
};

const HELPER_ENDINGS: [&str; 2] = ["_path", "_url"];

/// `story_path(story)` names the route `story`.
fn path_helpers(scan: &mut Scan<'_>, root: Expr<'_>) {
    for helper in root.descendants().filter(|it| matches!(it.form(), Form::Name | Form::Call)) {
        if let Some(name) = HELPER_ENDINGS.iter().find_map(|it| helper.name().strip_suffix(it))
            && helper.bound().is_none()
            && helper.definition().is_none()
        {
            scan.reach(helper, named_route(helper, name));
        }
    }
}

fn helper_clues(db: &dyn Db, def: Def) -> Vec<Clue> {
    let names = crate::table::handled_by(db, def).into_iter().filter_map(|it| it.name.as_ref());
    names.flat_map(|name| HELPER_ENDINGS.map(|end| Clue::Name(format!("{name}{end}")))).collect()
}

fn view_clues(db: &dyn Db, def: Def) -> Vec<Clue> {
    templates::stem_of(db, def).map(|action| Clue::Name(action.to_owned())).into_iter().collect()
}

/// An action renders the view of its own name.
fn default_views(scan: &mut Scan<'_>, _: Expr<'_>) {
    let (db, path) = (scan.db, scan.file.path(scan.db));
    let Some((_, own)) =
        path.strip_suffix("_controller.rb").and_then(|it| it.split_once("controllers/"))
    else {
        return;
    };
    for action in scan.root().file_items().filter(|item| item.kind == Kind::Method) {
        let views = templates::named(db, scan.file, &format!("views/{own}/{}", action.text));
        for view in views.into_iter().filter(|view| !view.path(db).contains("/_")) {
            let target = Target::Def(EdgeKind::Template, Def::root(view));
            scan.targets.push((action.def(), action.span(db).name.start, target));
        }
    }
}
