//! What an aggregate must say of itself, and the handle by which operators hold any of them.

use core::cmp::Ordering;

use super::frames::{self, Frames};
use super::states::{States, StatesOf};
use crate::batch::Vector;
use crate::exec::SortKey;
use crate::expr::Expr;
use crate::prelude::*;
use crate::table::{Field, Type};

pub trait Function: Sized + 'static {
    type State: Clone + Default;

    /// How a window's frame lets go of its first rows.
    const SLIDE: Slide<Self>;
    /// Otherwise a row whose first input is null is passed over.
    const SEES_NULLS: bool = false;

    /// Adds many rows at once, if all that it needs of them is the sum of their words and their number.
    const ADD_SUBTOTAL: Option<fn(&mut Self::State, i64, u32)> = None;

    /// `word` is the row's first input.
    fn add(&self, state: &mut Self::State, word: i64, row: Row);

    /// Adds rows that have no cells. Only a function with no input gets those.
    fn add_blank_rows(&self, _state: &mut Self::State, _rows: u64) {}

    /// It may rearrange the state, but more rows can still be added.
    fn value(&self, state: &mut Self::State) -> Result<Option<i64>>;

    /// Anything that is made of all a state's words. Reading those brings it into the processor's cache, also across two lines.
    fn peek(_state: &Self::State) -> i64 {
        0
    }

    /// About the heap that one more row adds to a state at most, and the most that a state takes.
    fn growth(&self) -> (u64, u64) {
        (0, 0)
    }

    /// A state in a few words, if it is more than its value.
    fn text(&self, _state: &Self::State) -> Option<String> {
        None
    }

    /// Where a sketch expects the true value, at two standard deviations.
    fn bounds(&self, _state: &Self::State) -> Option<[f64; 2]> {
        None
    }

    /// What a reader must know of its values so far.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

pub enum Slide<F: Function> {
    /// The state of some rows takes in that of the rows after them. Nothing is ever subtracted, so floats do not drift.
    Merge(fn(&F, &mut F::State, &F::State)),
    /// A state that is too large to copy takes out the first row that has a word.
    Remove(fn(&F, &mut F::State, i64)),
    /// It can do neither, so its frames must start with their partition.
    Never,
}

/// The inputs of one row.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub inputs: &'a [&'a Vector],
    pub number: usize,
}

impl Row<'_> {
    #[inline]
    pub fn cell(self, input: usize) -> Option<i64> {
        self.inputs[input].cell(self.number)
    }

    /// The first input's word, unless `F` passes over this row.
    #[inline]
    pub(super) fn word_for<F: Function>(self) -> Option<i64> {
        self.inputs.first().map_or(Some(0), |first| first.cell(self.number).or(F::SEES_NULLS.then_some(0)))
    }
}

/// A call of an aggregate, with its arguments bound.
#[derive(Clone, Default)]
pub struct Signature {
    /// Its SQL, by which its column and its errors are called.
    pub title: String,
    pub arguments: Vec<Expr>,
    /// Its own ORDER BY. A key's place is in this list.
    pub order: Vec<(Expr, SortKey)>,
    pub is_distinct: bool,
}

impl Signature {
    pub fn field(&self) -> &Field {
        &self.arguments[0].field
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        let directions =
            |call: &Self| Vec::from_iter(call.order.iter().map(|(_, key)| (key.descending, key.nulls_first)));
        let exprs =
            |call: &Self| Vec::from_iter(call.arguments.iter().chain(call.order.iter().map(|(key, _)| key)).cloned());
        (self.is_distinct, self.arguments.len(), directions(self))
            == (other.is_distinct, other.arguments.len(), directions(other))
            && exprs(self).iter().zip(&exprs(other)).all(|(one, other)| one.is_same_as(other))
    }

    pub fn refusal(&self, cause: &str) -> Error {
        Error::new(ErrorKind::Type, "query", format!("{} {cause}.", crate::text::excerpt(&self.title)))
    }

    /// An argument that must be a number.
    pub fn number(&self, place: usize) -> Result<Expr> {
        let argument @ Expr { field, .. } = &self.arguments[place];
        match field.is_numeric() {
            true => Ok(argument.clone()),
            false => Err(self.refusal(&format!("needs numbers, and {} is {}", field.name, field.ty))),
        }
    }

    pub fn double(&self, place: usize) -> Result<Expr> {
        self.number(place)?.converted(&Field::computed(Type::Double))
    }

