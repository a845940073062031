//! What a caller can attach to a request: a way to stop it, and a way to watch it wait.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

/// The options of one [`Workspace::request`](crate::Workspace::request).
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct RequestOptions {
    /// Stops the request with [`Error::Cancelled`](crate::Error::Cancelled).
    pub cancellation: CancellationToken,
    /// Called on the requesting thread, several times a second, while the request waits for
    /// indexing. A request that hardly waits never calls it.
    pub progress: Option<Arc<dyn Fn(Progress) + Send + Sync>>,
}

impl RequestOptions {
    /// Sets [`cancellation`](Self::cancellation).
    #[must_use]
    pub fn with_cancellation(self, cancellation: CancellationToken) -> RequestOptions {
        RequestOptions { cancellation, ..self }
    }

    /// Sets [`progress`](Self::progress).
    #[must_use]
    pub fn with_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        RequestOptions { progress: Some(Arc::new(report)), ..self }
    }
}

impl fmt::Debug for RequestOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RequestOptions")
            .field("cancellation", &self.cancellation)
            .finish_non_exhaustive()
    }
}

/// How far indexing has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The files that are indexed.
    pub done: usize,
    /// The files to index; zero while they are still being found.
    pub total: usize,
}

/// Stops requests from another thread. Clones share one state, and cancelling is final.
#[derive(Clone, Debug, Default)]
pub struct CancellationToken(Arc<Mutex<TokenState>>);

#[derive(Debug, Default)]
struct TokenState {
    cancelled: bool,
    next_id: u64,
    running: Vec<(u64, salsa::CancellationToken)>,
}

impl CancellationToken {
    /// A token that is not cancelled.
    pub fn new() -> CancellationToken {
        CancellationToken::default()
    }

    /// Stops every request that holds this token, now or later.
    pub fn cancel(&self) {
        let mut state = self.0.lock();
        state.cancelled = true;
        state.running.iter().for_each(|(_, query)| query.cancel());
    }

    /// Whether [`cancel`](Self::cancel) was called.
    pub fn is_cancelled(&self) -> bool {
        self.0.lock().cancelled
    }

    /// Passes a cancellation on to `query` while `run`, which must not unwind, is running.
    pub(crate) fn forward_to<T>(
        &self,
        query: salsa::CancellationToken,
        run: impl FnOnce() -> T,
    ) -> T {
        let id = {
            let mut state = self.0.lock();
            state.next_id += 1;
            let id = state.next_id;
            state.running.push((id, query));
            id
        };
        let result = run();
        self.0.lock().running.retain(|(other, _)| *other != id);
        result
    }
}
