//! The machine's table and graph in the colours of its groups.

use std::sync::Arc;

use itertools::Itertools;

use super::groups::numeral_width;
use super::preparation::Preparation;
use super::progress::Progress;
use crate::draw::{
    Cells, Column, Columns, Diagram, Look, Marks, Place, Role, TransitionTable, numeral, table_of,
    width,
};
use crate::engine::minimize::merged;
use crate::engine::model::{InputId, StateId};

/// How far the method has come.
#[derive(Clone, Copy)]
pub enum Moment<'a> {
    Dropping,
    Completing,
    Splitting(&'a Progress),
    /// With the last round, where a machine is small enough to show it.
    Merging(Option<&'a Progress>),
}

pub struct Pictures {
    columns: Columns,
    name_width: usize,
    /// Before the merge and after it, for a machine that is small enough.
    pub graphs: Option<[Arc<Diagram>; 2]>,
}

impl Pictures {
    pub fn of(machine: &Preparation, is_small: bool) -> Self {
        let graphs = is_small.then(|| {
            let tag_width = numeral_width(machine.classes.class_count());
            let before = Arc::new(Diagram {
                tag_width,
                ..Diagram::of(&machine.whole)
            });
            let placed_like = Some(before.clone());
            [
                before,
                Arc::new(Diagram {
                    tag_width,
                    placed_like,
                    ..Diagram::of(&machine.minimal)
                }),
            ]
        });
        let name_width = machine
            .whole
            .states()
            .iter()
            .take(100)
            .map(width)
            .max()
            .unwrap_or(0);
        Self {
            columns: Columns::of(&machine.whole),
            name_width,
            graphs,
        }
    }

    /// The label of a row of the whole machine, beside a round's table or in it.
    pub fn label(&self, machine: &Preparation, progress: &Progress, row: usize) -> String {
        let dropped = || format!(" {} ✗", &machine.whole.states()[StateId::new(row)]);
        machine.kept[row].map_or_else(dropped, |state| progress.label(state, self.name_width))
    }

    /// The table of the whole machine, with the cells marked that this moment is about.
    pub fn table<'a>(&'a self, machine: &'a Preparation, moment: Moment<'a>) -> impl Cells + 'a {
        let (whole, columns) = (&*machine.whole, self.columns);
        let plain = TransitionTable {
            machine: whole,
            columns,
        };
        let input_at = move |column: usize| match columns.get(column.checked_sub(1)?) {
            Column::On(input) => input,
            Column::OwnOutput => None,
        };
        let is_added = move |row: usize, input: Option<InputId>| {
            let state = StateId::new(row - 1);
            input.map_or(row > machine.original.states().len(), |input| {
                machine.added.binary_search(&(state, input)).is_ok()
            })
        };
        let table = table_of((whole.states().len(), columns.len()), move |row, column| {
            let place = (
                row.map_or(0, |row| row + 1),
                column.map_or(0, |column| column + 1),
            );
            match (moment, row, column) {
                (Moment::Splitting(progress), Some(row), None) => {
                    self.label(machine, progress, row)
                }
                (Moment::Dropping, Some(_), _) if is_added(place.0, None) => String::new(),
                (_, Some(row), None) if machine.kept[row].is_none() => {
                    format!("{} ✗", plain.text(place))
                }
                (Moment::Dropping, Some(_), Some(_))
                    if input_at(place.1).is_some_and(|input| is_added(place.0, Some(input))) =>
                {
                    "-".to_owned()
                }
                _ => plain.text(place),
            }
        });
        let target =
            move |state, column| Some(machine.subject.table.step(state, input_at(column)?)?.target);
        let role = move |(row, column): Place| match (
            row.checked_sub(1).map(|row| machine.kept[row]),
            moment,
        ) {
            (None, _) => Role::Text,
            (Some(None), Moment::Dropping) if column == 0 => Role::Marked,
            (Some(None), _) => Role::Dim,
            (Some(Some(_)), Moment::Dropping) => Role::Text,
            (Some(Some(state)), Moment::Completing) => {
                let is_gap = input_at(column).is_some() && target(state, column).is_none();
                Role::marked_if(is_gap || is_added(row, input_at(column)))
            }
            (Some(Some(state)), Moment::Splitting(progress)) => {
                let compared = if progress.round.number == 0 {
                    input_at(column).is_none().then_some(0)
                } else {
                    input_at(column).map(InputId::index)
                };
                Role::marked_if(
                    column > 0
                        && compared.is_some_and(|compared| progress.is_telling(state, compared)),
                )
            }
            (Some(Some(state)), Moment::Merging(_)) if machine.kept_for(state) != state => {
                Role::Dim
            }
            (Some(Some(state)), Moment::Merging(_)) => Role::marked_if(
                target(state, column).is_some_and(|target| machine.kept_for(target) != target),
            ),
        };
        table.with_roles(role).with_groups(move |(row, column)| {
            let state = machine.kept[row.checked_sub(1)?]?;
            let meant = if column == 0 {
                state
            } else {
                target(state, column)?
            };
            match moment {
                Moment::Splitting(Progress { round, .. }) if round.before.class_count() > 1 => {
                    Some(round.before.number(meant))
                }
                Moment::Merging(last) if machine.kept_for(state) == state => {
                    Some(last?.number(meant))
                }
                _ => None,
            }
        })
    }

    /// The minimal machine's table, each row level with the state that stayed if `last` is given.
    pub fn minimal_table<'a>(
        &'a self,
        machine: &'a Preparation,
        last: Option<&'a Progress>,
    ) -> impl Cells + 'a {
        let plain = TransitionTable {
            machine: &machine.minimal,
            columns: self.columns,
        };
        let (classes, subject) = (&machine.classes, &machine.subject.table);
        let rows = if last.is_some() {
            machine.kept.len()
        } else {
            classes.class_count()
        };
        let state_at = move |row: usize| match last {
            Some(_) => machine.kept[row].filter(|&state| machine.kept_for(state) == state),
            None => Some(classes.first_states()[row]),
        };
        let table = table_of((rows, self.columns.len()), move |row, column| {
            let column = column.map_or(0, |column| column + 1);
            match row.map(|row| (state_at(row), machine.kept.get(row))) {
                None => plain.text((0, column)),
                Some((Some(state), _)) => plain.text((merged(classes, state).index() + 1, column)),
                Some((None, Some(&Some(gone)))) if column == 0 => format!(
                    " {} = {}",
                    &subject.states()[gone],
                    &subject.states()[machine.kept_for(gone)]
                ),
                Some((None, _)) => String::new(),
            }
        });
        let meant = move |(row, column): Place| {
            let state = state_at(row.checked_sub(1)?)?;
            match column.checked_sub(1) {
                None => Some(state),
                Some(input) if input < subject.inputs().len() => {
                    Some(subject.step(state, InputId::new(input))?.target)
                }
                Some(_) => None,
            }
        };
        let role = move |place: Place| match meant(place) {
            Some(state) => Role::marked_if(machine.kept_for(state) != state),
            None if place.0 > 0 && state_at(place.0 - 1).is_none() => Role::Dim,
            None => Role::Text,
        };
        table
            .with_roles(role)
            .with_groups(move |place| Some(last?.number(meant(place)?)))
    }

    /// The graph at this moment, with the states of `pair` and the arrows that part them lit.
    pub fn graph(
        &self,
        machine: &Preparation,
        moment: Moment,
        pair: Option<(StateId, StateId)>,
    ) -> Option<(&Arc<Diagram>, Marks)> {
        let [before, after] = self.graphs.as_ref()?;
        let look = |progress: Option<&Progress>, state: Option<StateId>| {
            let group = progress
                .filter(|progress| progress.group_count() > 1)
                .zip(state)
                .map(|(progress, state)| progress.number(state));
            Look {
                group,
                tag: group.map_or(if state.is_none() { "✗" } else { "" }.into(), numeral),
                is_faded: state.is_none(),
            }
        };
        let progress = match moment {
            Moment::Merging(last) => {
                let stays = machine.classes.first_states();
                let is_redirected = |source: StateId, input| {
                    let step = machine.subject.table.step(stays[source.index()], input);
                    step.is_some_and(|step| machine.kept_for(step.target) != step.target)
                };
                let edges = machine
                    .minimal
                    .transitions()
                    .iter()
                    .positions(|t| t.input.is_some_and(|input| is_redirected(t.source, input)));
                let looks = stays.iter().map(|&state| look(last, Some(state))).collect();
                return Some((
                    after,
                    Marks {
                        looks,
                        ..Marks::lit(Vec::new(), edges.collect())
                    },
                ));
            }
            Moment::Splitting(progress) => Some(progress),
            Moment::Dropping | Moment::Completing => None,
        };
        let (transitions, kept) = (machine.whole.transitions(), &machine.kept);
        let is_added = |source, input: Option<InputId>| {
            input.is_some_and(|input| machine.added.binary_search(&(source, input)).is_ok())
        };
        let is_in_pair = |state: &Option<StateId>| {
            pair.is_some_and(|(one, other)| [Some(one), Some(other)].contains(state))
        };
        let parting = progress.zip(pair).and_then(|(progress, (one, other))| {
            progress
                .round
                .differing_column(one, other)
                .filter(|_| progress.round.number > 0)
        });
        let edges = transitions.iter().positions(|t| match moment {
            Moment::Completing => is_added(t.source, t.input) && kept[t.source.index()].is_some(),
            _ => is_in_pair(&kept[t.source.index()]) && t.input.map(InputId::index) == parting,
        });
        let is_gone = |state: StateId| kept[state.index()].is_none();
        let is_yet_to_come =
            |source, input| matches!(moment, Moment::Dropping) && is_added(source, input);
        let faded = transitions.iter().positions(|t| {
            is_gone(t.source) || is_gone(t.target) || is_yet_to_come(t.source, t.input)
        });
        let marks = Marks {
            looks: kept.iter().map(|&state| look(progress, state)).collect(),
            faded_edges: faded.collect(),
            ..Marks::lit(kept.iter().positions(is_in_pair).collect(), edges.collect())
        };
        Some((before, marks))
    }
}
