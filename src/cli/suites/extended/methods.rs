//! The methods of `suite` that work on an extended machine as it is written.

use std::num::NonZeroUsize;

use anyhow::ensure;
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::cli::choosing::Choice;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_tests::TestPrinter;
use crate::cli::unfolding::failure;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{FaultClass, Faults, Mutants, Standing, Tally};
use crate::engine::efsm::suites::{by_mutation, by_slices, covering, from_partial_model};
use crate::engine::efsm::{Alphabet, Goal, Miss, Stopped};
use crate::engine::fault::TestTree;
use crate::engine::model::Word;
use crate::engine::model::efsm::{Efsm, RuleId};
use crate::format::efsm::report;
use crate::format::wording::counted;

/// How many of the things that are not covered the notes name. JSON has them all.
const GAPS_SHOWN: usize = 40;
/// Some seconds of work on mutants.
pub(super) const MUTANT_WORK: u64 = Budget::DEFAULT_WORK / 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ExtendedMethod {
    Mutation,
    Slices,
    Partial,
    States,
    Transitions,
}

#[derive(clap::Args)]
pub struct Options {
    /// For `partial`: how many configurations the model has [default: 100]
    #[arg(long, value_name = "N")]
    bound: Option<NonZeroUsize>,
    /// For `slices`: the most steps in the R-slice before a transition [default: no limit]
    #[arg(long, value_name = "K")]
    depth: Option<usize>,
    #[command(flatten)]
    pub choice: Choice,
}

struct Built {
    alphabet: Alphabet,
    tests: TestTree,
    guarantee: String,
    /// What the tests do not cover, a sentence each.
    gaps: Vec<String>,
    /// Whether some of those are left only because the budget ran out.
    gave_up: bool,
    more: Vec<(&'static str, Value)>,
}

impl Options {
    /// Refuses a flag that the method would ignore.
    pub fn check(&self, method: Option<ExtendedMethod>, extra_states: u32) -> Result<()> {
        use ExtendedMethod::*;
        let is = |wanted| method == Some(wanted);
        ensure!(
            self.bound.is_none() || is(Partial),
            "`--bound` needs `--method partial`"
        );
        ensure!(
            self.depth.is_none() || is(Slices),
            "`--depth` needs `--method slices`"
        );
        ensure!(
            !self.choice.has_classes() || is(Mutation),
            "`--faults` needs `--method mutation`"
        );
        ensure!(
            !self.choice.is_made() || is(Mutation) || is(Slices) || is(Transitions),
            "`--transitions` needs `--method mutation`, `slices` or `transitions`"
        );
        ensure!(
            extra_states == 0 || !(is(Mutation) || is(Slices)),
            "this method's faults add no states to the machine as written; leave out `--extra-states`"
        );
        Ok(())
    }

