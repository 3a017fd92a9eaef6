//! Small extended machines that can be read at a glance. Guards come in opposite pairs and every
//! update stays in range, so none has an error.

use serde::Deserialize;

use crate::engine::model::Machine;
use crate::engine::model::efsm::{Domain, Efsm, Parameter, Variable};
use crate::engine::random::Random;
use crate::format::efsm::add_line;
use crate::tutor::Unfit;

const STATES: [&str; 5] = ["A", "B", "C", "D", "E"];
const VARIABLES: [&str; 4] = ["x", "y", "z", "w"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    states: usize,
    variables: usize,
    /// How many inputs every state takes without a guard, so that the FSM-slice can tell states apart.
    #[serde(default)]
    unguarded: usize,
}

impl Profile {
    /// Each state has a pair of guarded transitions on one input, and one has a transition on `back`.
    pub fn generate(&self, random: &mut Random) -> Result<Machine, Unfit> {
        let states = STATES.get(..self.states).filter(|names| names.len() > 1);
        let variables = VARIABLES
            .get(..self.variables)
            .filter(|names| !names.is_empty());
        let unfit = || Unfit::because("profile: it needs 2 to 5 states and 1 to 4 variables");
        let (states, variables) = states.zip(variables).ok_or_else(unfit)?;
        let mut draw = Draw { random, variables };
        let mut lines = Vec::new();
        for (at, source) in states.iter().enumerate() {
            let has_parameter = draw.random.one_in(2);
            let input = if has_parameter { "put(p)" } else { "go" };
            let mut targets = [states[(at + 1) % states.len()], draw.one(states)];
            draw.random.shuffle(&mut targets);
            for (guard, target) in draw.guards(has_parameter).iter().zip(targets) {
                let actions = draw.actions(has_parameter);
                lines.push(format!(
                    "{source} -> {target} : {input} [{guard}] / {actions}"
                ));
            }
        }
        if self.unguarded > 0 {
            for (source, input) in
                itertools::iproduct!(states, ["back", "next", "ask"].iter().take(self.unguarded))
            {
                lines.push(format!(
                    "{source} -> {} : {input} / {}",
                    draw.one(states),
                    draw.one(&["ok", "no"])
                ));
            }
        } else {
            let (source, target) = (draw.one(&states[1..]), draw.one(states));
            lines.push(format!(
                "{source} -> {target} : back / {}",
                draw.actions(false)
            ));
        }
        lines.sort_by_key(|line| line.chars().next());
        let mut machine = Efsm {
            states: states.iter().copied().collect(),
            ..Efsm::default()
        };
        let (vocabulary, domain) = (&mut machine.vocabulary, Domain::Range { low: 0, high: 2 });
        if lines.iter().any(|line| line.contains("put")) {
            let put = vocabulary.events.intern("put");
            vocabulary.add_parameter(
                put,
                Parameter {
                    name: "p".into(),
                    domain,
                },
            );
        }
        vocabulary.variable_names = variables.iter().copied().collect();
        vocabulary.variables = vec![Variable { domain, initial: 0 }; variables.len()];
        for line in &lines {
            add_line(line, &mut machine)?;
        }
        Ok(Machine::Efsm(machine))
    }
}

struct Draw<'a> {
    random: &'a mut Random,
    variables: &'a [&'static str],
}

impl Draw<'_> {
    fn one<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.random.below(items.len())].clone()
    }

    /// Two variables, which differ if there are two.
    fn two(&mut self) -> (&'static str, &'static str) {
        let mut all = self.variables.to_vec();
        self.random.shuffle(&mut all);
        (all[0], all[all.len() - 1])
    }

    /// A guard and its opposite.
    fn guards(&mut self, has_parameter: bool) -> [String; 2] {
        let (v, k, m) = (
            self.one(self.variables),
            self.random.between(1, 2),
            self.random.below(3),
        );
        let pair = |left: &str, [one, other]: [&str; 2], right: &dyn std::fmt::Display| {
            [one, other].map(|operator| format!("{left} {operator} {right}"))
        };
        let pairs = match has_parameter {
            false => vec![pair(v, ["<", ">="], &k), pair(v, ["!=", "=="], &k)],
            true => vec![
                pair("p", ["<=", ">"], &v),
                pair("p", ["<", ">="], &v),
                pair("p", ["==", "!="], &v),
                pair("p", ["<", ">="], &k),
                pair(&format!("p + {v}"), ["<", ">="], &k),
                [
                    format!("p == {m} || {v} == {k}"),
                    format!("p != {m} && {v} != {k}"),
                ],
            ],
        };
        self.one(&pairs)
    }

    /// An output, and mostly an update after it.
    fn actions(&mut self, has_parameter: bool) -> String {
        let ((v, other), (shown, also)) = (self.two(), self.two());
        let mut outputs = vec!["ok".to_owned(), "no".into(), format!("say({shown})")];
        let mut updates = vec![
            format!("({v} + 1) % 3"),
            format!("({v} + 1) % 3"),
            format!("2 - {v}"),
        ];
        if other != v {
            outputs.push(format!("say({shown} + {also})"));
            updates.extend([other.to_owned(), format!("({v} + {other}) % 3")]);
        }
        if has_parameter {
            updates.extend(["p".to_owned(), format!("({v} + p) % 3")]);
        }
        match (self.one(&outputs), self.one(&updates)) {
            (output, _) if self.random.one_in(5) => output,
            (output, update) => format!("{output}; {v} = {update}"),
        }
    }
}
