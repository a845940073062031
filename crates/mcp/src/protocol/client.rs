//! Makes one tool call to another codegraph process.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use ide::{Progress, RequestOptions};
use serde_json::Value;

use super::{framing, message, revision, tools};
use crate::{Reply, Request};

/// The read timeout that [`call`] needs on its stream; it bounds the delay of a cancellation.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(100);
/// After this much silence we ask for a sign of life, which a server gives even while it works.
const PROBE_AFTER: Duration = Duration::from_millis(500);
/// A server that gives none for this long is suspended, as by Ctrl-Z, or stuck.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

const CALL_ID: &str = "call";

/// Fails if the server goes away or falls silent. Questions only read, so asking again is safe.
pub(crate) fn call(
    stream: &mut BufReader<impl Read + Write>,
    request: &Request,
    options: &RequestOptions,
) -> io::Result<Reply> {
    let mut params = tools::forwarded_call(request, revision::stateless_meta())?;
    if options.progress.is_some() {
        params["_meta"]["progressToken"] = CALL_ID.into();
    }
    framing::write_frame(stream.get_mut(), &message::request(CALL_ID, "tools/call", params))?;

    while let Some(mut message) = next_message(stream, options)? {
        if message["id"] == CALL_ID {
            return tools::forwarded_reply(message["result"].take());
        }
        if let (Some(done), Some(report)) = (count(&message, "progress"), &options.progress) {
            let mut progress = Progress::default();
            progress.done = done;
            progress.total = count(&message, "total").unwrap_or_default();
            report(progress);
        }
    }
    Ok(ide::Error::Cancelled.into())
}

/// Returns `None` once the request is cancelled.
fn next_message(
    stream: &mut BufReader<impl Read + Write>,
    options: &RequestOptions,
) -> io::Result<Option<Value>> {
    let start = Instant::now();
    let mut probed: Option<Instant> = None;
    let mut line = Vec::new();
    while !options.cancellation.is_cancelled() {
        match stream.read_until(b'\n', &mut line) {
            Ok(_) => {
                let fields: serde_json::Map<_, _> = serde_json::from_slice(&line)?;
                return Ok(Some(fields.into()));
            }
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {}
            Err(error) => return Err(error),
        }
        match probed {
            Some(at) if at.elapsed() > PATIENCE => return Err(ErrorKind::TimedOut.into()),
            None if start.elapsed() > PROBE_AFTER => {
                let ping = message::request("probe", "ping", serde_json::json!({}));
                framing::write_frame(stream.get_mut(), &ping)?;
                probed = Some(Instant::now());
            }
            _ => {}
        }
    }
    Ok(None)
}

fn count(notification: &Value, field: &str) -> Option<usize> {
    notification["params"][field].as_u64()?.try_into().ok()
}
