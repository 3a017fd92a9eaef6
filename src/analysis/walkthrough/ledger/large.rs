//! Models of real systems: an overview of one, and the differences between two.

use std::sync::Arc;

use itertools::Itertools;

use super::{Again, Ledger, Picture, Stage, run_of};
use crate::analysis::{Model, Overlooking, Overview, Result, differences};
use crate::draw::{Marks, Role};
use crate::engine::budget::Budget;
use crate::engine::model::{Names, OutputId};
use crate::format::wording::counted;
use crate::format::words::quote;

impl Ledger {
    /// A step for each state, with its arrows in full; beside it the folded graph or, if that is too large, the map.
    pub fn of_overview(model: &Model, budget: &mut Budget) -> Result<Self> {
        let overview = Overview::of(model.automaton(budget)?)?;
        let (picture, map) = (
            overview
                .diagram(true)
                .map(|diagram| Picture::Diagram(Arc::new(diagram))),
            overview.map(),
        );
        let stages = overview.states().map(|state| {
            let mut stage = Stage::new(overview.heading(state), "", &[]);
            stage.table = overview.arrows_in_full(state, picture.is_some());
            let entry = stage.sum_up(overview.summary());
            entry.rows = 0;
            match &picture {
                Some(_) => {
                    entry.marks = Marks::lit(Vec::from_iter(overview.node(state)), Vec::new())
                }
                None => {
                    let (mut map, targets) = (map.clone(), overview.targets(state).collect_vec());
                    for row in &mut map.rows {
                        let role = |name: &String| {
                            if name == overview.name(state) {
                                Role::Selected
                            } else {
                                Role::marked_if(targets.contains(&name.as_str()))
                            }
                        };
                        row.styles = [Role::Dim]
                            .into_iter()
                            .chain(row.cells.iter().map(role))
                            .map(|role| (role, None))
                            .collect();
                    }
                    entry.aside = Some((
                        "Map: the states by their distance, with this one's targets marked"
                            .to_owned(),
                        Arc::new(map),
                    ));
                }
            }
            Stage {
                picture: picture.clone(),
                ..stage.listing()
            }
        });
        Ok(Self {
            picture_leads: true,
            ..Self::new("Overview", stages)
        })
    }

    /// The differences between two machines, with both answers to each. The reader can then name
    /// two outputs that mean the same, and gets the differences that are left.
    pub fn of_differences(
        models: [Arc<Model>; 2],
        overlooking: &Overlooking,
        budget: &mut Budget,
    ) -> Result<Self> {
        let title = match overlooking.uncommon_inputs {
            true => "Differences on the common inputs",
            false => "Differences",
        };
        Self::of_differences_left(title, models, overlooking, budget)
    }

    fn of_differences_left(
        title: &'static str,
        models: [Arc<Model>; 2],
        overlooking: &Overlooking,
        budget: &mut Budget,
    ) -> Result<Self> {
        let changed = overlooking.applied_to(models.each_ref().map(Arc::as_ref), budget)?;
        let models = changed.map_or(models, |changed| changed.map(Arc::new));
        let both = models.each_ref().map(Arc::as_ref);
        let report = differences(both, budget)?;
        let machines = [both[0].automaton(budget)?, both[1].automaton(budget)?];
        let outputs: Names<OutputId> = machines
            .iter()
            .flat_map(|machine| machine.outputs().iter())
            .unique()
            .collect();
        let mut stage = Stage::new(
            counted(report.differences.len(), "difference"),
            "",
            &["kind", "last input", "a shortest word"],
        )
        .listing();
        let all = report
            .by_answers()
            .into_iter()
            .zip(1..)
            .flat_map(|(group, kind)| group.into_iter().map(move |found| (kind, found)))
            .collect_vec();
        for (kind, found) in stage.first_of(all.into_iter()) {
            let last = found.word.last().cloned().unwrap_or_default();
            stage.add(format!("{kind}"), [last, found.text.clone()]);
            let lines = itertools::izip!(both, &found.states, found.answers())
                .map(|(model, state, answer)| format!("{}, in {state}: {answer}", model.name()));
            let entry = stage.tell(lines.format("\n").to_string());
            let machines = both.map(|model| model.machine().clone());
            entry.run = Some(run_of(found.word.clone(), move || {
                std::iter::zip(["first", "second"], machines.clone()).collect()
            }));
            if let [Some(first), Some(second)] = &found.outputs {
                entry.suggestion = format!("{} {}", quote(second), quote(first));
            }
        }
        let again = Again::for_two(
            outputs.clone(),
            [
                "same answer",
                "Two outputs that mean the same. The first is then read as the second.",
            ],
            move |[old, new]| {
                let overlooking = Overlooking {
                    renamed: vec![(outputs[old].to_owned(), outputs[new].to_owned())],
                    ..Overlooking::default()
                };
                let (title, budget) = ("Differences that are left", &mut Budget::default());
                Self::of_differences_left(title, models.clone(), &overlooking, budget)
            },
        );
        Ok(Self {
            again: (!report.differences.is_empty()).then_some(again),
            ..Self::new(title, [stage])
        })
    }
}
