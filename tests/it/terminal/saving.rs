//! Work survives whatever ends or hinders the tutor.

use std::fs;

use rustix::process::Signal;

use super::pty::Pty;
use super::{PROGRAM, TO_EXERCISE, command, eventually, tutor};
use crate::support::Sandbox;

fn typing(sandbox: &Sandbox, text: &str) -> Pty {
    let mut pty = tutor(sandbox, &[]);
    pty.send(TO_EXERCISE)
        .send(text)
        .expect(&format!("> {text}"));
    pty
}

fn stored(sandbox: &Sandbox) -> String {
    sandbox.run(&["progress", "export"]).stdout
}

#[test]
fn a_hang_up_saves_and_ends_the_program() {
    let sandbox = Sandbox::new();
    assert_eq!(typing(&sandbox, "no ok").signal(Signal::HUP).wait(), 129);
    tutor(&sandbox, &[]).expect("> no ok");
}

#[test]
fn an_answer_is_saved_as_it_is_typed_and_a_kill_at_any_moment_damages_nothing() {
    let sandbox = Sandbox::new();
    let mut pty = typing(&sandbox, "no ok");
    eventually("the answer is on disk", || {
        stored(&sandbox).contains("no ok")
    });
    for keys in 1..8 {
        pty.send(&"x".repeat(3 * keys))
            .until(|pty| pty.screen().contains('x'));
        pty.signal(Signal::KILL).wait();
        pty = tutor(&sandbox, &[]);
        assert!(!pty.screen().contains("damaged"));
    }
    assert!(stored(&sandbox).contains("no ok"));
}

#[test]
fn two_tutors_at_once_lose_nothing_of_each_others() {
    let sandbox = Sandbox::new();
    let (mut one, mut other) = (tutor(&sandbox, &[]), tutor(&sandbox, &[]));
    one.send(TO_EXERCISE)
        .send("no ok ok no\r")
        .expect("In which state");
    other
        .send("\x1b[B\x1b[B")
        .send(TO_EXERCISE)
        .send("1 0 1")
        .expect("> 1 0 1");
    one.send("\r").expect("Solved").send("\x03").wait();
    other.send("\x03").wait();
    assert!(stored(&sandbox).contains("1 0 1"));
    assert_eq!(sandbox.run(&["progress", "--json"]).json()["solved"], 1);
}

#[test]
fn damaged_and_newer_files_are_reported_and_kept() {
    let sandbox = Sandbox::new();
    let folder = "data/courses/fsmtutor/progress";
    sandbox.write(&format!("{folder}/1.json"), "{\"version\": 1, \"cont");
    sandbox.write(&format!("{folder}/2.json"), "{\"version\": 99}");
    let mut pty = tutor(&sandbox, &[]);
    pty.expect("A damaged file was set aside")
        .expect("A newer fsmtutor");
    pty.send(TO_EXERCISE)
        .expect("Which outputs")
        .send("\x03")
        .wait();
    let files = fs::read_dir(sandbox.path().join(folder)).unwrap();
    let contents: Vec<_> = files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(contents.contains(&"{\"version\": 1, \"cont".to_owned()));
    assert!(contents.contains(&"{\"version\": 99}".to_owned()));
}

#[test]
fn a_full_disk_is_shown_and_the_tutor_stays_usable() {
    let sandbox = Sandbox::new();
    // With no file allowed to grow, every write fails as on a full disk, for root too.
    let limited = format!("ulimit -f 0; exec '{PROGRAM}'");
    let mut pty = Pty::start(command(&sandbox, "sh", &["-c", &limited]));
    pty.expect("Chapters")
        .send(TO_EXERCISE)
        .expect("not being saved");
    pty.send("no ok ok no\r")
        .expect("In which state")
        .send("\r")
        .expect("Solved");
    assert_eq!(pty.send("\x03").wait(), 2);
}

#[test]
fn work_done_while_the_folder_cannot_be_written_is_saved_once_it_can() {
    let sandbox = Sandbox::new();
    sandbox.write("data", "a file in the folder's place stops root too");
    let mut pty = typing(&sandbox, "no");
    pty.expect("not being saved");
    fs::remove_file(sandbox.data()).unwrap();
    pty.send(" ok")
        .until(|pty| !pty.screen().contains("not being saved"));
    assert_eq!(pty.send("\x03").wait(), 0);
    assert!(stored(&sandbox).contains("no ok"));
}

#[test]
fn a_draft_of_format_version_1_opens_with_its_machine_and_its_theme() {
    let sandbox = crate::version_1::with_old_files();
    let mut pty = tutor(&sandbox, &[]);
    pty.expect("variant 1").expect("> 0 1 1");
    assert_eq!(
        pty.model.screen().cell(0, 0).unwrap().bgcolor(),
        vt100::Color::Idx(234)
    );
}

#[test]
fn a_half_typed_cell_outlasts_a_hang_up_until_it_is_dropped() {
    let sandbox = Sandbox::new();
    let door = "transitions = ['shut -> open : push / creak', 'open -> shut : pull / bang']";
    sandbox.write("door.toml", door);
    let mut pty = tutor(&sandbox, &["door.toml"]);
    pty.send("\x1b[Z").expect("› Edit");
    pty.send("\x1b[B\x1b[C\rshut/cli").expect("shut/cli");
    pty.signal(Signal::HUP).wait();

    let mut pty = tutor(&sandbox, &["door.toml"]);
    pty.expect("shut/cli").send("ck\r\x13").expect("Saved to");
    let saved = fs::read_to_string(sandbox.path().join("door.toml")).unwrap();
    assert!(saved.contains("open -> shut : pull / click"), "{saved}");
    pty.send("\rtypo").expect("typo").send("\x11").wait();

    let mut pty = tutor(&sandbox, &["door.toml"]);
    pty.expect("typo").send("\x1b").expect("shut/click");
    pty.send("\x11").wait();
    tutor(&sandbox, &["door.toml"]).expect("› Drive");
}

#[test]
fn a_file_that_a_killed_tutor_left_unfinished_is_removed() {
    let sandbox = Sandbox::new();
    let unfinished = "data/courses/fsmtutor/progress/.1-00000000000000ff.json.Ab3xYz";
    sandbox.write(unfinished, "{\"version\": 1, \"cont");
    assert!(!tutor(&sandbox, &[]).screen().contains("damaged"));
    assert!(!sandbox.path().join(unfinished).exists());
}
