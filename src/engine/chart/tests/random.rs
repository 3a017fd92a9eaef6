//! Small charts that use every construct.

use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, ChartTransition, Shape, Statement, Tree};
use crate::engine::model::efsm::{
    Action, Domain, EventId, Expr, Operator, Parameter, Reference, Variable, VariableId,
};
use crate::engine::random::Random;

const EVENTS: [&str; 6] = ["a", "b", "a.x", "c", "inner", "done.state"];
const WITH_PARAMETER: EventId = EventId::new(3);

struct Maker {
    random: Random,
    chart: Chart,
}

pub fn random_chart(seed: u64) -> Chart {
    let (mut random, mut tree) = (Random::new(seed), Tree::default());
    grow(&mut random, &mut tree, Tree::ROOT, Shape::Or, 3);
    let mut maker = Maker {
        random,
        chart: Chart::of(tree),
    };
    maker.declare();
    for state in maker.chart.tree.states() {
        maker.furnish(state);
    }
    maker.chart
}

fn grow(random: &mut Random, tree: &mut Tree, parent: StateId, around: Shape, depth: usize) {
    let add = |tree: &mut Tree, shape| {
        tree.add(&format!("s{}", tree.names().len()), shape, parent)
            .unwrap()
    };
    for number in 0..random.between(2, 3) {
        let shape = match random.below(7) {
            0..=4 if depth > 0 && around == Shape::And => Shape::Or,
            0 | 1 if depth > 0 => Shape::Or,
            2 | 5 if depth > 1 => Shape::And,
            6 if around == Shape::Or && number > 0 => Shape::Final,
            _ => Shape::Basic,
        };
        let state = add(tree, shape);
        if !shape.is_leaf() {
            grow(random, tree, state, shape, depth - 1);
        }
    }
    if parent != Tree::ROOT && random.one_in(3) {
        add(
            tree,
            Shape::History {
                deep: random.one_in(2),
            },
        );
    }
}

impl Maker {
    fn declare(&mut self) {
        let (vocabulary, domain) = (
            &mut self.chart.vocabulary,
            Domain::Range { low: 0, high: 2 },
        );
        vocabulary.events = EVENTS.into_iter().collect();
        vocabulary.signals = ["p", "q", "r"].into_iter().collect();
        vocabulary.add_parameter(
            WITH_PARAMETER,
            Parameter {
                name: "n".into(),
                domain,
            },
        );
        for name in ["x", "y"] {
            vocabulary.add_variable(name, Variable { domain, initial: 0 });
        }
        self.chart.choices.intern("is it so");
        self.chart.declared_inputs = self.chart.vocabulary.events.ids().take(4).collect();
    }

    fn state_in(&mut self, holder: StateId) -> StateId {
        let inside: Vec<_> = self.chart.tree.subtree(holder).skip(1).collect();
        *self.random.pick(&inside).unwrap()
    }

    fn furnish(&mut self, state: StateId) {
        let (shape, holder) = (
            self.chart.tree.shape(state),
            self.chart.tree.stands_for(state),
        );
        if matches!(shape, Shape::Or | Shape::History { .. }) && self.random.one_in(2) {
            let target = self.state_in(holder);
            if self.chart.set_default(state, vec![target]).is_ok() {
                self.chart.behaviours[state.index()].on_default = self.block(false, 4);
            }
        }
        if shape.is_history() {
            return;
        }
        self.chart.behaviours[state.index()].entry = self.block(false, 4);
        self.chart.behaviours[state.index()].exit = self.block(false, 4);
        for _ in 0..self.random.below(3) + usize::from(shape == Shape::Basic) {
            let transition = self.transition(state);
            self.chart.transitions.push(transition);
        }
    }

    fn transition(&mut self, source: StateId) -> ChartTransition {
        let near = self
            .chart
            .tree
            .parent(source)
            .filter(|_| !self.random.one_in(3));
        let wanted = (0..[0, 1, 1, 1, 1, 2, 2][self.random.below(7)])
            .map(|_| self.state_in(near.unwrap_or(Tree::ROOT)));
        let wanted: Vec<_> = wanted.collect();
        let targets = self
            .chart
            .targets(wanted.clone())
            .unwrap_or_else(|_| wanted[..1].to_vec());
        let count = [0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2][self.random.below(12)];
        let events: Vec<_> = (0..count)
            .map(|_| EventId::new(self.random.below(EVENTS.len())))
            .collect();
        let has_parameter = events == [WITH_PARAMETER];
        ChartTransition {
            source,
            targets,
            guard: (events.is_empty() || self.random.one_in(3))
                .then(|| self.condition(has_parameter)),
            events,
            actions: self.block(has_parameter, 2),
            internal: self.random.one_in(4),
        }
    }

    fn number(&mut self, has_parameter: bool) -> Expr {
        match self.random.below(4) {
            0 if has_parameter => Expr::Name(Reference::Parameter(0)),
            1 => Expr::Integer(self.random.below(3) as i64),
            _ => Expr::variable(VariableId::new(self.random.below(2))),
        }
    }

    fn condition(&mut self, has_parameter: bool) -> Expr {
        match self.random.below(8) {
            0 => Expr::Name(Reference::In(self.state_in(Tree::ROOT))),
            1 => Expr::Name(Reference::Choice(Default::default())),
            2 => Expr::all([self.condition(has_parameter), self.condition(has_parameter)]),
            _ => {
                let operator = *self.random.pick(&Operator::COMPARISONS).unwrap();
                Expr::binary(
                    operator,
                    self.number(has_parameter),
                    self.number(has_parameter),
                )
            }
        }
    }

    /// Has a statement once in `rarity` times.
    fn block(&mut self, has_parameter: bool, rarity: usize) -> Vec<Statement> {
        let mut block = Vec::new();
        while self.random.one_in(rarity) && block.len() < 3 {
            block.push(match self.random.below(12) {
                0 => Statement::Raise(EventId::new(4)),
                1 if self.random.one_in(2) => Statement::Send(EventId::new(4)),
                2 => Statement::If {
                    condition: self.condition(has_parameter),
                    then: self.block(has_parameter, 2),
                    otherwise: self.block(has_parameter, 2),
                },
                3..=7 => {
                    let sum =
                        Expr::binary(Operator::Add, self.number(has_parameter), Expr::Integer(1));
                    let value = Expr::binary(
                        Operator::Remainder,
                        Expr::Group(Box::new(sum)),
                        Expr::Integer(3),
                    );
                    let variable = VariableId::new(self.random.below(2));
                    Statement::Do(Action::Assign { variable, value })
                }
                _ => Statement::Do(Action::Output {
                    signal: crate::engine::model::efsm::SignalId::new(self.random.below(3)),
                    arguments: vec![self.number(has_parameter)],
                }),
            });
        }
        block
    }
}
