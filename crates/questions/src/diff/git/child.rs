//! Waits for a program as a query should: no longer than until the request is cancelled.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use base_db::Db;

/// An edit waits for every snapshot, so this is how long a slow program can hold one up.
const CANCELLATION_TICK: Duration = Duration::from_millis(10);

/// Ends the program if its request unwinds.
struct Running(Child);

type Reader = Receiver<io::Result<Vec<u8>>>;

/// A program that runs while its caller does something else.
pub(super) struct Started {
    program: Running,
    stdout: Reader,
    stderr: Reader,
}

pub(super) fn start(command: &mut Command, input: &str) -> io::Result<Started> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut program = Running(command.spawn()?);
    // A program answers while it reads, so one thread doing both would wait for a full pipe.
    if let Some(mut stdin) = program.0.stdin.take().filter(|_| !input.is_empty()) {
        let input = input.to_owned();
        thread::Builder::new().spawn(move || stdin.write_all(input.as_bytes()))?;
    }
    let stdout = read_aside(program.0.stdout.take())?;
    let stderr = read_aside(program.0.stderr.take())?;
    Ok(Started { program, stdout, stderr })
}

impl Started {
    pub(super) fn finish(mut self, db: &dyn Db) -> io::Result<Output> {
        Ok(Output {
            stdout: receive(db, &self.stdout)?,
            stderr: receive(db, &self.stderr)?,
            status: self.program.0.wait()?,
        })
    }
}

fn read_aside(pipe: Option<impl Read + Send + 'static>) -> io::Result<Reader> {
    let mut pipe = pipe.ok_or(io::ErrorKind::BrokenPipe)?;
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut bytes = Vec::new();
        _ = sender.send(pipe.read_to_end(&mut bytes).map(|_| bytes));
    })?;
    Ok(receiver)
}

fn receive(db: &dyn Db, reader: &Reader) -> io::Result<Vec<u8>> {
    loop {
        match reader.recv_timeout(CANCELLATION_TICK) {
            Ok(bytes) => return bytes,
            Err(RecvTimeoutError::Timeout) => db.unwind_if_revision_cancelled(),
            Err(RecvTimeoutError::Disconnected) => return Err(io::ErrorKind::BrokenPipe.into()),
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}
