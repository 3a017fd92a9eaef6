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
% A question, which stays on one page.
\newsavebox{\fsmwholebox}
\newenvironment{fsmwhole}{\par\bigskip\begin{lrbox}{\fsmwholebox}%
  \begin{minipage}{\linewidth}\raggedright\setlength{\parskip}{4pt}\setlength{\lineskip}{8pt}}{\end{minipage}\end{lrbox}%
  \ifdim\dimexpr\ht\fsmwholebox+\dp\fsmwholebox>.97\textheight\resizebox*{!}{.97\textheight}{\usebox{\fsmwholebox}}%
  \else\usebox{\fsmwholebox}\fi\par}
\newcommand{\fsmcell}[1]{\sbox0{#1}\ifdim\wd0<9mm\makebox[9mm][l]{#1}\else#1\fi}
\newcommand{\fsmline}{\par\vspace{3mm}\textcolor{gray}{\rule{\linewidth}{.3pt}}\par}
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
        is_unbroken,
    }: &Section,
) -> String {
    let panels = parts.iter().map(|(title, part)| {
        let content = match part {
            Part::Table(cells) if cells.shape().0 > MOST_ROWS_IN_A_BOX && !is_unbroken => {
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
            Part::Text(paragraph) => {
                return format!(
                    "\\par {{}}{}\\par\n",
                    tex_text(paragraph).replace("  ", "~~")
                );
            }
            Part::Grid(cells) => grid(cells),
            Part::Lines(count) => return "\\fsmline\n".repeat(*count),
            Part::Space(count) => {
                return format!("\\par\\vspace*{{{}mm}}\\mbox{{}}\\par\n", 8 * count);
            }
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
    let whole = format!(
        "\n{heading}{rule}{}\\par\\nopagebreak\n{}",
        tex_text(why),
        panels.format("")
    );
    match is_unbroken {
        true => format!("\n\\begin{{fsmwhole}}{whole}\\end{{fsmwhole}}\n"),
        false => whole,
    }
}

fn grid(table: &impl Cells) -> String {
    let (rows, columns) = table.shape();
    let cell = |place| format!(r"\fsmcell{{{}}}", tex_text(table.text(place).trim()));
    let line = |row| {
        format!(
            "{} \\\\\\hline\n",
            (0..columns).map(|column| cell((row, column))).format(" & ")
        )
    };
    format!(
        "\\ttfamily\\renewcommand{{\\arraystretch}}{{1.6}}\\begin{{tabular}}{{|{}}}\\hline\n{}\\end{{tabular}}%\n",
        "l|".repeat(columns),
        (0..rows).map(line).format("")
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
