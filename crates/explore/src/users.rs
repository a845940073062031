//! Who uses the symbols that a query names.

use base_db::Db;
use graph::Effort;
use hir_lite::{Gaps, ItemRef};

use crate::answer::{Mention, label};
use crate::calls::{self, Call};
use crate::findings::Findings;
use crate::pack::Draft;
use crate::plan::{Plan, Usage};
use crate::rank::Ranking;
use crate::render;
use crate::seed::Subject;
use graph::lines::Lines;

/// The users that are listed in all, shared among the named symbols.
const MAX_USERS: usize = 8;
/// With more symbols than this, the question is not about their users.
const MAX_SUBJECTS_LISTED: usize = 2;
/// A file is read for each user that can be listed, but at least this many.
const MIN_USER_FILES: usize = 3;
/// The part of a symbol's list that is kept for tests.
const TESTS_DIVISOR: usize = 4;

pub(crate) fn add<'db>(
    db: &'db dyn Db,
    plan: &mut Plan,
    findings: &Findings<'db>,
    draft: &Draft<'db>,
) {
    let Findings { seeds, ranking, .. } = findings;
    let mut subjects: Vec<_> = seeds.callables().map(|named| named.item).collect();
    if subjects.is_empty() && seeds.subject() != Subject::Description {
        subjects.extend(seeds.meant().map(|named| named.item).filter(|item| item.is_definition()));
        subjects.extend(seeds.texts.iter().map(|&file| ItemRef::root(db, file)));
    }
    plan.lists_users = subjects.len() <= MAX_SUBJECTS_LISTED
        && seeds.subject() != Subject::Description
        && !seeds.asks_for_uses();
    let each = (MAX_USERS / subjects.len().max(1)).max(1);
    for subject in subjects.into_iter().take(MAX_USERS) {
        plan.used_by.extend(usage(db, subject, each, ranking, draft));
    }
    if plan.lists_users {
        render::trim(db, plan, |plan| &mut plan.used_by);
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
    let mut gaps = Gaps::default();
    let is_rare =
        hir_lite::nearest_mentioning_files(db, subject.def(), |_| true).nth(max).is_none();
    let mut known = |files, in_tests| {
        let admits = &|file| hir_lite::is_test_file(db, file) == in_tests;
        let effort = if is_rare { Effort::Whole } else { Effort::Nearest { files, admits } };
        let mut calls = calls::users(db, subject, effort).open(&mut gaps);
        let is_shown =
            |call: &Call<'_>| draft.shows(call.from.file, Lines::one(call.edge.span(db).line));
        calls.retain(|call| admits(call.from.file) && !call.is_guess());
        calls.retain(|call| max == MAX_USERS || !is_shown(call));
        calls.retain(|call| hir_lite::container(db, call.from.def()) != Some(subject.def()));
        calls.retain(|call| subject.parent() != Some(call.from) || !subject.text.contains('/'));
        calls.sort_by(|a, b| ranking.relevance(b.from).total_cmp(&ranking.relevance(a.from)));
        calls.dedup_by_key(|call| call.from);
        calls
    };
    let mut product = known(max.max(MIN_USER_FILES), false);
    let mut tests = known(max.div_ceil(TESTS_DIVISOR), true);
    let has_more = !gaps.is_empty() || product.len() + tests.len() > max;
    product.truncate(max - tests.len().min(max / TESTS_DIVISOR));
    tests.truncate(max - product.len());
    let user = |call: &Call<'_>| Mention {
        name: label(db, call.from),
        file: call.from.file,
        span: call.edge.span(db),
    };
    let users: Vec<_> = product.iter().chain(&tests).map(user).collect();
    (!users.is_empty()).then(|| Usage { name: label(db, subject), users, has_more })
}
