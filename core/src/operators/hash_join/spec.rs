//! What the planner tells a join.

use alloc::borrow::Cow;

use crate::batch::{Batch, Slot, Vector};
use crate::expr::Expr;
use crate::prelude::*;

/// Which rows a join returns. The probe side is the left one.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    /// Each pair that matches.
    Inner,
    /// Those, and each probe row that has no match.
    Left,
    /// Those, and each build row that has no match.
    Right,
    /// The pairs, and the rows of either side that have no match.
    Full,
    /// A left join for a scalar subquery. A second match is an error.
    Single,
    /// Each probe row that has a match, once: EXISTS and IN.
    Semi,
    /// Each probe row that has none: NOT EXISTS.
    Anti,
    /// Each probe row, with a column that says whether it has a match: EXISTS or IN within an expression.
    Mark,
}

impl Kind {
    /// Whether it returns columns of the build side.
    pub fn pairs(self) -> bool {
        !matches!(self, Self::Semi | Self::Anti | Self::Mark)
    }

    /// Whether build rows that nothing matched are returned too.
    pub fn keeps_unmatched_build_rows(self) -> bool {
        matches!(self, Self::Right | Self::Full)
    }

    /// Its name in a plan.
    pub fn title(self) -> &'static str {
        match self {
            Self::Inner => "Join",
            Self::Left => "Left join",
            Self::Right => "Right join",
            Self::Full => "Full join",
            Self::Single => "Single join",
            Self::Semi => "Semi join",
            Self::Anti => "Anti join",
            Self::Mark => "Mark join",
        }
    }
}

/// Two values that must be equal. They are words of one field.
pub struct Key {
    pub probe: Expr,
    pub build: Expr,
    pub null_matches_null: bool,
}

/// The column that a mark join adds.
pub struct Mark {
    pub slot: Slot,
    pub test: MarkTest,
}

/// IN is null, and not false, if a null might have been the match.
pub enum MarkTest {
    Exists,
    /// The join's only key is the comparison of IN.
    Key,
    /// The comparison of IN or ANY, made for each pair that matches.
    Pairs(Expr),
}

pub struct Spec {
    pub kind: Kind,
    /// The names of the build side's keys, and the SQL of the other conditions.
    pub on: Vec<String>,
    /// A cross join has none.
    pub keys: Vec<Key>,
    /// What a pair with equal keys must satisfy as well.
    pub condition: Option<Expr>,
    /// The parts of that by which its pairs can be searched for.
    pub ranges: Option<super::Ranges>,
    pub mark: Option<Mark>,
    /// The slots of each side that are read by the condition, the mark or something above this join.
    pub from_probe: Vec<Slot>,
    pub from_build: Vec<Slot>,
}

impl Spec {
    /// The words in a key: one for each part, and one more where null matches null. A cross join's is one zero.
    pub(super) fn key_width(&self) -> usize {
        self.keys.iter().map(|key| 1 + usize::from(key.null_matches_null)).sum::<usize>().max(1)
    }

    /// Whether every pair with equal keys is returned, and no row needs to know what became of its pairs.
    pub(super) fn is_plain(&self) -> bool {
        self.condition.is_none() && matches!(self.kind, Kind::Inner | Kind::Left)
    }

    /// A plain left join pairs a row that has no match with the row of nulls.
    pub(super) fn pads(&self) -> bool {
        self.is_plain() && self.kind == Kind::Left
    }

    /// Whether it is enough to know how many build rows have a probe row's key.
    pub(super) fn needs_no_pairs(&self) -> bool {
        !self.kind.pairs()
            && self.condition.is_none()
            && !matches!(self.mark, Some(Mark { test: MarkTest::Pairs(_), .. }))
    }

    pub(super) fn pack_keys<'a>(&self, side: fn(&Key) -> &Expr, batch: &'a Batch) -> Result<PackedKeys<'a>> {
        let width = self.key_width();
        if let ([key], 1) = (self.keys.as_slice(), width) {
            return Ok(match side(key).evaluate(batch)? {
                Cow::Borrowed(Vector { words, nulls }) => PackedKeys { words: words.into(), is_void: nulls.into() },
                Cow::Owned(Vector { words, nulls }) => PackedKeys { words: words.into(), is_void: nulls.into() },
            });
        }
        let (mut words, mut is_void) = (vec![0; batch.len * width], vec![false; batch.len]);
        // The flags of nulls follow all the parts.
        let mut flag_place = self.keys.len();
        for (place, key) in self.keys.iter().enumerate() {
            let cells = side(key).evaluate(batch)?;
            words.chunks_exact_mut(width).zip(&cells.words).for_each(|(row, &word)| row[place] = word);
            if key.null_matches_null {
                words
                    .chunks_exact_mut(width)
                    .zip(&cells.nulls)
                    .for_each(|(row, &is_null)| row[flag_place] = is_null.into());
                flag_place += 1;
            } else if cells.has_nulls() {
                is_void.iter_mut().zip(&cells.nulls).for_each(|(is_void, is_null)| *is_void |= is_null);
            }
        }
        Ok(PackedKeys { words: words.into(), is_void: is_void.into() })
    }
}

/// The keys of a batch's rows.
pub(super) struct PackedKeys<'a> {
    /// [`Spec::key_width`] words for each row.
    pub words: Cow<'a, [i64]>,
    /// For each row, whether its key has a null that matches nothing.
    pub is_void: Cow<'a, [bool]>,
}
