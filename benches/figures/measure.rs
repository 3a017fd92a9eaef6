//! Timing calls and whole processes.

use std::ffi::OsStr;
use std::fmt;
use std::hint::black_box;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use wait4::Wait4;

const REPEATS: usize = 5;
/// A slow job is repeated only while it has taken less than this in all.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Usage {
    /// User and system time, over all threads.
    pub cpu: Duration,
    pub peak_bytes: u64,
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1?}, {} MB", self.cpu, self.peak_bytes / 1_000_000)
    }
}

fn repeats() -> impl Iterator<Item = usize> {
    let start = Instant::now();
    (0..REPEATS).take_while(move |&done| done == 0 || start.elapsed() < PATIENCE)
}

/// The least time that `job` takes in a few calls.
pub fn call<T>(mut job: impl FnMut() -> T) -> Duration {
    let times = repeats().map(|_| {
        let start = Instant::now();
        black_box(job());
        start.elapsed()
    });
    times.min().unwrap_or_default()
}

/// The cheapest of a few runs of a program, whose output is thrown away.
pub fn process(command: &mut Command) -> Result<Usage> {
    let mut best = Usage {
        cpu: Duration::MAX,
        peak_bytes: 0,
    };
    for _ in repeats() {
        command.stdout(Stdio::null()).stderr(Stdio::null());
        // A child starts with its parent's peak memory. On Linux this resets that peak.
        let _ = std::fs::write("/proc/self/clear_refs", "5");
        let ended = command.spawn()?.wait4()?;
        // Status 1 is the answer "no", which is as good a result as "yes".
        let answered = matches!(ended.status.code(), Some(0 | 1));
        ensure!(answered, "{command:?} ended with {}", ended.status);
        best.cpu = best.cpu.min(ended.rusage.utime + ended.rusage.stime);
        best.peak_bytes = ended.rusage.maxrss;
    }
    Ok(best)
}

pub fn fsmtutor<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fsmtutor"));
    command.args(arguments);
    command
}

/// A path from the environment: a peer's binary, or a folder of models. Without it the figures
/// that need it are skipped.
pub fn from_environment(variable: &str) -> Option<PathBuf> {
    let path = std::env::var_os(variable).map(PathBuf::from);
    if path.is_none() {
        println!("(skipping what needs {variable})");
    }
    path
}

pub fn report(job: impl fmt::Display, figure: impl fmt::Display) {
    println!("{:<58} {figure}", job.to_string());
}

pub fn report_beside(job: impl fmt::Display, ours: Usage, peer: &str, theirs: Usage) {
    let ratio = theirs.cpu.as_secs_f64() / ours.cpu.as_secs_f64();
    report(job, format!("{ours}; {peer} {theirs}; {ratio:.1} times"));
}
