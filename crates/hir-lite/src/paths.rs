//! Workspace paths as text: relative, with `/`, and `""` for the root folder.

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file name without its last extension.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders around a path, from the nearest to the root.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |inner| (!inner.is_empty()).then(|| folder(inner)))
}

/// Follows `relative` from a folder; `None` if it leads out of the workspace.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

/// Zero for the same file. Going up a folder counts for more than any way down from there.
pub fn distance(from: &str, to: &str) -> u32 {
    const UP: usize = 64;
    if from == to {
        return 0;
    }
    let same = from.bytes().zip(to.bytes()).take_while(|(a, b)| a == b).count();
    let unshared = |path: &str| 1 + path.bytes().skip(same).filter(|&byte| byte == b'/').count();
    (unshared(from) * UP + unshared(to)) as u32
}
