//! The wire format: JSON-RPC, one message a line, in every revision of MCP.

mod blocks;
pub(crate) mod client;
mod framing;
mod message;
mod revision;
mod roots;
pub(crate) mod server;
#[cfg(test)]
mod tests;
pub(crate) mod tools;
