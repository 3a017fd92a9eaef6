//! A Python program that behaves as an extended machine does.

mod expression;

use std::fmt::Write;

use itertools::Itertools;

use super::write_transition;
use crate::engine::efsm::bounds;
use crate::engine::model::efsm::{
    Action, Efsm, EfsmTransition, EfsmTransitionId, EventId, Type, Value,
};
use crate::engine::model::{InputId, Names};
use expression::Translator;

/// The parts that are the same for every machine. `# MACHINE` marks where the rest goes.
const FRAME: &str = include_str!("frame.py");

/// Python's keywords, and the names that the frame uses inside the machine's methods.
const RESERVED: &str = "False None True and as assert async await break class continue def del \
    elif else except finally for from global if import in is lambda nonlocal not or pass raise \
    return try while with yield self state outputs say within quotient remainder Refused";

/// The program reads an input a line, and prints the outputs of each step on a line.
pub fn python(machine: &Efsm) -> String {
    let vocabulary = &machine.vocabulary;
    let mut members = Identifiers::new();
    let variables = vocabulary.variable_names.iter();
    let variables = variables.map(|name| members.fresh(name)).collect_vec();
    let methods = vocabulary.events.iter();
    let methods = (methods.map(|name| members.fresh(&format!("on_{name}")))).collect_vec();
    let mut program = Program {
        machine,
        variables: &variables,
        text: String::new(),
    };
    program.line(0, "class Machine(Speaker):");
    program.line(1, "def __init__(self):");
    program.line(
        2,
        format_args!("self.state = {}", string(&machine.states[machine.initial])),
    );
    for (name, variable) in variables.iter().zip(&vocabulary.variables) {
        let initial = literal(variable.domain.of_type(), variable.initial);
        program.line(
            2,
            format_args!("self.{name} = {initial}  # {}", variable.domain),
        );
    }
    let mut by_event = machine
        .transitions
        .iter()
        .into_group_map_by(|transition| transition.event);
    for (event, name) in vocabulary.events.ids().zip(&methods) {
        program.method(event, name, &by_event.remove(&event).unwrap_or_default());
    }
    program.line(
        0,
        "\n\n# Each input's method, and the values of its parameters.\nINPUTS = {",
    );
    for (event, method) in vocabulary.events.ids().zip(&methods) {
        let parameters = vocabulary.parameters(event).iter();
        let ranges = parameters.map(|parameter| {
            match (parameter.domain.of_type(), parameter.domain.values()) {
                (Type::Boolean, _) => "BOOLEAN".to_owned(),
                (Type::Integer, values) => format!("({}, {})", values.start(), values.end()),
            }
        });
        let (name, ranges) = (string(&vocabulary.events[event]), ranges.format(", "));
        program.line(1, format_args!("{name}: (Machine.{method}, [{ranges}]),"));
    }
    program.line(0, "}");
    FRAME.replacen("# MACHINE\n", &program.text, 1)
}

/// JSON's strings are Python's too.
fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn literal(of_type: Type, value: Value) -> String {
    match (of_type, value) {
        (Type::Integer, _) => value.to_string(),
        (Type::Boolean, 0) => "False".into(),
        (Type::Boolean, _) => "True".into(),
    }
}

/// Gives each name a Python identifier of its own.
struct Identifiers(Names<InputId>);

impl Identifiers {
    fn new() -> Self {
        Self(RESERVED.split_whitespace().collect())
    }

    fn fresh(&mut self, name: &str) -> String {
        let mut plain = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if !plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
            plain.insert(0, 'v');
        }
        let id = self.0.add_fresh(&plain);
        self.0[id].to_owned()
    }
}

struct Program<'a> {
    machine: &'a Efsm,
    variables: &'a [String],
    text: String,
}

impl Program<'_> {
    fn line(&mut self, depth: usize, text: impl std::fmt::Display) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.text, "{}{text}", "    ".repeat(depth));
    }

    fn method(&mut self, event: EventId, name: &str, transitions: &[&EfsmTransition]) {
        let (mut locals, vocabulary) = (Identifiers::new(), &self.machine.vocabulary);
        let parameters = vocabulary.parameters(event).iter();
        let parameters = parameters
            .map(|parameter| locals.fresh(&parameter.name))
            .collect_vec();
        let listed: String = parameters.iter().flat_map(|name| [", ", name]).collect();
        self.line(0, "");
        self.line(1, format_args!("def {name}(self{listed}):"));
        let translator = Translator {
            vocabulary,
            event,
            variables: self.variables,
            parameters: &parameters,
        };
        for transition in transitions {
            self.branch(transition, &translator);
        }
        self.line(2, "raise Refused");
    }

    fn branch(&mut self, transition: &EfsmTransition, translator: &Translator<'_>) {
        let (machine, vocabulary) = (self.machine, &self.machine.vocabulary);
        let guard = transition
            .guard
            .iter()
            .map(|guard| translator.after_and(guard));
        let guard: String = guard.map(|guard| format!(" and {guard}")).collect();
        let source = string(&machine.states[transition.source]);
        self.line(
            2,
            format_args!("# {}", write_transition(machine, transition)),
        );
        self.line(2, format_args!("if self.state == {source}{guard}:"));
        for action in &transition.actions {
            let statement = match action {
                Action::Output { signal, arguments } => {
                    let arguments = arguments.iter().map(|argument| translator.expr(argument));
                    let mut all = [string(&vocabulary.signals[*signal])]
                        .into_iter()
                        .chain(arguments);
                    format!("self.say({})", all.join(", "))
                }
                Action::Assign { variable, value } => {
                    let (low, high) = vocabulary.domain(*variable).values().into_inner();
                    let (name, text) = (&self.variables[variable.index()], translator.expr(value));
                    match bounds(value, vocabulary, transition.event) {
                        bounds if low <= bounds.low && bounds.high <= high => {
                            format!("self.{name} = {text}")
                        }
                        _ => format!("self.{name} = within({low}, {high}, {text})"),
                    }
                }
            };
            self.line(3, statement);
        }
        if transition.target != transition.source {
            let target = string(&machine.states[transition.target]);
            self.line(3, format_args!("self.state = {target}"));
        }
        self.line(3, "return");
    }
}

/// The lines of [`python`] that take one transition, without their comment and their `return`.
pub fn python_of_transition(machine: &Efsm, id: EfsmTransitionId) -> Vec<String> {
    let program = python(&machine.with_transitions(vec![machine.transition(id).clone()]));
    let lines = program
        .lines()
        .filter_map(|line| line.strip_prefix("        "));
    let branch = lines.skip_while(|line| !line.starts_with("if self.state =="));
    branch
        .take_while(|line| line.trim() != "return")
        .map(str::to_owned)
        .collect()
}
