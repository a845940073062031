//! Runs the stages in order.

use base_db::Db;
use hir_lite::ItemRef;

use crate::answer::{FlowStep, Mention, Options};
use crate::budget::Budget;
use crate::collapse::Collapsing;
use crate::flow::Flow;
use crate::pack::Packer;
use crate::plan::Plan;
use crate::query::Query;
use crate::rank::{Ranking, Weights};
use crate::seed::{Seeds, Subject};
use crate::{leads, notices, render, standing};

/// Notices and the flow may each take this part of the budget, so that source always has room.
const PREAMBLE_DIVISOR: usize = 4;
/// The most relevant functions shown for a description, between which a flow is looked for.
const DESCRIBED_FLOW_ENDS: usize = 6;

/// What a query is about, before anything is sized.
pub(crate) struct Findings<'db> {
    pub(crate) seeds: Seeds<'db>,
    pub(crate) flow: Flow<'db>,
    pub(crate) ranking: Ranking<'db>,
}

pub(crate) fn find<'db>(db: &'db dyn Db, text: &str, weights: &Weights) -> Findings<'db> {
    let _span = tracing::debug_span!("find").entered();
    let query = Query::read(hir_lite::LanguageSet::of(db), text);
    let seeds = Seeds::find(db, &query);
    let ends: Vec<_> = seeds.callables().map(|named| named.item).collect();
    let flow = Flow::find(db, &ends, |step| !standing::is_low_value(db, step));
    let ranking = Ranking::new(db, &query, &seeds, &flow, weights);
    Findings { seeds, flow, ranking }
}

pub(crate) fn plan(db: &dyn Db, text: &str, options: Options, weights: &Weights) -> Plan {
    let _span = tracing::debug_span!("plan").entered();
    let Findings { seeds, flow, ranking } = &find(db, text, weights);
    let budget = Budget::new(hir_lite::source_count(db), options);
    let collapsing = Collapsing::new(db, seeds, flow, options);

    let mut plan = Plan { max_chars: budget.total, ..Plan::default() };
    plan.found =
        !(ranking.candidates.is_empty() && seeds.excerpts.is_empty() && seeds.files.is_empty());
    let preamble = if plan.found { budget.total / PREAMBLE_DIVISOR } else { budget.total };
    plan.notices = notices::fitting(notices::collect(db, seeds, ranking), preamble);
    set_flow(db, &mut plan, flow, preamble);

    let room = render::room(db, &plan);
    let draft = Packer::new(db, seeds, flow, ranking, &collapsing, budget, room).pack();
    plan.sections = draft.sections.clone();
    if seeds.subject() == Subject::Description && flow.calls.is_empty() {
        let flow = flow_between_hits(db, ranking, |item| draft.shows_code(item));
        let room = render::room(db, &plan);
        set_flow(db, &mut plan, &flow, room);
    }
    plan.put_in_flow_order();
    leads::add(db, &mut plan, seeds, ranking, &draft);
    if options.explain {
        plan.explanation = Some(draft.explain(db, ranking));
    }
    plan
}

/// Lists the steps of a flow, unless that takes more than `limit` characters.
fn set_flow(db: &dyn Db, plan: &mut Plan, flow: &Flow<'_>, limit: usize) {
    let before = render::length(db, plan);
    let vias = flow.calls.iter().map(|call| Some(call.edge.kind.as_str()));
    let steps = flow.steps().zip(std::iter::once(None).chain(vias));
    plan.flow = steps.map(|(step, via)| FlowStep { symbol: Mention::of(db, step), via }).collect();
    if render::length(db, plan) > before + limit {
        plan.flow.clear();
    }
}

/// A description names no ends, so its flow runs between the best of the code that is shown.
fn flow_between_hits<'db>(
    db: &'db dyn Db,
    ranking: &Ranking<'db>,
    is_shown: impl Fn(ItemRef<'db>) -> bool,
) -> Flow<'db> {
    let best = ranking.best_first().into_iter().map(|candidate| candidate.item);
    let shown = best.filter(|&item| item.kind.is_callable() && is_shown(item));
    Flow::find(db, &shown.take(DESCRIBED_FLOW_ENDS).collect::<Vec<_>>(), &is_shown)
}
