//! The steps as a LaTeX article. Each table and picture can be copied out by itself.

use itertools::Itertools;

use super::{Part, Section};
use crate::draw::{ANY_CHARACTER, Cells, Colour, Role, tex_text};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=18mm]{geometry}
\usepackage[table]{xcolor}
\usepackage{lmodern, amssymb, longtable, tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{4pt}
\newsavebox{\fsmbox}
% A titled table or picture, shrunk if it is larger than the page.
\newcommand{\fsmpanel}[2]{%
  \sbox{\fsmbox}{#2}%
  \ifdim\wd\fsmbox>.98\linewidth\sbox{\fsmbox}{\resizebox{.98\linewidth}{!}{\usebox{\fsmbox}}}\fi
  \ifdim\dimexpr\ht\fsmbox+\dp\fsmbox>.85\textheight
    \sbox{\fsmbox}{\resizebox*{!}{.85\textheight}{\usebox{\fsmbox}}}\fi
  \leavevmode\begin{tabular}[t]{@{}l@{}}\small\bfseries #1\\\usebox{\fsmbox}\end{tabular}%
  \hskip 2em plus 1em\relax}
\newcommand{\fsmmarked}[1]{\textbf{\color{fsmC2410C}[#1]}}
";

/// A longer table may break across pages.
const MOST_ROWS_IN_A_BOX: usize = 45;

pub fn write(title: &str, sections: &[Section]) -> String {
    let colours = (0..Role::GROUPS).map(Colour::of_group).chain([Colour::LIT]);
    format!(
        "{PREAMBLE}{ANY_CHARACTER}\n{}\n\\begin{{document}}\n\\raggedright\\setlength{{\\lineskip}}{{8pt}}\n\\section*{{{}}}\n{}\\end{{document}}\n",
        colours.map(Colour::definition).format("\n"),
        tex_text(title),
        sections.iter().map(section).format("")
    )
}

fn section(
    Section {
        heading,
        parts,
        rule,
        why,
    }: &Section,
) -> String {
    let panels = parts.iter().map(|(title, part)| {
        let content = match part {
            Part::Table(cells) if cells.shape().0 > MOST_ROWS_IN_A_BOX => {
                return format!(
                    "\n\\textbf{{\\small {}}}\n{{\\small{}}}\n",
                    tex_text(title),
                    table(cells, "longtable")
                );
            }
            Part::Table(cells) => table(cells, "tabular"),
            // The preamble has defined this.
            Part::Figure(figure) => figure.tikz().replace(&format!("{ANY_CHARACTER}\n"), ""),
            Part::Graph(..) => String::new(),
        };
        format!("\\fsmpanel{{{}}}{{%\n{content}}}\n", tex_text(title))
    });
    let heading = if heading.is_empty() {
        String::new()
    } else {
        format!("\\subsection*{{{}}}\n", tex_text(heading))
    };
    let rule = match rule.as_str() {
        "" => String::new(),
        rule => format!("\\emph{{{}}} ", tex_text(rule)),
    };
    format!(
        "\n{heading}{rule}{}\\par\\nopagebreak\n{}",
        tex_text(why),
        panels.format("")
    )
}

fn table(table: &impl Cells, environment: &str) -> String {
    let (rows, columns) = table.shape();
    let cell = |place| {
        let text = tex_text(table.text(place).trim_end()).replace(' ', "~");
        let fill = table
            .group(place)
            .map(|group| format!(r"\cellcolor{{{}}}", Colour::of_group(group).tex()));
        let text = match table.role(place) {
            Role::Marked | Role::Bad => format!(r"\fsmmarked{{{text}}}"),
            Role::Dim => format!(r"\textcolor{{gray}}{{{text}}}"),
            _ => text,
        };
        fill.unwrap_or_default() + &text
    };
    let line = |row| {
        format!(
            "{} \\\\\n",
            (0..columns).map(|column| cell((row, column))).format(" & ")
        )
    };
    format!(
        "\\ttfamily\\begin{{{environment}}}{{l|{}}}\n{}\\hline\n{}\\end{{{environment}}}%\n",
        "l".repeat(columns.saturating_sub(1)),
        line(0),
        (1..rows).map(line).format("")
    )
}
