//! A disposable store of bytes by key. A miss costs time and never an answer.

use std::sync::Arc;

use dashmap::DashMap;

/// A hash of everything that the stored bytes depend on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CacheKey(pub u128);

#[derive(Default)]
pub struct FactCache {
    pending: DashMap<CacheKey, Arc<[u8]>>,
}

impl FactCache {
    pub fn get(&self, key: CacheKey) -> Option<Arc<[u8]>> {
        self.pending.get(&key).map(|bytes| Arc::clone(&bytes))
    }

    pub fn insert(&self, key: CacheKey, bytes: Arc<[u8]>) {
        self.pending.insert(key, bytes);
    }
}
