//! STRING_AGG: the texts of all rows, in some order and with a separator between them.

use alloc::collections::VecDeque;

use super::function::Order;
use super::{Aggregate, Function, Row, Signature, Slide};
use crate::limits::{ALL_TEXT_BYTES, TEXT_BYTES};
use crate::prelude::*;
use crate::query::Target;
use crate::table::{Field, Type};

/// Each row's text, and its keys.
type Pieces = VecDeque<(i64, Vec<Option<i64>>)>;

struct StringAgg {
    field: Field,
    result: Field,
    separator: String,
    order: Order,
}

impl Function for StringAgg {
    type State = Pieces;
    const SLIDE: Slide<Self> = Slide::<Self>::Remove(|_, pieces, word| {
        pieces.iter().position(|(own, _)| *own == word).and_then(|place| pieces.remove(place));
    });

    fn add(&self, pieces: &mut Pieces, word: i64, row: Row) {
        pieces.push_back((word, self.order.keys_of(row)));
    }

    fn value(&self, pieces: &mut Pieces) -> Result<Option<i64>> {
        let mut sorted = Vec::from_iter(pieces.iter());
        sorted.order_by(|(_, one), (_, other)| self.order.compare(|key| one[key], |key| other[key]));
        let mut text = String::new();
        for (place, (word, _)) in sorted.into_iter().enumerate() {
            text += if place > 0 { &self.separator } else { "" };
            text += self.field.dictionary().get(*word);
            TEXT_BYTES.check(text.len() as u64, "query")?;
        }
        ALL_TEXT_BYTES.check((self.result.dictionary().text_len() + text.len()) as u64, "query")?;
        Ok((!pieces.is_empty()).then(|| self.result.intern(&text)))
    }

    fn growth(&self) -> (u64, u64) {
        (64, u64::MAX)
    }
}

pub fn string_agg(call: &Signature) -> Result<Aggregate> {
    let separator = match call.arguments.get(1).map(|separator| (separator.as_constant().flatten(), &separator.field)) {
        None => ",".into(),
        Some((text @ Some(_), field)) if field.ty == Type::String => field.text(text),
        Some(_) => return Err(call.refusal("needs a text in quotes as its separator")),
    };
    let text = call.arguments[0].clone();
    let text = if text.field.ty == Type::String { text } else { text.cast(Target::Varchar, false)? };
    let (field, result) = (text.field.clone(), Field::computed(Type::String));
    let (inputs, order) = call.ordered_inputs(text);
    Ok(Aggregate::new(call, StringAgg { field, result: result.clone(), separator, order }, inputs, result))
}
