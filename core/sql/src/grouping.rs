//! GROUP BY. ROLLUP and CUBE are short for grouping sets, and are spelt out as those.

use cutoff_base::limits::GROUPING_SETS;
use cutoff_base::prelude::*;
use cutoff_base::query::{Key, Query, Span};
use sqlparser::ast::{self, GroupByExpr, GroupByWithModifier};
use sqlparser::keywords::Keyword::{BY, CUBE, GROUP, GROUPING, ROLLUP, SETS};

use crate::Reader;
use crate::refusal::unsupported;

/// Places in the list of keys.
type Set = Vec<usize>;

/// The different keys that have been read so far.
struct Keys<'a> {
    reader: Reader<'a>,
    keys: Vec<Key>,
    span: Span,
}

impl Reader<'_> {
    pub fn group_by(self, written: &GroupByExpr, query: &mut Query) -> Result<()> {
        let mut keys = Keys { reader: self, keys: Vec::new(), span: Span::default() };
        let sets = match written {
            GroupByExpr::All(modifiers) if modifiers.is_empty() => {
                query.group_by = vec![Key::All];
                return Ok(());
            }
            GroupByExpr::Expressions(entries, modifiers) => match modifiers.as_slice() {
                [] => entries.iter().try_fold(vec![Set::new()], |sets, entry| product(&sets, &keys.sets_of(entry)?))?,
                [GroupByWithModifier::Rollup] => rollup(&keys.units(entries.chunks(1))?),
                [GroupByWithModifier::Cube] => cube(&keys.units(entries.chunks(1))?)?,
                [other, ..] => return Err(unsupported(other)),
            },
            other => return Err(unsupported(other)),
        };
        let words = [GROUP, BY, ROLLUP, CUBE, GROUPING, SETS];
        query.spans.group_by = self.places.with_words(self.places.balanced(keys.span, 0), &words, &[]);
        let is_plain = sets.len() == 1
            && (!keys.keys.is_empty() || matches!(written, GroupByExpr::Expressions(entries, _) if entries.is_empty()));
        query.group_by = keys.keys;
        query.grouping_sets = if is_plain { Vec::new() } else { sets };
        Ok(())
    }
}

impl Keys<'_> {
    /// The sets that one entry of GROUP BY stands for.
    fn sets_of(&mut self, entry: &ast::Expr) -> Result<Vec<Set>> {
        match entry {
            ast::Expr::Rollup(units) => Ok(rollup(&self.units(units.iter().map(Vec::as_slice))?)),
            ast::Expr::Cube(units) => cube(&self.units(units.iter().map(Vec::as_slice))?),
            ast::Expr::GroupingSets(sets) => self.units(sets.iter().map(Vec::as_slice)),
            ast::Expr::Tuple(keys) => self.units([keys.as_slice()]),
            key => self.units([core::slice::from_ref(key)]),
        }
    }

    fn units<'e>(&mut self, units: impl IntoIterator<Item = &'e [ast::Expr]>) -> Result<Vec<Set>> {
        units.into_iter().map(|unit| unit.iter().map(|key| self.place_of(key)).collect()).collect()
    }

    fn place_of(&mut self, written: &ast::Expr) -> Result<usize> {
        let (key, span) = self.reader.key("GROUP BY", written)?;
        self.span = self.span.with(span);
        Ok(self.keys.iter().position(|known| *known == key).unwrap_or_else(|| {
            self.keys.push(key);
            self.keys.len() - 1
        }))
    }
}

/// All the units, then all but the last, and so on down to none.
fn rollup(units: &[Set]) -> Vec<Set> {
    (0..=units.len()).rev().map(|kept| units[..kept].concat()).collect()
}

/// Every choice of units.
fn cube(units: &[Set]) -> Result<Vec<Set>> {
    units.iter().try_fold(vec![Set::new()], |sets, unit| product(&sets, &[unit.clone(), Set::new()]))
}

fn product(sets: &[Set], others: &[Set]) -> Result<Vec<Set>> {
    GROUPING_SETS.check(sets.len() as u64 * others.len() as u64, "sql")?;
    Ok(sets.iter().flat_map(|set| others.iter().map(move |other| [&set[..], other].concat())).collect())
}
