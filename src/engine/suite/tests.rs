//! Every method against the definition of a complete suite.

use itertools::{Itertools, iproduct};

use super::*;
use crate::engine::budget::Budget;
use crate::engine::identify::{Separators, drop_prefixes};
use crate::engine::model::Word;
use crate::engine::testing::{small_machines, words_up_to};

fn tests_of(
    method: Method,
    specification: &Specification,
    extra: usize,
) -> Result<Vec<Word>, NoSuite> {
    let budget = &mut Budget::default();
    Ok(method
        .build(specification, extra, budget)?
        .to_words(budget)?)
}

#[test]
fn w_streams_the_textbook_product_without_prefixes() {
    for (machine, extra) in iproduct!(small_machines(200).collect_vec(), 0..3) {
        let specification = Specification::of(Specification::of(&machine).minimal());
        let (machine, budget) = (specification.minimal(), &mut Budget::default());
        let set = Separators::of(machine, budget)
            .unwrap()
            .characterization_set(budget)
            .unwrap();
        let cover = transition_cover(machine, &StateCover::of(machine)).collect_vec();
        let product = iproduct!(cover, words_up_to(machine.inputs().len(), extra), set);
        let mut expected = product.map(|(p, x, w)| [p, x, w].concat()).collect_vec();
        drop_prefixes(&mut expected);
        assert_eq!(tests_of(Method::W, &specification, extra), Ok(expected));
    }
}
