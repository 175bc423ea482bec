//! The functions that take one row. Each file has a [`Family`] of them, and [`FAMILIES`] lists those.
//!
//! To add one, give it a line in its family's table: a [`Function`] if it has a loop of its own, or a [`Shorthand`] if
//! other expressions say the same. The editor and the manual list it from there.

mod choice;
mod date;
mod flink;
mod like;
mod number;
mod pinot;
#[cfg(feature = "regex")]
mod regex;
mod text;
mod time_text;

use alloc::borrow::Cow;
use core::cell::Ref;

use date::Unit;

use super::evaluate::{Rows, fill};
use super::typing::unified;
use super::{Expr, Op, wrong_type};
use crate::batch::Vector;
use crate::limits::{ALL_TEXT_BYTES, TEXT_BYTES};
use crate::prelude::*;
use crate::query::Target;
use crate::table::{Class, Dictionary, Field, Type, word_float};
use crate::text::counted;

struct Family {
    /// What the manual calls it.
    title: &'static str,
    functions: &'static [Function],
    shorthands: &'static [Shorthand],
}

/// A call that stands for another expression. It is tried before a function of the same name.
struct Shorthand {
    names: &'static str,
    /// The fewest and the most.
    arguments: (usize, usize),
    expand: fn(Vec<Expr>) -> Result<Expr>,
}

const fn shorthand(names: &'static str, arguments: (usize, usize), expand: fn(Vec<Expr>) -> Result<Expr>) -> Shorthand {
    Shorthand { names, arguments, expand }
}

pub struct Function {
    /// With spaces between them.
    names: &'static str,
    takes: &'static [Takes],
    /// How many of the last parameters may be left out.
    optional: usize,
    gives: Gives,
    /// Otherwise it stands for an operator, or is a step of a shorthand.
    is_listed: bool,
    body: fn(&Call) -> Result<Vector>,
}

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Takes {
    Text,
    Whole,
    /// Any number, converted to a DOUBLE.
    Double,
    /// Any number, as it is.
    Number,
    /// Any number. An integer is converted to a DOUBLE.
    Fraction,
    Time,
    /// A time, or a LONG that counts milliseconds since 1970. An INT is too small to be meant as those.
    Moment,
    /// A constant such as `'month'`.
    Unit,
    /// One value or more, each converted to text.
    Texts,
    /// One value or more, converted to one type.
    Alike,
}

enum Gives {
    Type(Type),
    /// The type of its first argument.
    Same,
    /// The same, with as many decimals as its second argument says, or with none.
    Rounded,
}

const fn function(
    names: &'static str,
    takes: &'static [Takes],
    gives: Type,
    body: fn(&Call) -> Result<Vector>,
) -> Function {
    Function { names, takes, optional: 0, gives: Gives::Type(gives), is_listed: true, body }
}

impl Function {
    const fn with_optional_last(self) -> Self {
        Self { optional: 1, ..self }
    }

    const fn unlisted(self) -> Self {
        Self { is_listed: false, ..self }
    }

    const fn of_the_same_type(self) -> Self {
        Self { gives: Gives::Same, ..self }
    }

    const fn rounding(self) -> Self {
        Self { gives: Gives::Rounded, ..self }
    }

    /// `is_kept` says whether a text must be interned.
    pub(super) fn apply(&self, expr: &Expr, rows: Rows, is_kept: bool) -> Result<Vector> {
        (self.body)(&Call {
            values: expr.args.iter().map(|arg| arg.on(rows)).collect::<Result<_>>()?,
            dictionaries: expr.args.iter().map(|arg| arg.field.dictionary()).collect(),
            len: rows.len(),
            expr,
            is_kept,
        })
    }
}

static FAMILIES: &[&Family] = &[
    &choice::FAMILY,
    &number::FAMILY,
    &text::FAMILY,
    #[cfg(feature = "regex")]
    &regex::FAMILY,
    &date::FAMILY,
    &time_text::FAMILY,
    &pinot::FAMILY,
    &flink::FAMILY,
];

fn has_name(names: &str, name: &str) -> bool {
    names.split(' ').any(|own| own.eq_ignore_ascii_case(name))
}

