//! The text that a cell of a Markdown table shows.

use std::borrow::Cow;

use pulldown_cmark::{Event, Options, Parser};

/// The cell without emphasis, backticks, links, tags, escapes and TeX.
pub(super) fn shown(cell: &str) -> Cow<'_, str> {
    let opens_markup = |(at, byte): (usize, u8)| match byte {
        b'*' | b'`' | b'$' | b'\\' | b'<' | b'&' | b'[' => true,
        b'_' => !cell[..at].ends_with(char::is_alphanumeric),
        _ => false,
    };
    // A name in our quotes is meant as it stands.
    if cell.starts_with('"') || !cell.bytes().enumerate().any(opens_markup) {
        return cell.into();
    }
    // Behind a word, `* q` is no list and `> q` no quotation. `\(` is another way to write `$`.
    const LEAD: &str = "x ";
    let line = [LEAD, cell].concat().replace(r"\|", "|");
    let line = match line.contains(r"\(") && line.contains(r"\)") {
        true => line.replace(r"\(", "$").replace(r"\)", "$"),
        false => line,
    };
    let mut text = String::new();
    for event in Parser::new_ext(&tightened(&line), Options::ENABLE_MATH) {
        match event {
            Event::Text(plain) | Event::Code(plain) => text += &plain,
            Event::InlineMath(tex) | Event::DisplayMath(tex) => text += &without_tex(&tex),
            Event::InlineHtml(tag) => text += shown_for_tag(&tag),
            _ => {}
        }
    }
    text.get(LEAD.len()..)
        .unwrap_or_default()
        .trim()
        .to_owned()
        .into()
}

/// `$ q $` as `$q$`, since only some programs take the first as a formula.
fn tightened(line: &str) -> String {
    let parts: Vec<_> = line.split('$').collect();
    if parts.len() % 2 == 0 || line.contains(['`']) || line.contains(r"\$") {
        return line.to_owned();
    }
    let parts = parts.iter().enumerate();
    itertools::join(
        parts.map(|(at, part)| if at % 2 == 1 { part.trim() } else { part }),
        "$",
    )
}

/// What is no tag of layout, as in `<eps>`, stays.
fn shown_for_tag(tag: &str) -> &str {
    const LAYOUT: [&str; 14] = [
        "sub", "sup", "b", "i", "u", "em", "strong", "code", "kbd", "span", "center", "font",
        "mark", "div",
    ];
    let mut words = tag
        .split(['<', '>', '/', ' '])
        .filter(|word| !word.is_empty());
    match words
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase()
        .as_str()
    {
        "br" => "\n",
        name if LAYOUT.contains(&name) || name.starts_with("!--") => "",
        _ => tag,
    }
}

#[rustfmt::skip]
const SIGNS: [(&str, &[&str]); 12] = [
    ("→", &["rightarrow", "to", "Rightarrow", "longrightarrow", "rarr"]),
    ("←", &["leftarrow", "gets"]),
    ("↔", &["leftrightarrow"]),
    ("*", &["ast", "star"]),
    ("∅", &["emptyset", "varnothing", "empty"]),
    ("φ", &["phi", "varphi", "Phi"]),
    ("ε", &["epsilon", "varepsilon"]),
    ("λ", &["lambda", "Lambda"]),
    ("δ", &["delta"]),
    ("{", &["lbrace"]),
    ("}", &["rbrace"]),
    ("", &[
        "text", "textbf", "textit", "texttt", "textrm", "mathrm", "mathbf", "mathit", "mathtt",
        "mathsf", "boldsymbol", "left", "right", "quad", "qquad", "space",
    ]),
];

/// A formula as it would be typed without TeX: `\to q_{0}` is `→ q_0`.
fn without_tex(tex: &str) -> String {
    // Some programs need the backslash before a brace doubled.
    let tex = tex.replace(r"\\", r"\").replace('~', " ");
    let (mut text, mut rest) = (String::new(), &*tex);
    while let Some((plain, command)) = rest.split_once('\\') {
        text += &plain.replace(['{', '}', '^'], "");
        let letters = command.bytes().take_while(u8::is_ascii_alphabetic).count();
        let (name, after) = command.split_at(command.ceil_char_boundary(letters.max(1)));
        match SIGNS.iter().find(|(_, names)| names.contains(&name)) {
            Some((sign, _)) => text += sign,
            None if [",", ";", "!", ":"].contains(&name) => text += " ",
            None if letters == 0 => text += name,
            None => text.extend(["\\", name]),
        }
        rest = after;
    }
    text + &rest.replace(['{', '}', '^'], "")
}
