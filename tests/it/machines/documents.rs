//! Steps and trees as documents, and machines in TikZ.

use std::process::Command;

use crate::support::{Sandbox, example};

/// Not minimal, and every name means something in HTML, SVG or TeX.
const AWKWARD: &str = r#"kind = "mealy"
transitions = [
  '"<b>" -> "\\input{x}" : "a&b" / "$"',
  '"\\input{x}" -> "50%_#" : "a&b" / "^~"',
  '"50%_#" -> "50%_#" : "a&b" / "^~"',
]"#;

fn documents(sandbox: &Sandbox, format: &str) -> [String; 5] {
    let (thesis, kiosk) = (example("thesis"), example("kiosk"));
    sandbox.write("awkward.toml", AWKWARD);
    let commands: [&[&str]; 5] = [
        &["minimize", "awkward.toml", "--steps"],
        &["find", "homing", "awkward.toml", "--tree"],
        &["minimize", &thesis, "--steps"],
        &["find", "homing", &thesis, "--tree"],
        &["flatten", &kiosk, "--steps"],
    ];
    commands.map(|command| {
        let ran = sandbox.run(&[command, &["--to", format]].concat());
        assert!(ran.status < 2, "{command:?}: {}", ran.stderr);
        ran.stdout
    })
}

#[test]
fn names_stay_text_in_a_drawing_and_a_page_of_steps() {
    let sandbox = Sandbox::new();
    for (index, svg) in documents(&sandbox, "svg").iter().enumerate() {
        let drawing = roxmltree::Document::parse(svg).unwrap();
        let mut texts = drawing.descendants().filter_map(|node| node.text());
        assert_eq!(texts.any(|text| text.contains("<b>")), index < 2);
        assert!(!drawing.descendants().any(|node| node.has_tag_name("b")));
    }
    let [page, ..] = documents(&sandbox, "html");
    for part in ["<table", "<svg", "&lt;b&gt;", "a&amp;b", "Round 2"] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
#[ignore = "needs pdflatex; .ci/run installs it and runs this"]
fn latex_compiles_and_names_stay_text_in_it() {
    let sandbox = Sandbox::new();
    let articles = documents(&sandbox, "tex");
    let drawing = sandbox
        .run(&["convert", "awkward.toml", "--to", "tikz"])
        .stdout;
    let drawing = format!(
        "\\documentclass{{article}}\\usepackage{{tikz, amssymb}}\\begin{{document}}\n{drawing}\\end{{document}}"
    );
    for text in articles.iter().chain([&drawing]) {
        assert!(!text.contains("\\input{x}"));
        sandbox.write("steps.tex", text);
        let mut latex = Command::new("pdflatex");
        latex.args(["-interaction=batchmode", "-halt-on-error", "steps.tex"]);
        let ran = latex.current_dir(sandbox.path()).output().unwrap();
        assert!(ran.status.success(), "{text}");
    }
}
