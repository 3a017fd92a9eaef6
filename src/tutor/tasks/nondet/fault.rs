//! A mutant as a setting, and judging a word that is meant to separate two machines.

use std::borrow::Borrow;
use std::sync::Arc;

use itertools::Itertools;

use super::{deal_machine, machine};
use crate::analysis::prose::nondet::{write_answers, write_mutant};
use crate::engine::model::{Automaton, InputId, Machine, Transition};
use crate::engine::nondet::{Mutant, Separation, Shortfall, Side};
use crate::format::words::{quote, split_symbols, write_word};
use crate::tutor::{Code, Deal, Fail, Instance, Mistake, Replay, Setting, Unfit, Witness};

pub const TRANSITION: Setting<String> = Setting::new(
    "transition",
    "the faulty transition, as: source input output target",
);
pub const BECOMES: Setting<String> = Setting::new("becomes", "what the mutant has in its place");

fn write_setting(machine: &Automaton, t: Transition) -> String {
    let input = t.input.map_or("", |input| &machine.inputs()[input]);
    let names = [
        &machine.states()[t.source],
        input,
        &machine.outputs()[t.output],
        &machine.states()[t.target],
    ];
    names.map(quote).join(" ")
}

fn read_setting(
    instance: &Instance,
    key: Setting<String>,
    machine: &Automaton,
) -> Result<Transition, Unfit> {
    let text: String = instance.setting(key)?;
    let names = split_symbols(&text)?;
    let known = || {
        let (source, input, output, target) = names.iter().collect_tuple()?;
        Some(Transition {
            source: machine.states().find(source)?,
            input: Some(machine.inputs().find(input)?),
            output: machine.outputs().find(output)?,
            target: machine.states().find(target)?,
        })
    };
    known().ok_or_else(|| {
        Unfit(format!(
            "`{key}` must name a source, an input, an output and a target"
        ))
    })
}

/// A specification and one of its mutants.
pub struct Faulty {
    pub machine: Automaton,
    pub mutant: Mutant,
}

impl Faulty {
    /// Unless the exercise names a mutant, draws one that `suits`.
    pub fn deal(deal: &mut Deal, suits: impl Fn(&Faulty) -> bool) -> Result<(), Unfit> {
        const MOST_TRIED: usize = 60;
        let machine = deal_machine(deal)?;
        if deal.instance.has(TRANSITION) {
            return Ok(());
        }
        let mut mutants = Mutant::all(&machine).take(100_000).collect_vec();
        deal.random.shuffle(&mut mutants);
        let faulty = |mutant| Faulty {
            machine: machine.clone(),
            mutant,
        };
        let found = mutants.into_iter().take(MOST_TRIED).map(faulty).find(suits);
        let Faulty { mutant, .. } = found.ok_or_else(|| Unfit::because("no mutant suits"))?;
        deal.choose(TRANSITION, |_| write_setting(&machine, mutant.original));
        deal.choose(BECOMES, |_| write_setting(&machine, mutant.changed));
        Ok(())
    }

    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let machine = machine(instance, 0)?;
        let mutant = Mutant {
            original: read_setting(instance, TRANSITION, &machine)?,
            changed: read_setting(instance, BECOMES, &machine)?,
        };
        let is_single = machine.transitions().contains(&mutant.original)
            && Mutant::of(&machine, mutant.original).contains(&mutant);
        Unfit::unless(
            is_single,
            "the mutant must change the output or the target of one transition",
        )?;
        Ok(Self { machine, mutant })
    }

    pub fn rule(&self) -> Separation<&Automaton> {
        Separation::from_itself(&self.machine).against(self.mutant)
    }

    /// `In the mutant, s0 -a/1-> s3 goes to s1 instead.`
    pub fn sentence(&self) -> String {
        format!(
            "In the mutant, {}.",
            write_mutant(&self.machine, self.mutant)
        )
    }
}

/// What two machines are called in a sentence, after "the".
pub type Titles = [&'static str; 2];
pub const AGAINST_MUTANT: Titles = ["specification", "mutant"];
pub const FIRST_AND_SECOND: Titles = ["first machine", "second machine"];

/// `The first machine answers {0 1}, the second machine {1 1, 1 0}.`
pub fn both_answers(
    rule: &Separation<impl Borrow<Automaton>>,
    word: &[InputId],
    [left, right]: Titles,
) -> String {
    let [one, other] = Side::BOTH.map(|side| write_answers(rule.machine(side), word, 6));
    format!("The {left} answers {one}, the {right} {other}.")
}

/// Fails unless the word separates the machines.
pub fn check_separates(
    rule: &Separation<Automaton>,
    word: &[InputId],
    titles: Titles,
) -> Result<(), Fail> {
    let first = rule.machine(Side::Left);
    let text = |word| write_word(word, first.inputs());
    match rule.shortfall(word) {
        None => Ok(()),
        Some(Shortfall::Undefined { side, state, after }) => {
            let (state, input) = (
                &rule.machine(side).states()[state],
                &first.inputs()[word[after]],
            );
            let reason = format!(
                "After {} the {} may be in {state}, which has no transition on {input}.",
                text(&word[..after]),
                titles[side as usize]
            );
            Mistake::new(Code::UndefinedInput, reason).fail()
        }
        Some(Shortfall::Common(outputs)) => {
            let answer = write_word(&outputs, first.outputs());
            let reason = format!(
                "Both may answer {} with {answer}, and then you cannot tell which is which.",
                text(word)
            );
            let mut witness = Witness::of(first.inputs().spell(word));
            witness.replays.extend(Side::BOTH.map(|side| {
                Replay {
                    label: titles[side as usize].to_owned(),
                    machine: Arc::new(Machine::Plain(rule.machine(side).clone())),
                    start: None,
                    outputs: outputs
                        .iter()
                        .map(|&output| first.outputs()[output].to_owned())
                        .collect(),
                }
            }));
            Mistake::new(Code::CommonAnswer, reason)
                .shown_by(witness)
                .fail()
        }
    }
}
