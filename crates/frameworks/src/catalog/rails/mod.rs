//! Rails, Active Job and Sidekiq.

mod routes;

use hir_lite::{Def, EdgeKind, Kind};

use crate::framework::{Framework, Sign};
use crate::rules::{Callable, CustomFile, Markup, Renders, Runs, Subject};
use crate::scan::{Phase, Scan, Target};
use crate::source::Expr;
use crate::templates;

pub(super) const RAILS: Framework = Framework {
    name: "Rails",
    language: "ruby",
    signs: &[Sign::File("config/routes.rb"), Sign::Source("< ApplicationRecord")],
    rules: &[
        &CustomFile { phase: Phase::Routes, marks: &["routes.draw"], root: routes::draw },
        &CustomFile { phase: Phase::Uses, marks: &["_path", "_url"], root: path_helpers },
        &CustomFile { phase: Phase::Uses, marks: &["Controller"], root: default_views },
        &Renders { marks: &["render"], calls: &["render"] },
        &Markup { endings: &[".erb"], callable: Callable::Unique },
    ],
    prelude: include_str!("prelude.rb"),
};

pub(super) const JOBS: Framework = Framework {
    language: "ruby",
    signs: &[
        Sign::Source("Sidekiq"),
        Sign::Source("ApplicationJob"),
        Sign::Source("ApplicationMailer"),
        Sign::Source("ActionMailer"),
    ],
    rules: &[
        &Runs {
            calls: &[
                ".perform_async",
                ".perform_in",
                ".perform_at",
                ".perform_later",
                ".perform_now",
            ],
            subject: Subject::Job,
        },
        &Runs { calls: &[".deliver_later", ".deliver_now", ".deliver"], subject: Subject::Message },
    ],
    ..Framework::BLANK
};

/// `story_path(story)` names the route `story`.
fn path_helpers(scan: &mut Scan<'_>, root: Expr<'_>) {
    for helper in root.descendants().filter(|it| it.kind() == "identifier") {
        let name = helper.code().strip_suffix("_path").or(helper.code().strip_suffix("_url"));
        if let Some(name) =
            name.filter(|_| helper.bounds().next().is_none() && helper.definition().is_none())
        {
            scan.reach(helper, Target::NamedRoute(name.to_owned()));
        }
    }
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
