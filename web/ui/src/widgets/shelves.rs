//! Lays out pills in boxes, and boxes on titled shelves. Shelves stand side by side while there is room.

use super::{Area, Drawing, PILL_HEIGHT, area};

const TITLE: f64 = 24.0;
const FOOT: f64 = 40.0;
const PADDING: f64 = 4.0;
const BOX_GAP: f64 = 3.0;
const ROW: f64 = PILL_HEIGHT + PADDING;
const SHELF_GAP: (f64, f64) = (28.0, 72.0);
/// A box with more pills than this gets another column.
const MOST_ROWS: usize = 4;

/// What a shelf must hold at the step where it is fullest, so that nothing shifts during playback.
pub struct Contents {
    /// The pills in each box.
    pub boxes: Vec<usize>,
    /// That of its title and its count.
    pub least_width: f64,
}

#[derive(Clone)]
pub struct Shelf {
    pub at: Area,
    pub boxes: Vec<Area>,
    pill_width: f64,
}

impl Shelf {
    fn new(contents: &Contents, pill_width: f64, rows: usize, room: f64) -> Self {
        let column = pill_width + PADDING;
        let most_columns = ((room - PADDING) / column).max(1.0) as usize;
        let (mut x, mut y, mut boxes) = (0.0, TITLE, Vec::<Area>::new());
        let bottom = |boxes: &[Area]| boxes.iter().map(|at| at.bottom()).fold(TITLE + rows as f64 * ROW, f64::max);
        for &pills in &contents.boxes {
            let columns = pills.div_ceil(rows).clamp(1, most_columns);
            let (width, height) = (columns as f64 * column, pills.div_ceil(columns).max(rows) as f64 * ROW);
            if x > 0.0 && x + width + PADDING > room {
                x = 0.0;
                y = bottom(&boxes) + BOX_GAP;
            }
            boxes.push(area(x, y, width + PADDING, height + PADDING));
            x += width + PADDING + BOX_GAP;
        }
        let width = boxes.iter().map(|at| at.right()).fold(contents.least_width.min(room), f64::max);
        Self { at: area(0.0, 0.0, width, bottom(&boxes) + FOOT), boxes, pill_width }
    }

    fn shift(&mut self, x: f64, y: f64) {
        for at in self.boxes.iter_mut().chain([&mut self.at]) {
            at.x += x;
            at.y += y;
        }
    }

    /// The place of a pill in a box. They fill it a column at a time.
    pub fn slot(&self, within: usize, place: usize) -> Area {
        let at = self.boxes[within];
        let rows = ((at.height - PADDING) / ROW).round() as usize;
        let (column, row) = ((place / rows) as f64, (place % rows) as f64);
        area(
            at.x + PADDING + column * (self.pill_width + PADDING),
            at.y + PADDING + row * ROW,
            self.pill_width,
            PILL_HEIGHT,
        )
    }

    /// Its title above, and a large number with its unit beneath.
    pub fn caption(&self, drawing: &mut Drawing, title: &str, tone: &str, number: &str, unit: &str) {
        drawing.text("title", (self.at.x, self.at.y + 13.0), title);
        drawing.count((self.at.x, self.at.bottom() - 8.0), tone, number, unit);
    }
}

/// A shelf for each of the contents that are given. Pills are widened as far as one line has room for.
pub fn shelves<const N: usize>(contents: [Option<Contents>; N], least_pill: f64, width: f64) -> [Option<Shelf>; N] {
    let largest = contents.iter().flatten().flat_map(|contents| &contents.boxes).copied();
    let first_box = contents.iter().flatten().next().and_then(|first| first.boxes.iter().copied().max());
    let rows = first_box.unwrap_or_default().max(largest.max().unwrap_or_default().min(3)).clamp(1, MOST_ROWS);
    let built = |extra: f64| {
        contents.each_ref().map(|contents| Some(Shelf::new(contents.as_ref()?, least_pill + extra, rows, width)))
    };
    let spare = |shelves: &[Option<Shelf>]| {
        width + SHELF_GAP.0 - shelves.iter().flatten().map(|shelf| shelf.at.width + SHELF_GAP.0).sum::<f64>()
    };
    let mut shelves = [12.0, 8.0, 4.0].into_iter().map(built).find(|own| spare(own) >= 0.0).unwrap_or(built(0.0));
    let gaps = shelves.iter().flatten().count().saturating_sub(1).max(1);
    let gap = (SHELF_GAP.0 + spare(&shelves).max(0.0) / gaps as f64).min(SHELF_GAP.1);
    let (mut x, mut y, mut bottom) = (0.0, 0.0, 0.0);
    for shelf in shelves.iter_mut().flatten() {
        if x > 0.0 && x + shelf.at.width > width + 0.5 {
            x = 0.0;
            y = bottom + 12.0;
        }
        shelf.shift(x, y);
        x += shelf.at.width + gap;
        bottom = shelf.at.bottom().max(bottom);
    }
    shelves
}

impl Drawing {
    /// An arrow between each two shelves that stand side by side. The drawing is made high enough for them all.
    pub fn connect(&mut self, shelves: &[&Option<Shelf>]) {
        let shelves = Vec::from_iter(shelves.iter().copied().flatten());
        self.height = shelves.iter().map(|shelf| shelf.at.bottom()).fold(0.0, f64::max);
        self.group("", &|drawing| {
            for pair in shelves.windows(2).filter(|pair| pair[0].at.y == pair[1].at.y) {
                let (from, to) = (pair[0], pair[1]);
                let left = from.boxes.iter().map(|at| at.right()).fold(from.at.x, f64::max);
                let y = to.boxes.first().map_or(to.at.centre().1, |first| first.centre().1);
                drawing.arrow("", (left + 6.0, y), (to.at.x - 6.0, y));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_pills_overlap_and_none_leaves_the_width() {
        let sizes = [vec![3, 1, 0, 48], vec![7], vec![2; 14]];
        for width in [280.0, 500.0, 660.0, 1_200.0] {
            let contents = sizes.clone().map(|boxes| Some(Contents { boxes, least_width: 120.0 }));
            let mut slots = Vec::new();
            for (shelf, boxes) in shelves(contents, 40.0, width).into_iter().flatten().zip(&sizes) {
                for (within, &pills) in boxes.iter().enumerate() {
                    slots.extend((0..pills).map(|place| shelf.slot(within, place)));
                }
            }
            for (index, one) in slots.iter().enumerate() {
                assert!(one.x >= 0.0 && one.right() <= width, "{one:?} at {width}");
                let is_apart = |other: &Area| (one.x - other.x).abs() >= 40.0 || (one.y - other.y).abs() >= PILL_HEIGHT;
                assert!(slots[..index].iter().all(is_apart), "{one:?} at {width}");
            }
        }
    }
}
