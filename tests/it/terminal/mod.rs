//! The tutor on a real pseudo-terminal.

mod class;
mod endings;
mod lab;
mod pasting;
pub mod pty;
mod saving;
mod ssh;

use std::time::{Duration, Instant};

use portable_pty::CommandBuilder;
use rustix::process::Signal;

use crate::support::{Sandbox, example};
use pty::Pty;

const PROGRAM: &str = env!("CARGO_BIN_EXE_fsmtutor");
/// From the home screen to the first exercise.
const TO_EXERCISE: &str = "\x1b[B\x1b[B\r";

fn command(sandbox: &Sandbox, program: &str, arguments: &[&str]) -> CommandBuilder {
    let mut command = CommandBuilder::new(program);
    command.args(arguments);
    command.cwd(sandbox.path());
    command.env("FSMTUTOR_DATA", sandbox.data());
    command.env("LC_ALL", "C.UTF-8");
    command.env("TERM", "xterm-256color");
    command.env_remove("NO_COLOR");
    command
}

fn tutor(sandbox: &Sandbox, arguments: &[&str]) -> Pty {
    let mut pty = Pty::start(command(sandbox, PROGRAM, arguments));
    pty.expect("? help");
    pty
}

/// Waits for something outside the screen.
#[track_caller]
fn eventually(what: &str, holds: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn is_restored(pty: &Pty) -> bool {
    let screen = pty.model.screen();
    let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
    !(screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste() || has_mouse)
}

#[test]
fn a_student_reads_drives_answers_quits_and_comes_back() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.send("\r")
        .expect("The keys")
        .send("ab")
        .expect("off  on  on");
    pty.send("n")
        .expect("A turnstile")
        .send("n")
        .expect("The lesson goes on")
        .send("n")
        .expect("Which outputs")
        .send("no ok ok no\r")
        .expect("In which state");
    pty.send("\r")
        .expect("Solved")
        .send("\r")
        .expect("Mission")
        .send("\x0e")
        .expect("Run a longer word")
        .send("0 1\x08");
    assert_eq!(pty.send("\x03").wait(), 0);
    assert!(is_restored(&pty));
    tutor(&sandbox, &[])
        .expect("Run a longer word")
        .expect("> 0 ")
        .expect(" 1 of ");
}

#[test]
fn a_file_opens_ready_to_drive_and_a_step_sends_little() {
    let mut pty = tutor(&Sandbox::new(), &[&example("thesis")]);
    // The graph comes in a later frame than the rest.
    pty.expect("not minimal")
        .expect("↺t64/0 t86/0")
        .expect("? help");
    let before = pty.bytes.len();
    pty.send("2").expect("u undo");
    assert!(
        pty.bytes.len() - before < 1000,
        "{}",
        pty.bytes.len() - before
    );
    assert_eq!(pty.send("q").wait(), 0);
}

#[test]
fn course_open_goes_to_a_variant_and_its_sheet_is_kept() {
    let sandbox = Sandbox::new();
    let arguments = ["course", "open", "equivalent-states", "--variant", "3"];
    let mut pty = tutor(&sandbox, &arguments);
    pty.expect("variant 3")
        .send("\x0b\x0b")
        .expect("[Drive]")
        .send("B: a a")
        .expect("from B");
    assert_eq!(pty.send("\x03").wait(), 0);
    tutor(&sandbox, &arguments[..3])
        .expect("variant 3")
        .expect("B: a a");
}

#[test]
fn minimization_plays_to_its_end_in_small_frames() {
    let mut pty = tutor(&Sandbox::new(), &[&example("thesis")]);
    pty.send("\t").expect("[drop]");
    pty.send(" ").expect("[complete]");
    let start = pty.bytes.len();
    for step in ["[1]", "[2]", "[3]", "[merge]"] {
        pty.expect(step);
    }
    while pty.read(Duration::from_millis(300)) {}
    let sent = String::from_utf8_lossy(&pty.bytes[start..]);
    let frames: Vec<_> = sent.split_inclusive("\x1b[?2026l").map(str::len).collect();
    assert!(
        frames.len() >= 4 && frames.iter().all(|&bytes| bytes < 2048),
        "{frames:?}"
    );
}

