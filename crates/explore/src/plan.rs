//! Runs the stages, and holds every decision that they make about an answer.

use base_db::{Db, File};
use hir_lite::ItemRef;

use crate::budget::Budget;
use crate::lines::{self, Lines};
use crate::pack::Packer;
use crate::query::Query;
use crate::rank::Ranking;
use crate::seed::Seeds;
use crate::size::Sizing;
use crate::spine::Spine;
use crate::{Detail, Mention, Options, Step, View, notices, pointers, render, standing};

/// Notices and the flow may each take this part of the budget, so that source always has room.
const PREAMBLE_DIVISOR: usize = 4;
/// The most relevant functions shown for a description, between which a flow is looked for.
const PROSE_FLOW_ENDS: usize = 6;

/// It has no scores, so it stays equal while edits elsewhere shift them a little.
#[derive(Default, PartialEq, Eq)]
pub(crate) struct Plan {
    pub(crate) found: bool,
    pub(crate) max_chars: usize,
    pub(crate) notices: Vec<String>,
    pub(crate) flow: Vec<Step>,
    pub(crate) sections: Vec<Section>,
    pub(crate) used_by: Vec<Usage>,
    pub(crate) not_shown: Vec<Mention>,
    pub(crate) explanation: Option<String>,
}

/// What is shown of one file.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Section {
    pub(crate) file: File,
    pub(crate) collapsed: bool,
    /// The most important first.
    pub(crate) entries: Vec<Entry>,
    pub(crate) header_symbols: usize,
    /// The members that an outline or a collapsed file does not list.
    pub(crate) unlisted: usize,
    /// Whether very long lines are written out.
    pub(crate) long_lines: bool,
}

/// What is shown of one symbol.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// The name without its qualifier, which the header lists. Empty for top-level code.
    pub(crate) short_name: String,
    pub(crate) detail: Detail,
    pub(crate) whole: Lines,
    pub(crate) shown: Vec<Lines>,
    /// The lines that name the types and functions around it.
    pub(crate) context: Vec<Lines>,
}

/// Users of one named symbol.
#[derive(PartialEq, Eq)]
pub(crate) struct Usage {
    pub(crate) name: String,
    pub(crate) users: Vec<Mention>,
    /// Whether there may be others.
    pub(crate) has_more: bool,
}

impl Plan {
    pub(crate) fn new(db: &dyn Db, text: &str, options: Options) -> Plan {
        let budget = Budget::new(hir_lite::source_count(db), options);
        let query = Query::read(hir_lite::LanguageSet::of(db), text);
        let seeds = Seeds::find(db, &query);
        let ends: Vec<_> = seeds.callables().map(|named| named.item).collect();
        let spine = Spine::find(db, &ends, |step| !standing::is_low_value(db, step));
        let ranking = Ranking::new(db, &query, &seeds, &spine);
        let sizing = Sizing::new(db, &seeds, &spine, options.adaptive);

        let mut plan = Plan { max_chars: budget.total, ..Plan::default() };
        plan.found =
            !(ranking.candidates.is_empty() && seeds.excerpts.is_empty() && seeds.files.is_empty());
        plan.set_notices(notices::collect(db, &seeds, &ranking));
        plan.set_flow(db, &spine, budget.total / PREAMBLE_DIVISOR);
        let room = plan.room(db);
        let packed = Packer::new(db, &seeds, &spine, &ranking, &sizing, budget, room).pack();
        plan.sections = packed.sections.clone();
        if seeds.is_prose && spine.links.is_empty() {
            let flow = flow_between_hits(db, &ranking, |item| packed.shows_code(item));
            plan.set_flow(db, &flow, plan.room(db));
        }
        plan.put_in_flow_order();
        pointers::add(db, &mut plan, &seeds, &ranking, &packed);
        plan.explanation = options.explain.then(|| packed.explain(db, &ranking));
        plan
    }

    /// The characters that are left.
    pub(crate) fn room(&self, db: &dyn Db) -> usize {
        self.max_chars.saturating_sub(render::length(db, self))
    }

    fn set_notices(&mut self, mut notices: Vec<String>) {
        let limit = if self.found { self.max_chars / PREAMBLE_DIVISOR } else { self.max_chars };
        let mut length = 0;
        let fitting = notices.iter().take_while(|notice| {
            length += notice.chars().count();
            length <= limit
        });
        let (fitting, all) = (fitting.count(), notices.len());
        if fitting < all {
            notices.truncate(fitting);
            notices.push(format!("No room for {} more notices.", all - fitting));
        }
        self.notices = notices;
    }

    fn set_flow(&mut self, db: &dyn Db, spine: &Spine<'_>, limit: usize) {
        let before = render::length(db, self);
        let vias = spine.links.iter().map(|link| Some(link.edge.kind.as_str()));
        let steps = spine.steps().zip(std::iter::once(None).chain(vias));
        self.flow = steps.map(|(step, via)| Step { symbol: Mention::of(db, step), via }).collect();
        if render::length(db, self) > before + limit {
            self.flow.clear();
        }
    }

    fn put_in_flow_order(&mut self) {
        let first_step = |file| self.flow.iter().position(|step| step.symbol.file == file);
        self.sections.sort_by_key(|section| first_step(section.file).unwrap_or(usize::MAX));
    }
}

/// A description names no ends, so its flow runs between the best of the code that is shown.
fn flow_between_hits<'db>(
    db: &'db dyn Db,
    ranking: &Ranking<'db>,
    is_shown: impl Fn(ItemRef<'db>) -> bool,
) -> Spine<'db> {
    let best = ranking.best_first().into_iter().map(|candidate| candidate.item);
    let shown = best.filter(|&item| item.kind.is_callable() && is_shown(item));
    Spine::find(db, &shown.take(PROSE_FLOW_ENDS).collect::<Vec<_>>(), &is_shown)
}

impl Section {
    pub(crate) fn view(&self) -> View {
        match self.entries.iter().any(|entry| entry.detail > Detail::Signature) {
            _ if !self.collapsed => View::Normal,
            true => View::Focused,
            false => View::Skeleton,
        }
    }

    /// Every line that is shown, in sorted ranges.
    pub(crate) fn lines(&self) -> Vec<Lines> {
        let entries = self.entries.iter();
        lines::merge(entries.flat_map(|entry| entry.shown.iter().chain(&entry.context)).copied(), 0)
    }
}
