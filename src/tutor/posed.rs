//! A question that is ready to be answered.

use std::sync::Arc;

use itertools::Itertools;

use super::{Answer, Body, Checked, Exhibit, Instance, Mistake, Part, Question, Task, Turn, Unfit};
use super::{Pass, Standing, Verdict, Worked, tasks};
use crate::analysis::prose::sequences::Legend;
use crate::draw::Fit;
use crate::engine::budget::Budget;
use crate::tutor::Code;

pub struct Posed {
    task: Box<dyn Task>,
    question: Question,
    instance: Instance,
}

impl Posed {
    pub fn new(instance: &Instance) -> Result<Self, Unfit> {
        let task = match instance.is_sealed() {
            true => tasks::sealed::pose(instance)?,
            false => (tasks::named(&instance.task)?.pose)(instance)?,
        };
        let question = Question::of(&*task, instance)?;
        Ok(Self {
            task,
            question,
            instance: instance.clone(),
        })
    }

    pub fn text(&self) -> &str {
        &self.question.text
    }

    /// At least one. Every `part` below is an index into these.
    pub fn parts(&self) -> &[Part] {
        &self.question.parts
    }

    fn at<T>(&self, part: usize, answer: &Answer, ask: impl FnOnce(Turn) -> T) -> T {
        let texts: Vec<_> = self.parts().iter().map(|part| answer.text(part)).collect();
        let texts = &texts;
        ask(Turn { part, texts })
    }

    pub fn exhibits(&self, part: usize, answer: &Answer) -> Vec<Exhibit> {
        self.at(part, answer, |turn| self.task.exhibits(turn))
    }

    pub(super) fn tallies(&self, part: usize, answer: &Answer) -> Vec<Exhibit> {
        self.at(part, answer, |turn| self.task.tallies(turn))
    }

    pub(super) fn standing(&self, part: usize, answer: &Answer) -> Option<Standing> {
        self.at(part, answer, |turn| self.task.standing(turn))
    }

    pub(super) fn rival(&self, part: usize, answer: &Answer) -> Option<String> {
        self.at(part, answer, |turn| self.task.rival(turn))
    }

    pub(super) fn legend(&self, part: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        self.task.legend(part)
    }

    pub(super) fn instance_of(&self, part: usize) -> &Instance {
        self.task.step_instance(part).unwrap_or(&self.instance)
    }

    /// What the part's editor holds: the answer so far, else the task's opening.
    pub fn starting_text(&self, part: usize, answer: &Answer) -> String {
        self.at(part, answer, |turn| match turn.text() {
            "" => self.task.opening(turn),
            text => text.to_owned(),
        })
    }

    pub fn hints(&self, part: usize, answer: &Answer) -> [String; 3] {
        let mut hints = self.at(part, answer, |turn| self.task.hints(turn));
        let own = self
            .instance
            .optional(Question::HINTS)
            .ok()
            .flatten()
            .unwrap_or_default();
        hints
            .iter_mut()
            .zip(own)
            .for_each(|(hint, own)| *hint = own);
        hints
    }

    pub fn check_part(&self, part: usize, answer: &Answer, budget: &mut Budget) -> Checked {
        self.at(part, answer, |turn| match turn.text() {
            "" => Mistake::new(Code::Blank, "There is no answer yet.").fail(),
            _ => self.task.check(turn, budget),
        })
    }

    /// Each part may take the budget that the earlier ones left, less a share for each later one.
    pub fn check(&self, answer: &Answer, budget: &mut Budget) -> Verdict {
        self.check_all_but(None, answer, budget)
    }

    /// As [`Posed::check`], when one part has passed already.
    pub fn check_rest(
        &self,
        part: usize,
        pass: Pass,
        answer: &Answer,
        budget: &mut Budget,
    ) -> Verdict {
        self.check_all_but(Some((part, pass)), answer, budget)
    }

