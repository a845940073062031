//! What a limit left out. A result that a limit can cut short is a [`Partial`], which gives up its
//! value only to someone who takes its gaps too.

use std::collections::BTreeMap;
use std::fmt;

use base_db::literal;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A cap on work, and what it counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Limit {
    pub most: usize,
    /// A plural that the name of its subject can follow: "files that may use".
    pub counts: &'static str,
}

impl Limit {
    /// Keeps the first of some items. `subject` is empty if [`Limit::counts`] says it all.
    pub fn apply<T>(self, mut items: Vec<T>, subject: &str) -> Partial<Vec<T>> {
        let mut gaps = Gaps::default();
        gaps.add(self.counts, subject, items.len().saturating_sub(self.most));
        items.truncate(self.most);
        Partial::new(items, gaps)
    }
}

/// What limits on work left out of an answer. While there is any, an empty list does not mean "none".
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gaps {
    /// By what is counted and its subject.
    left_out: BTreeMap<(&'static str, String), usize>,
}

impl Gaps {
    /// Those of an answer that no limit on work applies to.
    #[doc(hidden)]
    pub const NONE: &Gaps = &Gaps { left_out: BTreeMap::new() };

    /// Whether the answer is whole.
    pub fn is_empty(&self) -> bool {
        self.left_out.is_empty()
    }

    /// One sentence for each gap, for people: the wording may change.
    pub fn sentences(&self) -> impl ExactSizeIterator<Item = String> {
        self.left_out.iter().map(|((counts, subject), number)| match subject.as_str() {
            "" => format!("Not followed: {number} of the {counts}."),
            _ => format!("Not followed: {number} of the {counts} `{subject}`."),
        })
    }

    /// `counts` is as in a [`Limit`]. The same gap, met again, is listed once.
    #[doc(hidden)]
    pub fn add(&mut self, counts: &'static str, subject: &str, left_out: usize) {
        if left_out > 0 {
            let subject = base_db::printable(subject).into_owned();
            let known = self.left_out.entry((counts, subject)).or_default();
            *known = left_out.max(*known);
        }
    }

    #[doc(hidden)]
    pub fn take_in(&mut self, other: &Gaps) {
        for ((counts, subject), &left_out) in &other.left_out {
            self.add(counts, subject, left_out);
        }
    }
}

impl Serialize for Gaps {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.sentences())
    }
}

/// What was found, and what a limit kept from being looked at.
#[derive(Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct Partial<T> {
    found: T,
    gaps: Gaps,
}

impl<T> Partial<T> {
    pub fn new(found: T, gaps: Gaps) -> Partial<T> {
        Partial { found, gaps }
    }

    pub fn whole(found: T) -> Partial<T> {
        Partial::new(found, Gaps::default())
    }

    /// Runs `find`, which notes the gaps of whatever it opens.
    pub fn of(find: impl FnOnce(&mut Gaps) -> T) -> Partial<T> {
        let mut gaps = Gaps::default();
        Partial::new(find(&mut gaps), gaps)
    }

    pub fn open(self, gaps: &mut Gaps) -> T {
        gaps.take_in(&self.gaps);
        self.found
    }

    /// [`Partial::open`] for a memoized result.
    pub fn read(&self, gaps: &mut Gaps) -> &T {
        gaps.take_in(&self.gaps);
        &self.found
    }

    /// For a reader that claims nothing of what is missing: ranking, or warming a memo.
    pub fn sample(self) -> T {
        self.found
    }
}

/// For the cache. Unlike the JSON of [`Gaps`], it can be read back.
impl<T: Serialize> Serialize for Partial<T> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        (&self.found, &self.gaps.left_out).serialize(to)
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Partial<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Partial<T>, D::Error> {
        let (found, left_out): (T, BTreeMap<(&str, &str), usize>) = Deserialize::deserialize(from)?;
        let mut gaps = Gaps::default();
        for ((counts, subject), number) in left_out {
            gaps.add(literal::lasting(counts), subject, number);
        }
        Ok(Partial { found, gaps })
    }
}

impl<T: fmt::Debug> fmt::Debug for Partial<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.found.fmt(f)?;
        self.gaps.sentences().try_for_each(|gap| write!(f, " {gap}"))
    }
}
