//! Adds colours and links to a plain answer, and changes none of its text.

use std::path::Path;

use anstyle::{AnsiColor, Style};
use url::Url;

const HEADING: Style = Style::new().bold();
const LINE_NUMBER: Style = AnsiColor::Green.on_default();
const LOCATION: Style = AnsiColor::Cyan.on_default();
const FENCE: Style = Style::new().dimmed();

pub(super) fn highlight(text: &str, root: &Path) -> String {
    let mut output = String::new();
    for line in text.lines() {
        output += &if let Some((number, source)) = line.split_once('\t')
            && is_number(number.trim_start())
        {
            format!("{LINE_NUMBER}{number}{LINE_NUMBER:#}\t{source}")
        } else if line.starts_with("```") {
            format!("{FENCE}{line}{FENCE:#}")
        } else if line.starts_with('#') {
            link_locations(line, HEADING, root)
        } else {
            link_locations(line, Style::new(), root)
        };
        output.push('\n');
    }
    output
}

/// Makes a link of each word that is the path of a file, with or without a line.
fn link_locations(line: &str, style: Style, root: &Path) -> String {
    let mut output = style.to_string();
    for word in line.split_inclusive([' ', '`']) {
        let unopened = word.trim_start_matches('(');
        let location = unopened.trim_end_matches([' ', '`', ')', ',', ';', ':', '.']);
        match url_of(location, root) {
            Some(url) => {
                let link = format!("\x1b]8;;{url}\x1b\\{location}\x1b]8;;\x1b\\");
                output +=
                    &word.replacen(location, &format!("{LOCATION}{link}{LOCATION:#}{style}"), 1);
            }
            None => output += word,
        }
    }
    output + &format!("{style:#}")
}

fn url_of(location: &str, root: &Path) -> Option<Url> {
    let (path, lines) = location.split_once(':').unwrap_or((location, ""));
    let file = Some(root.join(path)).filter(|file| path.contains(['.', '/']) && file.is_file())?;
    let mut url = Url::from_file_path(file).ok()?;
    url.set_fragment(lines.split(['-', ':']).next().filter(|line| is_number(line)));
    Some(url)
}

fn is_number(text: &str) -> bool {
    text.parse::<u32>().is_ok()
}
