//! Cuts an answer into several blocks, for a client that moves a long one into a file.

/// Each such client by the start of its name, with the most characters that it shows.
const LIMITS: &[(&str, usize)] = &[("Visual Studio Code", 8_192), ("Code - OSS", 8_192)];

/// What a block had best start with: a file, a paragraph, a line.
const SEAMS: [&str; 3] = ["\n#### ", "\n\n", "\n"];

pub(super) fn limit_of(client: &str) -> Option<usize> {
    LIMITS.iter().find(|(name, _)| client.starts_with(name)).map(|&(_, limit)| limit)
}

/// The blocks make up the text, and none has more bytes than `limit`.
pub(super) fn cut(mut text: &str, limit: usize) -> Vec<&str> {
    let mut blocks = Vec::new();
    while text.len() > limit {
        let most = &text[..text.floor_char_boundary(limit)];
        let seam = SEAMS.iter().find_map(|seam| most.rfind(seam));
        let (block, rest) = text.split_at(seam.map_or(most.len(), |newline| newline + 1));
        blocks.push(block);
        text = rest;
    }
    blocks.push(text);
    blocks
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cut_falls_between_files_if_it_can() {
        let text = "#### a\n1\n2\n#### b\n1\n2\n3\n4\n5\n6\n7\n8\nééééééééééé";
        let blocks = ["#### a\n1\n2\n", "#### b\n1\n2\n3\n4\n5\n6\n", "7\n8\n", "éééééééééé", "é"];
        assert_eq!(super::cut(text, 20), blocks);
    }
}
