//! The manual is true: its examples run, and its lists are whole.

use std::fs;
use std::path::Path;
use std::process::Command;

use itertools::Itertools;
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::support::Sandbox;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn page(name: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(name)).unwrap()
}

/// Each `$ command` of the `console` blocks, with the lines that it is said to print.
fn examples(page: &str) -> Vec<(&str, Vec<&str>)> {
    let blocks = page.split("```console\n").skip(1);
    let lines = blocks.flat_map(|block| block.lines().take_while(|line| *line != "```"));
    let mut examples = Vec::new();
    for line in lines {
        match line.strip_prefix("$ ") {
            Some(command) => examples.push((command, Vec::new())),
            None => examples.last_mut().unwrap().1.push(line.trim_end()),
        }
    }
    examples
}

/// A line `...` stands for any number of lines.
fn matches(said: &[&str], printed: &[&str]) -> bool {
    match (said, printed) {
        (["...", rest @ ..], _) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        ([line, said @ ..], [other, printed @ ..]) => line == other && matches(said, printed),
        _ => said.iter().chain(printed).all(|line| line.is_empty()),
    }
}

/// An example that does not end with 0 says so in a comment.
fn stated_status(command: &str) -> i32 {
    let stated = command.rsplit_once("# exit status ");
    stated.map_or(0, |(_, status)| status.parse().unwrap())
}

fn run_examples(name: &str) -> Vec<String> {
    let (sandbox, text) = (Sandbox::new(), page(name));
    for folder in ["machines", "courses", "examples"] {
        let mut copy = Command::new("cp");
        copy.arg("-R")
            .arg(Path::new(ROOT).join(folder))
            .arg(sandbox.path());
        assert!(copy.status().unwrap().success());
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_fsmtutor")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let untrue = examples(&text).into_iter().filter_map(|(command, said)| {
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1; {command}")])
            .current_dir(sandbox.path());
        shell
            .env("PATH", &path)
            .env("LC_ALL", "C.UTF-8")
            .env("FSMTUTOR_DATA", sandbox.data());
        let ran = shell.output().unwrap();
        let (printed, status) = (String::from_utf8(ran.stdout).unwrap(), ran.status.code());
        let lines = printed.lines().map(str::trim_end).collect_vec();
        let is_true = matches(&said, &lines) && status == Some(stated_status(command));
        (!is_true).then(|| format!("{name}: $ {command}\n{printed}{status:?}"))
    });
    untrue.collect()
}

fn pages() -> Vec<String> {
    let inside = |folder: &'static str| {
        let entries = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
        entries.map(move |entry| format!("{folder}/{}", entry.unwrap().file_name().display()))
    };
    let docs = ["docs", "docs/reference"].into_iter().flat_map(inside);
    let docs = docs.filter(|name| name.ends_with(".md"));
    docs.chain(["README.md".to_owned()]).collect()
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase();
        words
            .replace(' ', "-")
            .replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
    };
    for name in pages() {
        for event in Parser::new_ext(&page(&name), Options::ENABLE_TABLES) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            let (file, heading) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let here = Path::new(ROOT).join(&name);
            let there = if file.is_empty() {
                here
            } else {
                here.parent().unwrap().join(file)
            };
            let has_heading = |text: String| {
                text.lines()
                    .any(|line| line.starts_with('#') && anchor(line) == heading)
            };
            assert!(
                there.exists()
                    && (heading.is_empty() || fs::read_to_string(there).is_ok_and(has_heading)),
                "{name}: {dest_url}"
            );
        }
    }
}

#[test]
fn every_example_prints_what_the_manual_says() {
    let pages = pages();
    let untrue = pages.iter().flat_map(|name| run_examples(name)).join("\n");
    assert!(untrue.is_empty(), "{untrue}");
    let (readme, mut manual) = (
        page("README.md"),
        pages.iter().filter(|name| name.starts_with("docs")),
    );
    assert_eq!(manual.find(|name| !readme.contains(*name)), None);
}

#[test]
fn the_exercises_in_the_manual_pass_the_check() {
    let (sandbox, text) = (Sandbox::new(), page("docs/teaching.md"));
    sandbox.run(&["course", "new", "mine"]);
    let blocks = text
        .split("```toml\n")
        .filter_map(|rest| rest.split("```").next());
    for (number, exercise) in blocks
        .filter(|block| block.starts_with("title"))
        .enumerate()
    {
        sandbox.write(&format!("mine/1-first-steps/own-{number}.toml"), exercise);
    }
    assert_eq!(
        sandbox.run(&["course", "check", "mine"]).stdout,
        "4 exercises, each as written and in 100 variants: 0 faults\n"
    );
}

#[test]
fn every_key_and_every_command_is_in_the_manual() {
    let learning = page("docs/learning.md");
    for (keys, meaning) in fsmtutor::tui::key_table() {
        let row = format!("| `{}` | {meaning} |", keys.replace("  ", "` `"));
        assert!(learning.contains(&row), "{row}");
    }
    let (help, commands) = (
        Sandbox::new().run(&["--help"]).stdout,
        page("docs/reference/commands.md"),
    );
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let starts = listed.lines().filter(|line| !line.starts_with("   "));
    for name in starts.filter_map(|line| line.split_whitespace().next()) {
        assert!(commands.contains(&format!("`{name}")), "{name}");
    }
}

#[test]
fn completions_and_manual_pages_name_the_commands() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox
            .run(&["completions", "bash"])
            .stdout
            .contains("minimize")
    );
    assert!(sandbox.run(&["man"]).stdout.contains(".TH fsmtutor"));
    assert!(
        sandbox
            .run(&["man", "lab", "assign"])
            .stdout
            .contains("roster")
    );
}
