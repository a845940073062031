//! Runs the rules of the frameworks in use on one file.

use std::cell::LazyCell;

use base_db::{Db, File};
use hir_lite::wiring::{Anchor, Guard, Request};
use hir_lite::{Def, EdgeKind, ItemRef, Name, TextRange};

use crate::framework::{self, Framework};
use crate::source::{Expr, Source};

/// One shape of wiring.
pub(crate) trait Rule: Sync {
    fn phase(&self) -> Phase;

    /// It reads the syntax of a source file that has one of these texts.
    fn marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a wire of its own may start in some product code. It spares parsing the file.
    fn may_start_in(&self, _code: &str) -> bool {
        true
    }

    /// Whether the project has anything for its wires to lead to.
    fn has_targets(&self, _db: &dyn Db) -> bool {
        true
    }

    fn reach(&self) -> Reach {
        Reach::Anything
    }

    fn call<'s>(&self, _scan: &mut Scan<'_>, _call: Expr<'s>) {}

    fn root<'s>(&self, _scan: &mut Scan<'_>, _root: Expr<'s>) {}

    /// Whether it has something to say of a file at this path, without its syntax.
    fn claims(&self, _path: &str) -> bool {
        false
    }

    fn file(&self, _scan: &mut Scan<'_>) {}
}

/// What the wires of a rule can lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reach {
    /// What a key stands for: a handler, a listener or a template.
    Keyed,
    Values,
    Anything,
}

/// What a rule finds. Each is asked for on its own, and may rest on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Phase {
    Routes,
    Listeners,
    Uses,
}

/// What routes are added to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Router {
    /// A variable, a function, a type or a file.
    Def(Def),
    /// One without a name that other files know, by its number in its file.
    Local(File, u32),
}

/// A statement about a router. Those of a file are in the order in which they take effect.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) router: Router,
    pub(crate) framework: &'static str,
    pub(crate) says: Says,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Says {
    Route(Endpoint),
    /// It has another under a prefix.
    Mount {
        child: Router,
        prefix: String,
        guards: Vec<Guard>,
    },
    /// It puts this before all its paths. Several are alternatives.
    Prefix(String),
    /// For its routes under a prefix: all of them, or those that come later.
    Guard {
        guard: Guard,
        prefix: String,
        only_later: bool,
    },
    /// Unless it is mounted itself, it is wherever this definition is.
    HeldBy(Def),
    /// Every route of the framework starts with this, but those that are excepted.
    Global {
        prefix: String,
        except: Vec<String>,
    },
    /// The version of its routes that have none of their own, or with no router that of all.
    Version {
        version: String,
        is_default: bool,
    },
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Endpoint {
    pub(crate) method: Option<&'static str>,
    pub(crate) path: String,
    pub(crate) handler: Option<Def>,
    pub(crate) registration: Anchor,
    pub(crate) guards: Vec<Guard>,
    pub(crate) name: Option<String>,
    /// Whether the path leaves out the prefixes of its own router.
    pub(crate) is_absolute: bool,
    pub(crate) wide: Vec<String>,
}

/// What ties a sender to its listeners.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Channel {
    pub(crate) kind: EdgeKind,
    pub(crate) name: &'static str,
}

/// A definition that runs for a key. It is in the file that says so.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Listener {
    pub(crate) channel: Channel,
    pub(crate) key: Name,
    /// `None` if the key is the name of a type.
    pub(crate) spelling: Option<String>,
    pub(crate) def: Def,
}

/// What a place in code or in a template asks for.
pub(crate) enum Target {
    Def(EdgeKind, Def),
    Key(Channel, String),
    Request(Request),
    NamedRoute(String),
}

#[derive(Default, PartialEq, Eq)]
pub(crate) struct Declared {
    pub(crate) pieces: Vec<Piece>,
    pub(crate) listeners: Vec<Listener>,
}

pub(crate) struct Scan<'db> {
    pub(crate) db: &'db dyn Db,
    pub(crate) file: File,
    pub(crate) framework: &'static Framework,
    pub(crate) declared: Declared,
    /// Each with the definition and the offset that it starts from.
    pub(crate) targets: Vec<(Def, u32, Target)>,
    anchors: Vec<TextRange>,
    locals: Vec<TextRange>,
}

impl<'db> Scan<'db> {
    pub(crate) fn run(db: &'db dyn Db, file: File, phase: Phase) -> Scan<'db> {
        let (declared, framework) = (Declared::default(), &Framework::BLANK);
        let mut scan = Scan {
            db,
            file,
            framework,
            declared,
            targets: Vec::new(),
            anchors: Vec::new(),
            locals: Vec::new(),
        };
        for (framework, rule) in rules(db, phase).filter(|(_, rule)| rule.claims(file.path(db))) {
            scan.framework = framework;
            rule.file(&mut scan);
        }
        let reading = marked_rules(db, file, phase);
        if !reading.is_empty() {
            Source::read(db, file, |root| scan.read(root, &reading));
        }
        scan
    }

    fn read(&mut self, root: Expr<'_>, rules: &[(&'static Framework, &'static dyn Rule)]) {
        let mut calls: Vec<_> = root.descendants().filter(|expr| expr.is_call()).collect();
        calls.sort_by_cached_key(|call| call.offset());
        for &(framework, rule) in rules {
            self.framework = framework;
            rule.root(self, root);
            calls.iter().for_each(|&call| rule.call(self, call));
        }
    }

    pub(crate) fn root(&self) -> ItemRef<'db> {
        ItemRef::root(self.db, self.file)
    }

