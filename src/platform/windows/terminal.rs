//! A console has no jobs and no hang-ups. Closing its window ends the program, whose work is saved at each key.

use std::io;
use std::time::Duration;

use super::Asked;

pub fn is_output_closed() -> bool {
    false
}

pub fn watch(_obey: impl Fn(Asked) + Send + 'static) -> io::Result<()> {
    Ok(())
}

pub fn is_job() -> bool {
    false
}

pub fn stop(_time_to_end: Duration) -> io::Result<()> {
    Ok(())
}
