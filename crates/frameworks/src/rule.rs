//! What a rule is, and which files each rule in use reads.

use base_db::{Db, File};
use hir_lite::Def;
use hir_lite::kept::Volume;
use hir_lite::sketch::Expr;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::clue::{self, Clue};
use crate::framework::{self, Framework};
use crate::scan::Scan;
use crate::sign::Sign;

/// One shape of wiring.
pub(crate) trait Rule: Sync {
    fn phase(&self) -> Phase;

    /// It reads the sketch of a source file that has one of these.
    fn signs(&self) -> Vec<Sign> {
        Vec::new()
    }

    fn call(&self, _scan: &mut Scan<'_>, _call: Expr<'_>) {}

    fn root(&self, _scan: &mut Scan<'_>, _root: Expr<'_>) {}

    /// Whether it has something to say of a file at this path, which need not be source.
    fn claims(&self, _path: &str) -> bool {
        false
    }

    /// Whether the files that it claims are no source.
    fn reads_settings(&self) -> bool {
        false
    }

    fn file(&self, _scan: &mut Scan<'_>) {}

    /// Which of its files may lead to a definition, or register it as a handler: those that fit a
    /// clue. Wires from any other are dropped in both directions, so the two always agree.
    fn clues(&self, db: &dyn Db, def: Def) -> Vec<Clue> {
        match self.phase() {
            Phase::Routes => clue::to_registration(db, def),
            Phase::Listeners | Phase::Uses | Phase::Keywords => vec![Clue::Any],
        }
    }
}

/// What a rule finds. Each is asked for on its own, and may rest on those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Phase {
    Routes,
    Listeners,
    Uses,
    /// The uses of fields, which only some questions need. Such a rule reads all source and claims
    /// no file. It reads each call by itself, which speaks for the definition around it.
    Keywords,
}

impl Phase {
    /// Those that make wires.
    pub(crate) const ASKING: [Phase; 2] = [Phase::Uses, Phase::Keywords];
}

/// A rule of a framework that is in use.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct RuleId {
    framework: usize,
    position: usize,
}

impl RuleId {
    pub(crate) fn framework(self, db: &dyn Db) -> &'static Framework {
        framework::at(db, self.framework)
    }

    pub(crate) fn rule(self, db: &dyn Db) -> &'static dyn Rule {
        self.framework(db).rules[self.position]
    }
}

#[base_db::query]
pub(crate) fn all(db: &dyn Db, phase: Phase, _: ()) -> Vec<RuleId> {
    let mut ids = Vec::new();
    for &framework in framework::in_use(db) {
        for (position, rule) in framework::at(db, framework).rules.iter().enumerate() {
            if rule.phase() == phase {
                ids.push(RuleId { framework, position });
            }
        }
    }
    ids
}

/// A query of its own, so that a sign in one file has no other scanned again.
#[base_db::query]
pub(crate) fn reading(db: &dyn Db, file: File, phase: Phase) -> Vec<RuleId> {
    let has_sign = |id| phase == Phase::Keywords || signed_files(db, id, ()).contains(&file);
    let is_signed = |id: RuleId| id.framework(db).reads(db, file) && has_sign(id);
    let reads = |&id: &RuleId| claims(db, id.rule(db), file) || is_signed(id);
    all(db, phase, ()).iter().copied().filter(reads).collect()
}

/// The source whose sketch a rule reads. Tests only ask for things, and provide none.
#[base_db::query]
pub(crate) fn signed_files(db: &dyn Db, id: RuleId, _: ()) -> FxHashSet<File> {
    let (framework, rule) = (id.framework(db), id.rule(db));
    let reads = framework.reader(db);
    let signed = rule.signs().into_iter().flat_map(|sign| sign.files(db));
    let mut files: FxHashSet<File> = signed.filter(|&file| reads(file)).collect();
    if !Phase::ASKING.contains(&rule.phase()) {
        files.retain(|&file| !hir_lite::is_test_file(db, file));
    }
    files
}

#[base_db::query(kept = Volume::RouteTable)]
pub(crate) fn claimed_files(db: &dyn Db, id: RuleId, _: ()) -> Vec<File> {
    let rule = id.rule(db);
    if !rule.signs().is_empty() {
        return Vec::new();
    }
    let all = match rule.phase() {
        Phase::Uses | Phase::Keywords => text_search::all_files(db),
        _ if rule.reads_settings() => base_db::text_files(db),
        Phase::Routes | Phase::Listeners => hir_lite::all_files(db),
    };
    all.iter().copied().filter(|&file| claims(db, rule, file)).collect()
}

fn claims(db: &dyn Db, rule: &dyn Rule, file: File) -> bool {
    rule.claims(file.path(db)) && !hir_lite::is_test_file(db, file)
}

/// Those that any rule of a phase reads, by path.
#[base_db::query]
pub(crate) fn files(db: &dyn Db, phase: Phase, _: ()) -> Vec<File> {
    let mut files = Vec::new();
    for &id in all(db, phase, ()) {
        files.extend(signed_files(db, id, ()));
        files.extend(claimed_files(db, id, ()));
    }
    base_db::by_path(db, files)
}