    /// An argument that must be the same number in every row, and lie within a range.
    pub fn constant(&self, place: usize, least: f64, most: f64) -> Result<f64> {
        let argument = &self.arguments[place];
        let number = argument.as_constant().flatten().filter(|_| argument.field.is_numeric());
        let number =
            number.and_then(|word| argument.field.magnitude(word)).filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| {
            self.refusal(&format!("needs a constant from {} to {most} as argument {}", least.max(0.0), place + 1))
        })
    }

    /// Its first argument, and then the keys of its order.
    pub fn ordered_inputs(&self, first: Expr) -> (Vec<Expr>, Order) {
        let keys = self.order.iter().map(|(key, _)| key.clone());
        let order = Order(self.order.iter().map(|(key, direction)| (key.field.clone(), *direction)).collect());
        ([first].into_iter().chain(keys).collect(), order)
    }
}

/// An order of rows by all their inputs but the first.
pub struct Order(Vec<(Field, SortKey)>);

impl Order {
    pub fn keys_of(&self, row: Row) -> Vec<Option<i64>> {
        (1..=self.0.len()).map(|input| row.cell(input)).collect()
    }

    /// Of rows whose keys are read by their places, from 0.
    pub fn compare(&self, one: impl Fn(usize) -> Option<i64>, other: impl Fn(usize) -> Option<i64>) -> Ordering {
        let mut by_each =
            self.0.iter().enumerate().map(|(place, (field, key))| key.compare(field, one(place), other(place)));
        by_each.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }
}

/// Any function, with the types of one call.
#[derive(Clone)]
pub struct Aggregate {
    function: Rc<dyn AnyFunction>,
    /// The first of its names in the table.
    pub name: &'static str,
    /// What it reads of each row. `COUNT(*)` reads nothing.
    pub inputs: Vec<Expr>,
    pub result: Field,
    /// Whether it takes each value once.
    pub is_distinct: bool,
    /// If its state is a sketch: the aggregate that it estimates, which reads the same inputs.
    pub exact: Option<Rc<Self>>,
}

impl Aggregate {
    pub fn new(call: &Signature, function: impl Function, inputs: Vec<Expr>, result: Field) -> Self {
        Self {
            function: Rc::new(function),
            name: "",
            inputs,
            result: result.named(&call.title),
            is_distinct: call.is_distinct,
            exact: None,
        }
    }

    /// Marks it as a sketch of another.
    #[cfg(feature = "theta")]
    pub fn estimating(self, exact: Self) -> Self {
        Self { exact: Some(Rc::new(exact)), ..self }
    }

    /// For any number of groups.
    pub fn states(&self) -> Box<dyn States> {
        self.function.clone().states(self.is_distinct)
    }

    /// For the frames of a window over so many rows. If they only grow, each starts where its partition does.
    pub fn frames(&self, rows: usize, only_grow: bool) -> Box<dyn Frames> {
        self.function.clone().frames(rows, only_grow, self.is_distinct)
    }

    pub fn can_slide(&self) -> bool {
        self.function.can_slide()
    }

    pub fn sees_nulls(&self) -> bool {
        self.function.sees_nulls()
    }

    pub fn is_estimate(&self) -> bool {
        self.exact.is_some()
    }

    pub fn notes(&self) -> Vec<String> {
        self.function.notes().into_iter().map(|note| format!("{} {note}", self.result.name)).collect()
    }

    /// Its value for no rows.
    pub fn of_nothing(&self) -> Result<Option<i64>> {
        let mut states = self.states();
        states.grow(1);
        states.value(0)
    }
}

/// A [`Function`] without its state's type.
trait AnyFunction {
    fn states(self: Rc<Self>, is_distinct: bool) -> Box<dyn States>;
    fn frames(self: Rc<Self>, rows: usize, only_grow: bool, is_distinct: bool) -> Box<dyn Frames>;
    fn can_slide(&self) -> bool;
    fn sees_nulls(&self) -> bool;
    fn notes(&self) -> Vec<String>;
}

impl<F: Function> AnyFunction for F {
    fn states(self: Rc<Self>, is_distinct: bool) -> Box<dyn States> {
        Box::new(StatesOf::new(self, is_distinct))
    }

    fn frames(self: Rc<Self>, rows: usize, only_grow: bool, is_distinct: bool) -> Box<dyn Frames> {
        frames::of(self, rows, only_grow, is_distinct)
    }

    fn can_slide(&self) -> bool {
        !matches!(F::SLIDE, Slide::Never)
    }

    fn sees_nulls(&self) -> bool {
        F::SEES_NULLS
    }

    fn notes(&self) -> Vec<String> {
        Function::notes(self)
    }
}
