//! The one thread of a watched workspace. It builds the first index, and then writes the cache
//! beside the requests, which do not wait for that.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::engine::{ASIDE_LIFETIME, Engine};
use crate::{CancellationToken, RequestOptions};

/// Lets a burst of edits become one write.
const SAVE_DELAY: Duration = Duration::from_secs(1);
/// Reading fewer files than this again costs the next process less than saving their stamps costs.
const MIN_NEW_STAMPS: usize = 64;

/// Dropping it stops indexing, saves what has been done and ends the thread.
pub(super) struct Background {
    closing: CancellationToken,
    running: Option<(SyncSender<()>, JoinHandle<()>)>,
}

impl Background {
    /// `None` if no thread can be started; requests then do all the work.
    pub(super) fn start(engine: Arc<Engine>) -> Option<Background> {
        let (sender, receiver) = mpsc::sync_channel(1);
        let closing = CancellationToken::new();
        let options = RequestOptions::default().with_cancellation(closing.clone());
        let thread = thread::Builder::new().name("codegraph-index".to_owned());
        let thread = thread.spawn(move || run(&engine, &options, &receiver)).ok()?;
        Some(Background { closing, running: Some((sender, thread)) })
    }

    pub(super) fn save_soon(&self) {
        if let Some((sender, _)) = &self.running {
            // If the channel is full, a save is due already.
            sender.try_send(()).ok();
        }
    }
}

fn run(engine: &Engine, options: &RequestOptions, requests: &Receiver<()>) {
    // The first request meets any error again, and reports it.
    engine.request(options, |_| Ok(())).ok();
    engine.save(1);
    engine.ask_live(options, |it| it.with_db(|db| text_search::load_sieves(db))).ok();
    loop {
        match requests.recv_timeout(ASIDE_LIFETIME) {
            Ok(()) if !options.cancellation.is_cancelled() => {
                thread::park_timeout(SAVE_DELAY);
                engine.save(MIN_NEW_STAMPS);
                // A trace grows with every question, and this process has its results in memory.
                engine.stop_tracing();
            }
            Err(RecvTimeoutError::Disconnected) => break,
            _ => {}
        }
        engine.free_idle_memory();
    }
    engine.save(1);
}

impl Drop for Background {
    fn drop(&mut self) {
        self.closing.cancel();
        if let Some((sender, thread)) = self.running.take() {
            drop(sender);
            thread.thread().unpark();
            thread.join().ok();
        }
    }
}
