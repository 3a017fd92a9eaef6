//! Running the program as a script would.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use serde_json::Value;
use tempfile::TempDir;

/// A scratch folder that is the program's working folder and holds its data.
pub struct Sandbox(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        let parsed = serde_json::from_str(&self.stdout);
        parsed.unwrap_or_else(|error| panic!("{error}: {}{}", self.stdout, self.stderr))
    }
}

/// The path of a bundled machine.
pub fn example(name: &str) -> String {
    format!("{}/machines/{name}.toml", env!("CARGO_MANIFEST_DIR"))
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn data(&self) -> PathBuf {
        self.path().join("data")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        self.run_with_input(arguments, "")
    }

    pub fn run_with_input(&self, arguments: &[&str], input: &str) -> Ran {
        self.run_fully(arguments, input, "")
    }

    /// As sshd runs a forced command for a client that has asked for another.
    pub fn run_over_ssh(&self, arguments: &[&str], asked: &str) -> Ran {
        self.run_fully(arguments, "", asked)
    }

    fn run_fully(&self, arguments: &[&str], input: &str, asked: &str) -> Ran {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fsmtutor"));
        command.env("SSH_ORIGINAL_COMMAND", asked);
        command.current_dir(self.path()).args(arguments);
        command.env("FSMTUTOR_DATA", self.data());
        command.env("LC_ALL", "C.UTF-8");
        let output = command.write_stdin(input).output().unwrap();
        Ran {
            status: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
