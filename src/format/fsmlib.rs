//! The `.fsm` files of FSMlib: three lines of sizes, the outputs, and the next states.

use super::{ReadError, Span, draft};
use crate::engine::model::{
    ACCEPT, Automaton, Builder, InputId, Kind, Names, OutputId, StateId, TooLarge, Transition,
};

/// No transition, or no output. It is also written as `-1`.
const NONE: usize = u32::MAX as usize;

struct Numbers<'a> {
    bytes: &'a [u8],
    start: usize,
    end: usize,
}

impl Numbers<'_> {
    #[inline]
    fn next(&mut self, what: &str) -> Result<usize, ReadError> {
        let (bytes, mut at) = (self.bytes, self.end);
        while bytes.get(at).is_some_and(u8::is_ascii_whitespace) {
            at += 1;
        }
        self.start = at;
        let mut value = 0usize;
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            value = value
                .wrapping_mul(10)
                .wrapping_add(usize::from(digit - b'0'));
            at += 1;
        }
        self.end = at;
        if (1..=10).contains(&(at - self.start))
            && bytes.get(at).is_none_or(u8::is_ascii_whitespace)
        {
            return Ok(value);
        }
        self.unusual(what)
    }

    #[cold]
    fn unusual(&mut self, what: &str) -> Result<usize, ReadError> {
        let word = self.bytes[self.start..]
            .split(u8::is_ascii_whitespace)
            .next();
        self.end = self.start + word.unwrap_or_default().len();
        match word.unwrap_or_default() {
            b"-1" => Ok(NONE),
            b"" => Err(self.error(format!("the file ends too early: expected {what}"))),
            _ => Err(self.error(format!("expected {what}, as a number"))),
        }
    }

    /// The number that starts a row. A short or long row would shift all that follows it.
    fn row(&mut self) -> Result<usize, ReadError> {
        let before = self.end;
        let number = self.next("the next state's row")?;
        if !self.bytes[before..self.start]
            .iter()
            .any(|byte| matches!(byte, b'\n' | b'\r'))
        {
            return Err(self.error("a row should start here; one is too long or too short"));
        }
        Ok(number)
    }

    fn span(&self) -> Span {
        self.start..self.end
    }

    #[cold]
    fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.span(), cause)
    }
}

struct Reader<'a> {
    numbers: Numbers<'a>,
    builder: Builder,
    /// By number in the file; deleted states leave gaps.
    states: Vec<Option<StateId>>,
    /// By number in the file, and last the silent one.
    outputs: Vec<Option<OutputId>>,
}

pub(super) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let (mut reader, state_count) = Reader::after_header(text)?;
    let cell_outputs = reader.output_table(state_count)?;
    reader.target_table(&cell_outputs)?;
    let end = reader.numbers.end;
    let rest = text[end..].trim_start();
    if rest
        .lines()
        .next()
        .is_some_and(|line| line.contains("labels"))
    {
        notes.push(
            "states and symbols keep their numbers; the tables of labels are not used".into(),
        );
    } else if !rest.is_empty() {
        let at = text.len() - rest.len();
        return Err(ReadError::at(
            at..at + 1,
            "the tables are over, but the file goes on",
        ));
    }
    let initial = reader.states.first().copied().flatten();
    reader.builder.initial.extend(initial);
    draft::finish(reader.builder, notes)
}

impl<'a> Reader<'a> {
    fn after_header(text: &'a str) -> Result<(Self, usize), ReadError> {
        let (bytes, start, end) = (text.as_bytes(), 0, 0);
        let mut numbers = Numbers { bytes, start, end };
        let kind = match numbers.next("the type of the machine")? {
            1 => return Err(numbers.error(format!("in type 1, {}", draft::TWO_KINDS_OF_OUTPUT))),
            2 => Kind::Mealy,
            3 => Kind::Moore,
            4 => Kind::Acceptor,
            _ => return Err(numbers.error("the type is not 2 (Mealy), 3 (Moore) or 4 (acceptor)")),
        };
        numbers.next("whether it is reduced")?;
        let states = numbers.next("the number of states")?;
        let inputs = numbers.next("the number of inputs")?;
        let cells =
            TooLarge::check(states, inputs).map_err(|why| numbers.error(why.to_string()))?;
        if cells.max(states).max(inputs) > text.len() {
            let cause = format!("the file is too short for {states} states and {inputs} inputs");
            return Err(numbers.error(cause));
        }
        let outputs = numbers.next("the number of outputs")?;
        draft::check_size(outputs, numbers.span())?;
        let bound = numbers.next("the bound on the states' numbers")?;
        draft::check_size(bound, numbers.span())?;
        let mut builder = Builder::new(kind);
        builder.inputs = Names::numbered("", inputs);
        builder.transitions.reserve_exact(cells);
        let reader = Self {
            numbers,
            builder,
            states: vec![None; bound],
            outputs: vec![None; outputs + 1],
        };
        Ok((reader, states))
    }

