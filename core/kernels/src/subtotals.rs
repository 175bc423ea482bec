//! While there are few groups, a batch is first summed for each of them in one word.
//!
//! An exact sum has a count, and checks for overflow and for long decimals. That work is then done once for each group, and not
//! once for each row. Summing a column counts the rows on the way, so `COUNT(*)` needs no pass of its own.

use core::cell::Cell;

use wide::i64x2;

use crate::lanes;
use crate::vector::Vector;

pub const FEW_GROUPS: usize = 32;

/// A batch whose groups are all numbered below [`FEW_GROUPS`].
pub struct FewGroups<'a> {
    /// The group of each row.
    pub groups: &'a [u32],
    /// The rows of each group, once they have been counted.
    rows: Cell<Option<[u32; FEW_GROUPS]>>,
}

impl<'a> FewGroups<'a> {
    pub fn new(groups: &'a [u32]) -> Self {
        Self { groups, rows: Cell::new(None) }
    }

    /// For each group, the sum of its cells and their number. [`can_sum`] must hold of them.
    pub fn subtotals(&self, cells: Option<&Vector>) -> [(i64, u32); FEW_GROUPS] {
        let subtotals = match (cells, self.rows.get()) {
            (Some(cells), _) => sum_and_count(self.groups, &cells.words, |word| word),
            (None, Some(rows)) => rows.map(|rows| (0, rows)),
            (None, None) => sum_and_count(self.groups, self.groups, |_| 0),
        };
        self.rows.set(Some(subtotals.map(|(_, rows)| rows)));
        subtotals
    }
}

/// Whether no cell is null, and no sum of them takes more than so many bits.
pub fn can_sum(cells: &Vector, bits: u32) -> bool {
    !cells.has_nulls() && lanes::bits_needed(&cells.words) + cells.len().next_power_of_two().ilog2() <= bits
}

/// A sum and a count are the two lanes of one addition.
#[inline(always)]
fn sum_and_count<Item: Copy>(groups: &[u32], items: &[Item], amount: impl Fn(Item) -> i64) -> [(i64, u32); FEW_GROUPS] {
    // Each group has four, which rows take in turn. With one, a row would have to wait for the row before it.
    let mut totals = [[i64x2::splat(0); 4]; FEW_GROUPS];
    // The `%` changes no group: it lets the compiler drop the bounds check.
    let mut add = |turn: usize, group: u32, item: Item| {
        totals[group as usize % FEW_GROUPS][turn] += i64x2::from_array([amount(item), 1]);
    };
    let ((group_fours, last_groups), (item_fours, last_items)) = (groups.as_chunks::<4>(), items.as_chunks::<4>());
    for (groups, items) in group_fours.iter().zip(item_fours) {
        (0..4).for_each(|turn| add(turn, groups[turn], items[turn]));
    }
    last_groups.iter().zip(last_items).for_each(|(&group, &item)| add(0, group, item));
    totals.map(|[first, second, third, fourth]| {
        let [sum, rows] = (first + second + third + fourth).to_array();
        (sum, rows as u32)
    })
}
