//! The suites of a deterministic machine, which may be an unfolding.

use super::{SuiteOptions, SuiteReport, TestSink};
use crate::analysis::expansion::stopped;
use crate::analysis::model::no_table;
use crate::analysis::{Error, Model, Result};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::suites::{MUTANT_WORK, top_up};
use crate::engine::identify::Separators;
use crate::engine::model::{Completion, Kind};
use crate::engine::suite::{Guarantee, Method, NoSuite, Specification};
use crate::format::wording::counted;

/// A suite of more tests than this is never held.
const MOST_HELD: f64 = 100_000.0;

/// A deterministic machine, or an unfolding, prepared for building suites.
pub(crate) fn specification(model: &Model, budget: &mut Budget) -> Result<Specification> {
    let automaton = model.automaton(budget)?;
    Specification::of_automaton(automaton).map_err(|why| no_table(automaton, why))
}

pub(super) fn build(
    model: &Model,
    method: Method,
    options: &SuiteOptions,
    budget: &mut Budget,
    sink: &mut impl TestSink,
) -> Result<SuiteReport> {
    let specification = &specification(model, budget)?;
    let (written, extra_states) = (specification.written(), options.extra_states);
    if let unreachable @ 1.. = specification.whole().states().len() - written.states().len() {
        model.note(format!(
            "no test can reach {}",
            counted(unreachable, "state")
        ));
    }
    let source = model
        .machine()
        .as_plain()
        .is_none()
        .then(|| model.extended(budget))
        .transpose()?;
    let kept_back = if source.is_some() && budget.is_chosen() {
        budget.remaining() / 2
    } else {
        0
    };
    let suite = budget.stage(options.effort.budget(), |budget| {
        budget.within(budget.remaining() - kept_back, |budget| {
            method.build(specification, extra_states, budget)
        })
    });
    let suite = suite.map_err(|why| no_suite(why, method, specification))?;
    if suite.guarantee == Guarantee::Complete && !specification.minimal().is_complete() {
        let tests = suite.estimated_tests();
        if let Some(note) = price_of_gaps(model, specification, method, options, tests, budget) {
            model.note(note);
        }
    }
    let bound = specification
        .minimal()
        .states()
        .len()
        .saturating_add(extra_states);
    let mut report = SuiteReport {
        guarantee: describe(
            suite.guarantee,
            specification,
            model.automaton(budget)?.kind(),
            extra_states,
        ),
        bound: (suite.guarantee == Guarantee::Complete).then_some(bound),
        ..SuiteReport::default()
    };

    // The mutants of an extended machine may have more configurations than it has, so they get
    // tests of their own. Those grow out of a suite that is held, and else follow it.
    let is_held = source.is_some() && suite.estimated_tests() <= MOST_HELD;
    // A suite that is made already is handed over whole, however late it is.
    let mut clock = match suite.is_streamed() {
        true => budget.clock(),
        false => Budget::unlimited(),
    };
    let held = is_held
        .then(|| suite.to_words(&mut clock))
        .transpose()?
        .unwrap_or_default();
    let topped = source.map(|machine| {
        budget
            .stage(MUTANT_WORK, |budget| top_up(machine, &held, budget))
            .map_err(|why| stopped(machine, why))
    });
    let topped = topped.transpose()?;
    sink.start(written.inputs(), suite.estimated_tests())?;
    if !is_held {
        let streamed = suite.try_for_each(|test| {
            clock.spend(test.len())?;
            sink.test(test)
        });
        if let Err(Error::GaveUp { cause, .. }) = streamed {
            let guarantee = format!("NOT COMPLETE: {cause}, so these are only the first tests");
            return Ok(SuiteReport {
                guarantee,
                gave_up: true,
                ..SuiteReport::default()
            });
        }
        streamed?;
    }
    if let Some((tests, tally)) = topped {
        tests.tests().try_for_each(|test| sink.test(&test))?;
        report.guarantee += ". Its states are the configurations. The tests also catch every single output, transfer, predicate and assignment fault";
        if tally.undecided > 0 {
            report.guarantee += &format!(
                ", but for {} that the budget left undecided",
                tally.undecided
            );
            report.gave_up = true;
        }
    }
    Ok(report)
}

