//! Pastes from a terminal that does not mark them.

use super::{TO_EXERCISE, tutor};
use crate::support::Sandbox;

#[test]
fn a_long_paste_arrives_whole_and_is_undone_as_text() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    pty.send(TO_EXERCISE).expect("Which outputs");
    let pasted = "quick? ".repeat(3000) + "the end";
    pty.send(&pasted).expect("the end");
    // A busy computer may cut the paste into a few pieces, but never into its letters.
    pty.send(&"\x15".repeat(20)).send("typed").expect("> typed");
    assert_eq!(pty.send(&pasted).send("\x11").wait(), 0);
    assert!(
        sandbox
            .run(&["progress", "export"])
            .stdout
            .contains(&pasted)
    );
}

#[test]
fn pasted_letters_are_no_commands_and_never_quit() {
    let sandbox = Sandbox::new();
    let mut pty = tutor(&sandbox, &[]);
    let prose = "current progress must remain\rquite as it is\r";
    for pasted in ["q0 q1", "faq", prose, &"c q\r".repeat(100)] {
        pty.send(&format!("{pasted}\x1bOP"))
            .expect("Keys on this screen");
        pty.send("\x1b").expect("Chapters");
    }
    assert_eq!(pty.send("q").wait(), 0);
}
