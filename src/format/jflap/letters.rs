//! JFLAP runs a word letter by letter, so an arrow with several letters takes them in turn.
//! To take such a text as one input is the same only while no word can be cut up in two ways.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::engine::model::{Builder, Transition};

/// Letters that are the letters of two different sequences of `inputs`, if there are any.
///
/// This is the test of Sardinas and Patterson: follow the letters by which one sequence is ahead
/// of the other, until that catches up.
pub(super) fn ambiguous_word<'a>(inputs: impl Iterator<Item = &'a str>) -> Option<String> {
    let sorted = inputs.sorted_unstable().dedup().collect_vec();
    let longer = |start: &'a str| {
        let after = sorted[sorted.partition_point(|&input| input <= start)..].iter();
        after.map_while(move |input| input.strip_prefix(start))
    };
    let first_steps =
        (sorted.iter()).flat_map(|&input| longer(input).map(move |lead| (lead, input)));
    let first_steps = first_steps.unique_by(|&(lead, _)| lead);
    let mut queue: VecDeque<_> = first_steps
        .map(|(lead, start)| (lead, [start, lead].concat()))
        .collect();
    let mut seen: FxHashSet<_> = queue.iter().map(|&(lead, _)| lead).collect();
    let lengths = sorted
        .iter()
        .map(|input| input.len())
        .unique()
        .collect_vec();
    while let Some((lead, word)) = queue.pop_front() {
        let cuts = lengths
            .iter()
            .filter_map(|&length| lead.split_at_checked(length));
        for (_, rest) in cuts.filter(|(taken, _)| sorted.binary_search(taken).is_ok()) {
            if rest.is_empty() {
                return Some(word);
            }
            queue.extend(seen.insert(rest).then(|| (rest, word.clone())));
        }
        let overtaken = longer(lead).filter(|rest| seen.insert(rest));
        queue.extend(overtaken.map(|rest| (rest, [&word, rest].concat())));
    }
    None
}

/// Makes each letter of an acceptor's inputs an input, with new states between the letters.
pub(super) fn spell_out(builder: &mut Builder) {
    let words = std::mem::take(&mut builder.inputs);
    let mut count = 0;
    for mut step in std::mem::take(&mut builder.transitions) {
        let (start, mut letters) = (
            step.source,
            step.input.map_or("", |word| &words[word]).chars(),
        );
        while let Some(letter) = letters.next() {
            step.input = Some(builder.inputs.intern(&letter.to_string()));
            if !letters.as_str().is_empty() {
                count += 1;
                let name = format!("{}.{count}", &builder.states[start]);
                let target = builder.states.add_fresh(&name);
                builder.transitions.push(Transition { target, ..step });
                step.source = target;
            }
        }
        builder.transitions.push(step);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;

    fn readings(word: &str, inputs: &[String]) -> usize {
        let rests = inputs
            .iter()
            .filter_map(|input| word.strip_prefix(input.as_str()));
        usize::from(word.is_empty()) + rests.map(|rest| readings(rest, inputs)).sum::<usize>()
    }

    #[test]
    fn a_word_is_found_just_when_one_has_two_readings() {
        let words = |length| itertools::repeat_n("aé".chars(), length).multi_cartesian_product();
        let short = (1..=9).flat_map(words).map(String::from_iter).collect_vec();
        for seed in 0..300 {
            let random = &mut Random::new(seed);
            let inputs = (0..3)
                .map(|_| short[random.below(14)].clone())
                .unique()
                .collect_vec();
            match ambiguous_word(inputs.iter().map(String::as_str)) {
                Some(word) => assert!(readings(&word, &inputs) > 1, "{inputs:?}"),
                None => assert!(
                    short.iter().all(|word| readings(word, &inputs) < 2),
                    "{inputs:?}"
                ),
            }
        }
    }
}