/// Why a partial machine's suite has so many `tests`, if completing the machine would save most.
fn price_of_gaps(
    model: &Model,
    specification: &Specification,
    method: Method,
    options: &SuiteOptions,
    tests: f64,
    budget: &Budget,
) -> Option<String> {
    const WORK: u64 = Budget::DEFAULT_WORK / 4;
    const TIMES_MORE: f64 = 10.0;
    let minimal = specification.minimal();
    let words = (minimal.inputs().len() as f64).powf(options.extra_states as f64 + 1.0);
    if tests < TIMES_MORE * words * minimal.states().len() as f64 {
        return None;
    }
    budget.clock().within(WORK, |budget| {
        let &(one, other) = Separators::of(minimal, budget).ok()?.inseparable().first()?;
        let automaton = model.automaton(budget).ok()?;
        let completed = automaton.completed(Completion::Loop, None).ok()?.automaton;
        let completed = Specification::of_automaton(&completed).ok()?;
        let suite = method.build(&completed, options.extra_states, budget).ok()?;
        let fewer = suite.cost(budget).ok()?.tests;
        (TIMES_MORE * fewer as f64 <= tests).then(|| {
            format!(
                "the suite is large because the machine is partial: no word that both {} and {} \
                 define tells them apart, so the tests must try every word that is long enough to \
                 repeat a state. If a missing transition changes nothing, `--complete loop` needs only {}",
                &minimal.states()[one],
                &minimal.states()[other],
                counted(fewer as usize, "test")
            )
        })
    })
}

fn no_suite(why: NoSuite, method: Method, specification: &Specification) -> Error {
    let NoSuite::GaveUp(cause) = why else {
        return Error::Unsuitable(format!(
            "{why}; for this partial machine use `--method hsi` or `best`, or fill its gaps with \
             `--complete loop` or `--complete sink`"
        ));
    };
    let advice = match method {
        Method::States | Method::Transitions => "",
        _ if !specification.minimal().is_complete() && cause != GaveUp::Cancelled => {
            "; a partial machine needs far more than a complete one, so try `--complete loop` or \
             `--complete sink`, or `--method transitions`"
        }
        Method::Hsi => "",
        _ => "; `--method hsi` needs the least work and memory",
    };
    Error::GaveUp {
        cause,
        message: format!("no suite: {cause}{advice}"),
    }
}

fn describe(
    guarantee: Guarantee,
    specification: &Specification,
    kind: Kind,
    extra_states: usize,
) -> String {
    let (minimal, written) = (specification.minimal(), specification.whole());
    let as_written = format!(
        "every single fault of the {} as written",
        counted(written.states().len(), "state")
    );
    let mut text = match guarantee {
        Guarantee::States => {
            return "the tests visit every reachable state; faults may go unseen".into();
        }
        Guarantee::Transitions => {
            return "the tests take every reachable transition; a wrong target may go unseen"
                .into();
        }
        Guarantee::SingleFaults => format!(
            "NOT COMPLETE: the tests catch {as_written} that changes the answer to a defined word, and no \
             more is promised. Some states of this partial machine cannot be told apart, which makes a \
             complete suite very large: `--method hsi` tries all the same, and `--complete` fills the gaps"
        ),
        Guarantee::Complete => {
            let states = minimal.states().len();
            let verdict = match minimal.is_complete() {
                true => "is equivalent to the machine",
                false => "agrees with the machine on every defined word",
            };
            let also = match written.states().len() == states {
                true => String::new(),
                false => format!("; the tests also catch {as_written}"),
            };
            format!(
                "complete: an implementation of at most {} ({states} minimal + {extra_states} extra) that passes {verdict}{also}",
                counted(states.saturating_add(extra_states), "state"),
            )
        }
    };
    if kind != Kind::Mealy {
        text += ". Each input is answered by the output of the state that it enters; check the initial state's own output too";
    }
    text
}
