//! An aggregate over the frames of a window, without adding up each frame anew.
//!
//! A frame's start and end only move forward. So one *running* state can follow them, if it can remove the rows that
//! leave or none ever does. Otherwise a *segment tree* keeps the state of every run of 2, 4, 8 … rows, and any frame is
//! a few of those merged.

use core::ops::Range;

use hashbrown::HashMap;

use super::{Function, Row, Slide};
use crate::batch::Vector;
use crate::prelude::*;

pub trait Frames {
    /// Also says how many rows or states that took.
    fn value(&mut self, inputs: &[&Vector], frame: Range<usize>) -> Result<(Option<i64>, usize)>;

    fn bytes(&self) -> u64;
}

pub(super) fn of<F: Function>(function: Rc<F>, rows: usize, only_grow: bool, is_distinct: bool) -> Box<dyn Frames> {
    let running = Running {
        function,
        state: F::State::default(),
        held: 0..0,
        copies: is_distinct.then(HashMap::new),
        value: None,
    };
    match F::SLIDE {
        Slide::Merge(merge) if !only_grow => {
            Box::new(SegmentTree { running, merge, rows, nodes: Vec::new(), filled: 0, latest: HashMap::new() })
        }
        _ => Box::new(running),
    }
}

struct Running<F: Function> {
    function: Rc<F>,
    state: F::State,
    held: Range<usize>,
    /// With DISTINCT, how many of the held rows have each value.
    copies: Option<HashMap<i64, u32>>,
    /// That of the held rows, once it has been asked for. Peers share it.
    value: Option<Option<i64>>,
}

impl<F: Function> Running<F> {
    /// Counts a copy of a value in or out, and says whether it is the only one.
    fn is_only_copy(&mut self, word: i64, change: i32) -> bool {
        let Some(copies) = &mut self.copies else { return true };
        let count = copies.entry(word).or_default();
        let before = core::mem::replace(count, count.saturating_add_signed(change));
        before.min(*count) == 0
    }
}

impl<F: Function> Frames for Running<F> {
    fn value(&mut self, inputs: &[&Vector], frame: Range<usize>) -> Result<(Option<i64>, usize)> {
        if let Some(value) = self.value.filter(|_| frame == self.held) {
            return Ok((value, 1));
        }
        let moves_forward = (self.held.start..self.held.end).contains(&frame.start) && frame.end >= self.held.end;
        if !moves_forward || frame.start > self.held.start && !matches!(F::SLIDE, Slide::Remove(_)) {
            self.state = F::State::default();
            self.copies.iter_mut().for_each(|copies| *copies = HashMap::new());
            self.held = frame.start..frame.start;
        }
        let [leaving, coming] = [self.held.start..frame.start, self.held.end..frame.end];
        let work = 1 + leaving.len() + coming.len();
        let with_word = |number| Row { inputs, number }.word_for::<F>().map(|word| (word, Row { inputs, number }));
        for (word, _) in leaving.filter_map(with_word) {
            if let (true, Slide::Remove(remove)) = (self.is_only_copy(word, -1), F::SLIDE) {
                remove(&self.function, &mut self.state, word);
            }
        }
        for (word, row) in coming.filter_map(with_word) {
            if self.is_only_copy(word, 1) {
                self.function.add(&mut self.state, word, row);
            }
        }
        self.held = frame;
        Ok((*self.value.insert(self.function.value(&mut self.state)?), work))
    }

    fn bytes(&self) -> u64 {
        let (for_row, most) = self.function.growth();
        (for_row * self.held.len() as u64).min(most) + self.copies.as_ref().map_or(0, |copies| 16 * copies.len() as u64)
    }
}

/// Node `n` has the children `2n` and `2n + 1`, and row `r` is the leaf `rows + r`.
struct SegmentTree<F: Function> {
    running: Running<F>,
    merge: fn(&F, &mut F::State, &F::State),
    rows: usize,
    nodes: Vec<F::State>,
    /// The rows that have their leaves.
    filled: usize,
    /// With DISTINCT, only the latest row of each value keeps its leaf. If any row of a value is in the frame, that one is.
    latest: HashMap<i64, usize>,
}

impl<F: Function> SegmentTree<F> {
    fn set_leaf(&mut self, row: usize, state: F::State) {
        let mut node = self.rows + row;
        self.nodes[node] = state;
        while node > 1 {
            node /= 2;
            let mut both = self.nodes[2 * node].clone();
            (self.merge)(&self.running.function, &mut both, &self.nodes[2 * node + 1]);
            self.nodes[node] = both;
        }
    }

    fn fill(&mut self, row: Row) {
        let Some(word) = row.word_for::<F>() else { return };
        if self.running.copies.is_some()
            && let Some(earlier) = self.latest.insert(word, row.number)
        {
            self.set_leaf(earlier, F::State::default());
        }
        let mut state = F::State::default();
        self.running.function.add(&mut state, word, row);
        self.set_leaf(row.number, state);
    }

    /// Merges from both ends inwards, so that the rows stay in order.
    fn state_of(&self, frame: Range<usize>) -> F::State {
        let merge = |earlier: &mut F::State, later: &F::State| (self.merge)(&self.running.function, earlier, later);
        let (mut front, mut back) = (F::State::default(), F::State::default());
        let (mut start, mut end) = (self.rows + frame.start, self.rows + frame.end);
        while start < end {
            if start % 2 == 1 {
                merge(&mut front, &self.nodes[start]);
            }
            if end % 2 == 1 {
                let later = core::mem::replace(&mut back, self.nodes[end - 1].clone());
                merge(&mut back, &later);
            }
            (start, end) = (start.div_ceil(2), end / 2);
        }
        merge(&mut front, &back);
        front
    }
}

impl<F: Function> Frames for SegmentTree<F> {
    fn value(&mut self, inputs: &[&Vector], frame: Range<usize>) -> Result<(Option<i64>, usize)> {
        // An interval of months can move a frame's end back, past rows whose leaves later ones have taken.
        if frame.end < self.filled && self.running.copies.is_some() {
            return self.running.value(inputs, frame);
        }
        self.nodes.resize_with(2 * self.rows, F::State::default);
        let coming = self.filled..frame.end;
        let work = (1 + coming.len()) * (1 + self.rows.max(1).ilog2() as usize);
        coming.for_each(|number| self.fill(Row { inputs, number }));
        self.filled = self.filled.max(frame.end);
        Ok((self.running.function.value(&mut self.state_of(frame))?, work))
    }

    fn bytes(&self) -> u64 {
        2 * self.rows as u64 * (size_of::<F::State>() as u64 + self.running.function.growth().0)
            + 24 * self.latest.len() as u64
    }
}
