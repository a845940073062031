//! What a framework is, and which of them a workspace uses.

use base_db::{Content, Db, File, LanguageTag};
use hir_lite::LanguageSet;
use hir_lite::kept::{Premise, Volume};
use rustc_hash::FxHashMap;

use crate::rule::{Phase, Rule};
use crate::sign::Sign;
use crate::text::manifests;

pub(crate) struct Framework {
    /// Empty for what is part of a platform.
    pub(crate) name: &'static str,
    /// The framework whose routers it adds to, if not its own.
    pub(crate) base: &'static str,
    /// The language of the prelude. The rules read every language of its ecosystem.
    pub(crate) language: &'static str,
    /// Any one of them shows that a workspace uses it.
    pub(crate) signs: &'static [Sign],
    pub(crate) rules: &'static [&'static dyn Rule],
    /// Source that declares the few types which a project's own pass through.
    pub(crate) prelude: &'static str,
}

impl Framework {
    pub(crate) const BLANK: Framework =
        Framework { name: "", base: "", language: "", signs: &[], rules: &[], prelude: "" };

    /// `None` if this build lacks its language.
    pub(crate) fn ecosystem(&self, db: &dyn Db) -> Option<&'static str> {
        let languages = LanguageSet::of(db);
        Some(languages.get(languages.named(self.language)?)?.spec().ecosystem)
    }

    /// Whether a file is in its ecosystem. One without a language reads all source.
    pub(crate) fn reads(&self, db: &dyn Db, file: File) -> bool {
        self.reader(db)(file)
    }

    /// [`Self::reads`], for many files.
    pub(crate) fn reader<'db>(&self, db: &'db dyn Db) -> impl Fn(File) -> bool + use<'db> {
        let specs = LanguageSet::of(db).0.iter().map(|language| language.spec());
        let ecosystem = self.ecosystem(db);
        let read =
            specs.filter(|spec| self.language.is_empty() || Some(spec.ecosystem) == ecosystem);
        let tags: Vec<_> = read.map(|spec| LanguageTag(spec.name)).collect();
        move |file| file.language(db).is_some_and(|tag| tags.contains(&tag))
    }

    fn shows(&self, db: &dyn Db, sign: Sign) -> bool {
        match sign {
            Sign::Package(name) if manifests::packages(db).iter().any(|it| it == name) => true,
            _ => sign.files(db).into_iter().any(self.reader(db)),
        }
    }
}

#[salsa::input(singleton)]
struct Installed {
    /// Each with the file of its prelude.
    frameworks: Vec<(&'static Framework, Option<File>)>,
}

pub(crate) fn install(db: &dyn Db, frameworks: Vec<&'static Framework>) {
    let with_prelude = |framework: &'static Framework| {
        let (language, deprioritized) = (Some(LanguageTag(framework.language)), false);
        let content = Content::in_memory(framework.prelude.into());
        let file = || File::new(db, "".into(), language, content, deprioritized);
        (framework, (!framework.prelude.is_empty()).then(file))
    };
    let frameworks = frameworks.into_iter().map(with_prelude).collect();
    _ = Installed::builder(frameworks).durability(salsa::Durability::HIGH).new(db);
}

/// Positions among those that are installed.
pub(crate) fn in_use(db: &dyn Db) -> &[usize] {
    Premise::Frameworks.stands_for(|| shown(db))
}

#[base_db::query(kept = Volume::Frameworks)]
fn shown(db: &dyn Db) -> Vec<usize> {
    let all = Installed::get(db).frameworks(db);
    let mut used: Vec<usize> = (0..all.len()).filter(|&index| is_shown(db, index, ())).collect();
    let mut rules = used.iter().flat_map(|&index| all[index].0.rules);
    if rules.any(|rule| rule.phase() == Phase::Routes) {
        let follows_routes = |&index: &usize| matches!(all[index].0.signs, [Sign::Routes]);
        used.extend((0..all.len()).filter(follows_routes));
    }
    used
}

/// A query of its own, so that an edit has only some frameworks looked for again.
#[base_db::query(returns(copy))]
fn is_shown(db: &dyn Db, index: usize, _: ()) -> bool {
    let (framework, _) = Installed::get(db).frameworks(db)[index];
    framework.ecosystem(db).is_some() && framework.signs.iter().any(|&it| framework.shows(db, it))
}

pub(crate) fn at(db: &dyn Db, index: usize) -> &'static Framework {
    Installed::get(db).frameworks(db)[index].0
}

/// By ecosystem.
#[base_db::query]
pub(crate) fn preludes(db: &dyn Db) -> FxHashMap<&'static str, Vec<File>> {
    let mut preludes = FxHashMap::<_, Vec<_>>::default();
    for &index in in_use(db) {
        let (framework, prelude) = Installed::get(db).frameworks(db)[index];
        if let Some((ecosystem, file)) = framework.ecosystem(db).zip(prelude) {
            preludes.entry(ecosystem).or_default().push(file);
        }
    }
    preludes
}