    fn check_all_but(
        &self,
        mut known: Option<(usize, Pass)>,
        answer: &Answer,
        budget: &mut Budget,
    ) -> Verdict {
        let reserve = budget.remaining() / (10 * self.parts().len() as u64);
        let check = |part| match known.take_if(|(passed, _)| *passed == part) {
            Some((_, pass)) => Ok(pass),
            None => {
                let later = (self.parts().len() - 1 - part) as u64;
                let share = budget.remaining().saturating_sub(later * reserve);
                budget.within(share, |budget| self.check_part(part, answer, budget))
            }
        };
        Verdict {
            parts: (0..self.parts().len()).map(check).collect(),
        }
    }

    /// The solution as an answer file, with its reasons in comments.
    pub fn explained(&self, solution: &Answer, explanations: &[String]) -> String {
        let comments = explanations.iter().dedup().flat_map(|text| text.lines());
        comments.map(|line| format!("# {line}\n")).join("") + &solution.to_file(self.parts(), false)
    }

    pub(super) fn solve_part(&self, part: usize, answer: &Answer) -> Worked {
        self.at(part, answer, |turn| self.task.solve(turn))
    }

    /// A right answer, and the explanation of each part.
    pub fn solution(&self) -> (Answer, Vec<String>) {
        let (mut answer, mut explanations) = (Answer::default(), Vec::new());
        for (index, part) in self.parts().iter().enumerate() {
            let worked = self.solve_part(index, &answer);
            answer.set(part, worked.text);
            explanations.push(worked.explanation);
        }
        (answer, explanations)
    }

    /// The exhibits that state the problem, each once.
    pub fn given(&self) -> Vec<Exhibit> {
        let (blank, mut given) = (Answer::default(), Vec::<Exhibit>::new());
        let parts = self.task.first_parts().into_iter();
        for exhibit in parts.flat_map(|part| self.exhibits(part, &blank)) {
            if given.iter().all(|known| known.body != exhibit.body) {
                given.push(exhibit);
            }
        }
        given
    }

    /// In the verdict on the worked solution, the first part that should pass and does not.
    pub(super) fn first_failure_of_solution(&self, verdict: &Verdict) -> Option<usize> {
        (0..self.parts().len())
            .find(|&part| verdict.parts[part].is_err() && !self.parts()[part].is_marked_by_hand())
    }

    /// The question and what it gives, with no graph where a table says the same.
    pub fn in_brief(&self, fit: Fit) -> String {
        let mut given = self.given();
        if given
            .iter()
            .any(|exhibit| matches!(exhibit.body, Body::Sheet(_)))
        {
            given.retain(|exhibit| exhibit.title != "Graph");
        }
        let prompt = self.parts().first().map_or("", |part| &part.prompt);
        let text = textwrap::fill(format!("{} {prompt}", self.text()).trim(), fit.width);
        [text]
            .into_iter()
            .chain(
                given
                    .iter()
                    .map(|exhibit| exhibit.printed(fit).trim_end().to_owned()),
            )
            .join("\n\n")
    }

    /// The question as a sheet of text.
    pub fn printed(&self, fit: Fit) -> String {
        self.printed_with(fit, |exhibit| exhibit.printed(fit))
    }

    /// As [`Posed::printed`], where `print` lays out each exhibit that is given.
    pub fn printed_with(&self, fit: Fit, mut print: impl FnMut(&Exhibit) -> String) -> String {
        let spelled = |text: &str| text.lines().map(|line| fit.charset.spell(line)).join("\n");
        let wrapped = |text: &str| textwrap::fill(&spelled(text), fit.width.min(100));
        let mut blocks = vec![wrapped(self.text())];
        for exhibit in self.given() {
            blocks.push(format!(
                "{}\n{}",
                fit.charset.spell(&exhibit.title),
                print(&exhibit).trim_end()
            ));
        }
        blocks.extend(self.parts().iter().map(|part| wrapped(&part.in_full())));
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }

    /// What a part holds in an answer file that is still to be filled in.
    pub fn frame(&self, part: usize) -> String {
        let opening = self.starting_text(part, &Answer::default());
        self.parts()[part].shape.skeleton(&opening)
    }

    /// An answer file that is still to be filled in.
    pub fn template(&self) -> String {
        let mut answer = Answer::default();
        for (index, part) in self.parts().iter().enumerate() {
            answer.set(part, self.frame(index));
        }
        answer.to_file(self.parts(), true)
    }
}
