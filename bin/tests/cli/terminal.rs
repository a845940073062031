//! Output on a terminal.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::process::Command;

use rustix::pty::{self, OpenptFlags};

use crate::sandbox::Sandbox;

fn on_terminal(mut command: Command) -> String {
    let terminal = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
    pty::grantpt(&terminal).and_then(|()| pty::unlockpt(&terminal)).unwrap();
    let name = pty::ptsname(&terminal, []).unwrap();
    let device = File::options().write(true).open(OsStr::from_bytes(name.as_bytes())).unwrap();
    let mut process = command.env("TERM", "xterm").stdout(device).spawn().unwrap();
    drop(command);

    let mut shown = Vec::new();
    // Linux reports the end of a terminal's output as an error.
    _ = File::from(terminal).read_to_end(&mut shown);
    assert!(process.wait().unwrap().success());
    String::from_utf8(shown).unwrap().replace("\r\n", "\n")
}

#[test]
fn an_answer_gets_colours_and_links_and_keeps_its_text() {
    let sandbox = Sandbox::shop();
    let shown = on_terminal(sandbox.command("explore checkout with_tax"));
    let file = sandbox.path("project/shop/prices.py");
    assert!(shown.contains(&format!("\x1b]8;;file://{}#5\x1b\\shop/prices.py:5", file.display())));
    assert!(shown.contains("\x1b[32m6\x1b[0m\t    return amount * 1.2"));
    let plain = sandbox.run("explore checkout with_tax").success();
    assert_eq!(anstream::adapter::strip_str(&shown).to_string(), plain);
}

#[test]
fn json_and_no_color_stay_plain() {
    let sandbox = Sandbox::shop();
    assert!(!on_terminal(sandbox.command("explore total --json")).contains('\x1b'));
    let mut command = sandbox.command("explore total");
    command.env("NO_COLOR", "1");
    assert!(!on_terminal(command).contains('\x1b'));
}

#[test]
fn source_cannot_drive_the_terminal() {
    let sandbox = Sandbox::empty();
    sandbox.write("project/a.py", "def banner():\n    return '\x1b]0;title\x07 \u{9b}2J'\n");
    let shown = on_terminal(sandbox.command("explore banner"));
    assert!(shown.contains("]0;title"));
    assert!(!shown.contains("\x1b]0;") && !shown.contains(['\x07', '\u{9b}']));
}
