//! Text for terminals with and without Unicode.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use super::{clusters, printable, width};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Charset {
    #[default]
    Unicode,
    Ascii,
}

impl Charset {
    /// The charset for the first of `LC_ALL`, `LC_CTYPE` and `LANG` that is set. With none set,
    /// it depends on the system.
    pub fn for_locale(locale: Option<&str>) -> Self {
        let names_utf8 = |locale: &str| locale.to_lowercase().replace('-', "").contains("utf8");
        if locale.map_or(crate::platform::HAS_UNICODE_WITHOUT_A_LOCALE, names_utf8) {
            Self::Unicode
        } else {
            Self::Ascii
        }
    }

    /// One of two spellings.
    pub fn pick<T>(self, unicode: T, ascii: T) -> T {
        match self {
            Self::Unicode => unicode,
            Self::Ascii => ascii,
        }
    }

    /// Text as one [`printable`] line. A sign that this charset lacks gets a stand-in. Other
    /// characters that would not show are escaped, so that two names never look the same.
    pub fn spell(self, text: &str) -> Cow<'_, str> {
        let text = printable(text);
        if text.is_ascii() {
            return text;
        }
        let mut spelled = String::new();
        for (cluster, cells) in clusters(&text) {
            match self {
                Self::Unicode if cells > 0 => spelled.push_str(cluster),
                Self::Unicode => spelled.extend(cluster.escape_default()),
                Self::Ascii
                    if cluster.starts_with(char::is_alphabetic)
                        && cluster.nfd().all(|c| c.is_ascii() || stand_in(c).is_some()) =>
                {
                    cluster.nfd().for_each(|c| push_ascii(&mut spelled, c));
                }
                Self::Ascii => cluster.chars().for_each(|c| push_ascii(&mut spelled, c)),
            }
        }
        Cow::Owned(spelled)
    }

    /// The cells that text takes once it is spelled.
    pub fn width(self, text: &str) -> usize {
        width(&self.spell(text))
    }
}

/// Appends a stand-in for a sign, as wide as the sign wherever one will do, or else an escape.
fn push_ascii(text: &mut String, character: char) {
    const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿⁱᵏᵐ⁺⁻";
    const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉ₙᵢₖₘ₊₋";
    let plain = |scripts: &str| {
        scripts
            .chars()
            .zip("0123456789nikm+-".chars())
            .find(|pair| pair.0 == character)
    };
    if let Some((_, raised)) = plain(SUPERSCRIPTS) {
        // The digits of one exponent share a caret.
        let goes_on = text
            .trim_end_matches(|c: char| c.is_ascii_digit())
            .ends_with('^');
        text.extend((!goes_on).then_some('^').into_iter().chain([raised]));
    } else if let Some((_, lowered)) = plain(SUBSCRIPTS) {
        text.push(lowered);
    } else if let Some(sign) = stand_in(character) {
        text.push_str(sign);
    } else if character.is_ascii() {
        text.push(character);
    } else {
        text.extend(character.escape_unicode());
    }
}

fn stand_in(sign: char) -> Option<&'static str> {
    Some(match sign {
        '─' | '┄' | '┈' | '╌' | '╴' | '╶' | '−' | '–' | '—' => "-",
        '·' => ".",
        '━' | '═' | '≡' => "=",
        '│' | '┃' | '║' | '┆' | '┊' | '╎' | '╵' | '╷' | '▏' => "|",
        '\u{2500}'..='\u{257f}' | '✓' => "+",
        '←' | '◄' | '‹' | '⟨' => "<",
        '→' | '►' | '›' | '⟩' | '▸' => ">",
        '↑' | '▲' => "^",
        '↓' | '▼' | '▾' => "v",
        '✗' | '×' => "x",
        '●' | '•' | '★' => "*",
        '○' => "o",
        '◐' => "~",
        '█' => "#",
        '░' => ".",
        '↺' => "@",
        '∪' => "U",
        '‘' | '’' | '′' => "'",
        '“' | '”' => "\"",
        '\u{a0}' => " ",
        // An accent follows its letter, which keeps a word readable and two names apart.
        '\u{300}' => "`",
        '\u{301}' => "'",
        '\u{302}' => "^",
        '\u{303}' => "~",
        '\u{308}' => ":",
        '\u{30a}' => "*",
        '\u{30c}' => "<",
        '…' => "...",
        'ε' => "eps",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '∅' => "{}",
        '∈' => "in",
        _ => return None,
    })
}
