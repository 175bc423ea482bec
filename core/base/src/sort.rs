//! A stable sort for lists whose sorting takes no noticeable time.
//!
//! The standard library compiles its sort anew for each type and comparison, at about 1 KB of the download each.
//! This one sorts positions through a `dyn` comparison, so all its callers share one copy.

use core::cmp::Ordering;

use crate::prelude::*;

pub trait SharedSort<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<Key: Ord>(&mut self, key: impl Fn(&T) -> Key) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> SharedSort<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_positions(self.len(), &|one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

/// Collects a `BTreeMap` or a `BTreeSet` an item at a time. `collect` would sort them first, with a copy of the sort.
pub fn inserted<Tree: Default + Extend<Item>, Item>(items: impl IntoIterator<Item = Item>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

fn sorted_positions(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..length);
    positions.sort_by(|&one, &other| compare(one, other));
    positions
}

/// Brings the item at `sources[place]` to each place, one cycle of the permutation at a time.
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] != start {
            let source = core::mem::replace(&mut sources[place], place);
            swap(place, source);
            place = source;
        }
        sources[place] = place;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn it_orders_as_the_standard_stable_sort_does() {
        for length in 0..200 {
            let mut items = Vec::from_iter((0..length).map(|place| (mix(length << 8 | place) % 20, place)));
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            items.order_by_key(|item| item.0);
            assert_eq!(items, expected);
        }
    }
}
