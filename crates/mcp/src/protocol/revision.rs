//! What differs between the revisions of MCP.
//!
//! Four of them open with a handshake; in the fifth, each request names its revision. The server
//! keeps no state about either, so one connection may mix them.

use serde_json::{Value, json};

use super::{message::Error, tools::INSTRUCTIONS};

const STATELESS: &str = "2026-07-28";
const NEWEST_WITH_HANDSHAKE: &str = "2025-11-25";
const REVISIONS: [&str; 5] =
    [STATELESS, NEWEST_WITH_HANDSHAKE, "2025-06-18", "2025-03-26", "2024-11-05"];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const CLIENT_INFO_KEY: &str = "io.modelcontextprotocol/clientInfo";
const SERVER_INFO_KEY: &str = "io.modelcontextprotocol/serverInfo";
const SUBSCRIPTION_KEY: &str = "io.modelcontextprotocol/subscriptionId";

/// How long a client may cache what we say of ourselves. Asking again costs nothing, and a changed
/// list of tools shows at the next start.
const CACHE_MS: u64 = 60_000;

#[derive(Clone, Copy)]
pub(super) enum Era {
    Handshake,
    Stateless,
}

impl Era {
    pub(super) fn of_request(params: &Value) -> Result<Era, Error> {
        let meta = &params["_meta"];
        let Some(version) = meta.get(VERSION_KEY) else { return Ok(Era::Handshake) };
        match version.as_str() {
            Some(STATELESS) if meta[CAPABILITIES_KEY].is_object() => Ok(Era::Stateless),
            Some(STATELESS) | None => Err(incomplete_meta()),
            Some(version) if REVISIONS.contains(&version) => Ok(Era::Handshake),
            Some(version) => Err(Error::unsupported_version(version, &REVISIONS)),
        }
    }

    /// Adds what every result of this era carries.
    pub(super) fn complete(self, mut result: Value) -> Value {
        if let Era::Stateless = self {
            result["resultType"] = "complete".into();
            result["_meta"][SERVER_INFO_KEY] = server_info();
        }
        result
    }

    /// Like [`Era::complete`], for a result that the client may keep.
    pub(super) fn cacheable(self, mut result: Value) -> Value {
        if let Era::Stateless = self {
            result["ttlMs"] = CACHE_MS.into();
            result["cacheScope"] = "private".into();
        }
        self.complete(result)
    }
}

pub(super) fn initialize(params: &Value) -> Value {
    let version = params["protocolVersion"]
        .as_str()
        .filter(|&version| version != STATELESS && REVISIONS.contains(&version))
        .unwrap_or(NEWEST_WITH_HANDSHAKE);
    json!({
        "protocolVersion": version,
        "capabilities": { "tools": {} },
        "serverInfo": server_info(),
        "instructions": INSTRUCTIONS,
    })
}

pub(super) fn client_name(params: &Value) -> Option<&str> {
    params["_meta"][CLIENT_INFO_KEY]["name"].as_str()
}

pub(super) fn discover() -> Value {
    Era::Stateless.cacheable(json!({
        "supportedVersions": REVISIONS,
        "capabilities": { "tools": {} },
        "instructions": INSTRUCTIONS,
    }))
}

/// Accepts a subscription to nothing, since nothing that a client can subscribe to ever changes.
pub(super) fn empty_subscription(id: &Value) -> Value {
    json!({ "_meta": { SUBSCRIPTION_KEY: id }, "notifications": {} })
}

/// The `_meta` of a request that needs no handshake.
pub(super) fn stateless_meta() -> Value {
    json!({ VERSION_KEY: STATELESS, CAPABILITIES_KEY: {} })
}

pub(super) fn incomplete_meta() -> Error {
    Error::invalid_params(format!("`_meta` needs `{VERSION_KEY}` and `{CAPABILITIES_KEY}`"))
}

fn server_info() -> Value {
    json!({ "name": "codegraph", "version": env!("CARGO_PKG_VERSION") })
}