#[test]
fn a_pasted_q_is_text_and_a_split_arrow_is_an_arrow() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.send("\x1b[200~q\x1b[201~")
        .send(TO_EXERCISE)
        .expect("Which outputs");
    pty.send("\x1b[200~qq\x1b[201~").expect("> qq");
    pty.send("\x1b")
        .expect("Chapters")
        .send("[")
        .send("Dx")
        .expect("> qxq");
}

#[test]
fn the_window_may_shrink_to_nothing_and_grow_again() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.resize(30, 8)
        .expect("too small")
        .resize(1, 1)
        .resize(0, 0);
    pty.resize(100, 30).expect("Chapters");
}

#[test]
fn without_utf8_or_colour_neither_is_sent() {
    let sandbox = Sandbox::new();
    let mut plain = command(&sandbox, PROGRAM, &[&example("thesis")]);
    plain.env("LC_ALL", "C");
    plain.env("NO_COLOR", "1");
    let mut pty = Pty::start(plain);
    pty.expect("? help").send("21").expect("[s24/0]");
    assert!(pty.bytes.is_ascii());
    let mut cells =
        itertools::iproduct!(0..24, 0..80).filter_map(|(y, x)| pty.model.screen().cell(y, x));
    assert!(cells.all(|cell| cell.fgcolor() == vt100::Color::Default));
}

#[test]
fn suspending_gives_the_shell_its_terminal_and_coming_back_repaints() {
    let sandbox = Sandbox::new();
    let mut shell = command(&sandbox, "sh", &["-im"]);
    shell.env("PS1", "ready$ ");
    let mut pty = Pty::start(shell);
    pty.expect("ready$")
        .send(&format!("'{PROGRAM}'\n"))
        .expect("Chapters");
    pty.send("\x1a").until(is_restored).expect("Stopped");
    pty.send("fg\n")
        .expect("Chapters")
        .send(TO_EXERCISE)
        .expect("Which outputs");

    pty.model.process(b"\x1b[2J");
    pty.send("\x0c")
        .expect("Which outputs")
        .send("\x03")
        .until(is_restored);
}

#[test]
fn a_window_that_shrank_and_grew_back_unseen_is_drawn_again() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.model.process(b"\x1b[2J");
    pty.signal(Signal::WINCH).expect("? help");
}

#[test]
fn a_terminal_that_gives_no_size_is_taken_to_be_80_by_24() {
    let sandbox = Sandbox::new();
    let no_size = format!("stty rows 0 cols 0; exec '{PROGRAM}'");
    let mut pty = Pty::start(command(&sandbox, "sh", &["-c", &no_size]));
    pty.expect("Chapters").expect("? help");
}

#[test]
fn names_in_any_script_stay_whole() {
    let names = ["स्थिति", "ｶﾞｽ", "状態", "สถานะน้ำ", "سلام", "ស្ថាន"];
    let steps = std::iter::zip(names, names.iter().cycle().skip(1));
    let rows: String = steps
        .map(|(from, to)| format!("{from},a,x,{to}\n"))
        .collect();
    let sandbox = Sandbox::new();
    sandbox.write("wide.csv", format!("from,input,output,to\n{rows}"));
    let mut pty = tutor(&sandbox, &["wide.csv"]);
    pty.send("zz");
    for name in names {
        pty.expect(&format!("{name}/x"));
    }
}

#[test]
#[ignore = "needs zsh"]
fn zsh_completes_commands_files_and_what_follows_a_command() {
    let sandbox = Sandbox::new();
    sandbox.write("_fsmtutor", sandbox.run(&["completions", "zsh"]).stdout);
    sandbox.write("door.toml", "");
    let mut pty = Pty::start(command(&sandbox, "zsh", &["-f"]));
    pty.send("fpath+=$PWD; autoload compinit; compinit -u -D; PS1=$((6*7))'> '\r")
        .expect("42> ");
    for (typed, completed) in [
        ("minim", "minimize"),
        ("doo", "door.toml"),
        ("info doo", "info door.toml"),
        ("suite --extra", "suite --extra-states"),
        ("lab assi", "lab assign"),
        ("--json convert --to merm", "--json convert --to mermaid"),
    ] {
        pty.send(&format!("\x15fsmtutor {typed}\t"))
            .expect(&format!("42> fsmtutor {completed}"));
    }
}
