//! The machine of a task on extended machines, and what all those tasks do with it.

use std::sync::Arc;

use itertools::Itertools;

use super::random_machine::Profile;
use crate::analysis::prose;
use crate::draw::{Cells, Charset, width};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Configuration, Firing, Interpreter, Unfolding, unfold};
use crate::engine::model::efsm::{Domain, Efsm, EfsmTransition, EfsmTransitionId};
use crate::engine::model::{InputId, Machine, Names, StateId};
use crate::format::efsm::{HEADINGS, Scope, brief_diagram, cells, write_transition};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Body, Code, Deal, Exhibit, Fail, Instance, Mistake, Question, Replay, Row, Setting, Sheet,
    Unfit, Witness,
};

/// Posing runs on the thread that draws, so a task's machine must unfold within this.
const WORK: u64 = 2_000_000;

pub struct Subject {
    pub machine: Efsm,
    pub unfolding: Unfolding,
}

impl Subject {
    /// The exercise's own machine, or one made to its profile in which every state is reached.
    pub fn deal(deal: &mut Deal) -> Result<Self, Unfit> {
        let is_given = !deal.instance.machines.is_empty();
        deal.machine_or(0, |deal| deal.profile::<Profile>()?.generate(deal.random))?;
        let subject = Self::of(&deal.instance)?;
        let entered = subject
            .configurations()
            .map(|configuration| configuration.state)
            .unique();
        let is_lively = entered.count() == subject.machine.states.len();
        Unfit::unless(is_given || is_lively, "some state is never entered")?;
        Ok(subject)
    }

    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let machine = extended(instance, 0)?.clone();
        let unfolding = unfold(&machine, None, &mut Budget::new(WORK));
        let unfolding = unfolding.map_err(|why| Unfit(prose::stopped(&machine, &why)))?;
        Ok(Self { machine, unfolding })
    }

    pub fn inputs(&self) -> &Names<InputId> {
        self.unfolding.mealy.inputs()
    }

    /// The reachable ones, breadth first.
    pub fn configurations(&self) -> impl Iterator<Item = Configuration> {
        let states = self.unfolding.mealy.states().ids();
        states.map(|state| self.unfolding.configuration(state))
    }

    /// How many values each variable can have.
    pub fn range_sizes(&self) -> impl Iterator<Item = usize> {
        let variables = self.machine.vocabulary.variables.iter();
        variables.map(|variable| variable.domain.size())
    }

    /// Refuses a machine that is too large for [`Subject::every_context`].
    pub fn require_small_ranges(&self) -> Result<(), Unfit> {
        Unfit::unless(
            self.range_sizes().fold(1, usize::saturating_mul) <= 10_000,
            "the ranges are too wide",
        )
    }

    /// A state with all values that the ranges allow, reachable or not.
    pub fn every_context(&self, state: StateId) -> impl Iterator<Item = Configuration> {
        let ranges = self
            .machine
            .vocabulary
            .variables
            .iter()
            .map(|variable| variable.domain.values());
        (ranges.multi_cartesian_product()).map(move |values| Configuration { state, values })
    }

    /// The one transition in which the instance's machine at `index` differs from this one.
    pub fn difference(
        &self,
        instance: &Instance,
        index: usize,
    ) -> Result<(EfsmTransitionId, EfsmTransition), Unfit> {
        let (ours, theirs) = (&self.machine, extended(instance, index)?);
        let alike = (&ours.vocabulary, &ours.states) == (&theirs.vocabulary, &theirs.states)
            && ours.transitions.len() == theirs.transitions.len();
        let differing = theirs
            .numbered_transitions()
            .filter(|(id, transition)| alike && ours.transition(*id) != *transition);
        let only = differing
            .exactly_one()
            .map(|(id, transition)| (id, transition.clone()));
        only.map_err(|_| {
            Unfit::because("a mutant must declare the same names, and differ in one transition")
        })
    }

    /// The question for a word. `may_be_none` adds the answer that none exists.
    pub fn ask_for_word(&self, request: &str, may_be_none: bool) -> Question {
        let (shape, otherwise) = match may_be_none {
            true => (
                Shape::word_or_none(self.inputs()),
                ", or say that none exists",
            ),
            false => (Shape::word(self.inputs()), ""),
        };
        let text = format!(
            "{} {request}{otherwise}. Shorter is better.",
            self.setting()
        );
        Question::single("word", text, shape)
    }

    /// The length of a shortest answer, and its first half.
    pub fn opening_of(&self, word: &[InputId]) -> String {
        let (length, half) = (
            counted(word.len(), "input"),
            &word[..word.len().div_ceil(2)],
        );
        format!(
            "A shortest answer has {length}. First {}.",
            self.story(half)
        )
    }

    /// `t1`, `t2`, ….
    pub fn transition_names(&self) -> Names<EfsmTransitionId> {
        self.machine
            .numbered_transitions()
            .map(|(id, _)| id.to_string())
            .collect()
    }

    /// The transitions that some word fires.
    pub fn live_transitions(&self) -> impl Iterator<Item = (EfsmTransitionId, &EfsmTransition)> {
        let all = self.machine.numbered_transitions();
        all.filter(|(id, _)| !self.unfolding.unfired.contains(id.index()))
    }

    pub fn scope(&self, id: EfsmTransitionId) -> Scope<'_> {
        Scope::of(&self.machine.vocabulary, self.machine.transition(id).event)
    }

    /// The ranges and the initial configuration, in two sentences.
    pub fn setting(&self) -> String {
        let vocabulary = &self.machine.vocabulary;
        let variables = vocabulary
            .variable_names
            .iter()
            .zip(vocabulary.variables.iter().map(|variable| variable.domain));
        let parameters = vocabulary.events.ids().flat_map(|event| {
            let parameters = vocabulary.parameters(event).iter();
            parameters.map(move |parameter| (event, parameter))
        });
        // Two inputs may give one name to parameters of different ranges.
        let named = parameters.clone().map(|(event, parameter)| {
            let is_ambiguous = parameters
                .clone()
                .any(|(_, other)| other.name == parameter.name && other.domain != parameter.domain);
            match is_ambiguous {
                true => (
                    format!("{} of {}", parameter.name, &vocabulary.events[event]),
                    parameter.domain,
                ),
                false => (parameter.name.to_string(), parameter.domain),
            }
        });
        let all = variables
            .map(|(name, domain)| (name.to_owned(), domain))
            .chain(named)
            .unique()
            .collect_vec();
        let of_domain = |domain: Domain| {
            let mut names = all
                .iter()
                .filter(|&&(_, range)| range == domain)
                .map(|(name, _)| name);
            format!("{}: {domain}", names.join(", "))
        };
        let ranges = all
            .iter()
            .map(|&(_, domain)| domain)
            .unique()
            .map(of_domain)
            .join("; ");
        let start = self.place(&Configuration::initial(&self.machine));
        format!("Ranges: {ranges}. Start: {start}.")
    }

    /// `A with x=0, y=1`.
    pub fn place(&self, at: &Configuration) -> String {
        let state = &self.machine.states[at.state];
        match at.values.is_empty() {
            true => state.to_owned(),
            false => format!(
                "{state} with {}",
                self.machine.vocabulary.context_name(&at.values)
            ),
        }
    }

    /// In columns if they fit a screen, and else as lines that run on. `other` is a transition of a
    /// mutant, to stand under the one that it replaces.
    pub fn exhibits_with(
        &self,
        other: Option<(EfsmTransitionId, &EfsmTransition)>,
    ) -> Vec<Exhibit> {
        const WIDEST: usize = 76;
        let listed = self
            .machine
            .numbered_transitions()
            .flat_map(|(id, transition)| {
                let replaced = other
                    .filter(|&(replaced, _)| replaced == id)
                    .map(|(_, changed)| (format!("{id}'"), changed));
                [(id.to_string(), transition)].into_iter().chain(replaced)
            });
        let listed = listed.collect_vec();
        let rows = listed
            .iter()
            .map(|(name, transition)| Row::new(name, cells(&self.machine, transition)));
        let sheet = Sheet::new(HEADINGS.map(String::from).into(), rows.collect());
        let line = |(name, transition): &(String, &EfsmTransition)| {
            let text = format!("{name:3} {}", write_transition(&self.machine, transition));
            textwrap::fill(
                &text,
                textwrap::Options::new(WIDEST - 2).subsequent_indent("        "),
            )
        };
        let fits = sheet
            .printed(Charset::Unicode)
            .lines()
            .all(|line| width(line) <= WIDEST);
        let table = if fits {
            Body::Sheet(sheet)
        } else {
            Body::Text(listed.iter().map(line).join("\n"))
        };
        vec![
            Exhibit::new("Transitions", table),
            Exhibit::new("Graph", Body::Graph(brief_diagram(&self.machine))),
        ]
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        self.exhibits_with(None)
    }

    /// The steps of a word, up to its first undefined input.
    pub fn run(&self, word: &[InputId]) -> Vec<Firing> {
        self.run_on(&self.machine, word)
    }

    /// As [`Subject::run`], on a mutant.
    pub fn run_on(&self, machine: &Efsm, word: &[InputId]) -> Vec<Firing> {
        Interpreter::of(machine).run_leniently(&self.unfolding.alphabet.stimuli(word))
    }

    /// Where the machine is after the first `steps` of a run.
    pub fn after(&self, firings: &[Firing], steps: usize) -> Configuration {
        let last = firings[..steps].last().map(|firing| firing.next.clone());
        last.unwrap_or_else(|| Configuration::initial(&self.machine))
    }

    /// The steps of a student's word, or the mistake of using an input where it is undefined.
    pub fn follow(&self, word: &[InputId]) -> Result<Vec<Firing>, Fail> {
        let firings = self.run(word);
        let Some(&undefined) = word.get(firings.len()) else {
            return Ok(firings);
        };
        let reason = format!(
            "Input {} of your word is {}, and no transition is enabled for it in {}.",
            firings.len() + 1,
            &self.inputs()[undefined],
            self.place(&self.after(&firings, firings.len()))
        );
        Mistake::new(Code::UndefinedInput, reason)
            .shown_by(self.witness(word, None))
            .fail()
    }

    /// The word on the machine, and on a mutant if there is one.
    pub fn witness(&self, word: &[InputId], mutant: Option<&Efsm>) -> Witness {
        let replay = |label: &str, machine: &Efsm| {
            let firings = self.run_on(machine, word).into_iter();
            Replay {
                label: label.to_owned(),
                machine: Arc::new(Machine::Efsm(machine.clone())),
                start: None,
                outputs: (firings.map(|firing| machine.vocabulary.answer_name(&firing.emissions)))
                    .collect(),
            }
        };
        let mut witness = Witness::of(self.inputs().spell(word));
        witness.replays.push(replay("machine", &self.machine));
        witness
            .replays
            .extend(mutant.map(|mutant| replay("mutant", mutant)));
        witness
    }

    /// `go fires t1 and put(2) fires t4`.
    pub fn story(&self, word: &[InputId]) -> String {
        let steps = word.iter().zip(self.run(word));
        listed(steps.map(|(&input, firing)| {
            format!("{} fires {}", &self.inputs()[input], firing.transition)
        }))
    }

    /// A transition's guard with its values filled in: `[x < 2] is 2 < 2`.
    pub fn guard_here(&self, id: EfsmTransitionId, at: &Configuration, input: InputId) -> String {
        let (scope, guard) = (self.scope(id), self.machine.transition(id).condition());
        let stimulus = self.unfolding.alphabet.stimulus(input);
        format!(
            "[{}] is {}",
            scope.expr(guard),
            scope.filled_in(guard, at.lookup(&stimulus))
        )
    }
}

fn extended(instance: &Instance, index: usize) -> Result<&Efsm, Unfit> {
    match &**instance.machine(index)? {
        Machine::Efsm(machine) => Ok(machine),
        _ => Err(Unfit::because("the task needs an extended machine")),
    }
}

/// Sets `key` to one of `options`, unless the exercise did.
pub fn choose_among(
    deal: &mut Deal,
    key: Setting<String>,
    options: &[String],
) -> Result<(), Unfit> {
    let is_set = deal.instance.has(key);
    Unfit::unless(
        is_set || !options.is_empty(),
        format!("nothing suits `{key}`"),
    )?;
    deal.choose(key, |random| {
        random.pick(options).cloned().unwrap_or_default()
    });
    Ok(())
}
