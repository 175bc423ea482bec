//! A rule that a user has written as a SQL expression.
//!
//! A mechanism declares a [`Question`]: when it asks, and which numbers it offers. The user's [`Rule`] is an expression
//! over those names. Once the planner has typed it, it is a [`Formula`], which runs on the engine's own evaluator as if
//! the numbers were a table of one row. An expression has no loops, so a rule cannot hang a run.

mod constants;
mod question;
mod rule;

use core::cell::{Cell, RefCell};

pub use question::{Gives, Name, Number, Question, Unit};
pub use rule::{Rule, Rules};

use crate::batch::Batch;
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::{Class, word_float};
use crate::text::{grouped, joined};

/// A rule that is ready to be asked.
///
/// The traits that it stands behind cannot fail. So when it does, it keeps the error for the run to find.
pub(crate) struct Formula {
    pub question: &'static Question,
    /// The slot of a name is its place in the question.
    expr: Expr,
    row: RefCell<Batch>,
    times_asked: Cell<u64>,
    fault: RefCell<Option<Error>>,
}

impl Formula {
    pub fn new(question: &'static Question, expr: Expr) -> Self {
        let mut row = Batch::new(question.names.len());
        row.len = 1;
        row.vectors.iter_mut().for_each(|vector| vector.push(None));
        Self { question, expr, row: RefCell::new(row), times_asked: Cell::new(0), fault: RefCell::new(None) }
    }

    /// Asks a condition. `values` are in the order of the question's names. Null is false.
    pub fn holds(&self, values: &[Number]) -> bool {
        self.answer(values, |truth| Ok(truth == Some(1))).unwrap_or(false)
    }

    /// What [`Self::holds`] would say, at a moment when the rule is not really asked.
    pub fn would_hold(&self, values: &[Number]) -> bool {
        self.evaluate(&self.expr, values) == Ok(Some(1))
    }

    /// Asks for a time. It is `None` once the rule has failed.
    pub fn time(&self, values: &[Number]) -> Option<i64> {
        self.answer(values, |cell| {
            let refusal = || format!("It must give a whole number of 64 bits, and gave {}.", self.text(cell));
            cell.and_then(|word| self.whole_number(word)).ok_or_else(refusal)
        })
    }

    /// Asks for a number of rows. It is `None` once the rule has failed.
    pub fn rows(&self, values: &[Number]) -> Option<f64> {
        self.answer(values, |cell| {
            let refusal = || format!("It must give a number of rows from 0 to 10^100, and gave {}.", self.text(cell));
            cell.map(word_float).filter(|rows| (0.0..=1e100).contains(rows)).ok_or_else(refusal)
        })
    }

    fn answer<T>(&self, values: &[Number], read: impl FnOnce(Option<i64>) -> Result<T, String>) -> Option<T> {
        if self.fault.borrow().is_some() {
            return None;
        }
        self.times_asked.update(|times| times + 1);
        let answer = self.evaluate(&self.expr, values).map_err(|error| error.message).and_then(read);
        answer.inspect_err(|cause| self.fail(cause, values)).ok()
    }

    /// `part` is the rule's expression, or one within it.
    fn evaluate(&self, part: &Expr, values: &[Number]) -> Result<Option<i64>> {
        let mut row = self.row.borrow_mut();
        for (vector, value) in row.vectors.iter_mut().zip(values) {
            vector.set(0, value.cell());
        }
        Ok(part.evaluate(&row)?.cell(0))
    }

    fn whole_number(&self, word: i64) -> Option<i64> {
        match self.expr.field.class() {
            Class::Decimal => self.expr.field.spelling(word).parse().ok(),
            Class::Float => {
                let number = word_float(word);
                let fits = (i64::MIN as f64..i64::MAX as f64).contains(&number);
                (fits && libm::trunc(number) == number).then_some(number as i64)
            }
            _ => Some(word),
        }
    }

    fn text(&self, cell: Option<i64>) -> String {
        if cell.is_some() { self.expr.field.text(cell) } else { "null".into() }
    }

    fn fail(&self, cause: &str, values: &[Number]) {
        let value_of = |slot: usize| format!("{} is {}", self.question.names[slot].name, values[slot]);
        let read = joined(self.expr.slots().into_iter().map(value_of), " and ");
        let numbers = if read.is_empty() { read } else { format!(", where {read}") };
        // Whatever follows the first sentence is advice for a query.
        let cause = cause.split_inclusive(". ").next().unwrap_or_default().trim_end();
        let step = grouped(self.times_asked.get());
        let message = format!("The rule {} failed at its step {step}{numbers}. {cause}", self.question.name);
        self.fault.replace(Some(Error::new(ErrorKind::Data, &self.question.field(), message)));
    }

    /// Returns the error of the first time that it failed, if it has.
    pub fn check(&self) -> Result<()> {
        self.fault.borrow().clone().map_or(Ok(()), Err)
    }

    /// The heap that it has filled as it ran.
    pub fn bytes(&self) -> u64 {
        self.expr.bytes()
    }
}

/// The formulas of one run.
#[derive(Clone, Default)]
pub(crate) struct Formulas(pub Vec<Rc<Formula>>);

impl Formulas {
    pub fn answering(&self, question: &Question) -> Option<Rc<Formula>> {
        self.0.iter().find(|formula| formula.question == question).cloned()
    }

    pub fn check(&self) -> Result<()> {
        self.0.iter().try_for_each(|formula| formula.check())
    }
}
