//! Everything that is sent to the editor.

use std::io::{self, Write};

use lsp_server::{Message, RequestId, Response, ResponseError};
use lsp_types::notification::{Notification, ShowMessage};
use lsp_types::request::Request;
use lsp_types::{MessageType, ShowMessageParams};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::transport::Rejection;

pub(crate) struct Client {
    output: Box<dyn Write>,
    requests_sent: i32,
    write_error: Option<io::Error>,
}

impl Client {
    pub(crate) fn new(output: impl Write + 'static) -> Client {
        Client { output: Box::new(output), requests_sent: 0, write_error: None }
    }

    /// Fails if a write has failed since the last call, so that senders need not check each one.
    pub(crate) fn check_connection(&mut self) -> io::Result<()> {
        self.write_error.take().map_or(Ok(()), Err)
    }

    pub(crate) fn respond(&mut self, id: RequestId, result: Result<Value, Failure>) {
        self.send(Response { id, response_result: result.map_err(Into::into) }.into());
    }

    pub(crate) fn reject(&mut self, Rejection { id, failure }: Rejection) {
        tracing::warn!(?failure, "rejected a message");
        let error = ResponseError::from(failure);
        let body = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
        let written = write!(self.output, "Content-Length: {}\r\n\r\n{body}", body.len());
        self.write_error = written.and_then(|()| self.output.flush()).err();
    }

    pub(crate) fn notify<N: Notification>(&mut self, params: N::Params) {
        self.send(lsp_server::Notification::new(N::METHOD.into(), params).into());
    }

    /// Sends a request whose result is of no interest.
    pub(crate) fn request<R: Request>(&mut self, params: R::Params) {
        self.requests_sent = self.requests_sent.wrapping_add(1);
        let id = self.requests_sent.into();
        self.send(lsp_server::Request::new(id, R::METHOD.into(), params).into());
    }

    pub(crate) fn show(&mut self, typ: MessageType, message: impl std::fmt::Display) {
        let message = format!("codegraph: {message}");
        self.notify::<ShowMessage>(ShowMessageParams { typ, message });
    }

    fn send(&mut self, message: Message) {
        self.write_error = message.write(&mut self.output).err();
    }
}
