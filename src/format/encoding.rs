//! The one place where bytes become text.

use std::borrow::Cow;
use std::str::FromStr;

/// How a file spells its characters. A byte-order mark overrules it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

/// No encoding has this name.
#[derive(Debug, thiserror::Error)]
#[error("no encoding has that label; the usual ones are utf-8, windows-1250 and windows-1252")]
pub struct UnknownEncoding;

/// Some bytes are not text in the encoding that they were read in.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} is not text in {encoding}; name the file's encoding with --encoding, such as windows-1250 \
     or latin1, or save it as UTF-8 (a spreadsheet is read once it is saved as CSV)",
    line.map_or("it".to_owned(), |line| format!("line {line}"))
)]
pub struct NotText {
    encoding: &'static str,
    line: Option<usize>,
}

impl Encoding {
    /// The encoding of files, unless another is named.
    pub const UTF_8: Self = Self(encoding_rs::UTF_8);

    /// Bytes that mean nothing in this encoding are refused: replacing them can make two names one.
    pub fn decode(self, bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
        let (text, used, is_malformed) = self.0.decode(bytes);
        if !is_malformed {
            return Ok(text);
        }
        let line = (used == encoding_rs::UTF_8).then(|| {
            let valid = &bytes[..encoding_rs::Encoding::utf8_valid_up_to(bytes)];
            1 + memchr::memchr_iter(b'\n', valid).count()
        });
        let encoding = used.name();
        Err(NotText { encoding, line })
    }
}

impl Default for Encoding {
    fn default() -> Self {
        Self::UTF_8
    }
}

impl FromStr for Encoding {
    type Err = UnknownEncoding;

    fn from_str(label: &str) -> Result<Self, UnknownEncoding> {
        let known = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
        known.map(Self).ok_or(UnknownEncoding)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_are_read_in_the_named_encoding_or_refused_with_their_line() {
        let czech = b"id\nDvo\xf8\xe1k";
        let refusal = Encoding::UTF_8.decode(czech).unwrap_err().to_string();
        assert!(refusal.starts_with("line 2 is not text in UTF-8; name the"));
        let named: Encoding = "Windows-1250".parse().unwrap();
        assert_eq!(named.decode(czech).unwrap(), "id\nDvořák");
        assert!("klingon".parse::<Encoding>().is_err());
    }

    #[test]
    fn a_byte_order_mark_decides_and_a_replacement_sign_is_a_letter() {
        let wide = "\u{feff}é\u{fffd}".encode_utf16();
        let wide: Vec<_> = wide.flat_map(u16::to_le_bytes).collect();
        assert_eq!(Encoding::UTF_8.decode(&wide).unwrap(), "é\u{fffd}");
    }
}
