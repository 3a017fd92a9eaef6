//! All that differs between Unix and Windows. Each file has a counterpart with the same functions.

#[cfg_attr(unix, path = "unix/files.rs")]
#[cfg_attr(windows, path = "windows/files.rs")]
mod files;
#[cfg(feature = "terminal")]
#[cfg_attr(unix, path = "unix/process.rs")]
#[cfg_attr(windows, path = "windows/process.rs")]
pub mod process;
#[cfg(feature = "terminal")]
#[cfg_attr(unix, path = "unix/terminal.rs")]
#[cfg_attr(windows, path = "windows/terminal.rs")]
pub mod terminal;

/// It needs only the standard library, so its tests run everywhere.
#[cfg(all(test, unix, feature = "terminal"))]
#[path = "windows/process.rs"]
#[allow(dead_code)]
mod windows_process;

pub use files::{create_for_group, private_folders, time_if_foreign};

/// The locale is then C, except on Windows, whose consoles do not use one.
pub const HAS_UNICODE_WITHOUT_A_LOCALE: bool = cfg!(windows);

/// How a program has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    #[cfg_attr(windows, allow(dead_code))]
    Killed(i32),
}

/// What the system asks of a program that has the terminal.
#[cfg_attr(windows, allow(dead_code))]
pub enum Asked {
    Stop,
    GoOn,
    /// With this status.
    End(i32),
}