    pub fn print_suite(
        &self,
        machine: &Efsm,
        (method, extra_states): (ExtendedMethod, usize),
        limits: &Limits,
        output: &mut Output,
    ) -> Result {
        let faults = self.choice.faults(machine)?;
        let chosen = faults.suspects(machine);
        let built = limits.search(MUTANT_WORK, |budget| match method {
            ExtendedMethod::Mutation => mutation(machine, &faults, budget),
            ExtendedMethod::Slices => slices(machine, &chosen, self.depth, budget),
            ExtendedMethod::Partial => partial(
                machine,
                self.bound.map_or(100, usize::from),
                extra_states,
                budget,
            ),
            ExtendedMethod::States => coverage(machine, &Goal::every_state(machine), budget),
            ExtendedMethod::Transitions => coverage(
                machine,
                &chosen.iter().copied().map(Goal::Fire).collect_vec(),
                budget,
            ),
        });
        let built = built.map_err(|why| failure(machine, why))?;
        let mut printer = TestPrinter::start(built.alphabet.names(), output)?;
        (built.tests.tests()).try_for_each(|test| printer.test(&test))?;
        let status = if built.gave_up { "gave_up" } else { "found" };
        let keys = [("status", json!(status)), ("uncovered", json!(built.gaps))];
        let keys = keys
            .into_iter()
            .chain(built.more)
            .map(|(key, value)| (key.into(), value));
        printer.finish(&built.guarantee, Map::from_iter(keys))?;
        built.gaps.iter().take(GAPS_SHOWN).for_each(note);
        if let Some(rest @ 1..) = built.gaps.len().checked_sub(GAPS_SHOWN) {
            note(format_args!("and {rest} more; `--json` lists all"));
        }
        if built.gave_up {
            note("gave up before the suite was whole; a larger `--budget` may cover more");
            return Ok(Status::GaveUp);
        }
        Ok(Status::Yes)
    }
}

type Building = std::result::Result<Built, Stopped>;

fn coverage(machine: &Efsm, goals: &[Goal], budget: &mut Budget) -> Building {
    let suite = covering(machine, goals, None, budget)?;
    let (met, all) = (goals.len() - suite.missed.len(), goals.len());
    let what = match goals {
        [Goal::Enter(_), ..] => format!("visit {met} of {}", counted(all, "state")),
        _ => format!("fire {met} of {}", counted(all, "transition")),
    };
    let gaps = suite
        .missed
        .iter()
        .map(|own| report::missed(machine, own.0, own.1));
    Ok(Built {
        guarantee: format!("the tests {what}, on paths that can really run; faults may go unseen"),
        gaps: gaps.collect(),
        gave_up: suite.missed.iter().any(|&(_, why)| why == Miss::GaveUp),
        alphabet: suite.alphabet,
        tests: suite.tests,
        more: Vec::new(),
    })
}

fn mutation(machine: &Efsm, faults: &Faults, budget: &mut Budget) -> Building {
    let suite = by_mutation(machine, faults, budget)?;
    let (tally, mutations) = (Tally::of(&suite.standings), suite.mutants.mutations());
    let is_plain = machine.is_plain() && machine.alternatives.is_empty();
    let name = |&id: &RuleId| report::rule_name(machine, id, is_plain);
    let listed = |class: &[RuleId]| format!("({})", report::some(class.iter().map(name)));
    let open = mutations
        .iter()
        .zip(&suite.standings)
        .filter(|own| *own.1 == Standing::Undecided);
    let open = open.map(|own| format!("undecided: {}", report::mutation(machine, own.0)));
    let unproved = suite.classes.iter().filter(|own| !own.1 && own.0.len() > 1);
    let unproved = unproved.map(|own| {
        format!(
            "not proved for several faults at once in {}",
            listed(&own.0)
        )
    });
    let gaps = unproved.chain(open).collect_vec();
    let guarantee = format!(
        "the tests kill {} of {} single mutants ({} are equivalent), and{} every mutant that is not \
         equivalent and has a fault in any number of the transitions of one class: {}",
        tally.killed,
        mutations.len(),
        tally.equivalent,
        if gaps.is_empty() {
            ""
        } else {
            ", but for what is listed below,"
        },
        report::some(suite.classes.iter().map(|own| listed(&own.0))),
    );
    let names = |class: &[RuleId]| class.iter().map(name).collect_vec();
    let classes = suite.classes.iter().map(|own| names(&own.0)).collect();
    Ok(Built {
        guarantee,
        gaps,
        // Where only some parameter values are tried, no budget would decide them all.
        gave_up: tally.undecided > 0 && suite.mutants.alphabet.is_exhaustive(),
        more: vec![("classes", classes)],
        alphabet: suite.mutants.alphabet,
        tests: suite.trial.into_tests(),
    })
}

fn slices(
    machine: &Efsm,
    chosen: &[RuleId],
    depth: Option<usize>,
    budget: &mut Budget,
) -> Building {
    let suite = by_slices(machine, chosen, depth, budget)?;
    let pairs = suite
        .inseparable
        .iter()
        .map(|own| [own.0, own.1].map(|s| &machine.states[s]));
    let unreached = suite.unreached.iter();
    let gaps = itertools::chain!(
        unreached
            .clone()
            .map(|&(id, why)| report::missed(machine, Goal::Fire(id), why)),
        pairs
            .clone()
            .map(|[one, other]| format!("not separated: {one} and {other}")),
        (suite.masked.iter()).map(|&(id, to)| format!(
            "not caught: {} leading to {}",
            machine.rule_name(id),
            &machine.states[to]
        )),
    );
    Ok(Built {
        guarantee: format!(
            "the tests fire {} of {}. In those they catch every single output fault, and every \
             single transfer fault to a state that the FSM-slice separates from the right one",
            chosen.len() - unreached.len(),
            counted(chosen.len(), "transition")
        ),
        gaps: gaps.collect(),
        gave_up: unreached.clone().any(|&(_, why)| why == Miss::GaveUp),
        more: vec![
            (
                "unreached",
                unreached.map(|own| machine.rule_name(own.0)).collect(),
            ),
            ("inseparable", json!(pairs.collect_vec())),
        ],
        alphabet: suite.alphabet,
        tests: suite.tests,
    })
}

fn partial(machine: &Efsm, bound: usize, extra_states: usize, budget: &mut Budget) -> Building {
    let suite = from_partial_model(machine, bound, extra_states, budget)?;
    let size = counted(suite.model.mealy.states().len(), "configuration");
    let (model, why) = match suite.model.is_cut {
        true => (
            format!("the partial model of the first {size}"),
            Miss::NotFound,
        ),
        false => (format!("the whole unfolding of {size}"), Miss::Impossible),
    };
    let unfired = suite.model.unfired.ones().map(RuleId::new);
    let beyond = "not covered: every transition that leads past the bound, and all behind those";
    let gaps = (suite.model.is_cut.then(|| beyond.to_owned()).into_iter())
        .chain(unfired.map(|id| report::missed(machine, Goal::Fire(id), why)));
    Ok(Built {
        guarantee: match suite.complete_up_to {
            Some(states) => format!(
                "complete for {model}: an implementation of at most {} that passes agrees with it \
                 on every word that it defines",
                counted(states, "state")
            ),
            None => format!(
                "the tests catch every single output or transfer fault of {model}. Some of its \
                 states cannot be told apart, which makes a complete suite very large"
            ),
        },
        gaps: gaps.collect(),
        gave_up: false,
        more: vec![("bound", json!(suite.complete_up_to))],
        alphabet: suite.model.alphabet,
        tests: suite.tests,
    })
}

/// Adds to tests over the whole alphabet until they kill the single faults of the machine as
/// written, whose mutants may have more configurations than it has. Also gives the guarantee.
pub fn top_up(machine: &Efsm, tests: &[Word], limits: &Limits) -> Result<(TestTree, String)> {
    let grown = limits.search(MUTANT_WORK, |budget| {
        let mut mutations = Faults::of_classes(&FaultClass::OF_MODELS).list(machine, budget)?;
        if !machine.alternatives.is_empty() {
            mutations.extend(Faults::default().list(machine, budget)?);
        }
        let each = 0..mutations.len();
        let mut mutants = Mutants::new(machine, mutations, Alphabet::whole(&machine.vocabulary)?);
        let mut trial = mutants.trial(tests)?;
        let standings = mutants.kill_each(each, &mut trial, budget)?;
        Ok::<_, Stopped>((trial.into_tests(), Tally::of(&standings)))
    });
    let (tests, tally) = grown.map_err(|why| failure(machine, why))?;
    let mut text =
        ". Its states are the configurations. The tests also catch every single output, \
                    transfer, predicate and assignment fault"
            .to_owned();
    if tally.undecided > 0 {
        text += &format!(
            ", but for {} that the budget left undecided",
            tally.undecided
        );
    }
    Ok((tests, text))
}
