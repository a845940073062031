//! The error that a request is answered with.

use std::fmt::Display;

use lsp_server::{ErrorCode, ResponseError};

#[derive(Debug)]
pub(crate) struct Failure {
    code: ErrorCode,
    message: String,
}

impl Failure {
    pub(crate) fn new(code: ErrorCode, message: impl Display) -> Failure {
        Failure { code, message: message.to_string() }
    }
}

impl From<ide::Error> for Failure {
    fn from(error: ide::Error) -> Failure {
        let code = match error {
            ide::Error::EmptyQuery | ide::Error::QueryTooLong { .. } => ErrorCode::InvalidParams,
            ide::Error::Cancelled => ErrorCode::RequestCanceled,
            ide::Error::Internal(_) => ErrorCode::InternalError,
            _ => ErrorCode::RequestFailed,
        };
        Failure::new(code, error)
    }
}

impl From<Failure> for ResponseError {
    fn from(Failure { code, message }: Failure) -> ResponseError {
        ResponseError { code: code as i32, message, data: None }
    }
}
