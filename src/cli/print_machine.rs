//! `--to FORMAT`, for every command whose result is a machine.

use super::input::one_of;
use super::limits::Limits;
use crate::cli::{Output, Result};
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format::{self, Format};

#[derive(clap::Args)]
pub struct Printer {
    /// The format in which to print the machine
    #[arg(long, value_name = "FORMAT", default_value = "toml")]
    #[arg(ignore_case = true, value_parser = one_of(Format::WRITTEN))]
    to: Format,
}

impl Printer {
    /// Prints the machine; with `--json`, an object with the keys `format` and `machine`.
    pub fn print(&self, machine: &Machine, output: &mut Output) -> Result<()> {
        let expand = |budget: &mut Budget| format::expanded_for(self.to, machine, budget);
        let expanded = Limits::given().search(Budget::DEFAULT_WORK, expand)?;
        let machine = expanded.as_ref().unwrap_or(machine);
        if output.wants_json() {
            let (format, machine) = self.text(machine)?;
            let object = serde_json::json!({ "format": format, "machine": machine });
            return Ok(output.json(&object)?);
        }
        Ok(format::write(machine, self.to, output)?)
    }

    /// The keyword of the format, and the machine in it.
    pub fn text(&self, machine: &Machine) -> Result<(&'static str, String)> {
        Ok((self.to.keyword(), format::to_text(machine, self.to)?))
    }
}
