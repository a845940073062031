//! From bytes to messages. `lsp-server`'s own reader stops at the first mistake and allocates
//! whatever a header asks for, so only its types are used.

mod frame;
mod message;

use std::io::{self, BufRead};
use std::thread;

use crossbeam_channel::Receiver;
use lsp_server::{ErrorCode, Message};
use serde_json::Value;

use self::frame::Frames;
use crate::failure::Failure;

pub(crate) type Incoming = Result<Message, Rejection>;

/// Input that is not a message. Its id may be null, or one that `lsp-server` cannot hold.
#[derive(Debug)]
pub(crate) struct Rejection {
    pub(crate) id: Value,
    pub(crate) failure: Failure,
}

impl Rejection {
    fn anonymous(code: ErrorCode, message: impl std::fmt::Display) -> Rejection {
        Rejection { id: Value::Null, failure: Failure::new(code, message) }
    }
}

pub(crate) fn messages(input: impl BufRead) -> impl Iterator<Item = Incoming> {
    Frames::new(input).map(|frame| match frame {
        Ok(body) => message::parse(&body),
        Err(fault) => Err(Rejection::anonymous(fault.code(), fault)),
    })
}

/// Reads on a thread of its own. The channel closes when the input ends.
pub(crate) fn listen(input: impl BufRead + Send + 'static) -> io::Result<Receiver<Incoming>> {
    // Unbounded, so that a client that writes a lot before it reads anything cannot deadlock.
    let (sender, receiver) = crossbeam_channel::unbounded();
    thread::Builder::new().name("lsp reader".into()).spawn(move || {
        for incoming in messages(input) {
            if sender.send(incoming).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}
