//! Definitions that nothing uses. People delete what this lists, so it lists one only where it can
//! show that nothing outside the project could call it.
//!
//! | Module | Its job |
//! |---|---|
//! | `candidates` | The definitions that are judged at all |
//! | `names` | Which of their names live code leads to |
//! | `outside` | Whether something outside could reach a definition |
//! | `members`, `exports`, `reflection` | The same for a member, an export, and a computed name |
//! | `macros` | The same for a name that the preprocessor pastes together |
//! | `named_paths` | The modules that strings and settings name |
//! | `packages` | Whether other projects may depend on a package |
//! | `rules` | What each language lets outside code see |

mod candidates;
mod exports;
mod macros;
mod members;
mod named_paths;
mod names;
mod outside;
mod packages;
mod reflection;
mod rules;

use base_db::Db;
use hir_lite::{Def, Flags, ItemRef, Visibility};
use rustc_hash::FxHashSet;

use self::names::{Life, Names};
use self::outside::Outside;
use crate::page::{self, Page};
use crate::{Error, SkippedFile, Symbol, elsewhere, uses};

/// How much `Snapshot::unused` lists.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UnusedOptions {
    /// The most definitions in each list; by default, all.
    pub limit: Option<usize>,
}

/// The answer of `Snapshot::unused`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
#[non_exhaustive]
pub struct Unused {
    /// Those whose name stands nowhere else in the project, or only in others of this list. By path.
    pub definitions: Vec<Symbol>,
    /// Those that only tests lead to, by path.
    pub only_in_tests: Vec<Symbol>,
    /// How many the first list has without the limit.
    pub total: usize,
    /// How many the second has.
    pub total_only_in_tests: usize,
    /// How many more are named nowhere else, and not listed since something outside may call them.
    pub held_back: usize,
    /// The files that were not searched, any of which may use what is listed.
    pub not_searched: Vec<SkippedFile>,
}

#[derive(Default, PartialEq, Eq)]
struct Verdicts {
    dead: Vec<Symbol>,
    only_in_tests: Vec<Symbol>,
    held_back: Vec<Def>,
}

/// The functions and types that nothing in the project uses, and nothing outside it could.
pub fn unused(db: &dyn Db, options: &UnusedOptions) -> Result<Unused, Error> {
    let mut unused = unused_in(db, |_| true)?;
    if let Some(limit) = options.limit {
        unused.definitions.truncate(limit);
        unused.only_in_tests.truncate(limit);
    }
    Ok(unused)
}

/// Those in the files whose path is wanted.
pub(crate) fn unused_in(db: &dyn Db, is_wanted: impl Fn(&str) -> bool) -> Result<Unused, Error> {
    crate::require_source(db)?;
    let all = all_unused(db);
    let wanted = |symbols: &[Symbol]| -> Vec<Symbol> {
        symbols.iter().filter(|symbol| is_wanted(&symbol.location.path)).cloned().collect()
    };
    let (definitions, only_in_tests) = (wanted(&all.dead), wanted(&all.only_in_tests));
    Ok(Unused {
        total: definitions.len(),
        total_only_in_tests: only_in_tests.len(),
        definitions,
        only_in_tests,
        held_back: all.held_back.iter().filter(|def| is_wanted(def.file.path(db))).count(),
        not_searched: text_search::gaps::unsearched_code(db).map(SkippedFile::new).collect(),
    })
}

#[base_db::query]
fn all_unused(db: &dyn Db) -> Verdicts {
    let candidates = candidates::all(db);
    let mut names = Names::read(db, &candidates);
    let candidates: Vec<_> = candidates.into_iter().map(|(def, _)| def).collect();
    let entry_points = candidates::entry_points(db, &candidates);
    entry_points.into_iter().for_each(|def| names.keep(def));

    let mut unreached = candidates;
    unreached.retain(|&def| names.life(def) != Life::Live);
    let outside = Outside::new(db);
    let mut held_back = Vec::new();
    let judge_all = || {
        for &def in &unreached {
            // What an earlier one has kept needs no verdict of its own, unless it is counted.
            let is_counted = !names.stands_elsewhere(def);
            if (is_counted || names.life(def) != Life::Live) && outside.may_reach(def) {
                names.keep(def);
                if is_counted {
                    held_back.push(def);
                }
            }
        }
    };
    base_db::with_prefetch(db, &unreached, |db, &def| _ = def.item(db), judge_all);

    // A type is listed for its members, and a function for its prototype.
    let with_life = |life: Life| -> FxHashSet<Def> {
        unreached.iter().copied().filter(|&def| names.life(def) == life).collect()
    };
    let is_own_entry = |def: Def, listed: &FxHashSet<Def>| {
        let item = def.item(db);
        !item.flags.contains(Flags::DECLARATION)
            && !item.ancestors().skip(1).any(|outer| listed.contains(&outer.def()))
    };
    let symbols = |listed: &FxHashSet<Def>| {
        uses::symbols(db, listed.iter().copied().filter(|&def| is_own_entry(def, listed)))
    };
    let (dead, tested) = (with_life(Life::Dead), with_life(Life::Tested));
    held_back.retain(|&def| is_own_entry(def, &dead));
    Verdicts { dead: symbols(&dead), only_in_tests: symbols(&tested), held_back }
}

/// Whether code in another package could name an item.
pub(crate) fn is_exported(item: ItemRef<'_>) -> bool {
    let is_hidden_by_custom = item.text.starts_with('_') && !item.text.ends_with("__");
    let is_local = item.ancestors().skip(1).any(|outer| outer.kind.is_callable());
    item.visibility >= Visibility::Protected && !is_local && !is_hidden_by_custom
}

impl Unused {
    /// Whether any definition is listed.
    pub fn found(&self) -> bool {
        self.total + self.total_only_in_tests > 0
    }

    /// The answer as plain text of at most `max_chars` characters.
    pub fn render(&self, max_chars: Option<usize>) -> String {
        Page::fit(
            max_chars,
            crate::Gaps::NONE,
            self.definitions.len().max(self.only_in_tests.len()),
            |page, shown| {
                let lists = [
                    (&self.definitions, self.total, "that no live code uses"),
                    (&self.only_in_tests, self.total_only_in_tests, "that only tests use"),
                ];
                for (symbols, total, what) in lists {
                    let listed = &symbols[..shown.min(symbols.len())];
                    page.paragraph(format_args!(
                        "# {} {what}",
                        page::share(listed.len(), total, "definition")
                    ));
                    listed.iter().for_each(|symbol| {
                        page.line(format_args!("  {}", page::described(symbol)))
                    });
                }
                if self.held_back > 0 {
                    page.paragraph(format_args!(
                        "Held back: {} that nothing here names, but something outside might.",
                        page::count(self.held_back, "definition")
                    ));
                }
                elsewhere::write_unread(page, &self.not_searched);
            },
        )
    }
}
