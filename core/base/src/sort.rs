//! A stable sort for short lists, and for those whose items are slow to compare anyway.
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
        let mut sources = Vec::from_iter(0..self.len() as u32);
        sort_places(&mut sources, &|one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

/// Collects a `BTreeMap` or a `BTreeSet` an item at a time. `collect` would sort them first, with a copy of the sort.
pub fn inserted<Tree: Default + Extend<Item>, Item>(items: impl IntoIterator<Item = Item>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

/// Sorts the places of some items, by a comparison of the items at two places.
#[inline(never)]
pub fn sort_places(places: &mut [u32], compare: &dyn Fn(usize, usize) -> Ordering) {
    places.sort_by(|&one, &other| compare(one as usize, other as usize));
}

/// Brings the item at `sources[place]` to each place, one cycle of the permutation at a time.
fn permute(mut sources: Vec<u32>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        while sources[place] as usize != start {
            let source = core::mem::replace(&mut sources[place], place as u32) as usize;
            swap(place, source);
            place = source;
        }
        sources[place] = place as u32;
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
