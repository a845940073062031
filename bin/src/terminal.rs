//! All output for people: decorated on a terminal, plain anywhere else.

mod highlight;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use ide::RequestOptions;
use indicatif::{ProgressBar, ProgressStyle};

/// Prints an answer about the project in `root`.
pub(crate) fn print_answer(text: &str, root: &Path) -> io::Result<()> {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never {
        return print(text);
    }
    let text = highlight::highlight(&defuse(text), &std::path::absolute(root)?);
    write_lines(anstream::stdout().lock(), &text)
}

pub(crate) fn print(text: &str) -> io::Result<()> {
    let stdout = io::stdout().lock();
    let text = if stdout.is_terminal() { defuse(text) } else { text.into() };
    write_lines(stdout, &text)
}

/// Says on standard error what went wrong.
pub(crate) fn complain(message: impl Display) {
    remark(&format!("codegraph: {message}"));
}

pub(crate) fn remark(text: &str) {
    _ = write_lines(io::stderr().lock(), &defuse(text));
}

/// Runs a request, with a progress bar if it has to wait and there is a terminal to draw on.
pub(crate) fn with_progress<T>(request: impl FnOnce(&RequestOptions) -> T) -> T {
    if !io::stderr().is_terminal() {
        return request(&RequestOptions::default());
    }
    let style =
        ProgressStyle::with_template("Indexing {bar:30.cyan} {human_pos}/{human_len} files")
            .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(1).with_style(style);
    let drawn = bar.clone();
    let result = request(&RequestOptions::default().with_progress(move |progress| {
        if progress.total > 0 {
            drawn.set_length(progress.total as u64);
            drawn.set_position(progress.done as u64);
        }
    }));
    bar.finish_and_clear();
    result
}

fn write_lines(mut output: impl Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    if !text.is_empty() && !text.ends_with('\n') {
        output.write_all(b"\n")?;
    }
    output.flush()
}

/// Replaces the control characters with which source code or a file name could drive a terminal.
fn defuse(text: &str) -> Cow<'_, str> {
    let drives = |it: char| it.is_control() && it != '\n' && it != '\t';
    if text.contains(drives) { text.replace(drives, "\u{fffd}").into() } else { text.into() }
}
