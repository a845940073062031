//! The facts of one text in the cache, where each section is an entry of its own.

use base_db::{CacheKey, ContentHash, FactCache};

use super::{Extractor, cache_key};
use crate::facts::{FileFacts, Section};

pub(crate) struct CachedFacts<'c> {
    cache: &'c FactCache,
    first_key: CacheKey,
}

impl CachedFacts<'_> {
    pub(crate) fn of<'c>(
        cache: &'c FactCache,
        extractor: &dyn Extractor,
        hash: ContentHash,
    ) -> CachedFacts<'c> {
        CachedFacts { cache, first_key: cache_key("facts", extractor, hash) }
    }

    pub(crate) fn get(&self, section: Section) -> Option<Vec<u8>> {
        self.cache.get(self.key(section))
    }

    pub(crate) fn insert(&self, facts: &FileFacts) {
        if !facts.follow_from_text() {
            return;
        }
        for section in Section::ALL {
            let encoded = facts.encode(section);
            self.cache.insert_with_hashes(self.key(section), &encoded.values, &encoded.hashes);
        }
    }

    /// The keys of one text are neighbours, so they share a page of the cache's index.
    fn key(&self, section: Section) -> CacheKey {
        CacheKey(self.first_key.0.wrapping_add(section as u128))
    }
}
