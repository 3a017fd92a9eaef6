//! The nodes of the separating tree: `(s1 m1)(s2 m4)`, a state of each machine in each pair.

use std::borrow::Borrow;
use std::collections::BTreeSet;

use itertools::Itertools;

use super::answer_rows;
use crate::analysis::prose::sequences::{Legend, listed};
use crate::engine::identify::{End, Vector};
use crate::engine::model::{Automaton, InputId, Names};
use crate::engine::nondet::{Separation, Side};
use crate::format::notation::{Cursor, spell};
use crate::format::{ReadError, known_state};

const RULE: &str = "A node holds the pairs of states, one of each machine, that have \
     given a common answer so far. The goal: no pair is left.";

/// The spellings of a node without pairs, the one that we write first.
const NO_PAIRS: [&str; 4] = ["none", "∅", "{}", "-"];

impl<M: Borrow<Automaton>> Legend for Separation<M> {
    fn inputs(&self) -> &Names<InputId> {
        self.machine(Side::Left).inputs()
    }

    fn rule(&self) -> String {
        let ends = match self.is_complete() {
            true => "its pairs were met before",
            false => {
                "a state that a machine may be in (in braces) lacks the input, or when pairs \
                 and states were met before"
            }
        };
        format!("{RULE} A branch ends when {ends}.")
    }

    fn reason(&self, end: End) -> Option<&'static str> {
        (end == End::Goal).then_some("no common answer is left")
    }

    fn has_gaps(&self) -> bool {
        !self.is_complete()
    }

    fn write(&self, vector: &Vector, most: usize) -> String {
        let [left, right] = Side::BOTH.map(|side| self.machine(side).states());
        let (pairs, room) = (Self::pairs(vector), most.div_ceil(2));
        let more = match pairs.len().saturating_sub(room) {
            _ if pairs.len() == 0 => return NO_PAIRS[0].into(),
            0 => String::new(),
            more => format!(" +{more} more"),
        };
        let pair =
            |[one, other]: [_; 2]| format!("({} {})", spell(&left[one]), spell(&right[other]));
        let pairs = pairs.take(room).map(pair).join("") + &more;
        if self.is_complete() {
            return pairs;
        }
        let (lefts, rights) = (
            listed(vector.block(0), left, room),
            listed(vector.block(1), right, room),
        );
        format!("{pairs} {{{lefts}}}{{{rights}}}")
    }

    /// Only the pairs are read: the states in braces follow from the word.
    fn read(&self, text: &str) -> Result<Vector, ReadError> {
        let mut vector = Vector::of_blocks([[], []]);
        if NO_PAIRS
            .iter()
            .any(|none| none.eq_ignore_ascii_case(text.trim()))
        {
            return Ok(vector);
        }
        let mut cursor = Cursor::new(text);
        loop {
            if !cursor.eat("(") {
                return Err(cursor.error("expected a pair of states like (A B), or `none`"));
            }
            let mut pair = Vec::new();
            for (side, whose) in Side::BOTH.into_iter().zip(["first", "second"]) {
                let name = cursor.name(&format!("a state of the {whose} machine"))?;
                pair.push(known_state(
                    self.machine(side).states(),
                    &name.text,
                    name.span,
                )?);
                cursor.eat(",");
            }
            cursor.expect(")")?;
            cursor.eat(",");
            vector.push(None, pair);
            if cursor.at_end() || cursor.eat("{") {
                return Ok(vector);
            }
        }
    }

    fn same(&self, typed: &Vector, truth: &Vector) -> bool {
        BTreeSet::from_iter(Self::pairs(typed)) == Self::pairs(truth).collect()
    }

    fn answers(&self, word: &[InputId], most: usize) -> Vec<Vec<String>> {
        let rows = Side::BOTH
            .into_iter()
            .zip(["first", "second"])
            .flat_map(|(side, name)| {
                let rows = answer_rows(self.machine(side), word, most.div_ceil(2)).into_iter();
                rows.map(|[answer, states]| vec![name.to_owned(), answer, states])
            });
        let headings = ["machine", "answer", "now in"].map(String::from).to_vec();
        [headings].into_iter().chain(rows).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::identify::Rule;
    use crate::engine::nondet::{Pair, random_machine, random_tree};
    use crate::engine::random::Random;
    use crate::engine::testing::words_up_to;

    #[test]
    fn every_node_reads_back_as_itself() {
        let random = &mut Random::new(0);
        let tree = random_tree((12, 2, 2), None, random).unwrap();
        let [one, other] = [(); 2].map(|()| random_machine((3, 2, 2), 3, random).unwrap());
        for (left, right) in [(&one, &other), (&tree, &one)] {
            let rule = Separation::of(Pair::of(left, right).unwrap());
            for vector in words_up_to(2, 3)
                .iter()
                .filter_map(|word| rule.vector_after(word))
            {
                assert!(rule.same(&rule.read(&rule.write(&vector, 99)).unwrap(), &vector));
            }
            assert!(!rule.same(&rule.read("(s0, s1)").unwrap(), &rule.root()));
            assert!(rule.read("(s0)").is_err());
        }
    }
}
