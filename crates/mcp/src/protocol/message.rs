//! The shapes of JSON-RPC 2.0.

use serde_json::{Value, json};

pub(super) enum Message {
    Request {
        id: Value,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// `result` is null for an error.
    Response {
        id: Value,
        result: Value,
    },
    Invalid {
        id: Value,
        error: Error,
    },
}

impl Message {
    pub(super) fn new(message: Value) -> Message {
        let invalid = |id: Option<Value>, reason| Message::Invalid {
            id: id.unwrap_or_default(),
            error: Error::invalid_request(reason),
        };
        let Value::Object(mut fields) = message else {
            return invalid(None, "a message must be an object");
        };
        let method = fields.remove("method");
        if method.is_none() && (fields.contains_key("result") || fields.contains_key("error")) {
            let [id, result] = ["id", "result"].map(|key| fields.remove(key).unwrap_or_default());
            return Message::Response { id, result };
        }
        let id = fields.remove("id");
        if id.as_ref().is_some_and(|id| !id.is_string() && !id.is_number()) {
            return invalid(None, "`id` must be a string or a number");
        }
        if fields.get("jsonrpc").is_none_or(|version| version != "2.0") {
            return invalid(id, "`jsonrpc` must be \"2.0\"");
        }
        let Some(Value::String(method)) = method else {
            return invalid(id, "`method` must be a string");
        };
        let params = fields.remove("params").unwrap_or_default();
        match id {
            Some(id) => Message::Request { id, method, params },
            None => Message::Notification { method, params },
        }
    }
}

/// A model's text may be cut in the middle of an emoji, which must not cost the call its answer.
pub(super) fn parse(bytes: &[u8]) -> serde_json::Result<Value> {
    serde_json::from_slice(bytes).or_else(|error| match str::from_utf8(bytes) {
        Ok(text) => serde_json::from_str(&ide::replace_lone_surrogates(text)),
        Err(_) => Err(error),
    })
}

pub(super) fn request(id: &str, method: &str, params: Value) -> Value {
    let mut message = notification(method, params);
    message["id"] = id.into();
    message
}

pub(super) fn notification(method: &str, params: Value) -> Value {
    let mut message = json!({ "jsonrpc": "2.0", "method": method });
    message["params"] = params;
    message
}

pub(super) fn response(id: Value, outcome: Result<Value, Error>) -> Value {
    let mut message = json!({ "jsonrpc": "2.0", "id": id });
    match outcome {
        // Moved in, since `json!` would copy a result of any size.
        Ok(result) => message["result"] = result,
        Err(Error { code, message: text, data }) => {
            message["error"] = json!({ "code": code, "message": text });
            if let Some(data) = data {
                message["error"]["data"] = *data;
            }
        }
    }
    message
}

/// A fault in the use of the protocol. A question that cannot be answered is a result instead.
pub(super) struct Error {
    code: i32,
    message: String,
    data: Option<Box<Value>>,
}

impl Error {
    pub(super) fn parse(reason: serde_json::Error) -> Error {
        Error::new(-32700, format!("not JSON: {reason}"))
    }

    pub(super) fn invalid_request(reason: impl Into<String>) -> Error {
        Error::new(-32600, reason.into())
    }

    pub(super) fn unknown_method(method: &str) -> Error {
        Error::new(-32601, format!("unknown method `{method:.100}`"))
    }

    pub(super) fn invalid_params(reason: impl Into<String>) -> Error {
        Error::new(-32602, reason.into())
    }

    pub(super) fn unsupported_version(requested: &str, supported: &[&str]) -> Error {
        let data = json!({ "supported": supported, "requested": requested });
        Error {
            data: Some(data.into()),
            ..Error::new(-32022, "unsupported protocol version".into())
        }
    }

    fn new(code: i32, message: String) -> Error {
        Error { code, message, data: None }
    }
}
