//! Figures and text for LaTeX.

use std::collections::BTreeSet;
use std::fmt::Write;

use itertools::Itertools;
use unicode_normalization::char::decompose_canonical;

use super::figure::{CELL, Colour, Element, Figure, Pen, Pixel};
use super::printable;

/// Points to a pixel, so that a cell is as wide as a character of a 10 point typewriter font.
pub const POINTS: f64 = 5.25 / CELL.0;
/// TeX holds no longer length.
const LONGEST: f64 = 16_000.0;

/// Shows a character where the engine can, and else its code, so that any name compiles.
pub const ANY_CHARACTER: &str = r"\providecommand\fsmchar[2]{\ifdefined\Umathchar#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}";

/// Signs of mathematics that pdflatex does not know as characters, each before its command.
const SIGNS: &str = r"α\alpha β\beta γ\gamma δ\delta ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu ξ\xi π\pi ρ\rho σ\sigma τ\tau φ\varphi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega ≤\leq ≥\geq ≠\neq ≡\equiv ≈\approx ∈\in ∉\notin ⊂\subset ⊆\subseteq ∪\cup ∩\cap ∅\emptyset ∀\forall ∃\exists ∧\wedge ∨\vee ⇒\Rightarrow ⇔\Leftrightarrow ∞\infty −-";

/// Text in which LaTeX finds no command, comment or ligature. It may need [`ANY_CHARACTER`].
pub fn tex_text(text: &str) -> String {
    let mut tex = String::new();
    for character in printable(text).chars() {
        let math = match character {
            'ε' => r"\varepsilon",
            '►' => r"\triangleright",
            '→' => r"\rightarrow",
            '↺' => r"\circlearrowleft",
            '·' => r"\cdot",
            '×' | '✗' => r"\times",
            '✓' => r"\surd",
            _ => SIGNS
                .split(' ')
                .find_map(|sign| sign.strip_prefix(character))
                .unwrap_or_default(),
        };
        // Writing to a string cannot fail.
        let _ = match character {
            _ if !math.is_empty() => write!(tex, "${math}$"),
            '{' | '}' | '$' | '&' | '#' | '_' | '%' => write!(tex, r"\{character}"),
            '\\' => write!(tex, r"\textbackslash{{}}"),
            '^' => write!(tex, r"\textasciicircum{{}}"),
            '~' => write!(tex, r"\textasciitilde{{}}"),
            // A language may make any of these a command, and some pair up into other signs.
            '"' | '\'' | '`' | '<' | '>' | '|' => {
                write!(tex, r"\texttt{{\symbol{{{}}}}}", character as u8)
            }
            '-' | '[' | ']' | '*' | ',' => write!(tex, "{{{character}}}"),
            _ if character.is_ascii() || is_accented_latin(character) => write!(tex, "{character}"),
            _ => write!(
                tex,
                r"\fsmchar{{{character}}}{{{:04X}}}",
                u32::from(character)
            ),
        };
    }
    tex
}

/// A letter with one of the accents that every font encoding of LaTeX has.
fn is_accented_latin(character: char) -> bool {
    let mut parts = Vec::new();
    decompose_canonical(character, |part| parts.push(part));
    character <= '\u{17e}'
        && matches!(parts[..], [letter, '\u{300}'..='\u{30c}'] if letter.is_ascii())
}

impl Colour {
    /// Its name in LaTeX, once [`Colour::definition`] has been read.
    pub fn tex(self) -> String {
        format!("fsm{:06X}", self.0)
    }

    pub fn definition(self) -> String {
        format!(r"\definecolor{{{}}}{{HTML}}{{{:06X}}}", self.tex(), self.0)
    }
}

impl Figure {
    /// The figure as a `tikzpicture`, or a sentence in its place if TeX could not hold it.
    pub fn tikz(&self) -> String {
        if self.width.max(self.height) * POINTS > LONGEST {
            return "This picture is too large for \\TeX.\n".to_owned();
        }
        let mut writer = Writer::default();
        writer.figure(self, (0.0, 0.0));
        let Writer { lines, colours } = writer;
        let needs_any = lines.iter().any(|line| line.contains(r"\fsmchar"));
        let definitions = colours
            .into_iter()
            .map(|colour| Colour(colour).definition());
        let mut all = (needs_any.then(|| ANY_CHARACTER.to_owned()).into_iter())
            .chain(definitions)
            .chain(lines);
        format!(
            "% Needs \\usepackage{{tikz, amssymb}}.\n\
             \\begin{{tikzpicture}}[x=1pt, y=-1pt, inner sep=0pt, \
             font=\\fontsize{{10}}{{12}}\\ttfamily]\n{}\n\\end{{tikzpicture}}%\n",
            all.join("\n")
        )
    }
}

#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    colours: BTreeSet<u32>,
}

impl Writer {
    fn colour(&mut self, colour: Colour) -> String {
        self.colours.insert(colour.0);
        colour.tex()
    }

    fn pen(&mut self, pen: &Pen) -> String {
        let dashes = if pen.is_dashed { ", dashed" } else { "" };
        format!(
            "draw={}, line width={:.2}pt{dashes}",
            self.colour(pen.colour),
            pen.width * POINTS
        )
    }

    fn figure(&mut self, figure: &Figure, origin: Pixel) {
        let at = |(x, y): Pixel| {
            format!(
                "({:.1},{:.1})",
                (origin.0 + x) * POINTS,
                (origin.1 + y) * POINTS
            )
        };
        for element in &figure.elements {
            let line = match element {
                Element::Path(start, rest, pen) => {
                    let pieces = rest.iter().map(|&(corner, end)| match corner {
                        Some(corner) => format!(" .. controls {} .. {}", at(corner), at(end)),
                        None => format!(" -- {}", at(end)),
                    });
                    format!(
                        r"\path[{}] {}{};",
                        self.pen(pen),
                        at(*start),
                        pieces.format("")
                    )
                }
                Element::Triangle(corners, colour) => {
                    format!(
                        r"\fill[{}] {} -- cycle;",
                        self.colour(*colour),
                        corners.map(at).join(" -- ")
                    )
                }
                Element::Rectangle {
                    corners,
                    radius,
                    fill,
                    pen,
                } => {
                    let mut options = vec![format!("rounded corners={:.1}pt", radius * POINTS)];
                    options.extend(fill.map(|fill| format!("fill={}", self.colour(fill))));
                    options.extend(pen.map(|pen| self.pen(&pen)));
                    format!(
                        r"\path[{}] {};",
                        options.join(", "),
                        corners.map(at).join(" rectangle ")
                    )
                }
                Element::Text((x, y), text, font) => format!(
                    r"\node[anchor=base, text={}] at {} {{{}{}}};",
                    self.colour(font.colour),
                    at((*x, y + 5.0)),
                    if font.is_bold { r"\bfseries " } else { "" },
                    tex_text(text).replace(' ', "~")
                ),
                Element::Inset((x, y), inner) => {
                    self.figure(inner, (origin.0 + x, origin.1 + y));
                    continue;
                }
            };
            self.lines.push(line);
        }
    }
}
