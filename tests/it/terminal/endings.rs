//! However the tutor ends or stops, the terminal is left as it was found.

use std::fs;
use std::io::Read;
use std::sync::Arc;

use fsmtutor::format::Encoding;
use fsmtutor::store::Documents;
use fsmtutor::store::machine_file::Reader;
use fsmtutor::tui::{self, Launch, Opened};
use fsmtutor::tutor::course::Course;
use portable_pty::{PtySize, native_pty_system};
use rustix::process::Signal;

use super::pty::Pty;
use super::{PROGRAM, command, eventually, is_restored, tutor};
use crate::support::Sandbox;

#[test]
fn a_signal_that_ends_the_tutor_restores_the_terminal() {
    for signal in [Signal::TERM, Signal::HUP, Signal::INT, Signal::QUIT] {
        let sandbox = Sandbox::new();
        let mut pty = tutor(&sandbox, &[]);
        assert!(!is_restored(&pty) && !pty.has_first_modes());
        assert_eq!(pty.signal(signal).wait(), 128 + signal.as_raw() as u32);
        assert!(is_restored(&pty) && pty.has_first_modes());
    }
}

#[test]
fn a_stop_from_outside_restores_the_terminal_until_the_tutor_goes_on() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.signal(Signal::TSTP).until(is_restored);
    let status = format!("/proc/{}/status", pty.pid());
    eventually("the tutor stops", || {
        fs::read_to_string(&status).unwrap().contains("(stopped)")
    });
    assert!(pty.has_first_modes());
    pty.signal(Signal::CONT).expect("? help");
    assert_eq!(pty.send("q").wait(), 0);
}

#[test]
fn without_a_shell_to_return_to_ctrl_z_does_not_stop() {
    let sandbox = Sandbox::new();
    assert_eq!(tutor(&sandbox, &[]).send("\x1a\x11").wait(), 0);
}

#[test]
fn the_tutor_ends_when_its_terminal_closes_and_no_signal_comes() {
    let sandbox = Sandbox::new();
    // The limit on processor time ends a tutor that spins.
    let script = format!("ulimit -t 70; trap : HUP; '{PROGRAM}'; echo $? > status");
    let pair = native_pty_system().openpty(PtySize::default()).unwrap();
    let shell = command(&sandbox, "sh", &["-c", &script]);
    let mut shell = pair.slave.spawn_command(shell).unwrap();
    let mut output = pair.master.try_clone_reader().unwrap();
    let mut shown = Vec::new();
    while !String::from_utf8_lossy(&shown).contains("help") {
        let mut piece = [0; 4096];
        let length = output.read(&mut piece).unwrap();
        shown.extend(&piece[..length]);
    }
    drop((output, pair));
    shell.wait().unwrap();
    let status = fs::read_to_string(sandbox.path().join("status")).unwrap();
    // Reading may fail before the hang-up is seen.
    assert!(["129\n", "2\n"].contains(&&*status), "{status}");
}

/// No input makes the built program panic, so this test starts itself on a terminal, and there
/// runs the tutor with a reader that does.
#[test]
fn a_panic_restores_the_terminal_and_is_shown() {
    const INSIDE: &str = "PANICKING_TUTOR";
    const MACHINE: &str = "transitions = ['a -> a : x / y']";
    if std::env::var_os(INSIDE).is_some() {
        let machine = Opened {
            path: Some("machine.toml".into()),
            loaded: fsmtutor::format::read(MACHINE, None).unwrap(),
            reader: Some(Reader {
                encoding: Encoding::UTF_8,
                interpret: Arc::new(|_, _| panic!("the reader broke")),
            }),
        };
        let launch = Launch {
            course: Course::built_in().unwrap(),
            documents: Documents::new("data".into()),
            charset: Default::default(),
            theme: None,
            no_colour: false,
            machine: Some(machine),
            item: None,
            class: None,
            lab: None,
            locked: false,
        };
        return tui::run(launch).unwrap();
    }
    let sandbox = Sandbox::new();
    sandbox.write("machine.toml", MACHINE);
    let tests = std::env::current_exe().unwrap();
    let arguments = ["a_panic_restores_the_terminal", "--nocapture"];
    let mut inside = command(&sandbox, tests.to_str().unwrap(), &arguments);
    inside.env(INSIDE, "1");
    inside.env("RUST_BACKTRACE", "0");
    let mut pty = Pty::start(inside);
    pty.expect("? help");
    sandbox.write("machine.toml", "changed");
    assert_eq!(pty.wait(), 101);
    assert!(is_restored(&pty) && pty.has_first_modes());
    assert!(pty.screen().contains("the reader broke"));
}
