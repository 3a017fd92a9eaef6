//! Say which properties a machine has.

use itertools::Itertools;
use serde::Deserialize;

use crate::engine::budget::Budget;
use crate::engine::generate::Profile;
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{Automaton, Machine, StateId, Transition};
use crate::engine::random::Random;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const ASK: Setting<Vec<Property>> = Setting::new(
    "ask",
    "a list of: deterministic, complete, connected, strongly-connected, loop, cycle, minimal",
);

pub const KIND: TaskKind = TaskKind {
    name: "properties",
    disclosure: Disclosure::Shown,
    settings: &[ASK.stated()],
    aids: &[Aid::DRIVE, Aid::Rounds],
    deal,
    pose: |instance| Ok(Box::new(Properties::new(instance)?)),
};

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Property {
    Deterministic,
    Complete,
    Connected,
    StronglyConnected,
    Loop,
    Cycle,
    Minimal,
}

/// Spoils a generated machine at random in each way that is asked about.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let asked: Vec<Property> = deal.instance.setting(ASK)?;
    deal.machine_or(0, |deal| {
        let mut profile: Profile = deal.profile()?;
        let mut spoils = |property| asked.contains(&property) && deal.random.one_in(3);
        profile.missing += usize::from(spoils(Property::Complete));
        profile.unreachable += usize::from(spoils(Property::Connected));
        profile.merges = spoils(Property::Minimal).then_some(1).or(profile.merges);
        let adds_a_choice = spoils(Property::Deterministic) && !asked.contains(&Property::Minimal);
        let machine = deal.generate(&profile)?.to_automaton();
        Ok(Machine::Plain(match adds_a_choice {
            true => with_a_choice(machine, deal.random),
            false => machine,
        }))
    })?;
    Properties::new(&deal.instance).map(drop)
}

fn with_a_choice(machine: Automaton, random: &mut Random) -> Automaton {
    let mut builder = machine.into_builder();
    let target = StateId::new(random.below(builder.states.len()));
    let twin = random.pick(&builder.transitions).copied();
    (builder.transitions).extend(twin.map(|twin| Transition { target, ..twin }));
    builder.build()
}

/// Whether the machine has a property, and the evidence.
struct Finding {
    property: Property,
    holds: bool,
    because: String,
}

impl Property {
    fn option(self) -> &'static str {
        match self {
            Property::Deterministic => "deterministic",
            Property::Complete => "complete",
            Property::Connected => "connected",
            Property::StronglyConnected => "strongly connected",
            Property::Loop => "has a loop",
            Property::Cycle => "has a cycle",
            Property::Minimal => "minimal",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Property::Deterministic => "no state has two transitions on one input",
            Property::Complete => "every state has a transition on every input",
            Property::Connected => "the initial state reaches every state",
            Property::StronglyConnected => "every state reaches every other",
            Property::Loop => "some transition stays in its state",
            Property::Cycle => "some path through other states leads back to its start",
            Property::Minimal => "every state is reached, and no two are equivalent",
        }
    }

    /// What shows that a loop or cycle is there, or that another property is not.
    fn evidence(self, machine: &Automaton) -> Result<Option<String>, Unfit> {
        let (states, inputs) = (machine.states(), machine.inputs());
        let no_way =
            |(from, to)| format!("no word leads from {} to {}", &states[from], &states[to]);
        Ok(match self {
            Property::Deterministic => (machine.transitions().iter().tuple_windows())
                .find(|(one, other)| (one.source, one.input) == (other.source, other.input))
                .and_then(|(one, _)| Some((&states[one.source], &inputs[one.input?])))
                .map(|(state, input)| format!("{state} has two transitions on {input}"))
                .or_else(|| machine.nondeterminism().map(|why| why.to_string())),
            Property::Complete => (machine.missing().next())
                .map(|(s, i)| format!("{} has no transition on {}", &states[s], &inputs[i])),
            Property::Connected => (machine.reachable().zeroes().next())
                .map(|state| no_way((machine.initial(), StateId::new(state)))),
            Property::StronglyConnected => machine.one_way_pair().map(no_way),
            Property::Loop => (machine.transitions().iter().find(|t| t.source == t.target))
                .map(|t| format!("a transition of {} stays there", &states[t.source])),
            Property::Cycle => machine.cycle().map(|cycle| {
                let round = cycle.iter().chain(cycle.first());
                format!("see {}", round.map(|&state| &states[state]).format(" → "))
            }),
            Property::Minimal => {
                let classes = equivalent_states(&machine.to_mealy()?);
                let twin = states.ids().find(|&s| classes.first_with(s) != s);
                let pair = twin.map(|s| (&states[classes.first_with(s)], &states[s]));
                let equivalent =
                    pair.map(|(one, other)| format!("{one} and {other} are equivalent"));
                Property::Connected.evidence(machine)?.or(equivalent)
            }
        })
    }

    fn find(self, machine: &Automaton) -> Result<Finding, Unfit> {
        let evidence = self.evidence(machine)?;
        let without_evidence = match self {
            Property::Loop => "every transition leads to another state",
            Property::Cycle => "once a state is left, no path returns to it",
            _ => self.meaning(),
        };
        Ok(Finding {
            property: self,
            holds: evidence.is_some() == matches!(self, Property::Loop | Property::Cycle),
            because: evidence.unwrap_or_else(|| without_evidence.to_owned()),
        })
    }
}

impl Finding {
    fn sentence(&self) -> String {
        let verdict = if self.holds { "holds" } else { "does not hold" };
        format!(
            "\"{}\" {verdict}: {}.",
            self.property.option(),
            self.because
        )
    }
}

struct Properties {
    machine: Automaton,
    findings: Vec<Finding>,
}

impl Properties {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.automaton(0)?.clone();
        let asked: Vec<Property> = instance.setting(ASK)?;
        Unfit::unless(!asked.is_empty(), "`ask` names no property")?;
        let findings = asked.iter().map(|p| p.find(&machine)).try_collect()?;
        Ok(Self { machine, findings })
    }

    fn options(&self) -> Vec<&str> {
        self.findings.iter().map(|f| f.property.option()).collect()
    }
}

impl Task for Properties {
    fn question(&self) -> Question {
        let text = "Pick every property that this machine has.";
        Question::single("properties", text, Shape::any_of(self.options()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let picked = choice::read(turn.text(), &self.options())?;
        let mut findings = self.findings.iter().enumerate();
        match findings.find(|(index, finding)| finding.holds != picked.contains(index)) {
            None => Ok(Pass::plain()),
            Some((_, finding)) => {
                let code = if finding.holds {
                    Code::PropertyMissed
                } else {
                    Code::PropertyClaimed
                };
                Mistake::new(code, finding.sentence()).fail()
            }
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let asked = self.findings.iter().map(|finding| finding.property);
        let mut meanings = asked.map(|p| format!("{}: {}", p.option(), p.meaning()));
        let failing = self.findings.iter().find(|finding| !finding.holds);
        [
            meanings.join("; ") + ".",
            "In the table, look for dashes and for cells with two entries. In the graph, look for \
             a state with no way in or no way out."
                .to_owned(),
            failing.unwrap_or(&self.findings[0]).sentence(),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let holding = self.findings.iter().positions(|finding| finding.holds);
        let explanation = self.findings.iter().map(Finding::sentence).join(" ");
        Worked::new(choice::write(holding, &self.options()), explanation)
    }
}