    pub(crate) fn say(&mut self, router: Router, says: Says) {
        self.declared.pieces.push(Piece { router, framework: self.framework.name, says });
    }

    pub(crate) fn mount(&mut self, router: Router, prefix: String, child: Router) {
        self.say(router, Says::Mount { child, prefix, guards: Vec::new() });
    }

    /// A route for any method and without a handler, for the caller to fill in.
    pub(crate) fn endpoint(&mut self, registration: TextRange, path: String) -> Endpoint {
        self.anchors.push(registration);
        let registration = Anchor { file: self.file, index: self.anchors.len() as u32 - 1 };
        let (guards, wide) = (Vec::new(), Vec::new());
        Endpoint {
            method: None,
            path,
            handler: None,
            registration,
            guards,
            name: None,
            is_absolute: false,
            wide,
        }
    }

    /// The router that an expression makes.
    pub(crate) fn local(&mut self, expr: Expr<'_>) -> Router {
        let known = self.locals.iter().position(|&range| range == expr.range());
        let router = Router::Local(self.file, known.unwrap_or(self.locals.len()) as u32);
        if known.is_none() {
            self.locals.push(expr.range());
            self.say(router, Says::HeldBy(expr.owner().def()));
        }
        router
    }

    pub(crate) fn reach(&mut self, from: Expr<'_>, target: Target) {
        self.targets.push((from.owner().def(), from.offset(), target));
    }
}

pub(crate) fn rules(
    db: &dyn Db,
    phase: Phase,
) -> impl Iterator<Item = (&'static Framework, &'static dyn Rule)> {
    let all = framework::all_in_use(db).flat_map(|it| it.rules.iter().map(move |&rule| (it, rule)));
    all.filter(move |(_, rule)| rule.phase() == phase)
}

/// Those that read the syntax of a file.
pub(crate) fn marked_rules(
    db: &dyn Db,
    file: File,
    phase: Phase,
) -> Vec<(&'static Framework, &'static dyn Rule)> {
    let marked = marked_positions(db, file, phase);
    let all = rules(db, phase).enumerate();
    all.filter(|(position, _)| marked.contains(position)).map(|(_, rule)| rule).collect()
}

#[salsa::tracked]
fn marked_positions(db: &dyn Db, file: File, phase: Phase) -> Vec<usize> {
    let text = LazyCell::new(|| base_db::file_text(db, file));
    let is_marked = |framework: &Framework, rule: &dyn Rule| {
        framework.reads(db, file)
            && rule.marks().iter().any(|mark| text.contains(mark))
            && rule.has_targets(db)
    };
    let all = rules(db, phase).enumerate();
    all.filter(|&(_, (framework, rule))| is_marked(framework, rule)).map(|(at, _)| at).collect()
}

/// The product source that the rules of a phase may have something to say of, by path.
#[salsa::tracked]
pub(crate) fn files(db: &dyn Db, phase: Phase, _: ()) -> Vec<File> {
    let mut files = Vec::new();
    for (framework, rule) in rules(db, phase) {
        let marked = rule.marks().iter().flat_map(|mark| framework::files_with_words(db, mark));
        files.extend(marked.filter(|&file| framework.reads(db, file)));
    }
    files.extend(claimed(db, phase, ()));
    files.retain(|&file| !hir_lite::is_test_file(db, file));
    files.sort_by_cached_key(|file| file.path(db));
    files.dedup();
    files
}

#[salsa::tracked]
fn claimed(db: &dyn Db, phase: Phase, _: ()) -> Vec<File> {
    let rules: Vec<_> = rules(db, phase).collect();
    let is_claimed = |file: &File| rules.iter().any(|(_, rule)| rule.claims(file.path(db)));
    hir_lite::all_files(db).iter().copied().filter(is_claimed).collect()
}

/// It has no offsets, so what reads it survives an edit to a body.
#[salsa::tracked]
pub(crate) fn declared(db: &dyn Db, file: File, phase: Phase) -> Declared {
    let Declared { pieces, listeners } = &placed(db, file, phase).0;
    Declared { pieces: pieces.clone(), listeners: listeners.clone() }
}

#[salsa::tracked]
fn placed(db: &dyn Db, file: File, phase: Phase) -> (Declared, Vec<TextRange>) {
    let scan = Scan::run(db, file, phase);
    (scan.declared, scan.anchors)
}

pub(crate) fn lines(db: &dyn Db, Anchor { file, index }: Anchor) -> (u32, u32) {
    let range = placed(db, file, Phase::Routes).1.get(index as usize).copied().unwrap_or_default();
    let lines = base_db::line_index(db, file);
    (lines.line_of(range.start) + 1, lines.line_of(range.end) + 1)
}
