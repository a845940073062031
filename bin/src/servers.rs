//! Runs the servers on standard input and output, for as long as their client lives.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{io, mem};

use mcp::{Holder, Projects, ServeOptions};

use crate::args::McpArgs;
use crate::environment;
use crate::question::SERVICE;

pub(crate) fn mcp(root: PathBuf, args: &McpArgs) -> io::Result<()> {
    exit_with_parent();
    environment::use_small_pages();
    let options = ServeOptions {
        root,
        tools: environment::tools(),
        max_chars: args.max_chars,
        adaptive: environment::adaptive_explore(),
    };
    let projects = Projects::new(SERVICE, Holder::Agent, environment::sockets());
    let result = mcp::serve(&projects, &options, io::stdin().lock(), io::stdout());
    mem::forget(projects.close());
    result
}

pub(crate) fn lsp(navigation: bool) -> io::Result<ExitCode> {
    exit_with_parent();
    environment::use_small_pages();
    let sockets = environment::sockets();
    let options = lsp::Options { navigation, adaptive: environment::adaptive_explore() };
    let exit = lsp::serve(options, move |workspace| {
        Box::new(
            sockets.as_ref().and_then(|sockets| sockets.listen(workspace, Holder::Editor, SERVICE)),
        )
    })?;
    Ok(match exit {
        lsp::Exit::AfterShutdown => ExitCode::SUCCESS,
        lsp::Exit::WithoutShutdown => ExitCode::FAILURE,
    })
}

/// The input does not end when the client is killed if another of its children inherited the pipe.
#[cfg(unix)]
fn exit_with_parent() {
    use std::os::unix::process::parent_id;
    use std::{process, thread, time::Duration};

    // Polling is portable, and Linux's death signal fires when the spawning *thread* ends.
    const INTERVAL: Duration = Duration::from_millis(500);
    let parent = parent_id();
    thread::spawn(move || {
        while parent_id() == parent {
            thread::sleep(INTERVAL);
        }
        process::exit(0);
    });
}

/// Elsewhere, only the end of the input tells us.
#[cfg(not(unix))]
fn exit_with_parent() {}
