//! What a right answer is worth.

use serde::{Deserialize, Serialize};

use super::Size;
use super::shapes::Shape;

/// Every part is worth the same.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rubric {
    pub points_a_part: f64,
    /// The share of a part's points that goes by size, where the part has a par.
    pub size_share: f64,
    /// Without them, a right answer of any size gets the points for being right.
    pub size_limits: Option<SizeLimits>,
}

/// The multiples of par at which an answer earns nothing. Enough inputs typed at random are a
/// homing word or a complete suite too, and only their size tells them from work.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SizeLimits {
    pub one_word: f64,
    /// Higher, since the plainest method that is taught costs about twice par.
    pub several_words: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Points {
    /// For being right.
    pub validity: f64,
    /// For being small.
    pub size: f64,
}

impl Points {
    pub fn total(self) -> f64 {
        self.validity + self.size
    }
}

/// Points as text, with two decimals at most.
pub fn rounded(points: f64) -> String {
    // Adding zero turns -0 into 0.
    ((points * 100.0).round() / 100.0 + 0.0).to_string()
}

impl Default for Rubric {
    fn default() -> Self {
        Self {
            points_a_part: 1.0,
            size_share: 0.2,
            size_limits: Some(SizeLimits {
                one_word: 2.5,
                several_words: 4.0,
            }),
        }
    }
}

impl Rubric {
    /// The number, if anything can be worth so much.
    pub fn check_points(points: f64) -> Result<f64, &'static str> {
        Some(points)
            .filter(|&points| points > 0.0 && points <= 1e6)
            .ok_or("points must be above 0, and at most a million")
    }

    /// The points for a right answer of this shape and size.
    pub fn score(self, shape: &Shape, size: Option<Size>) -> Points {
        let whole = self.points_a_part * self.share_within_limit(shape, size);
        let Some(size) = size.filter(|size| size.is_scored) else {
            return Points {
                validity: whole,
                size: 0.0,
            };
        };
        let nearness = if size.is_at_par() {
            1.0
        } else {
            size.par as f64 / size.yours as f64
        };
        Points {
            validity: whole * (1.0 - self.size_share),
            size: whole * self.size_share * nearness,
        }
    }

    /// 1 up to half the limit, or par if that is more, and from there falling to 0 at the limit.
    pub fn share_within_limit(self, shape: &Shape, size: Option<Size>) -> f64 {
        let limit = self.size_limits.and_then(|limits| match shape {
            Shape::Word { .. } => Some(limits.one_word),
            Shape::Words { .. } | Shape::Table(_) => Some(limits.several_words),
            // No tree, machine or proof in a game comes out right by typing on.
            _ => None,
        });
        let Some((limit, size)) = limit.zip(size.filter(|size| size.yours > size.par)) else {
            return 1.0;
        };
        let free = (limit / 2.0).max(1.0);
        ((limit - size.times_needed()) / (limit - free)).clamp(0.0, 1.0)
    }

    pub fn statement(self) -> String {
        let for_size = self.points_a_part * self.size_share;
        let limits = self.size_limits.map(|limits| {
            format!(
                " A word that is {} times as long as it needs to be earns nothing, nor do words \
                 that together are {} times too large; the points begin to fall at half of that.",
                limits.one_word, limits.several_words
            )
        });
        format!(
            "Each part is worth {}, and a wrong or missing one gets 0. Where a part has a par, \
             being right gives {} and size gives {}: in full at or under par, else times par over \
             your size.{} A slip in one part does not count again in the parts that build on it. \
             A part that the checker can neither prove nor refute earns nothing until the lecturer \
             decides it.",
            self.points_a_part,
            rounded(self.points_a_part - for_size),
            rounded(for_size),
            limits.unwrap_or_default(),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tutor::Pass;

    #[test]
    fn points_fall_with_size_and_are_gone_at_the_limit() {
        let suite = Shape::Words { symbols: vec![] };
        let earned = |rubric: Rubric, cost| {
            rounded(
                rubric
                    .score(&suite, Pass::sized("cost", cost, 10).size)
                    .total(),
            )
        };
        let costs = [7, 10, 20, 30, 40, 50];
        let by_default = costs.map(|cost| earned(Rubric::default(), cost));
        assert_eq!(by_default, ["1", "1", "0.9", "0.43", "0", "0"]);
        let unlimited = Rubric {
            size_limits: None,
            ..Rubric::default()
        };
        assert_eq!(earned(unlimited, 50), "0.84");
    }
}
