//! What kind of suite is wanted.

use crate::analysis::error::require;
use crate::analysis::{FaultChoice, Model, Result};
use crate::engine::dataflow::Order;
use crate::engine::suite as on_tables;
use crate::engine::suite::best::Effort;

/// How to build a suite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
pub enum Method {
    /// Complete: the cheapest suite that we can build
    #[default]
    Best,
    /// Complete: every check word in every state
    W,
    /// Complete: as w, but each test ends with only the words that its state needs
    Wp,
    /// Complete: each state has check words of its own. The fastest to build
    Hsi,
    /// Complete: check words chosen test by test
    H,
    /// Complete: checks spread over tests that are known to reach one state
    Spy,
    /// For a nondeterministic machine: a word for each single fault that any word shows for sure
    Separating,
    /// Catches the faults of a mutation machine, a class of transitions at a time
    Mutation,
    /// For a large extended machine: output and transfer faults, by way of its slices
    Slices,
    /// Complete for the first configurations of an extended machine
    Partial,
    /// Visits every state
    States,
    /// Takes every transition
    Transitions,
    /// Reaches every configuration of a statechart
    Configurations,
    /// Takes every definition of a variable to some use
    AllDefs,
    /// Covers every feasible definition-use pair
    AllUses,
}

impl Method {
    /// The methods that are worth comparing on this machine, from the least thorough to the most.
    pub fn suiting(model: &Model) -> &'static [Self] {
        use Method::*;
        match model.machine().as_plain() {
            _ if model.is_nondeterministic() => &[Separating],
            Some(_) => &[States, Transitions, W, Wp, Hsi, H, Spy, Best],
            None => &[
                States,
                Transitions,
                AllDefs,
                AllUses,
                Slices,
                Mutation,
                Partial,
                W,
                Wp,
                Hsi,
                H,
                Spy,
                Best,
            ],
        }
    }

    /// As the literature writes it.
    pub fn name(self) -> String {
        match self {
            Method::W | Method::Wp | Method::H => format!("{self:?}"),
            Method::Hsi | Method::Spy => format!("{self:?}").to_uppercase(),
            Method::AllDefs => "all-defs".to_owned(),
            Method::AllUses => "all-uses".to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }
}

/// The options of [`suite`](super::suite). One that the method would ignore is refused.
#[derive(Clone, Debug, Default)]
pub struct SuiteOptions {
    /// How to build it.
    pub method: Method,
    /// How many more states than the minimal machine an implementation may have.
    pub extra_states: usize,
    /// How long [`Method::Best`] looks for a cheaper suite.
    pub effort: Effort,
    /// Another seed takes the search of [`Method::Best`] another way.
    pub seed: u64,
    /// How to search, for coverage of a statechart or of data flow.
    pub order: Order,
    /// How many configurations the model of [`Method::Partial`] has; 100 without it.
    pub bound: Option<usize>,
    /// For [`Method::Slices`]: the most steps in the R-slice before a transition.
    pub depth: Option<usize>,
    /// The faults of [`Method::Mutation`]. Its transitions also aim `Slices` and `Transitions`.
    pub faults: FaultChoice,
    /// For [`Method::Separating`]: find each word by exact search, without first trying a preamble.
    pub exact: bool,
    /// For [`Method::Separating`]: list each mutant with its word, in the text in place of the tests.
    pub mutants: bool,
}

impl SuiteOptions {
    /// Refuses an option that `method` would ignore.
    pub(super) fn require_use_of_each(&self, method: Method) -> Result<()> {
        use Method::*;
        let uses: [(&str, bool, &[Method], &str); 9] = [
            (
                "--extra-states",
                self.extra_states > 0,
                &[Best, W, Wp, Hsi, H, Spy, Partial],
                "a deterministic machine, and a method whose suites are complete",
            ),
            (
                "--effort",
                self.effort != Effort::default(),
                &[Best],
                "`--method best` and a deterministic machine",
            ),
            (
                "--seed",
                self.seed != 0,
                &[Best],
                "`--method best` and a deterministic machine",
            ),
            (
                "--bound",
                self.bound.is_some(),
                &[Partial],
                "`--method partial`",
            ),
            (
                "--depth",
                self.depth.is_some(),
                &[Slices],
                "`--method slices`",
            ),
            (
                "--faults",
                !self.faults.classes.is_empty(),
                &[Mutation],
                "`--method mutation`",
            ),
            (
                "--transitions",
                !self.faults.transitions.is_empty(),
                &[Mutation, Slices, Transitions],
                "`--method mutation`, `slices` or `transitions`",
            ),
            (
                "--exact",
                self.exact,
                &[Separating],
                "`--method separating`",
            ),
            (
                "--mutants",
                self.mutants,
                &[Separating],
                "`--method separating`",
            ),
        ];
        for (flag, is_given, users, needs) in uses {
            require!(
                !is_given || users.contains(&method),
                "`{flag}` needs {needs}"
            );
        }
        Ok(())
    }

    /// The engine's method of that name, if it is one that works on a table.
    pub(super) fn on_tables(&self, method: Method) -> Option<on_tables::Method> {
        Some(match method {
            Method::Best => on_tables::Method::Best {
                effort: self.effort,
                seed: self.seed,
            },
            Method::W => on_tables::Method::W,
            Method::Wp => on_tables::Method::Wp,
            Method::Hsi => on_tables::Method::Hsi,
            Method::H => on_tables::Method::H,
            Method::Spy => on_tables::Method::Spy,
            Method::States => on_tables::Method::States,
            Method::Transitions => on_tables::Method::Transitions,
            _ => return None,
        })
    }
}
