//! From the body of a frame to a JSON-RPC message, or to the error that it deserves.

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::Value;

use super::{Incoming, Rejection};
use crate::failure::Failure;
use crate::uri;

pub(super) fn parse(body: &[u8]) -> Incoming {
    match serde_json::from_slice(body) {
        Ok(value) => classify(value),
        Err(error) => {
            salvage_edit(body).ok_or_else(|| Rejection::anonymous(ErrorCode::ParseError, error))
        }
    }
}

fn classify(value: Value) -> Incoming {
    let Value::Object(mut fields) = value else {
        return Err(Rejection::anonymous(ErrorCode::InvalidRequest, "a message must be an object"));
    };
    let id = fields.remove("id");
    let reject = |reason| Rejection {
        id: id.clone().filter(|id| id.is_number() || id.is_string()).unwrap_or_default(),
        failure: Failure::new(ErrorCode::InvalidRequest, reason),
    };
    let mut params = fields.remove("params").unwrap_or_default();
    uri::escape_all(&mut params);
    match (fields.remove("method"), id.as_ref().map(RequestId::deserialize)) {
        (Some(Value::String(method)), None) => Ok(Notification { method, params }.into()),
        (Some(Value::String(method)), Some(Ok(id))) => Ok(Request { id, method, params }.into()),
        (Some(Value::String(_)), Some(Err(_))) => {
            Err(reject("an id must be a string or a 32-bit integer"))
        }
        // Nothing waits for a response, and to reject one could start an endless exchange.
        (None, Some(id)) if fields.contains_key("result") || fields.contains_key("error") => {
            Ok(Response::new_ok(id.unwrap_or(String::new().into()), ()).into())
        }
        _ => Err(reject("a request needs a method")),
    }
}

/// Editors send what a buffer holds, even if it is not Unicode: stray bytes from Neovim, half of a
/// surrogate pair from VS Code. Dropping such an edit would misplace every later one, so each
/// offender is replaced by a character that is as many columns wide.
fn salvage_edit(body: &[u8]) -> Option<Message> {
    let mut text = String::with_capacity(body.len());
    for chunk in body.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '?'));
    }
    let message =
        classify(serde_json::from_str(&ide::replace_lone_surrogates(&text)).ok()?).ok()?;
    matches!(&message, Message::Notification(it) if it.method.starts_with("textDocument/"))
        .then_some(message)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_is_not_unicode_keeps_its_width() {
        let body = [
            br#"{"method":"textDocument/didChange","params":"\ud83d \ud83d\ude00 \\ud83d "#,
            &b"\xe2\x82\"}"[..],
        ];
        let Ok(Message::Notification(edit)) = parse(&body.concat()) else { panic!("dropped") };
        assert_eq!(edit.params, "\u{fffd} 😀 \\ud83d ??");
    }
}
