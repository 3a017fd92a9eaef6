//! Random Moore machines and acceptors. The exercise's profile gives their graph.

use itertools::Itertools;

use crate::engine::generate::Profile;
use crate::engine::kinds::determinize;
use crate::engine::minimize::{Minimization, equivalent_states, rounds};
use crate::engine::model::{
    Automaton, Builder, InputId, Kind, Machine, OutputId, StateId, Transition,
};
use crate::engine::random::Random;
use crate::format::kind_named;
use crate::format::words::write_word;
use crate::tutor::tasks::WORD;
use crate::tutor::{Deal, Setting, Unfit};

pub const KIND: Setting<String> = Setting::new(
    "kind",
    "of a drawn machine: moore, or acceptor unless given",
);
pub const ROUNDS: Setting<u8> = Setting::new(
    "rounds",
    "the number of rounds that minimize a drawn machine",
);
pub const CHOICES: Setting<u8> = Setting::new(
    "choices",
    "transitions added to make a drawn acceptor nondeterministic",
);
pub const EMPTY_MOVES: Setting<u8> = Setting::new(
    "empty-moves",
    "the number of empty moves of a drawn acceptor",
);
pub const SUBSETS: Setting<u8> = Setting::new(
    "subsets",
    "the number of sets of states that a drawn acceptor can be in",
);

/// For a task that needs nothing but its machine.
pub fn machine_only(deal: &mut Deal) -> Result<(), Unfit> {
    let named = deal.instance.optional(KIND)?;
    let kind = named.map_or(Some(Kind::Acceptor), |name| kind_named(&name));
    let kind = kind.filter(|&kind| kind != Kind::Mealy);
    machine(
        deal,
        kind.ok_or_else(|| Unfit::because("`kind` is moore or acceptor"))?,
    )
    .map(drop)
}

/// The exercise's own machine, or a drawn one of this kind.
pub fn machine(deal: &mut Deal, kind: Kind) -> Result<Automaton, Unfit> {
    const TRIES_PER_GRAPH: usize = 30;
    deal.machine_or(0, |deal| {
        let profile: Profile = deal.profile()?;
        let graph = deal.generate(&profile)?;
        // States that the profile made alike get the same output, and so stay equivalent.
        let alike = equivalent_states(&graph);
        let outputs = if kind == Kind::Acceptor {
            2
        } else {
            profile.outputs
        };
        for _ in 0..TRIES_PER_GRAPH {
            let own_outputs = (0..alike.class_count())
                .map(|_| deal.random.below(outputs))
                .collect_vec();
            let mut builder = graph.to_automaton().into_builder();
            builder.kind = kind;
            for state in builder.states.ids() {
                builder.set_state_output(
                    state,
                    OutputId::new(own_outputs[alike.class_of(state).index()]),
                );
            }
            let machine = with_choices(builder, deal)?;
            if own_outputs.iter().unique().count() == outputs
                && is_as_asked(&machine, &profile, deal)?
            {
                return Ok(Machine::Plain(machine));
            }
        }
        Err(Unfit::because("no machine with these settings was found"))
    })?;
    deal.instance.automaton(0).cloned()
}

/// Draws the setting `word`, and tells whether the exercise left that open.
pub fn word(deal: &mut Deal, machine: &Automaton, length: usize) -> bool {
    let is_open = !deal.instance.has(WORD);
    deal.choose(WORD, |random| random_word(machine, length, random));
    is_open
}

pub fn random_word(machine: &Automaton, length: usize, random: &mut Random) -> String {
    let inputs = machine.inputs().ids().collect_vec();
    let word = (0..length).filter_map(|_| random.pick(&inputs).copied());
    write_word(&word.collect_vec(), machine.inputs())
}

fn count(deal: &Deal, key: Setting<u8>) -> Result<Option<usize>, Unfit> {
    Ok(deal.instance.optional(key)?.map(usize::from))
}

fn with_choices(mut builder: Builder, deal: &mut Deal) -> Result<Automaton, Unfit> {
    let [choices, empty_moves] =
        [count(deal, CHOICES)?, count(deal, EMPTY_MOVES)?].map(Option::unwrap_or_default);
    let (states, inputs) = (builder.states.len(), builder.inputs.len());
    let random = &mut *deal.random;
    for added in 0..choices + empty_moves {
        let source = random.below(states);
        let (input, target) = match added < choices {
            true => (
                Some(InputId::new(random.below(inputs))),
                random.below(states),
            ),
            false => (
                None,
                (source + 1 + random.below(states.max(2) - 1)) % states,
            ),
        };
        builder.transitions.push(Transition {
            source: StateId::new(source),
            input,
            output: OutputId::default(),
            target: StateId::new(target),
        });
    }
    Ok(builder.build())
}

fn is_as_asked(machine: &Automaton, profile: &Profile, deal: &mut Deal) -> Result<bool, Unfit> {
    if count(deal, CHOICES)?
        .or(count(deal, EMPTY_MOVES)?)
        .is_some()
    {
        let sets = determinize(machine, deal.budget)?.acceptor;
        let accepting = machine.states().ids().filter(|&s| machine.is_accepting(s));
        let is_choosy = 2 * accepting.count() <= machine.states().len();
        let has_both_answers = sets.by_state_output().class_count() > 1;
        let is_sized = count(deal, SUBSETS)?.is_none_or(|wanted| wanted == sets.states().len());
        return Ok(!machine.is_deterministic() && is_choosy && has_both_answers && is_sized);
    }
    let Minimization {
        reachable, classes, ..
    } = Minimization::of(machine)?;
    let merges = classes.state_count() - classes.class_count();
    let taken = rounds(&reachable.to_mealy()?, &reachable.by_state_output()).count();
    Ok(profile.merges.is_none_or(|wanted| wanted == merges)
        && count(deal, ROUNDS)?.is_none_or(|wanted| wanted == taken))
}
