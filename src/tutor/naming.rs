//! Names that any file system takes, made from any text.

use itertools::Itertools;
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Lower-case ASCII letters and digits with dashes between, which every file system takes alike.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 40;
    let plain: String = text.nfkd().filter(|&c| !is_combining_mark(c)).collect();
    let words = plain.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let mut slug = words
        .filter(|word| !word.is_empty())
        .join("-")
        .to_ascii_lowercase();
    slug.truncate(LONGEST);
    slug.truncate(slug.trim_end_matches('-').len());
    if slug.is_empty() {
        "x".to_owned()
    } else {
        slug
    }
}

/// The first `digits` of the SHA-256 sum, as `sha256sum` prints it.
pub fn digest(content: impl AsRef<[u8]>, digits: usize) -> String {
    let sum = Sha256::digest(content);
    let all = sum.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    (all.take(digits)
        .filter_map(|digit| char::from_digit(digit.into(), 16)))
    .collect()
}
