//! Models of real systems: an overview of one, and the differences between two.

use std::sync::Arc;

use itertools::Itertools;

use super::{Ledger, Picture, Stage, run_of};
use crate::analysis::{Model, Overlooking, Overview, Result, differences};
use crate::draw::{Marks, Role};
use crate::engine::budget::Budget;
use crate::format::wording::counted;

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

    /// The differences between two machines, with both answers to each.
    pub fn of_differences(
        models: [&Model; 2],
        overlooking: &Overlooking,
        budget: &mut Budget,
    ) -> Result<Self> {
        let changed = overlooking.applied_to(models, budget)?;
        let (report, machines) = (
            differences(changed.as_ref().map_or(models, <[_; 2]>::each_ref), budget)?,
            models.map(|model| model.machine().clone()),
        );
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
            stage.add(
                format!("{kind}"),
                [
                    found.word.last().cloned().unwrap_or_default(),
                    found.text.clone(),
                ],
            );
            let lines = itertools::izip!(models, &found.states, found.answers())
                .map(|(model, state, answer)| format!("{}, in {state}: {answer}", model.name()));
            let machines = machines.clone();
            stage.tell(lines.format("\n").to_string()).run =
                Some(run_of(found.word.clone(), move || {
                    ["first", "second"]
                        .into_iter()
                        .zip(machines.clone())
                        .collect()
                }));
        }
        Ok(Self::new(
            if overlooking.uncommon_inputs {
                "Differences on the common inputs"
            } else {
                "Differences"
            },
            [stage],
        ))
    }
}
