//! A plan as PostgreSQL and MySQL print it: a line for each operator, indented beneath the one that reads it.
//!
//! ```text
//! Hash Join  (cost=…) (actual time=0.3..9.0 rows=450 loops=1)
//!   Hash Cond: (o.day = d.day)
//!   ->  Seq Scan on orders o  (cost=…) (actual time=0.0..0.1 rows=30 loops=2)
//! ```

use super::frame::Line;
use super::listing::Entry;

/// What an operator did. All but its loops are means over those.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub rows: f64,
    pub loops: f64,
    pub estimated_rows: Option<f64>,
    /// Until its last row, with the time of its children.
    pub ms: Option<f64>,
}

impl Counts {
    pub fn total(self) -> f64 {
        self.rows * self.loops
    }

    /// Gives an entry the totals over all loops.
    pub fn fill_in(self, entry: &mut Entry) {
        entry.loops = Some(self.loops);
        entry.whole_ms = self.ms.map(|ms| ms * self.loops);
        entry.operator.estimated_rows = self.estimated_rows.map(|rows| (rows * self.loops.max(1.0)).round() as u64);
    }
}

/// An operator's line as its title, without the arrow and the estimates, and the counts that end it.
pub fn counted(line: &str) -> Option<(&str, Counts)> {
    let line = line.trim_end();
    let (before, counts) = match line.strip_suffix("(never executed)") {
        Some(before) => (before, Counts::default()),
        None => {
            let (before, counts) = line.strip_suffix(')')?.rsplit_once("(actual")?;
            let (rows, loops) = (number_after(counts, "rows=")?, number_after(counts, "loops=")?);
            (before, Counts { rows, loops, estimated_rows: None, ms: number_after(counts, "..") })
        }
    };
    // MySQL may estimate rows and no cost.
    let (title, estimates) =
        before.rfind("(cost=").or(before.rfind("  (rows=")).map_or((before, ""), |at| before.split_at(at));
    let counts = Counts { estimated_rows: number_after(estimates, "rows="), ..counts };
    Some((title.trim().trim_start_matches("->").trim_start(), counts))
}

/// A space may have been lost where a line was wrapped, so a number ends at the first sign that it cannot have.
pub fn number_after(text: &str, name: &str) -> Option<f64> {
    let is_in_number = |sign: char| sign.is_ascii_digit() || ".e+-".contains(sign);
    let digits = text.split_once(name)?.1.trim_start().split(|sign| !is_in_number(sign)).next()?;
    digits.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

pub fn has_arrow(line: &str) -> bool {
    line.trim_start().starts_with("->")
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

/// Joins the lines that a terminal or a mail program has broken. They are known by an operator that lacks its end.
pub fn unwrapped(lines: Vec<Line>, has_counts: fn(&str) -> bool) -> Vec<Line> {
    let width_of = |text: &str| text.chars().count();
    let is_broken = |text: &str| has_counts(text) && counted(text).is_none();
    let broken = lines.iter().filter(|line| is_broken(&line.text));
    let Some(width) = broken.map(|line| width_of(&line.text)).max() else { return lines };
    let mut whole: Vec<Line> = Vec::new();
    let mut last_piece = 0;
    // Whether the last line is an operator's that lacks its end. Only the end of a long line is looked at again.
    let mut is_open = false;
    for line in lines {
        let piece = width_of(&line.text);
        let earlier = whole.last_mut().filter(|earlier| {
            let is_only_indent = last_piece == width && earlier.text.trim_start().is_empty();
            let is_full_detail = last_piece == width && !earlier.text.ends_with(')');
            is_only_indent || (is_open || is_full_detail) && !has_arrow(&line.text)
        });
        let starts_operator = has_counts(&line.text);
        match earlier {
            Some(earlier) => {
                // A space at the break may have been lost in copying.
                earlier.text += if last_piece < width { " " } else { "" };
                earlier.text += &line.text;
                is_open |= starts_operator;
            }
            None => {
                is_open = starts_operator;
                whole.push(line);
            }
        }
        is_open &= whole.last().is_some_and(|last| counted(end_of(&last.text)).is_none());
        last_piece = piece;
    }
    whole
}

/// Enough of a line's end to hold its counts.
fn end_of(line: &str) -> &str {
    &line[line.floor_char_boundary(line.len().saturating_sub(200))..]
}

/// The lines above the present one that are indented less, each with what is known of it.
pub struct Ancestors<T>(Vec<(usize, T)>);

impl<T: Copy> Ancestors<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// Moves on to a line with this indent, and gives its parent.
    pub fn parent_of(&mut self, indent: usize) -> Option<T> {
        self.0.retain(|&(above, _)| above < indent);
        self.0.last().map(|&(_, parent)| parent)
    }

    pub fn push(&mut self, indent: usize, own: T) {
        self.0.push((indent, own));
    }
}
