//! Runs rules on one file.

use base_db::{Db, File};
use hir_lite::kept::Volume;
use hir_lite::sketch::{Branch, Expr, Spot};
use hir_lite::wiring::Anchor;
use hir_lite::{Def, ItemRef, TextRange};
use rustc_hash::FxHashSet;

use crate::findings::{Declared, Endpoint, Layer, Piece, Router, Says, Target};
use crate::framework::Framework;
use crate::rule::{self, Phase, RuleId};
use crate::rules::Trail;

pub(crate) struct Scan<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) file: File,
    pub(crate) framework: &'static Framework,
    pub(crate) declared: Declared,
    /// Each with the definition and the offset that it starts from.
    pub(crate) targets: Vec<(Def, u32, Target)>,
    /// The function or the file whose code is being read.
    pub(crate) body: Def,
    /// What the rule that is running has worked out about routers.
    pub(crate) trail: Trail,
    /// Those that add a guard.
    branches: Vec<Branch>,
    /// The one that the call being read is in, and the numbers of those around it.
    branch: (Option<Branch>, Vec<usize>),
    anchors: Vec<(File, TextRange)>,
    held: FxHashSet<Spot>,
}

impl<'db> Scan<'db> {
    fn new(db: &'db dyn Db, file: File) -> Scan<'db> {
        let (declared, targets, trail, branches, branch, anchors, held) = Default::default();
        let (framework, body) = (&Framework::BLANK, Def::root(file));
        Scan {
            db,
            file,
            framework,
            declared,
            targets,
            body,
            trail,
            branches,
            branch,
            anchors,
            held,
        }
    }

    fn run(db: &'db dyn Db, file: File, rules: &[RuleId]) -> Scan<'db> {
        let (mut scan, body) = (Scan::new(db, file), Def::root(file));
        for id in rules {
            let rule = id.rule(db);
            (scan.framework, scan.body, scan.trail) = (id.framework(db), body, Trail::default());
            scan.held.clear();
            scan.branch = Default::default();
            if rule.claims(file.path(db)) {
                rule.file(&mut scan);
            } else if let Some(root) = Expr::root(db, file) {
                rule.root(&mut scan, root);
                // A chain's first call is its innermost.
                let mut calls: Vec<_> = root.descendants().filter(|it| it.is_call()).collect();
                calls.sort_by_key(|call| call.offset());
                calls.into_iter().for_each(|call| rule.call(&mut scan, call));
            }
        }
        scan
    }

    pub(crate) fn root(&self) -> ItemRef<'db> {
        ItemRef::root(self.db, self.file)
    }

    pub(crate) fn say(&mut self, router: Router, says: Says) {
        let Framework { name, base, .. } = *self.framework;
        let framework = if base.is_empty() { name } else { base };
        if let (Says::Guard { .. }, Some(branch)) = (&says, self.branch.0) {
            self.branch.1.push(self.branches.len());
            self.branches.push(branch);
            self.branch.0 = None;
        }
        let branches = self.branch.1.clone();
        self.declared.pieces.push(Piece { router, framework, body: self.body, branches, says });
    }

    /// What is said next is said by this call.
    pub(crate) fn move_to(&mut self, call: Expr<'_>) {
        let call = std::iter::successors(Some(call), |it| it.cause()).last().unwrap_or(call);
        let around = self.branches.iter().enumerate().filter(|(_, branch)| branch.holds(call));
        self.branch = (call.branch(), around.map(|(number, _)| number).collect());
    }

    pub(crate) fn mount(&mut self, router: Router, layer: Layer, child: Router) {
        self.say(router, Says::Mount { child, layer });
    }

    pub(crate) fn route(&mut self, router: Router, endpoint: Endpoint) {
        self.say(router, Says::Route(endpoint));
    }

    /// A route for any method and without a handler, for the caller to fill in.
    pub(crate) fn endpoint(&mut self, registration: Expr<'_>, path: String) -> Endpoint {
        self.endpoint_at(registration.file(), registration.range(), path)
    }

    pub(crate) fn endpoint_at(&mut self, file: File, range: TextRange, path: String) -> Endpoint {
        self.anchors.push((file, range));
        Endpoint {
            framework: self.framework.name,
            methods: Vec::new(),
            path,
            handler: None,
            inline_in: None,
            registration: Anchor {
                file,
                found_in: self.file,
                index: self.anchors.len() as u32 - 1,
            },
            outermost: Vec::new(),
            guards: Vec::new(),
            exemptions: Vec::new(),
            name: None,
            constraints: Vec::new(),
            is_absolute: false,
            is_ordered: false,
            is_guessed: false,
            gets_any_method: false,
        }
    }

    /// The router that an expression makes or holds.
    pub(crate) fn router_at(&mut self, expr: Expr<'_>) -> Router {
        let router = Router::At(expr.spot());
        if self.held.insert(expr.spot()) {
            let holder = self.router_around(expr);
            self.say(router, Says::HeldBy(holder));
        }
        router
    }

    /// What stands for the routes that a function adds without naming a router.
    pub(crate) fn router_of_function(&mut self, function: Expr<'_>) -> Router {
        let is_passed = function.parent().is_some_and(Expr::is_call);
        match function.defined() {
            Some(def) if !is_passed && function.cause().is_none() => Router::Def(def),
            _ => self.router_at(function),
        }
    }

    pub(crate) fn router_around(&mut self, expr: Expr<'_>) -> Router {
        match expr.ancestors().find(|it| it.is_function()) {
            Some(function) => self.router_of_function(function),
            None => Router::Def(expr.owner().def()),
        }
    }

    pub(crate) fn reach(&mut self, from: Expr<'_>, target: Target) {
        self.targets.push((from.owner().def(), from.pointed_at(), target));
    }
}

/// It has no offsets, so what reads it survives an edit to a body.
#[base_db::query]
pub(crate) fn declared(db: &dyn Db, file: File, phase: Phase) -> Declared {
    placed(db, file, phase).0.clone()
}

#[base_db::query(kept = Volume::Declarations)]
fn placed(db: &dyn Db, file: File, phase: Phase) -> (Declared, Vec<(File, TextRange)>) {
    let scan = Scan::run(db, file, rule::reading(db, file, phase));
    (scan.declared, scan.anchors)
}

pub(crate) fn registration(db: &dyn Db, anchor: Anchor) -> TextRange {
    let all = registrations(db, anchor.found_in);
    all.get(anchor.index as usize).map(|it| it.1).unwrap_or_default()
}

pub(crate) fn registrations(db: &dyn Db, file: File) -> &[(File, TextRange)] {
    &placed(db, file, Phase::Routes).1
}

/// What one rule finds that a file asks for, with the definition and the offset that ask.
#[base_db::query(capacity = 4096, kept = Volume::Walks.if_loaded())]
pub(crate) fn asked(db: &dyn Db, file: File, id: RuleId) -> Vec<(Def, u32, Target)> {
    Scan::run(db, file, &[id]).targets
}

/// The part of [`asked`] that is one definition's, for a rule of [`Phase::Keywords`].
pub(crate) fn asked_by(db: &dyn Db, def: Def, id: RuleId) -> Vec<(Def, u32, Target)> {
    let mut scan = Scan { framework: id.framework(db), ..Scan::new(db, def.file) };
    Expr::calls_of(db, def).for_each(|call| id.rule(db).call(&mut scan, call));
    scan.targets
}