fn function_named(name: &str) -> Option<&'static Function> {
    FAMILIES.iter().flat_map(|family| family.functions).find(|function| has_name(function.names, name))
}

fn shorthand_named(name: &str) -> Option<&'static Shorthand> {
    FAMILIES.iter().flat_map(|family| family.shorthands).find(|shorthand| has_name(shorthand.names, name))
}

pub fn is_function(name: &str) -> bool {
    function_named(name).is_some() || shorthand_named(name).is_some()
}

/// For each function that people call by name: the title of its family, and its names with spaces between them.
pub fn listed_functions() -> Vec<(&'static str, &'static str)> {
    let mut listed = Vec::new();
    for Family { title, functions, shorthands } in FAMILIES {
        let functions = functions.iter().filter(|function| function.is_listed).map(|function| function.names);
        for names in functions.chain(shorthands.iter().map(|shorthand| shorthand.names)) {
            if !listed.contains(&(*title, names)) {
                listed.push((*title, names));
            }
        }
    }
    listed
}

impl Expr {
    /// A call as a query writes it.
    pub fn call(name: &str, args: Vec<Self>) -> Result<Self> {
        match shorthand_named(name) {
            Some(Shorthand { arguments: (least, most), expand, .. }) if (*least..=*most).contains(&args.len()) => {
                expand(args)
            }
            Some(_) => Err(super::wrong_count(name, args.len())),
            None => Self::apply(name, args),
        }
    }

    /// A call of a [`Function`], whatever shorthand has the same name.
    fn apply(name: &str, args: Vec<Self>) -> Result<Self> {
        let function = function_named(name).ok_or_else(|| super::wrong_count(name, args.len()))?;
        let most =
            if matches!(function.takes, [Takes::Texts | Takes::Alike]) { usize::MAX } else { function.takes.len() };
        let least = function.takes.len() - function.optional;
        if !(least..=most).contains(&args.len()) {
            let or_more = if most == usize::MAX {
                " or more"
            } else if most > least {
                " or one more"
            } else {
                ""
            };
            return Err(wrong_type(format!(
                "{name} takes {}{or_more}, not {}.",
                counted(least as u64, "argument"),
                args.len()
            )));
        }
        if function.takes == [Takes::Alike] {
            let (args, field) = unified(args)?;
            return Ok(Self::new(Op::Call(function), args, field));
        }
        let fitted = args.into_iter().zip(function.takes.iter().cycle()).map(|(arg, takes)| takes.fit(arg, name));
        let args: Vec<Self> = fitted.collect::<Result<_>>()?;
        let field = match function.gives {
            Gives::Type(ty) => Field::computed(ty),
            Gives::Same => args[0].field.anew(),
            Gives::Rounded => number::rounded_field(&args),
        };
        Ok(Self::new(Op::Call(function), args, field))
    }

    /// Whether it is GREATEST or LEAST, which give one of their arguments' words.
    pub(super) fn is_extreme(&self) -> bool {
        matches!(self.op, Op::Call(function) if function.takes == [Takes::Alike])
    }
}

impl Takes {
    fn fit(self, arg: Expr, function: &str) -> Result<Expr> {
        let field = &arg.field;
        let (fits, wanted, ty) = match self {
            Self::Unit => return Unit::constant(&arg),
            Self::Texts | Self::Alike if field.ty == Type::String => return Ok(arg),
            Self::Texts | Self::Alike => return arg.cast(Target::Varchar, false),
            Self::Text => (field.ty == Type::String, "text", Type::String),
            Self::Whole => (matches!(field.ty, Type::Int | Type::Long), "a whole number", Type::Long),
            Self::Fraction if field.is_numeric() && !matches!(field.ty, Type::Int | Type::Long) => return Ok(arg),
            Self::Double | Self::Fraction => (field.is_numeric(), "a number", Type::Double),
            Self::Number => (field.is_numeric(), "a number", Type::Int),
            Self::Moment if field.ty == Type::Long => return Expr::apply("MAKE_TIMESTAMP_MS", vec![arg]),
            Self::Time | Self::Moment => {
                (field.class() == Class::Timestamp || arg.is_text_literal(), "a time", Type::Timestamp)
            }
        };
        if !fits && arg.op != Op::Null {
            return Err(wrong_type(format!("{function} needs {wanted}, and {} is {}.", arg.description(), field.ty)));
        }
        let is_as_wanted = self == Self::Number || field.class() == Class::Text && ty == Type::String;
        if is_as_wanted { Ok(arg) } else { arg.converted(&Field::computed(ty)) }
    }
}

