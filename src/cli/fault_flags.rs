//! The flags that choose faults and transitions.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;

use crate::analysis::FaultChoice;
use crate::engine::efsm::mutation::FaultClass;

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing faults")]
pub struct FaultFlags {
    /// Only faults of these classes [default: the file's alternatives, else `model`, the first four]
    #[arg(
        long,
        visible_alias = "fault",
        value_name = "CLASS",
        value_delimiter = ','
    )]
    #[arg(ignore_case = true, value_parser = classes())]
    faults: Vec<Vec<FaultClass>>,
    /// Only these transitions: `t3` as `show` numbers them, `STATE:INPUT`, `STATE:` or `:INPUT`
    #[arg(long, value_name = "T", value_delimiter = ',')]
    transitions: Vec<String>,
}

/// Reads the keyword of a class, or of a group of classes.
fn classes() -> impl TypedValueParser<Value = Vec<FaultClass>> {
    let groups = [
        ("model", &FaultClass::OF_MODELS[..]),
        ("program", &FaultClass::OF_PROGRAMS[..]),
    ];
    let singles = groups
        .into_iter()
        .flat_map(|(_, group)| group)
        .map(|class| (class.keyword(), std::slice::from_ref(class)));
    let all = singles.chain(groups).collect_vec();
    PossibleValuesParser::new(all.iter().map(|&(keyword, _)| keyword)).map(move |given| {
        let named = all
            .iter()
            .find(|(keyword, _)| keyword.eq_ignore_ascii_case(&given));
        named
            .map(|(_, classes)| classes.to_vec())
            .unwrap_or_default()
    })
}

impl From<FaultFlags> for FaultChoice {
    fn from(flags: FaultFlags) -> Self {
        Self {
            classes: flags.faults.concat(),
            transitions: flags.transitions,
        }
    }
}
