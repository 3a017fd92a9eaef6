//! The one rule for how many cells text takes, in pictures, in tables and on the screen.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// The cells that printable text takes.
pub fn width(text: &str) -> usize {
    match text.is_ascii() {
        true => text.len(),
        false => clusters(text).map(|(_, cells)| cells).sum(),
    }
}

/// The pieces of printable text that are never split, each with the cells that it takes.
pub fn clusters(text: &str) -> impl Iterator<Item = (&str, usize)> {
    (text.graphemes(true)).map(|cluster| (cluster, cluster_width(cluster)))
}

/// Terminals join the parts of an emoji, but most give each letter its cell, ligature or not.
fn cluster_width(cluster: &str) -> usize {
    if cluster.len() == 1 {
        return 1;
    }
    let joined = cluster.width();
    if joined == 2 && !cluster.contains(char::is_alphabetic) {
        return joined;
    }
    let cells = |part: char| part.width().unwrap_or(0) + usize::from(is_spacing_mark(part));
    joined.max(cluster.chars().map(cells).sum())
}

/// The marks of living scripts that `unicode_width` counts as nothing, though they stand beside
/// their letter and terminals give them a cell, such as the long a of Tamil and Bengali.
#[rustfmt::skip]
fn is_spacing_mark(part: char) -> bool {
    matches!(
        u32::from(part),
        0x9be | 0x9d7 | 0xb3e | 0xb57 | 0xbbe | 0xbd7 | 0xcc0 | 0xcc2 | 0xcc7 | 0xcc8 | 0xcca | 0xccb
            | 0xcd5 | 0xcd6 | 0xd3e | 0xd4e | 0xd57 | 0xdcf | 0xddf | 0x1715 | 0x1734 | 0x1b35
            | 0x1b3b | 0x1b3d | 0x1b43 | 0x1b44 | 0x1baa | 0x1bf2 | 0x1bf3 | 0xa953 | 0xa9c0
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_take_the_cells_that_terminals_give_them() {
        let widths = [
            ("स्थिति", 5),
            ("ｶﾞｽ", 3),
            ("سلام", 4),
            ("நாள்", 3),
            ("ស្ថាន", 4),
            ("สถานะน้ำ", 7),
            ("状態", 4),
            ("e\u{301}", 1),
            ("⚠️", 2),
            ("👩‍💻", 2),
        ];
        assert_eq!(widths.map(|(text, _)| (text, width(text))), widths);
    }
}