    #[inline]
    fn output(&mut self) -> Result<OutputId, ReadError> {
        let count = self.outputs.len() - 1;
        let place = match self.numbers.next("an output")? {
            NONE => count,
            number if number < count => number,
            _ => {
                return Err(self
                    .numbers
                    .error(format!("the header declares {count} outputs")));
            }
        };
        Ok(*self.outputs[place].get_or_insert_with(|| {
            let name = if place == count {
                String::new()
            } else {
                place.to_string()
            };
            self.builder.outputs.intern(&name)
        }))
    }

    /// Names the states, and gives a Mealy machine's outputs by state and input.
    fn output_table(&mut self, state_count: usize) -> Result<Vec<OutputId>, ReadError> {
        let (mut cells, mut numbers) = (Vec::new(), Vec::with_capacity(state_count));
        for state in crate::engine::model::ids(state_count) {
            let number = self.numbers.row()?;
            let Some(place @ None) = self.states.get_mut(number) else {
                return Err(self
                    .numbers
                    .error("this state has a row already, or is past the bound"));
            };
            *place = Some(state);
            numbers.push(number);
            match self.builder.kind {
                Kind::Mealy => {
                    for _ in 0..self.builder.inputs.len() {
                        cells.push(self.output()?);
                    }
                }
                Kind::Moore => {
                    let output = self.output()?;
                    self.builder.set_state_output(state, output);
                }
                Kind::Acceptor => match self.numbers.next("whether the state accepts")? {
                    0 | NONE => {}
                    1 => self.builder.set_state_output(state, ACCEPT),
                    _ => return Err(self.numbers.error("a state accepts (1) or does not (0)")),
                },
            }
        }
        self.builder.states = if numbers.iter().copied().eq(0..state_count) {
            Names::numbered("", state_count)
        } else {
            numbers.iter().map(usize::to_string).collect()
        };
        Ok(cells)
    }

    #[inline]
    fn state(&self, number: usize) -> Result<StateId, ReadError> {
        let state = self.states.get(number).copied().flatten();
        state.ok_or_else(|| {
            self.numbers
                .error("this state has no row in the table of outputs")
        })
    }

    fn target_table(&mut self, cell_outputs: &[OutputId]) -> Result<(), ReadError> {
        let width = self.builder.inputs.len();
        let mut seen = vec![false; self.builder.states.len()];
        for _ in 0..seen.len() {
            let number = self.numbers.row()?;
            let source = self.state(number)?;
            if std::mem::replace(&mut seen[source.index()], true) {
                return Err(self.numbers.error("this state has a row already"));
            }
            for input in 0..width {
                let number = self.numbers.next("a next state")?;
                if number != NONE {
                    let output = cell_outputs.get(source.index() * width + input);
                    self.builder.transitions.push(Transition {
                        source,
                        input: Some(InputId::new(input)),
                        output: output.copied().unwrap_or_default(),
                        target: self.state(number)?,
                    });
                }
            }
        }
        if self.builder.kind == Kind::Mealy && self.builder.transitions.len() < cell_outputs.len() {
            self.drop_outputs_of_missing_cells();
        }
        Ok(())
    }

    fn drop_outputs_of_missing_cells(&mut self) {
        let all = std::mem::take(&mut self.builder.outputs);
        for transition in &mut self.builder.transitions {
            transition.output = self.builder.outputs.intern(&all[transition.output]);
        }
    }
}
