//! A pipe cannot be polled here, so a thread waits at each, and the caller waits for the threads.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel, sync_channel};
use std::thread;
use std::time::Duration;

use crate::platform::Ending;

/// Those that tell us to quit.
pub const ENDING_SIGNALS: &[i32] = signal_hook::consts::TERM_SIGNALS;

/// It wakes the thread that has made it.
pub struct Reader {
    chunks: Receiver<Vec<u8>>,
    unread: RefCell<VecDeque<u8>>,
}

pub fn reader(mut end: impl Read + Send + 'static) -> io::Result<Reader> {
    // With a bound, a flood stays in the pipe.
    let ((sender, chunks), owner) = (sync_channel(16), thread::current());
    thread::Builder::new().spawn(move || {
        let mut chunk = [0; 1 << 12];
        while let Ok(count @ 1..) = end.read(&mut chunk)
            && sender.send(chunk[..count].to_vec()).is_ok()
        {
            owner.unpark();
        }
        drop(sender);
        owner.unpark();
    })?;
    Ok(Reader {
        chunks,
        unread: RefCell::default(),
    })
}

impl Reader {
    /// Whether there is something to read, or the end.
    fn is_ready(&self) -> bool {
        let mut unread = self.unread.borrow_mut();
        !unread.is_empty()
            || self.chunks.try_recv().map(|chunk| unread.extend(chunk)) != Err(TryRecvError::Empty)
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.is_ready() {
            true => self.unread.get_mut().read(buffer),
            false => Err(ErrorKind::WouldBlock.into()),
        }
    }
}

/// Dropping it closes the pipe, once all is written.
pub struct Writer(Sender<Vec<u8>>);

pub fn writer(mut end: impl Write + Send + 'static) -> io::Result<Writer> {
    let (sender, chunks) = channel::<Vec<u8>>();
    thread::Builder::new()
        .spawn(move || chunks.iter().try_for_each(|chunk| end.write_all(&chunk)))?;
    Ok(Writer(sender))
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .send(bytes.to_vec())
            .map_err(|_| ErrorKind::BrokenPipe)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits until one of them can go on, and says whether one can.
pub fn wait(
    readers: [Option<&Reader>; 2],
    writer: Option<&Writer>,
    limit: Duration,
) -> io::Result<bool> {
    let is_ready = || writer.is_some() || readers.into_iter().flatten().any(Reader::is_ready);
    if !is_ready() {
        thread::park_timeout(limit);
    }
    Ok(is_ready())
}

pub fn spawn(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

pub fn ending(child: &mut Child) -> io::Result<Option<Ending>> {
    Ok(child
        .try_wait()?
        .and_then(|status| status.code())
        .map(Ending::Exited))
}

/// They are found through the program, so none is once that has ended.
pub fn kill_descendants(child: &mut Child) {
    if matches!(child.try_wait(), Ok(None)) {
        let mut taskkill = Command::new("taskkill");
        taskkill.args(["/T", "/F", "/PID", &child.id().to_string()]);
        let _ = taskkill
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .status();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn more_than_a_pipe_holds_goes_through_without_a_call_that_blocks() {
        let (from, to) = io::pipe().unwrap();
        let (mut from, mut to) = (reader(from).unwrap(), writer(to).unwrap());
        assert_eq!(
            from.read(&mut [0]).unwrap_err().kind(),
            ErrorKind::WouldBlock
        );
        assert!(!wait([Some(&from), None], None, Duration::ZERO).unwrap());
        let sent: Vec<_> = (0..1_000_000_u32).map(|place| place as u8).collect();
        to.write_all(&sent).unwrap();
        drop(to);
        let mut received = Vec::new();
        while from.read_to_end(&mut received).is_err() {
            wait([Some(&from), None], None, Duration::from_secs(1)).unwrap();
        }
        assert!(received == sent);
    }
}
