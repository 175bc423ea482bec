//! Expressions with types, evaluated a vector at a time.
//!
//! The planner builds them with the constructors in [`typing`], which check types, put in the conversions and work out
//! whatever is constant. [`evaluate`] then picks a loop once for each operator and batch, and never for a cell.
//! Before an expression runs, [`prepare`] has whatever depends on one text column worked out once for each text.

mod arithmetic;
mod cast;
mod compare;
mod evaluate;
mod functions;
mod prepare;
mod select;
pub mod time_pattern;
pub mod time_zones;
mod typing;

pub use cast::Conversion;
pub use functions::{is_function, listed_functions};
pub use typing::common_field;

use crate::batch::Slot;
use crate::prelude::*;
use crate::query::{Comparison, Operator, Span};
use crate::table::{Field, Type};

#[derive(Clone)]
pub struct Expr {
    pub op: Op,
    pub args: Vec<Expr>,
    /// What the words of its result mean.
    pub field: Field,
    /// Where it is written, for errors.
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Op {
    Column(Slot),
    Constant(Option<i64>),
    /// The literal NULL, which takes its type from its neighbours.
    Null,
    And,
    Or,
    Not,
    IsNull,
    Compare(Comparison),
    /// Equality under which null equals null.
    Same,
    /// Whether the value is one of a list of constants.
    InList(Rc<compare::List>),
    Arithmetic(Operator),
    /// Conditions and results by turns, and last the result if none holds.
    Case,
    Coalesce,
    Cast(Conversion),
    Call(&'static functions::Function),
    /// A call whose text only its parent reads, so that it is neither interned nor kept beyond the batch.
    PassingCall(&'static functions::Function),
    /// Its argument reads one text column, and is evaluated once for each different text.
    Remembered(Rc<prepare::Memory>),
}

impl Expr {
    fn of(op: Op, args: Vec<Self>, field: Field) -> Self {
        Self { op, args, field, span: Span::default() }
    }

    pub fn column(slot: Slot, field: Field) -> Self {
        Self::of(Op::Column(slot), Vec::new(), field)
    }

    pub fn constant(cell: Option<i64>, field: Field) -> Self {
        Self::of(Op::Constant(cell), Vec::new(), field)
    }

    pub fn null() -> Self {
        Self::of(Op::Null, Vec::new(), Field::computed(Type::Int).named("NULL"))
    }

    pub fn boolean(flag: bool) -> Self {
        Self::constant(Some(flag.into()), Field::computed(Type::Boolean))
    }

    pub fn integer(number: i64) -> Self {
        let ty = if i32::try_from(number).is_ok() { Type::Int } else { Type::Long };
        Self::constant(Some(number), Field::computed(ty))
    }

    pub fn text(text: &str) -> Self {
        let field = Field::computed(Type::String);
        Self::constant(Some(field.intern(text)), field)
    }

    /// The name by which messages and the page call it.
    pub fn named(self, name: &str) -> Self {
        Self { field: self.field.named(name), ..self }
    }

    pub fn as_slot(&self) -> Option<Slot> {
        if let Op::Column(slot) = self.op { Some(slot) } else { None }
    }

    /// Its value, if that is the same for every row.
    pub fn as_constant(&self) -> Option<Option<i64>> {
        match self.op {
            Op::Constant(cell) => Some(cell),
            Op::Null => Some(None),
            _ => None,
        }
    }

    /// Its text, if that is the same for every row and is not null.
    pub fn as_text(&self) -> Option<String> {
        let word = self.as_constant().flatten().filter(|_| self.field.ty == Type::String)?;
        Some(self.field.text(Some(word)))
    }

    /// Visits it and everything within it.
    pub fn each(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.each(visit));
    }

    /// The columns that it reads, each once.
    pub fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.each(&mut |part| slots.extend(part.as_slot()));
        slots.order();
        slots.dedup();
        slots
    }

    /// The parts that must all hold for it to hold.
    pub fn conjuncts(self) -> Vec<Self> {
        if self.op == Op::And { self.args.into_iter().flat_map(Self::conjuncts).collect() } else { vec![self] }
    }

    /// Whether both are the same computation.
    pub fn is_same_as(&self, other: &Self) -> bool {
        if self.field.ty != other.field.ty || self.args.len() != other.args.len() {
            return false;
        }
        if let (Op::Constant(cell), Op::Constant(other_cell)) = (&self.op, &other.op) {
            return self.field.text(*cell) == other.field.text(*other_cell) && cell.is_some() == other_cell.is_some();
        }
        self.op == other.op && self.args.iter().zip(&other.args).all(|(arg, other)| arg.is_same_as(other))
    }

    /// Replaces each part for which `substitute` has another expression with the same values.
    pub fn reading(self, substitute: &dyn Fn(&Self) -> Option<Self>) -> Result<Self> {
        if let Some(other) = substitute(&self) {
            return Ok(other);
        }
        let reads_words = matches!(self.op, Op::Case | Op::Coalesce) || self.is_extreme();
        let shared_words = Vec::from_iter(self.args.iter().map(|arg| arg.field.shares_words_with(&self.field)));
        let mut args = Vec::new();
        for (arg, had_own_words) in self.args.into_iter().zip(shared_words) {
            let arg = arg.reading(substitute)?;
            // The substitute may have a dictionary of its own, and these operators pass words on as they are.
            args.push(if reads_words && had_own_words { arg.converted(&self.field)? } else { arg });
        }
        Ok(Self { args, ..self })
    }
}

fn wrong_type(message: String) -> Error {
    Error::new(ErrorKind::Type, "query", message)
}

pub fn wrong_count(function: &str, count: usize) -> Error {
    wrong_type(format!("{function} cannot take {}.", crate::text::counted(count as u64, "argument")))
}

fn out_of_range() -> Error {
    wrong_value("A time lies outside the years -9999 to 9999.".into())
}

/// A value that an expression cannot work with.
fn wrong_value(message: String) -> Error {
    Error::new(ErrorKind::Data, "query", message)
}
