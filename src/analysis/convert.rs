//! A machine in another format, or of another kind.

use std::borrow::Cow;
use std::io::Write;

use serde_json::{Value, json};

use super::error::require;
use super::expansion::{flattened, outputs_at_start, unfolded};
use super::report::merge;
use super::{Error, Model, Report, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::chart::{Plan, flatten};
use crate::engine::kinds::{as_mealy, as_moore, determinize};
use crate::engine::model::{Automaton, Builder, Kind, Machine};
use crate::engine::nondet::{direct_sum, observable_form};
use crate::format::{self, Format};

/// A job's result that is a machine, ready to be written in some format.
#[derive(Clone, Debug)]
pub struct MachineReport<'a> {
    /// Flattened or unfolded, if the format needs that.
    pub machine: Cow<'a, Machine>,
    /// The format in which it is written.
    pub format: Format,
    pub(super) status: Status,
    pub(super) notes: Vec<String>,
    /// Lines that are written before it.
    pub(super) preface: String,
    /// The job's own keys in JSON.
    pub(super) keys: Value,
}

impl<'a> MachineReport<'a> {
    /// A machine as it stands, if `format` can hold it; else its flat machine or its unfolding.
    pub fn of(machine: &'a Machine, format: Format, budget: &mut Budget) -> Result<Self> {
        Self::new(Cow::Borrowed(machine), format, budget)
    }

    pub(super) fn owning(machine: Machine, format: Format, budget: &mut Budget) -> Result<Self> {
        Self::new(Cow::Owned(machine), format, budget)
    }

    fn new(mut machine: Cow<'a, Machine>, format: Format, budget: &mut Budget) -> Result<Self> {
        while !format.holds(&machine) {
            machine = Cow::Owned(simpler(machine.into_owned(), budget)?);
        }
        Ok(Self {
            machine,
            format,
            status: Status::Yes,
            notes: Vec::new(),
            preface: String::new(),
            keys: json!({}),
        })
    }
}

/// A chart's flat machine, or an extended machine's unfolding.
fn simpler(machine: Machine, budget: &mut Budget) -> Result<Machine> {
    Ok(match machine {
        Machine::Plain(_) => machine,
        Machine::Efsm(mut machine) => {
            // The names of the unfolding's states hold the variables, which a tester does not see.
            if machine.lacks_outputs() && !machine.vocabulary.variables.is_empty() {
                machine.show_state();
            }
            Machine::Plain(unfolded(&machine, budget)?.to_automaton(&machine))
        }
        Machine::Chart(chart) => {
            let plan = Plan::new(*chart);
            let flat = flattened(&plan, flatten, budget, |_| {})?;
            require!(
                !flat.has_gaps && outputs_at_start(&plan).is_none(),
                "this format holds no statechart, and flattening this one may lose something; \
                 `flatten --to FORMAT` does it and says what"
            );
            Machine::Efsm(flat.efsm)
        }
    })
}

impl Report for MachineReport<'_> {
    const KEYS: &'static [&'static str] = &["machine"];

    fn status(&self) -> Status {
        self.status
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        out.write_all(self.preface.as_bytes())?;
        Ok(format::write(&self.machine, self.format, out)?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let mut object = self.keys.clone();
        let text = format::to_text(&self.machine, self.format)?;
        merge(&mut object, json!({ "format": self.format.keyword() }));
        object["machine"] = text.into();
        Ok(object)
    }
}

/// The changes that [`convert`] makes, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConvertOptions<'a> {
    /// Make the direct sum with this machine: both side by side, and either may start.
    pub sum: Option<&'a Model>,
    /// Make a nondeterministic machine observable, with the same answers.
    pub observable: bool,
    /// Make an acceptor deterministic, by the subset construction.
    pub determinize: bool,
    /// Make it a Mealy or a Moore machine, with the same output for every step.
    pub kind: Option<Kind>,
}

/// Writes a machine again, with any of the changes that the options name.
pub fn convert<'a>(
    model: &'a Model,
    options: ConvertOptions,
    format: Format,
    budget: &mut Budget,
) -> Result<MachineReport<'a>> {
    let ConvertOptions {
        sum,
        observable,
        determinize,
        kind,
    } = options;
    // These rename the states, so what a tester saw of the old ones must be spelled out.
    let renames = sum.is_some() || observable || kind.is_some();
    let model = if renames { model } else { model.as_written() };
    if !renames && !determinize {
        return MachineReport::of(model.machine(), format, budget);
    }
    let mut machine = Cow::Borrowed(model.automaton(budget)?);
    if let Some(other) = sum {
        machine = Cow::Owned(direct_sum(&machine, other.automaton(budget)?));
    }
    if observable {
        require!(
            machine.kind() != Kind::Acceptor,
            "an acceptor has no outputs to observe; use `--determinize`"
        );
        if machine.kind() == Kind::Moore {
            model.note(
                "the observable form is a Mealy machine, with no output before the first input",
            );
        }
        let form = budget.search(|budget| observable_form(&machine, budget));
        machine = Cow::Owned(form.map_err(Error::during("the subset construction"))?);
    }
    if determinize && !machine.is_deterministic() {
        machine = Cow::Owned(deterministic(&machine, budget)?);
    }
    require!(
        kind != Some(Kind::Acceptor),
        "a machine with outputs cannot be made an acceptor"
    );
    if kind == Some(Kind::Mealy) && machine.kind() != Kind::Mealy {
        model.note("a Mealy machine gives no output before the first input");
    }
    let converted = match kind {
        Some(Kind::Moore) => as_moore(&machine)?.moore,
        Some(_) => as_mealy(&machine),
        None => machine.into_owned(),
    };
    MachineReport::owning(Machine::Plain(converted), format, budget)
}

fn deterministic(machine: &Automaton, budget: &mut Budget) -> Result<Automaton> {
    let without_outputs = machine.lacks_outputs();
    require!(
        machine.kind() == Kind::Acceptor || without_outputs,
        "only an acceptor can be determinized: this {} machine may give different outputs for one \
         word, which no deterministic machine does",
        machine.kind()
    );
    let done = budget.search(|budget| determinize(machine, budget));
    let acceptor = done
        .map_err(Error::during("the subset construction"))?
        .acceptor;
    Ok(match without_outputs {
        true => Builder {
            without_outputs,
            ..acceptor.into_builder()
        }
        .build(),
        false => acceptor,
    })
}
