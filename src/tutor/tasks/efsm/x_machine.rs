//! Read a function of an X-machine as a transition of an extended machine.

use itertools::{Itertools, iproduct};

use super::subject::{Subject, choose_among};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Configuration, Defect, Interpreter};
use crate::engine::model::efsm::{Action, EfsmTransition, EfsmTransitionId, Expr, Reference};
use crate::format::efsm::{label, read_label};
use crate::format::notation::Cursor;
use crate::tutor::shapes::Shape;
use crate::tutor::{
    Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const TRANSITION: Setting<String> = Setting::new(
    "transition",
    "the one whose function is to be read, such as t3",
);

pub const KIND: TaskKind = TaskKind {
    name: "x-machine",
    disclosure: Disclosure::QuestionOnly,
    settings: &[TRANSITION.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Reading::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    let updates = |transition: &EfsmTransition| {
        transition
            .actions
            .iter()
            .any(|action| action.assigned().is_some())
    };
    let rich = subject
        .live_transitions()
        .filter(|(_, transition)| transition.guard.is_some() && updates(transition));
    choose_among(
        deal,
        TRANSITION,
        &rich.map(|(id, _)| id.to_string()).collect_vec(),
    )
}

struct Reading {
    subject: Subject,
    asked: EfsmTransitionId,
}

fn function_name(id: EfsmTransitionId) -> String {
    format!("f{}", id.index() + 1)
}

impl Reading {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let asked = instance.name(TRANSITION, &subject.transition_names())?;
        subject.require_small_ranges()?;
        Ok(Self { subject, asked })
    }

    /// `f1(go, <x, y>) = (ok, <x + 1, y>) if x < 2`: every value in terms of the old memory.
    fn function(&self, id: EfsmTransitionId) -> String {
        let (transition, scope) = (self.subject.machine.transition(id), self.subject.scope(id));
        let names = &self.subject.machine.vocabulary.variable_names;
        let (mut memory, mut outputs) = (names.ids().map(Expr::variable).collect_vec(), Vec::new());
        for mut action in transition.actions.iter().cloned() {
            for expr in action.expressions_mut() {
                *expr = expr.substituted(&|name| match name {
                    Reference::Variable(variable) => Some(memory[variable.index()].clone()),
                    _ => None,
                });
            }
            match action {
                Action::Assign { variable, value } => memory[variable.index()] = value,
                output => outputs.push(scope.action(&output)),
            }
        }
        let output = if outputs.is_empty() {
            "-".to_owned()
        } else {
            outputs.join("; ")
        };
        let guard = transition
            .guard
            .iter()
            .map(|guard| format!(" if {}", scope.expr(guard)));
        format!(
            "{}({}, <{}>) = ({output}, <{}>){}",
            function_name(id),
            scope.trigger(),
            names.iter().join(", "),
            memory.iter().map(|value| scope.expr(value)).join(", "),
            guard.format("")
        )
    }
}

impl Task for Reading {
    fn question(&self) -> Question {
        let text = format!(
            "{} Write the function {} as the label of an extended machine's transition.",
            self.subject.setting(),
            function_name(self.asked)
        );
        Question::single(
            "label",
            text,
            Shape::Line("input [guard] / output; variable = value".into()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let (machine, mut graph) = (&self.subject.machine, self.subject.exhibits().split_off(1));
        if let Body::Graph(diagram) = &mut graph[0].body {
            for (edge, (id, _)) in diagram.edges.iter_mut().zip(machine.numbered_transitions()) {
                edge.label = function_name(id);
            }
        }
        let functions = machine
            .numbered_transitions()
            .map(|(id, _)| self.function(id))
            .join("\n");
        let title = "Functions: (input, old memory) = (output, new memory)";
        [vec![Exhibit::new(title, Body::Text(functions))], graph].concat()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (subject, wanted) = (&self.subject, self.subject.machine.transition(self.asked));
        let right = subject.machine.with_transitions(vec![wanted.clone()]);
        let mut given = right.clone();
        let ends = (wanted.source, wanted.target);
        given.transitions[0] =
            read_label(&mut Cursor::new(turn.text()), &mut given.vocabulary, ends)?;
        let name = function_name(self.asked);
        if given.transitions[0].event != wanted.event {
            let reason = format!(
                "{name} takes the input {}.",
                subject.scope(self.asked).trigger()
            );
            return Mistake::new(Code::WrongInput, reason).fail();
        }
        let (interpreters, alphabet) = (
            [&right, &given].map(Interpreter::of),
            &subject.unfolding.alphabet,
        );
        let inputs = alphabet.of_event(wanted.event).collect_vec();
        for (at, input) in iproduct!(subject.every_context(wanted.source), inputs) {
            let [ours, theirs] = interpreters
                .each_ref()
                .map(|interpreter| interpreter.step(&at, &alphabet.stimulus(input)));
            let code = match (&ours, &theirs) {
                _ if ours == theirs => continue,
                // The function itself may fail on a memory that no run reaches.
                (Err(_), Err(_)) => continue,
                (Ok(None), _) | (_, Ok(None)) => Code::WrongGuard,
                (_, Err(_)) => Code::LabelFails,
                (Ok(Some(one)), Ok(Some(other))) if one.emissions != other.emissions => {
                    Code::WrongOutput
                }
                _ => Code::WrongUpdate,
            };
            let context =
                |at: &Configuration| given.vocabulary.context_name(&at.values).to_string();
            let [ours, theirs] = [ours, theirs].map(|step| match step {
                Ok(None) => "does not apply".to_owned(),
                Ok(Some(firing)) => format!(
                    "gives {} and leaves {}",
                    given.vocabulary.answer_name(&firing.emissions),
                    context(&firing.next)
                ),
                Err(Defect::Run(_, error)) => {
                    format!("is tried and fails ({})", error.describe(&given.vocabulary))
                }
                Err(overlap) => overlap.describe(&given),
            });
            let input = &subject.inputs()[input];
            let reason = format!(
                "On {input} with {}, {name} {ours}, but your label {theirs}.",
                context(&at)
            );
            return Mistake::new(code, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (transition, scope) = (
            self.subject.machine.transition(self.asked),
            self.subject.scope(self.asked),
        );
        [
            "The condition becomes the guard. Each place of the memory that changes becomes an update.".into(),
            "The function's right side speaks of the old memory. Actions run in order, so mind which comes first.".into(),
            format!("It begins {} [{}] /", scope.trigger(), scope.expr(transition.condition())),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let text = label(
            &self.subject.machine,
            self.subject.machine.transition(self.asked),
        );
        let explanation = format!(
            "{} has the same input, condition, output and new memory.",
            self.function(self.asked)
        );
        Worked::new(text, explanation)
    }
}
