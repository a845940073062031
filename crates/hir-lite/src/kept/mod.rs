//! The results of queries, kept in the disk cache for later processes.
//!
//! A volume has the results of one kind of question, and the [trace](base_db::trace) of what each
//! was made from. A later process compares the files with those of then, and takes the results
//! that read nothing which differs.

mod changes;
mod files;
mod premise;
mod saving;
mod steps;
mod stored;
mod writer;

use std::sync::{Arc, OnceLock};

use base_db::trace::{Read, note, unnoted};
use base_db::{Db, Traced};
use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;

use self::files::numbering;
pub use self::premise::Premise;
pub use self::saving::plan_save;
use self::stored::{Row, Stored};
use crate::facts::loosely;

/// Each is loaded whole, when one of its results is first needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Volume {
    /// Where the includes of each file lead. One name may be looked for through thousands.
    Includes,
    /// Which frameworks are in use.
    Frameworks,
    /// Nearly every question needs it, so it has little else.
    RouteTable,
    /// What each file says of routes and listeners, and where the words of those stand.
    Declarations,
    /// The steps of walks along the graph.
    Walks,
    Overview,
    Unused,
}

/// See [`Volume::if_loaded`].
pub struct IfLoaded(Volume);

#[salsa::input(singleton)]
struct Volumes {
    copies: Arc<Copies>,
}

type Copies = [OwnCopy; Volume::ALL.len()];

/// What one database has of a volume.
#[derive(Default)]
struct OwnCopy {
    stored: OnceLock<Option<Stored>>,
    new: Mutex<Vec<NewRow>>,
}

struct NewRow {
    key: u64,
    value: Vec<u8>,
    source: Option<Read>,
}

pub fn install(db: &dyn Db) {
    _ = Volumes::builder(Arc::default()).durability(salsa::Durability::HIGH).new(db);
}

impl Volume {
    const ALL: [Volume; 7] = [
        Volume::Includes,
        Volume::Frameworks,
        Volume::RouteTable,
        Volume::Declarations,
        Volume::Walks,
        Volume::Overview,
        Volume::Unused,
    ];

    /// The last of those that its results may rest on.
    fn premise(self) -> Premise {
        match self {
            Volume::Includes | Volume::Frameworks => Premise::Files,
            Volume::Walks | Volume::Overview | Volume::Unused => Premise::Routes,
            Volume::RouteTable | Volume::Declarations => Premise::Frameworks,
        }
    }

    /// For a query that small questions run too, which it would not pay to load the volume for.
    pub fn if_loaded(self) -> IfLoaded {
        IfLoaded(self)
    }

    /// For [`base_db::query`]. `key` is the name of the query and its arguments.
    pub fn recall_or<T: Serialize + DeserializeOwned>(
        self,
        db: &dyn Db,
        key: impl Serialize,
        compute: impl FnOnce() -> T,
    ) -> T {
        let Some(copies) = copies(db) else { return compute() };
        let Some(key) = encode(db, &key).map(base_db::hash_of) else { return compute() };
        let own = &copies[self as usize];
        let stored = own.stored.get_or_init(|| Stored::load(db, self));
        if let Some(value) = stored.as_ref().and_then(|stored| self.recall(db, stored, key)) {
            return value;
        }
        let traced = Traced::of(db, compute);
        let (source, value) = (traced.source, traced.into_read());
        if db.tracer().is_some()
            && let Some(value) = encode(db, &value)
        {
            own.new.lock().push(NewRow { key, value, source });
        }
        value
    }

    fn recall<T: DeserializeOwned>(self, db: &dyn Db, stored: &Stored, key: u64) -> Option<T> {
        let row = stored.row(key)?;
        let Row { step, premise, .. } = *row;
        // Whether it is recalled makes no difference to a result, so that is no part of a trace.
        if !unnoted(|| holds(db, self, step, premise)) {
            return None;
        }
        let bytes = stored.value_of(row);
        let value = numbering(db).with(|| loosely(|| postcard::from_bytes(bytes))).ok()?;
        note(Read::Premise(premise));
        note(Read::KeptStep { volume: self as u8, step });
        Some(value)
    }

    fn stored(self, db: &dyn Db) -> Option<&Stored> {
        copies(db)?[self as usize].stored()
    }
}

impl OwnCopy {
    fn stored(&self) -> Option<&Stored> {
        self.stored.get()?.as_ref()
    }
}

impl IfLoaded {
    pub fn recall_or<T: Serialize + DeserializeOwned>(
        self,
        db: &dyn Db,
        key: impl Serialize,
        compute: impl FnOnce() -> T,
    ) -> T {
        let is_loaded = copies(db).is_some_and(|it| it[self.0 as usize].stored.get().is_some());
        if is_loaded { self.0.recall_or(db, key, compute) } else { compute() }
    }
}

/// Whether results go through the disk cache.
pub fn is_kept(db: &dyn Db) -> bool {
    copies(db).is_some()
}

fn copies(db: &dyn Db) -> Option<&Arc<Copies>> {
    if !db.cache().is_on_disk() {
        return None;
    }
    Some(Volumes::try_get(db)?.copies(db))
}

/// A query of its own, so that an edit has only those results looked at again that it outdates.
#[base_db::query(returns(copy))]
fn holds(db: &dyn Db, volume: Volume, step: u32, premise: u8) -> bool {
    let Some((stored, changes)) = volume.stored(db).zip(changes::since(db, volume, ()).as_ref())
    else {
        return false;
    };
    // A premise is worked out only for a result that would read it again. For any other, the work
    // on that premise might be what is asking.
    let then = stored.head.digests.iter().copied().take(usize::from(premise) + 1);
    !changes.reach(step) && then.zip(premise::digests(db)).all(|(then, now)| now == Some(then))
}

/// `None` if it names a file outside the workspace.
fn encode(db: &dyn Db, value: &impl Serialize) -> Option<Vec<u8>> {
    numbering(db).with(|| loosely(|| postcard::to_stdvec(value))).ok()
}
