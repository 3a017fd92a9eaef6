//! An entry in the workbench's list of views.

use std::cell::LazyCell;
use std::sync::Arc;

use anyhow::anyhow;

use super::preparing::Preparing;
use crate::engine::budget::Budget;
use crate::engine::efsm::unfold;
use crate::engine::model::{Automaton, Machine};
use crate::engine::statechart::{Plan, flatten};
use crate::format::chart::flat::checked;
use crate::format::efsm::report;
use crate::tui::view::View;

type Open = Box<dyn FnOnce() -> Box<dyn View>>;

/// The view is made when it is first shown, and then keeps its state.
pub struct Tool {
    pub name: &'static str,
    view: LazyCell<Box<dyn View>, Open>,
}

impl Tool {
    pub fn new(name: &'static str, open: impl FnOnce() -> Box<dyn View> + 'static) -> Self {
        let view = LazyCell::new(Box::new(open) as Open);
        Self { name, view }
    }

    /// A view that needs a plain machine and some work first, which is done off the thread that
    /// draws. An error of `prepare` is shown in the view's place.
    pub fn prepared<T: Send + 'static, V: View + 'static>(
        name: &'static str,
        machine: &Arc<Machine>,
        prepare: impl FnOnce(Automaton, &mut Budget) -> anyhow::Result<T> + Send + 'static,
        open: impl FnOnce(T) -> V + 'static,
    ) -> Self {
        let machine = machine.clone();
        let work = move |budget: &mut Budget| prepare(plain(&observed(&machine), budget)?, budget);
        Self::new(name, move || {
            Box::new(Preparing::new(name, Budget::default(), work, open))
        })
    }

    pub fn view(&self) -> &dyn View {
        &**self.view
    }

    pub fn view_mut(&mut self) -> &mut dyn View {
        &mut **self.view
    }
}

/// What a tester sees of the machine. The desk keeps it as it is written, to be edited and saved.
pub(super) fn observed(machine: &Arc<Machine>) -> Arc<Machine> {
    match machine.lacks_outputs() {
        true => Arc::new(Machine::clone(machine).observed()),
        false => machine.clone(),
    }
}

/// The machine without variables or nesting: its unfolding, if it has any.
pub(super) fn plain(machine: &Machine, budget: &mut Budget) -> anyhow::Result<Automaton> {
    let extended = match machine {
        Machine::Plain(automaton) => return Ok(automaton.clone()),
        Machine::Efsm(extended) => extended,
        Machine::Chart(chart) => {
            let plan = Plan::new((**chart).clone());
            // A search that gave up needs no note: the unfolding meets the same limit, and says so.
            &checked(&plan, flatten(&plan, budget), budget, drop)?.efsm
        }
    };
    let unfolding = unfold(extended, None, budget);
    Ok((unfolding.map_err(|why| anyhow!(report::stopped(extended, &why)))?).to_automaton(extended))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_with_a_step_that_never_settles_is_refused() {
        let source = "kind = 'statechart'\ninitial = 'a'\n\
                      transitions = ['a -> a : up [n < 2] / n = n + 1', 'a -> b : go', 'b -> b : [n == 2]']\n\
                      [variables]\nn = { range = [0, 2] }";
        let machine = crate::format::read(source, None).unwrap().machine;
        let why = plain(&machine, &mut Budget::default())
            .unwrap_err()
            .to_string();
        assert!(why.contains("`up up go`, the step never settles"), "{why}");
    }
}
