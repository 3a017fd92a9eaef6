//! The games against a known machine in a hidden state.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{Opponent, Play};
use crate::analysis::prose::sequences::listed;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{DecisionTree, Game, Position, best_strategy};
use crate::engine::model::{InputId, Mealy, Names, StateId, Word};
use crate::format::words::write_word;
use crate::tutor::{Checked, Code, Mistake, Pass, Witness};

#[derive(Clone, Debug)]
pub struct BlackBox {
    pub machine: Mealy,
    pub game: Game,
    /// Without one the box has no secret to keep: it always gives the output that leaves most open.
    pub hidden: Option<StateId>,
}

const MOST_STATES: usize = 24;

impl BlackBox {
    fn name(&self, state: StateId) -> &str {
        &self.machine.states()[state]
    }

    pub fn goal(&self) -> String {
        let goal = match self.game {
            Game::NameStart => "name the state that it started in".to_owned(),
            Game::NameCurrent => "name the state that it is in now".to_owned(),
            Game::Reach(goal) => format!("bring it to {} for certain", self.name(goal)),
            Game::Blindfold => "name the state that it is in now, with its outputs covered".into(),
        };
        format!(
            "The box holds this machine, in an unknown state. Apply inputs until you can {goal}."
        )
    }

    /// What is known after `run`, and the place of the input that it had to stop at, if any, with
    /// a state that lacks that input.
    fn follow(&self, run: &[InputId]) -> (Position, Option<(usize, StateId)>) {
        let mut position = Position::start(&self.machine);
        for (place, &input) in run.iter().enumerate() {
            match position.branches(&self.machine, self.game, input) {
                Ok(all) => {
                    position = self
                        .choose(all.into_iter().map(|b| b.1))
                        .unwrap_or(position)
                }
                Err(state) => return (position, Some((place, state))),
            }
        }
        (position, None)
    }

    /// The one that comes about, of the positions that an input may lead to.
    fn choose(&self, mut positions: impl Iterator<Item = Position>) -> Option<Position> {
        match self.hidden {
            Some(hidden) => positions.find(|p| p.candidates().iter().any(|c| c.0 == hidden)),
            None => positions.min_by_key(|position| Reverse(position.current().len())),
        }
    }

    /// A start that explains all that the box shows in `run`.
    pub fn start_behind(&self, run: &[InputId]) -> StateId {
        let fitting = || Some(self.follow(run).0.candidates().first()?.0);
        self.hidden.or_else(fitting).unwrap_or_default()
    }

    fn shown(&self, run: &[InputId]) -> Vec<String> {
        let steps = self.machine.walk(self.start_behind(run), run);
        let heard = steps.map(|step| self.game.heard(step.output));
        let shown = heard.map(|heard| heard.map_or("?", |output| &self.machine.outputs()[output]));
        shown.map(str::to_owned).collect()
    }

    /// What is known after as much of an answer as can be played.
    pub fn position(&self, text: &str) -> Position {
        self.follow(&Play::read(text, self).unwrap_or_default().run)
            .0
    }

    /// The block of the uncertainty vector that the outputs have left.
    pub fn uncertainty(&self, position: &Position) -> String {
        let now = listed(&position.current(), self.machine.states(), MOST_STATES);
        if self.game != Game::NameStart {
            return format!("It may now be in ({now}).");
        }
        let moves = position.candidates().iter();
        let moves = moves.map(|&(start, now)| format!("{}→{}", self.name(start), self.name(now)));
        let moves = crate::tutor::wording::listed(moves);
        format!("What still fits, as start→now: {moves}.")
    }

    /// The first move of a best strategy from `position`, in words.
    pub fn advice(&self, position: &Position) -> String {
        const MOMENT: u64 = 10_000_000;
        match best_strategy(&self.machine, self.game, position, &mut Budget::new(MOMENT)) {
            Outcome::Found(tree) => match tree.nodes()[0].input {
                Some(input) => format!(
                    "Apply {}: that wins within {}, whatever the outputs.",
                    &self.machine.inputs()[input],
                    crate::tutor::wording::counted(tree.height(), "input")
                ),
                None => "You know enough: name the state.".to_owned(),
            },
            Outcome::Absent(()) => "No input is sure to win from here. Take some back.".to_owned(),
            Outcome::GaveUp(_) => "Too many states are left to work out the best input.".to_owned(),
        }
    }

