//! Finds the boxes of a tree that is drawn in text, and which hangs beneath which.
//!
//! A box's first child is the next box with the same left edge. Its other children start on the same line as that one.

use std::collections::BTreeMap;

use cutoff_base::limits::PROFILE_OPERATORS;

use super::{Result, refusal};

const TOP_LEFT: [char; 2] = ['┌', '╭'];
const TOP_RIGHT: [char; 2] = ['┐', '╮'];
const BOTTOM_LEFT: [char; 2] = ['└', '╰'];
/// A side has the second where a line leaves it for another child.
const SIDES: [char; 2] = ['│', '├'];
const LINES_DOWN: [char; 3] = ['┬', '┰', '┒'];

#[derive(Default)]
pub struct Boxed {
    /// What is written in its top border.
    pub title: String,
    pub lines: Vec<String>,
    pub parent: Option<usize>,
    /// How many children its borders have lines to, at least.
    pub branches: usize,
    left: usize,
    right: usize,
}

#[derive(Default)]
struct Drawing {
    /// Each after its parent.
    boxes: Vec<Boxed>,
    /// By their left edges: the boxes that have not ended, and those that wait for their first child.
    open: BTreeMap<usize, usize>,
    waiting: BTreeMap<usize, usize>,
}

pub fn find(text: &str) -> Result<Vec<Boxed>> {
    let mut drawing = Drawing::default();
    for line in text.lines() {
        drawing.add_line(&Vec::from_iter(line.chars()))?;
    }
    match drawing.open.is_empty() {
        true => Ok(drawing.boxes),
        false => Err(broken()),
    }
}

fn broken() -> cutoff_base::Error {
    refusal(
        "Its boxes are cut off, or their lines were wrapped. Copy the whole plan from a wider window, or run EXPLAIN (ANALYZE, FORMAT JSON).",
    )
}

impl Drawing {
    fn add_line(&mut self, line: &[char]) -> Result<()> {
        // Some characters are two columns wide, so the column is counted apart from the place in the line.
        let (mut place, mut column) = (0, 0);
        let mut sibling = None;
        let mut unmet = self.open.len();
        while let Some(sign) = line.get(place) {
            let rest = &line[place + 1..];
            let inner = match self.open.get(&column) {
                Some(&own) => {
                    unmet -= 1;
                    let inner = self.continue_box(own, *sign, rest)?;
                    column = self.boxes[own].right;
                    inner + 1
                }
                None if TOP_LEFT.contains(sign) => {
                    let inner = rest.iter().position(|sign| TOP_RIGHT.contains(sign)).ok_or_else(broken)?;
                    let parent = self.waiting.remove(&column).or(sibling);
                    self.begin_box(&rest[..inner], column, parent)?;
                    sibling = parent;
                    column += inner + 1;
                    inner + 1
                }
                None => 0,
            };
            place += inner + 1;
            column += 1;
        }
        if unmet > 0 { Err(broken()) } else { Ok(()) }
    }

    fn begin_box(&mut self, border: &[char], left: usize, parent: Option<usize>) -> Result<()> {
        // The banners above a plan are boxes too.
        PROFILE_OPERATORS.check((self.boxes.len() as u64).saturating_sub(8), "profile")?;
        let title = String::from_iter(border.iter().filter(|sign| !('─'..='╿').contains(sign))).trim().to_owned();
        self.open.insert(left, self.boxes.len());
        self.boxes.push(Boxed { title, parent, left, right: left + border.len() + 1, ..Boxed::default() });
        Ok(())
    }

    /// Takes a box's part of a line, and says how many characters lie between its two sides.
    fn continue_box(&mut self, own: usize, first: char, rest: &[char]) -> Result<usize> {
        let boxed = &mut self.boxes[own];
        let width = boxed.right - boxed.left - 1;
        if BOTTOM_LEFT.contains(&first) {
            self.open.remove(&boxed.left);
            if rest.get(..width).ok_or_else(broken)?.iter().any(|sign| LINES_DOWN.contains(sign)) {
                boxed.branches += 1;
                self.waiting.insert(boxed.left, own);
            }
            return Ok(width);
        }
        let is_side = |&at: &usize| rest.get(at).is_some_and(|sign| SIDES.contains(sign));
        let inner = (0..=width).rev().find(is_side).filter(|_| SIDES.contains(&first)).ok_or_else(broken)?;
        // Wide characters bring the right side forward, and what is found at its usual place then belongs to a neighbour.
        let inner = if rest[0] == '│' { inner } else { (0..inner).find(is_side).unwrap_or(inner) };
        boxed.branches += usize::from(rest[inner] == '├');
        boxed.lines.push(String::from_iter(&rest[..inner]).trim_matches([' ', '│']).to_owned());
        Ok(inner)
    }
}
