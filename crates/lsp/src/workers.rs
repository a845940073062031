//! The threads that answer requests, so that the main loop never waits for the database.

use std::{io, thread};

use crossbeam_channel::Sender;

/// Requests mostly wait, for an index or for each other, so there are more threads than cores.
const THREADS: usize = 8;
/// As much as a main thread has: resolving a name recurses through imports and types.
const STACK_BYTES: usize = 8 << 20;

type Job = Box<dyn FnOnce() + Send>;

/// The threads end once this is dropped and they have run out of jobs.
pub(crate) struct Workers(Sender<Job>);

impl Workers {
    pub(crate) fn start() -> io::Result<Workers> {
        let (sender, jobs) = crossbeam_channel::unbounded::<Job>();
        for _ in 0..THREADS {
            let jobs = jobs.clone();
            let thread = thread::Builder::new().name("lsp worker".into()).stack_size(STACK_BYTES);
            thread.spawn(move || jobs.iter().for_each(|job| job()))?;
        }
        Ok(Workers(sender))
    }

    /// `job` must not unwind.
    pub(crate) fn run(&self, job: impl FnOnce() + Send + 'static) {
        _ = self.0.send(Box::new(job));
    }
}