    /// What `strategy` does against this box.
    pub fn play_by(&self, strategy: &DecisionTree) -> Play {
        let (mut node, mut inputs) = (&strategy.nodes()[0], Word::new());
        while let Some(input) = node.input
            && let longer = [&inputs[..], &[input]].concat()
            && let Some(step) = self
                .machine
                .walk(self.start_behind(&longer), &longer)
                .last()
            && let Some(next) = (strategy.nodes()[node.children.clone()].iter()).find(|child| {
                child
                    .parent
                    .is_some_and(|p| p.1 == self.game.heard(step.output))
            })
        {
            (node, inputs) = (next, longer);
        }
        let start = self.start_behind(&inputs);
        let guess = match self.game {
            Game::NameStart => start,
            _ => self.machine.after(start, &inputs).unwrap_or(start),
        };
        Play {
            earlier: Vec::new(),
            run: inputs,
            guess: Some(self.name(guess).to_owned()),
        }
    }

    /// A guess counts only if the outputs prove it. The verdict never tells whether an unproved
    /// one was lucky.
    pub fn check(&self, text: &str, par: Option<usize>) -> Checked {
        let Play {
            run: inputs, guess, ..
        } = Play::read(text, self)?;
        if let Some((_, why)) = self.refusal(&inputs) {
            return Mistake::new(Code::UndefinedInput, why).fail();
        }
        let (position, _) = self.follow(&inputs);
        let guess = guess.and_then(|name| self.machine.states().find(&name));
        let guess = match (self.game, guess) {
            (Game::Reach(goal), _) => goal,
            (_, Some(guess)) => guess,
            (_, None) => {
                let outputs = self.shown(&inputs).join(" ");
                let reason = format!("The box answers {outputs}. No state is named yet.");
                return Mistake::new(Code::Blank, reason).fail();
            }
        };
        let Some((start, now)) = position.rival(self.game, guess) else {
            let size = |par| Pass::sized("length", inputs.len(), par);
            return Ok(par.map_or_else(Pass::plain, size));
        };
        let named = |c: &&(StateId, StateId)| {
            guess
                == if self.game == Game::NameStart {
                    c.0
                } else {
                    c.1
                }
        };
        let believed = position.candidates().iter().find(named).map(|c| c.0);
        let word = write_word(&inputs, self.machine.inputs());
        let (rival, now, claimed) = (self.name(start), self.name(now), self.name(guess));
        let (code, reason) = match (self.game, believed) {
            (Game::NameStart, Some(_)) => (
                Code::NotProved,
                format!("That is not proved: a start in {rival} fits as well."),
            ),
            (Game::NameStart, None) => (
                Code::RuledOut,
                format!("From {claimed} the answer to {word} would be another."),
            ),
            (_, Some(_)) => (
                Code::NotProved,
                format!("That is not proved: a start in {rival} fits as well, and ends in {now}."),
            ),
            (_, None) => (
                Code::RuledOut,
                format!("It is not in {claimed}. A start in {rival} fits, and ends in {now}."),
            ),
        };
        let other = believed.or((self.game == Game::NameStart).then_some(guess));
        let starts = [start].into_iter().chain(other).collect_vec();
        let witness = Witness::of(self.machine.inputs().spell(&inputs));
        let mut mistake = Mistake::new(code, reason);
        mistake.witness = (!inputs.is_empty()).then(|| witness.from_states(&self.machine, &starts));
        mistake.fail()
    }
}

impl Opponent for BlackBox {
    fn inputs(&self) -> &Names<InputId> {
        self.machine.inputs()
    }

    fn outputs(&self, play: &Play) -> Vec<Vec<String>> {
        vec![self.shown(&play.run)]
    }

    fn refusal(&self, run: &[InputId]) -> Option<(usize, String)> {
        let (place, state) = self.follow(run).1?;
        let (state, input) = (self.name(state), &self.inputs()[run[place]]);
        Some((
            place,
            format!("The box may be in {state}, where {input} is undefined."),
        ))
    }

    /// That the game is no longer sure to be won, where that can be told at once.
    fn warning(&self, run: &[InputId]) -> Option<String> {
        const GLANCE: u64 = 200_000;
        let (position, _) = self.follow(run);
        if let Some((one, other)) = position.merged().filter(|_| self.game == Game::NameStart) {
            let (one, other) = (self.name(one), self.name(other));
            return Some(format!(
                "Starts {one} and {other} have merged: nothing can tell them apart now."
            ));
        }
        let best = best_strategy(
            &self.machine,
            self.game,
            &position,
            &mut Budget::new(GLANCE),
        );
        (best == Outcome::Absent(())).then(|| "No strategy is sure to win from here.".to_owned())
    }

    fn claim(&self) -> &'static str {
        match self.game {
            Game::NameStart => "It started in",
            Game::NameCurrent | Game::Reach(_) | Game::Blindfold => "It is now in",
        }
    }

    fn guesses(&self) -> Vec<String> {
        match self.game {
            Game::Reach(goal) => vec![self.name(goal).to_owned()],
            _ => self.machine.states().iter().map(str::to_owned).collect(),
        }
    }
}
