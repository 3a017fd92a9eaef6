//! The flags that choose faults and transitions.

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use itertools::Itertools;

use super::Result;
use crate::engine::efsm::mutation::{FaultClass, Faults};
use crate::engine::model::efsm::{Efsm, Rule, RuleId};

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing faults")]
pub struct Choice {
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

fn classes() -> impl TypedValueParser<Value = Vec<FaultClass>> {
    let (models, programs) = (
        FaultClass::OF_MODELS.to_vec(),
        FaultClass::OF_PROGRAMS.to_vec(),
    );
    let singles = models
        .iter()
        .chain(&programs)
        .map(|&own| (own.keyword(), vec![own]));
    let groups = [("model", models.clone()), ("program", programs.clone())];
    let all = singles.chain(groups).collect_vec();
    PossibleValuesParser::new(all.iter().map(|own| own.0)).map(move |keyword| {
        let named = all
            .iter()
            .filter(|own| own.0.eq_ignore_ascii_case(&keyword));
        named.flat_map(|own| own.1.clone()).collect()
    })
}

impl Choice {
    pub fn is_made(&self) -> bool {
        self.has_classes() || !self.transitions.is_empty()
    }

    pub fn has_classes(&self) -> bool {
        !self.faults.is_empty()
    }

    pub fn faults(&self, machine: &Efsm) -> Result<Faults> {
        let each = self
            .transitions
            .iter()
            .map(|name| named(machine, name.trim()));
        Ok(Faults {
            classes: self.faults.concat(),
            rules: each.flatten_ok().try_collect()?,
        })
    }
}

fn named(machine: &Efsm, name: &str) -> Result<Vec<RuleId>> {
    let count = machine.rules.len();
    if let Ok(number) = name.trim_start_matches(['t', 'T']).parse::<usize>() {
        if !machine.origins.is_empty() {
            let fires = |fired: &Vec<RuleId>| fired.iter().any(|own| own.index() + 1 == number);
            let all = machine
                .origins
                .iter()
                .positions(fires)
                .map(RuleId::new)
                .collect_vec();
            ensure!(
                !all.is_empty(),
                "the chart has no transition {name} that can fire"
            );
            return Ok(all);
        }
        ensure!(
            (1..=count).contains(&number),
            "there is no transition {name}: they are t1 to t{count}"
        );
        return Ok(vec![RuleId::new(number - 1)]);
    }
    let fits = |rule: &Rule| {
        let (state, input) = (
            &machine.states[rule.source],
            &machine.vocabulary.events[rule.event],
        );
        let rest = [state, ""]
            .into_iter()
            .filter_map(|own| name.strip_prefix(own));
        (rest.filter_map(|rest| rest.strip_prefix(':'))).any(|rest| [input, ""].contains(&rest))
    };
    let found = machine
        .numbered_rules()
        .filter(|&(id, rule)| fits(rule) || machine.rule_name(id) == name);
    (Some(found.map(|(id, _)| id).collect_vec()).filter(|all| !all.is_empty())).with_context(|| {
        format!(
            "no transition fits `{name}`; write t1 to t{count}, `STATE:INPUT`, `STATE:` or `:INPUT`"
        )
    })
}
