//! `--locked`, for a forced command of OpenSSH: the course and handing in, and nothing else.

use anyhow::bail;

use super::lab_fetch::Fetch;
use super::lab_hand_in::HandInCommand;
use super::{Command, Result, lab};

/// The command that may run, where `None` is the tutor. What the client asked for is never run: it
/// only picks from this short list.
pub fn permitted(command: Option<Command>) -> Result<Option<Command>> {
    let from_input = || vec!["-".into()];
    let asked = std::env::var("SSH_ORIGINAL_COMMAND").unwrap_or_default();
    let mut hand_in = HandInCommand::default();
    match (command, asked.trim()) {
        (Some(Command::Lab(lab::Command::HandIn(given))), _)
            if given.files.is_empty() || given.files == from_input() =>
        {
            hand_in = given
        }
        (Some(_), _) => bail!("--locked allows only the course, and `lab hand-in` with no file"),
        (None, "") => return Ok(None),
        (None, "template") => hand_in.template = true,
        (None, "check") => (hand_in.files, hand_in.check) = (from_input(), true),
        (None, "hand-in") => hand_in.files = from_input(),
        (None, "hand-in --replace") => (hand_in.files, hand_in.replace) = (from_input(), true),
        (None, other) => {
            let fetch = match other.split_whitespace().collect::<Vec<_>>()[..] {
                ["sheet"] => Fetch::Sheet,
                ["sheet", "--html"] => Fetch::SheetAsHtml,
                ["machine"] => Fetch::Machine(None),
                ["machine", exercise] => Fetch::Machine(Some(exercise.to_owned())),
                ["feedback"] => Fetch::Feedback,
                _ => bail!(
                    "this account runs the tutor, and the commands sheet, machine, template, check, hand-in and feedback"
                ),
            };
            return Ok(Some(Command::Fetch(fetch)));
        }
    }
    Ok(Some(Command::Lab(lab::Command::HandIn(hand_in))))
}
