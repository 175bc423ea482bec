//! While there are few groups, a batch is first summed for each of them in one word.
//!
//! An exact sum has 128 bits, a count and a check for long decimals. That work is then done once for each group, and not
//! once for each row. The rows are counted once for all the aggregates.

use crate::batch::Vector;
use crate::lanes;
use crate::table::decimal::SCALED_BITS;

pub const FEW_GROUPS: usize = 32;

/// A batch whose groups are all numbered below [`FEW_GROUPS`].
pub struct FewGroups<'a> {
    /// The group of each row.
    pub groups: &'a [u32],
    /// The rows of each group.
    rows: Subtotals,
}

impl<'a> FewGroups<'a> {
    pub fn new(groups: &'a [u32]) -> Self {
        Self { groups, rows: Subtotals::of(groups, groups, |_| 1) }
    }

    /// For each group, the sum of its cells and their number. [`can_sum`] must hold of them.
    pub(super) fn subtotals(&self, cells: Option<&Vector>) -> impl Iterator<Item = (i64, u32)> {
        let sums = cells.map(|cells| Subtotals::of(self.groups, &cells.words, |word| word));
        (0..FEW_GROUPS)
            .map(move |group| (sums.as_ref().map_or(0, |sums| sums.of_group(group)), self.rows.of_group(group) as u32))
    }
}

/// Whether no cell is null or a spilled decimal, and no sum of them can overflow a word.
pub(super) fn can_sum(cells: &Vector) -> bool {
    !cells.has_nulls() && lanes::bits_needed(&cells.words) + cells.len().next_power_of_two().ilog2() <= SCALED_BITS
}

/// Four sums for each group, which rows take in turn. With one, a row would have to wait for the row before it.
struct Subtotals([[i64; 4]; FEW_GROUPS]);

impl Subtotals {
    #[inline(always)]
    fn of<Item: Copy>(groups: &[u32], items: &[Item], amount: impl Fn(Item) -> i64) -> Self {
        let mut sums = [[0; 4]; FEW_GROUPS];
        // The `%` changes no group: it lets the compiler drop the bounds check.
        let mut add = |turn: usize, group: u32, item: Item| sums[group as usize % FEW_GROUPS][turn] += amount(item);
        let ((group_fours, last_groups), (item_fours, last_items)) = (groups.as_chunks::<4>(), items.as_chunks::<4>());
        for place in 0..group_fours.len().min(item_fours.len()) {
            let (groups, items) = (group_fours[place], item_fours[place]);
            add(0, groups[0], items[0]);
            add(1, groups[1], items[1]);
            add(2, groups[2], items[2]);
            add(3, groups[3], items[3]);
        }
        last_groups.iter().zip(last_items).for_each(|(&group, &item)| add(0, group, item));
        Self(sums)
    }

    fn of_group(&self, group: usize) -> i64 {
        self.0[group].iter().sum()
    }
}
