//! One 32-bit id type for each thing that is counted, so that they cannot be mixed up.

use std::fmt::Debug;
use std::hash::Hash;

/// A position in a table.
pub trait Id: Copy + Ord + Hash + Debug {
    /// The id of this position.
    fn new(index: usize) -> Self;
    /// The position that it stands for.
    fn index(self) -> usize;
}

/// The first `count` ids, in order.
pub fn ids<I: Id>(
    count: usize,
) -> impl ExactSizeIterator<Item = I> + DoubleEndedIterator + Clone + use<I> {
    (0..count).map(I::new)
}

/// Declares an id type. `Option` of it is still four bytes.
macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(nonmax::NonMaxU32);

        impl $name {
            /// The stated limits keep every index below `u32::MAX`.
            #[inline]
            pub const fn new(index: usize) -> Self {
                debug_assert!(index < u32::MAX as usize);
                match nonmax::NonMaxU32::new(index as u32) {
                    Some(value) => Self(value),
                    None => Self(nonmax::NonMaxU32::MAX),
                }
            }

            /// The position that it stands for.
            #[inline]
            pub const fn index(self) -> usize {
                self.0.get() as usize
            }
        }

        impl $crate::engine::model::Id for $name {
            #[inline]
            fn new(index: usize) -> Self {
                Self::new(index)
            }

            #[inline]
            fn index(self) -> usize {
                self.index()
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "#{}", self.index())
            }
        }
    };
}
pub(crate) use id_type;

id_type!(
    /// A state of a machine.
    StateId
);
id_type!(
    /// An input symbol.
    InputId
);
id_type!(
    /// An output symbol.
    OutputId
);
id_type!(
    /// A class of a [`Partition`](super::Partition).
    ClassId
);

/// A sequence of inputs.
pub type Word = Vec<InputId>;

/// The word of a search's way that ends with the step `last`. A step is a place and the input that
/// leaves it; `entry` gives the step that first led to a place, or `None` for the start.
#[inline]
pub fn traced_word<P: Copy>(
    last: Option<(P, InputId)>,
    entry: impl Fn(P) -> Option<(P, InputId)>,
) -> Word {
    let back = std::iter::successors(last, |&(place, _)| entry(place));
    let mut word: Word = back.map(|(_, input)| input).collect();
    word.reverse();
    word
}
