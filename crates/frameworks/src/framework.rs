//! What a framework is, and which of them a workspace uses.

use base_db::{Content, Db, File, LanguageTag};
use hir_lite::search::{self, Term, words};
use hir_lite::{LanguageSet, places};
use rustc_hash::FxHashMap;

use crate::scan::Rule;

/// The files with most of a sign's words that are read for the sign itself.
const MAX_FILES_CHECKED: usize = 24;

pub(crate) struct Framework {
    /// Empty for what is part of a platform.
    pub(crate) name: &'static str,
    /// The language of the prelude. The rules read every language of its ecosystem.
    pub(crate) language: &'static str,
    /// Any one of them shows that a workspace uses it.
    pub(crate) signs: &'static [Sign],
    pub(crate) rules: &'static [&'static dyn Rule],
    /// Source that declares the few types which a project's own pass through.
    pub(crate) prelude: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Sign {
    /// Some source has this text.
    Source(&'static str),
    /// A `package.json` or an import has this name in quotes.
    Package(&'static str),
    /// A source file's path ends like this.
    File(&'static str),
    /// Some framework with routes is in use.
    Routes,
}

impl Framework {
    pub(crate) const BLANK: Framework =
        Framework { name: "", language: "", signs: &[], rules: &[], prelude: "" };

    /// `None` if this build lacks its language.
    pub(crate) fn ecosystem(&self, db: &dyn Db) -> Option<&'static str> {
        let languages = LanguageSet::of(db);
        Some(languages.get(languages.named(self.language)?)?.spec().ecosystem)
    }

    /// Whether a file is in its ecosystem. One without a language reads all source.
    pub(crate) fn reads(&self, db: &dyn Db, file: File) -> bool {
        let Some(language) = hir_lite::language_of(db, file) else { return false };
        self.language.is_empty() || self.ecosystem(db) == Some(language.spec().ecosystem)
    }

    fn shows(&self, db: &dyn Db, sign: Sign) -> bool {
        match sign {
            Sign::Source(text) => self.source_has(db, text, &[text]),
            Sign::Package(name) => {
                let quoted = [format!("\"{name}\""), format!("'{name}'")];
                packages(db).iter().any(|listed| listed == name)
                    || (packages(db).is_empty()
                        && self.source_has(db, name, &[&quoted[0], &quoted[1]]))
            }
            Sign::File(ending) => {
                let files = places::files_named(db, hir_lite::paths::file_name(ending));
                files.iter().any(|file| file.path(db).ends_with(ending))
            }
            Sign::Routes => false,
        }
    }

    fn source_has(&self, db: &dyn Db, words: &str, spellings: &[&str]) -> bool {
        let mut files = files_with_words(db, words);
        files.retain(|&file| self.reads(db, file));
        files.sort_by_cached_key(|&file| (hir_lite::is_test_file(db, file), file.path(db)));
        files.iter().take(MAX_FILES_CHECKED).any(|&file| {
            let text = base_db::file_text(db, file);
            spellings.iter().any(|spelling| text.contains(spelling))
        })
    }
}

/// The source files that have all the words of a text, in no order.
pub(crate) fn files_with_words(db: &dyn Db, text: &str) -> Vec<File> {
    let mut terms: Vec<Term> = words(text).filter_map(Term::of).collect();
    terms.sort_by_key(|&term| search::file_count(db, term));
    let with = |&term: &Term| search::files_with_term(db, term).into_iter().map(|(file, _)| file);
    let mut files: Vec<File> = terms.first().into_iter().flat_map(with).collect();
    for term in terms.iter().skip(1) {
        if !files.is_empty() {
            let having: rustc_hash::FxHashSet<File> = with(term).collect();
            files.retain(|file| having.contains(file));
        }
    }
    files
}

/// The keys of every `package.json` whose value is a version.
#[salsa::tracked]
fn packages(db: &dyn Db) -> Vec<String> {
    let dependency = regex::Regex::new(r#""([^"\n]+)" *: *"(?:[\^~>=0-9*]|latest|[a-z]+:)"#);
    let dependency = dependency.expect("the tests compile it");
    let mut manifests = places::files_named(db, "package.json");
    manifests.retain(|&file| !hir_lite::is_test_file(db, file));
    let mut names = Vec::new();
    for text in manifests.into_iter().map(|file| base_db::file_text(db, file)) {
        names.extend(dependency.captures_iter(&text).map(|found| found[1].to_owned()));
    }
    names.sort_unstable();
    names.dedup();
    names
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
#[salsa::tracked]
pub(crate) fn in_use(db: &dyn Db) -> Vec<usize> {
    let all = Installed::get(db).frameworks(db);
    let mut used: Vec<usize> = (0..all.len()).filter(|&index| is_shown(db, index, ())).collect();
    let mut rules = used.iter().flat_map(|&index| all[index].0.rules);
    if rules.any(|rule| rule.phase() == crate::scan::Phase::Routes) {
        let follows_routes = |&index: &usize| matches!(all[index].0.signs, [Sign::Routes]);
        used.extend((0..all.len()).filter(follows_routes));
    }
    used
}

/// A query of its own, so that an edit has only some frameworks looked for again.
#[salsa::tracked(returns(copy))]
fn is_shown(db: &dyn Db, index: usize, _: ()) -> bool {
    let (framework, _) = Installed::get(db).frameworks(db)[index];
    framework.ecosystem(db).is_some() && framework.signs.iter().any(|&it| framework.shows(db, it))
}

pub(crate) fn all_in_use(db: &dyn Db) -> impl Iterator<Item = &'static Framework> {
    in_use(db).iter().map(move |&index| Installed::get(db).frameworks(db)[index].0)
}

/// By ecosystem.
#[salsa::tracked]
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
