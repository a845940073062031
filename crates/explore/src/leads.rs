//! The lists at the end of an answer: who uses the named symbols, and what to ask for next.

use base_db::Db;
use hir_lite::ItemRef;

use crate::answer::{Mention, label};
use crate::calls::{self, Call};
use crate::lines::Lines;
use crate::pack::Draft;
use crate::plan::{Plan, Usage};
use crate::query::{Query, Shape, spell_anchor};
use crate::rank::Ranking;
use crate::seed::{Seeds, Subject};
use crate::{lookup, render};

/// The users that are listed in all, shared among the named symbols.
const MAX_USERS: usize = 8;
/// The characters for those when several symbols are named: the question is then not about users.
const SHARED_USERS_CHARS: usize = 400;
/// A file is read for each user that can be listed, but at least this many.
const MIN_USER_FILES: usize = 3;
/// The part of a symbol's list that is kept for tests.
const TESTS_DIVISOR: usize = 4;
/// The most symbols under "Not shown", and the relevance that each must have.
const MAX_NOT_SHOWN: usize = 6;
const MIN_RELEVANCE: f32 = 0.03;

pub(crate) fn add<'db>(
    db: &'db dyn Db,
    plan: &mut Plan,
    seeds: &Seeds<'db>,
    ranking: &Ranking<'db>,
    draft: &Draft<'db>,
) {
    let best =
        ranking.best_first().into_iter().filter(|candidate| candidate.relevance >= MIN_RELEVANCE);
    let named = seeds.callables().map(|named| named.item);
    let missing = |&item: &ItemRef<'db>| {
        !draft.shows_code(item) && !draft.shows(item.file, Lines::of(db, item))
    };
    let unnamed = best.map(|candidate| candidate.item).filter(|&item| seeds.naming(item).is_none());
    let next = named.chain(unnamed).filter(missing).take(MAX_NOT_SHOWN);
    plan.not_shown =
        next.map(|item| Mention { name: spelling(db, item), ..Mention::of(db, item) }).collect();
    while render::room(db, plan) == 0 && plan.not_shown.pop().is_some() {}

    let mut subjects: Vec<_> = seeds.callables().map(|named| named.item).collect();
    if subjects.is_empty() && seeds.subject() != Subject::Description {
        subjects
            .extend(seeds.named.iter().map(|named| named.item).filter(|item| item.is_definition()));
    }
    let room = render::room(db, plan);
    let reserve = if subjects.len() > 1 { room.saturating_sub(SHARED_USERS_CHARS) } else { 0 };
    let each = (MAX_USERS / subjects.len().max(1)).max(1);
    for subject in subjects {
        let Some(usage) = usage(db, subject, each, ranking, draft) else { continue };
        plan.used_by.push(usage);
        if render::room(db, plan) <= reserve {
            plan.used_by.pop();
            break;
        }
    }
}

/// The users of a symbol, the most relevant first and tests last. With several symbols to share
/// the list, it leaves out the uses that are in the source shown.
fn usage<'db>(
    db: &'db dyn Db,
    subject: ItemRef<'db>,
    max: usize,
    ranking: &Ranking<'db>,
    draft: &Draft<'db>,
) -> Option<Usage> {
    let known = |files, in_tests| {
        let mut users =
            calls::users(db, subject, files, |file| hir_lite::is_test_file(db, file) == in_tests);
        let is_shown =
            |call: &Call<'_>| draft.shows(call.from.file, Lines::one(call.edge.span(db).line));
        users.calls.retain(|call| !call.is_guess() && (max == MAX_USERS || !is_shown(call)));
        users.calls.retain(|call| hir_lite::container(db, call.from.def()) != Some(subject.def()));
        users.calls.sort_by(|a, b| ranking.relevance(b.from).total_cmp(&ranking.relevance(a.from)));
        users.calls.dedup_by_key(|call| call.from);
        users
    };
    let (mut product, mut tests) =
        (known(max.max(MIN_USER_FILES), false), known(max.div_ceil(TESTS_DIVISOR), true));
    let has_more =
        !(product.complete && tests.complete) || product.calls.len() + tests.calls.len() > max;
    product.calls.truncate(max - tests.calls.len().min(max / TESTS_DIVISOR));
    tests.calls.truncate(max - product.calls.len());
    let user = |call: &Call<'_>| Mention {
        name: label(db, call.from),
        file: call.from.file,
        span: call.edge.span(db),
    };
    let users: Vec<_> = product.calls.iter().chain(&tests.calls).map(user).collect();
    (!users.is_empty()).then(|| Usage { name: label(db, subject), users, has_more })
}

/// A query that returns an item: its name if that is enough, and else its lines.
fn spelling(db: &dyn Db, item: ItemRef<'_>) -> String {
    let name = item.qualified_name();
    let languages = hir_lite::LanguageSet::of(db);
    let is_one_name = matches!(&*Query::read(languages, &name).tokens, [token] if token.text == name && token.shape != Shape::Path);
    let is_rare = || name != item.text || hir_lite::defining_file_count(db, item.name) == 1;
    if is_one_name && is_rare() && lookup::definitions(db, &name) == [item.def()] {
        return name;
    }
    spell_anchor(languages, item.file.path(db), Lines::of(db, item))
}
