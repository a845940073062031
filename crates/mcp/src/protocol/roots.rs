//! The project of a server that was started in none, as its client names it.

use std::path::PathBuf;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};
use serde_json::{Value, json};

use super::message;

pub(super) const REQUEST_ID: &str = "roots";

/// A client that offers roots and never sends them delays one call by this much.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Roots {
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    is_offered: bool,
    is_awaited: bool,
    first: Option<PathBuf>,
}

impl Roots {
    pub(super) fn note_offer(&self, capabilities: &Value) {
        let is_offered = capabilities["roots"].is_object();
        *self.state.lock() = State { is_offered, is_awaited: is_offered, first: None };
    }

    /// `None` if the client cannot be asked.
    pub(super) fn request(&self) -> Option<Value> {
        let mut state = self.state.lock();
        state.is_awaited = state.is_offered;
        state.is_offered.then(|| message::request(REQUEST_ID, "roots/list", json!({})))
    }

    pub(super) fn receive(&self, result: &Value) {
        let mut roots = result["roots"].as_array().into_iter().flatten();
        let folder =
            |root: &Value| url::Url::parse(root["uri"].as_str()?).ok()?.to_file_path().ok();
        self.state.lock().first = roots.find_map(folder);
        self.stop_waiting();
    }

    pub(super) fn stop_waiting(&self) {
        self.state.lock().is_awaited = false;
        self.arrived.notify_all();
    }

    pub(super) fn may_give_project(&self) -> bool {
        let state = self.state.lock();
        state.is_awaited || state.first.is_some()
    }

    /// Waits for an answer that is under way.
    pub(super) fn project(&self) -> Option<PathBuf> {
        let mut state = self.state.lock();
        self.arrived.wait_while_for(&mut state, |state| state.is_awaited, PATIENCE);
        state.is_awaited = false;
        state.first.clone()
    }
}