/// A function's arguments for some rows. Its methods are the loops that the bodies share.
struct Call<'a> {
    expr: &'a Expr,
    values: Vec<Cow<'a, Vector>>,
    dictionaries: Vec<Ref<'a, Dictionary>>,
    len: usize,
    is_kept: bool,
}

impl Call<'_> {
    fn has(&self, argument: usize) -> bool {
        argument < self.values.len()
    }

    #[inline]
    fn word(&self, argument: usize, row: usize) -> i64 {
        self.values[argument].words[row]
    }

    #[inline]
    fn double(&self, argument: usize, row: usize) -> f64 {
        word_float(self.word(argument, row))
    }

    #[inline(always)]
    fn text(&self, argument: usize, row: usize) -> &str {
        self.dictionaries[argument].get(self.word(argument, row))
    }

    /// The text of an argument that may be left out.
    fn text_or<'t>(&'t self, argument: usize, row: usize, default: &'t str) -> &'t str {
        if self.has(argument) { self.text(argument, row) } else { default }
    }

    /// Flags the rows in which an argument is null, and so the result.
    fn nulls(&self) -> Vec<bool> {
        let mut nulls = vec![false; self.len];
        for values in &self.values {
            nulls.iter_mut().zip(&values.nulls).for_each(|(any, own)| *any |= own);
        }
        nulls
    }

    #[inline]
    fn cells(&self, cell_of: impl FnMut(usize) -> Result<Option<i64>>) -> Result<Vector> {
        fill(self.nulls(), cell_of)
    }

    #[inline]
    fn words<Word: Into<i64>>(&self, word_of: impl Fn(usize) -> Word) -> Result<Vector> {
        self.cells(|row| Ok(Some(word_of(row).into())))
    }

    fn texts(&self, write: impl FnMut(usize, &mut String) -> Result<()>) -> Result<Vector> {
        self.texts_except(self.nulls(), write)
    }

    /// The result is a part of the first argument.
    fn slices(&self, slice_of: impl Fn(&str, usize) -> &str) -> Result<Vector> {
        self.texts(|row, out| {
            out.push_str(slice_of(self.text(0, row), row));
            Ok(())
        })
    }

    fn texts_except(
        &self,
        nulls: Vec<bool>,
        mut write: impl FnMut(usize, &mut String) -> Result<()>,
    ) -> Result<Vector> {
        let field = &self.expr.field;
        if !self.is_kept {
            field.dictionary.borrow_mut().clear();
        }
        let mut text = String::new();
        fill(nulls, |row| {
            text.clear();
            write(row, &mut text)?;
            ALL_TEXT_BYTES.check((field.dictionary().text_len() + text.len()) as u64, "query")?;
            Ok(Some(if self.is_kept { field.intern(&text) } else { field.dictionary.borrow_mut().push(&text) }))
        })
    }
}

/// What has been compiled from two arguments, such as a pattern and its options. They seldom differ from row to row.
struct Latest<T>(Option<((i64, i64), T)>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Latest<T> {
    fn of(
        &mut self,
        call: &Call,
        arguments: [usize; 2],
        row: usize,
        compile: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        let word = |argument| if call.has(argument) { call.word(argument, row) } else { 0 };
        let words = (word(arguments[0]), word(arguments[1]));
        if self.0.as_ref().is_some_and(|(known, _)| *known != words) {
            self.0 = None;
        }
        match &mut self.0 {
            Some((_, compiled)) => Ok(compiled),
            none => Ok(&none.insert((words, compile()?)).1),
        }
    }
}

/// Refuses a text that would grow too long, before it is made.
fn check_length(bytes: u64) -> Result<()> {
    TEXT_BYTES.check(bytes, "query")
}
