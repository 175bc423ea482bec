//! SVG that is laid out in code for the width that it is given, so that text keeps its size.

use std::fmt::Write;
use std::rc::Rc;

use yew::html::{onclick, onkeydown};
use yew::prelude::*;
use yew::virtual_dom::VTag;

pub type Point = (f64, f64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

pub fn area(x: f64, y: f64, width: f64, height: f64) -> Area {
    Area { x, y, width: width.max(0.0), height: height.max(0.0) }
}

impl Area {
    pub fn right(self) -> f64 {
        self.x + self.width
    }

    pub fn bottom(self) -> f64 {
        self.y + self.height
    }

    pub fn centre(self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// The part between two shares of the width.
    pub fn part(self, from: f64, to: f64) -> Self {
        let (from, to) = (from.clamp(0.0, 1.0), to.clamp(0.0, 1.0));
        area(self.x + from * self.width, self.y, (to - from) * self.width, self.height)
    }

    /// A strip of the full width, `top` below the top.
    pub fn strip(self, top: f64, height: f64) -> Self {
        area(self.x, self.y + top, self.width, height)
    }
}

/// About how wide a label is drawn.
pub fn text_width(text: &str) -> f64 {
    6.7 * text.chars().count() as f64
}

/// How much wider than that a bold label can be.
pub const BOLD: f64 = 1.24;

/// As much of a label as fits.
pub fn clipped(text: &str, width: f64) -> String {
    let room = (width / text_width("x")) as usize;
    if text.chars().count() <= room {
        text.to_owned()
    } else {
        text.chars().take(room.saturating_sub(1)).chain(['…']).collect()
    }
}

/// The `d` attribute of a path.
#[derive(Clone, Default)]
pub struct Path(String);

impl Path {
    pub fn step(&mut self, command: char, points: &[Point]) -> &mut Self {
        self.0.push(command);
        for &(x, y) in points {
            let _ = write!(self.0, "{} {} ", tenths(x), tenths(y));
        }
        self
    }

    pub fn through(points: &[Point]) -> Self {
        let mut path = Self::default();
        if !points.is_empty() {
            path.step('M', points);
        }
        path
    }

    pub fn rect(&mut self, at: Area) {
        self.step('M', &[(at.x, at.y), (at.right(), at.y), (at.right(), at.bottom()), (at.x, at.bottom())])
            .step('z', &[]);
    }

    /// With round caps, a dot as wide as the stroke.
    pub fn dot(&mut self, at: Point) {
        self.step('M', &[at]).step('l', &[(0.0, 0.0)]);
    }

    pub fn cross(&mut self, (x, y): Point, reach: f64) {
        self.step('M', &[(x - reach, y - reach), (x + reach, y + reach)])
            .step('M', &[(x - reach, y + reach), (x + reach, y - reach)]);
    }
}

fn tenths(number: f64) -> f64 {
    if number.is_finite() { (number * 10.0).round() / 10.0 } else { 0.0 }
}

/// How a legend shows a kind of shape, with the shape's class.
#[derive(Clone, Copy)]
pub enum Swatch<'a> {
    Line(&'a str),
    Box(&'static str),
    Dot(&'static str),
    Stroke(&'static str),
    Cross(&'static str),
    None,
}

/// Shapes in the order in which they are painted. Styles come from their classes; see `www/styles/drawing.css`.
#[derive(Default)]
pub struct Drawing {
    shapes: Vec<VTag>,
    pub height: f64,
    /// Only if it needs more than it was given. It then scrolls.
    pub width: f64,
}

impl Drawing {
    fn add(&mut self, tag: &'static str, class: &str, numbers: &[(&'static str, f64)]) -> &mut VTag {
        let mut shape = VTag::new(tag);
        shape.add_attribute("class", class.to_owned());
        numbers.iter().for_each(|&(name, number)| shape.add_attribute(name, tenths(number).to_string()));
        self.shapes.push_mut(shape)
    }

    pub fn rect(&mut self, class: &str, at: Area, radius: f64) {
        self.add(
            "rect",
            class,
            &[("x", at.x), ("y", at.y), ("width", at.width), ("height", at.height), ("rx", radius)],
        );
    }

    pub fn circle(&mut self, class: &str, (x, y): Point, radius: f64) {
        self.add("circle", class, &[("cx", x), ("cy", y), ("r", radius)]);
    }

    pub fn path(&mut self, class: &str, path: Path) {
        self.add("path", class, &[]).add_attribute("d", path.0);
    }

    pub fn line(&mut self, class: &str, from: Point, to: Point) {
        self.path(class, Path::through(&[from, to]));
    }

    pub fn cross(&mut self, class: &str, at: Point, reach: f64) {
        let mut cross = Path::default();
        cross.cross(at, reach);
        self.path(class, cross);
    }

    /// A key to the shapes, which flows from the top left of `at` and wraps. Returns where it ends.
    pub fn legend(&mut self, at: Area, entries: &[(Swatch, &str)]) -> f64 {
        let (mut x, mut y) = (at.x, at.y + 9.0);
        for &(swatch, label) in entries {
            let indent = if matches!(swatch, Swatch::None) { 0.0 } else { 16.0 };
            if x > at.x && x + indent + text_width(label) > at.right() + 8.0 {
                x = at.x;
                y += 18.0;
            }
            match swatch {
                Swatch::Box(class) => self.rect(class, area(x + 0.5, y - 5.5, 11.0, 11.0), 3.0),
                Swatch::Dot(class) => self.circle(class, (x + 6.0, y), 5.0),
                Swatch::Stroke(class) => self.line(class, (x + 6.0, y - 7.0), (x + 6.0, y + 7.0)),
                Swatch::Line(class) => self.line(class, (x, y), (x + 13.0, y)),
                Swatch::Cross(class) => self.cross(class, (x + 6.0, y), 4.0),
                Swatch::None => {}
            }
            self.text("", (x + indent, y + 4.0), label);
            x += indent + text_width(label) + 12.0;
        }
        y + 9.0
    }

    /// Text whose baseline starts at the point, unless the class has `mid` or `end`.
    pub fn text(&mut self, class: &str, (x, y): Point, text: &str) {
        self.add("text", class, &[("x", x), ("y", y)]).add_child(text.into());
    }

    /// Text in the middle of an area, if it fits.
    pub fn label(&mut self, class: &str, at: Area, text: &str) {
        if text_width(text) <= at.width && at.height >= 13.0 {
            self.text(&format!("mid {class}"), (at.centre().0, at.centre().1 + 4.0), text);
        }
    }

    /// A title, and under it a large number with its unit.
    pub fn heading(&mut self, at: Area, title: &str, class: &str, number: &str, unit: &str) {
        self.text("title", (at.x, at.y + 12.0), title);
        self.count((at.x, at.y + 38.0), class, number, unit);
    }

    /// A large number with its unit, on a baseline.
    pub fn count(&mut self, (x, y): Point, class: &str, number: &str, unit: &str) {
        let mut parts = Self::default();
        parts.add("tspan", &format!("big {class}"), &[]).add_child(number.into());
        parts.add("tspan", "", &[("dx", 3.0)]).add_child(format!(" {unit}").into());
        self.add("text", "", &[("x", x), ("y", y)]).add_children(parts.into_nodes());
    }

    /// An arrow that points right or down.
    pub fn arrow(&mut self, class: &str, from: Point, (x, y): Point) {
        let head = if y > from.1 {
            [(x - 4.0, y - 6.0), (x, y), (x + 4.0, y - 6.0)]
        } else {
            [(x - 6.0, y - 4.0), (x, y), (x - 6.0, y + 4.0)]
        };
        let mut path = Path::through(&[from, (x, y)]);
        path.step('M', &head);
        self.path(&format!("arrow {class}"), path);
    }

    /// Shapes that belong together. A shape that should glide between steps needs a group whose size does not change.
    pub fn group(&mut self, class: &str, draw: &dyn Fn(&mut Self)) -> &mut VTag {
        let mut inner = Self::default();
        draw(&mut inner);
        let group = self.add("g", class, &[]);
        group.add_children(inner.into_nodes());
        group
    }

    /// A group that is drawn around the origin and then shifted.
    pub fn moved(&mut self, class: &str, (x, y): Point, draw: &dyn Fn(&mut Self)) -> &mut VTag {
        let group = self.group(class, draw);
        group.add_attribute("transform", format!("translate({} {})", tenths(x), tenths(y)));
        group
    }

    /// Places another drawing, which keeps its own coordinates.
    pub fn put(&mut self, other: Self, at: Point) {
        self.height = self.height.max(at.1 + other.height);
        self.moved("", at, &|_| {}).add_children(other.into_nodes());
    }

    /// Places another drawing beneath all that is here.
    pub fn stack(&mut self, other: Self) {
        const GAP: f64 = 12.0;
        self.put(other, (0.0, if self.height > 0.0 { self.height + GAP } else { 0.0 }));
    }

    /// A token that travels once each time `step` changes, and fades.
    pub fn travel(&mut self, step: usize, class: &str, label: &str, from: Point, to: Point) {
        self.group("token", &|outer| {
            let token = outer.group("travel", &|token| {
                let width = text_width(label) + 14.0;
                let at = area(to.0 - width / 2.0, to.1 - 11.0, width, 22.0);
                token.rect(class, at, 5.0);
                token.label("inverse", at, label);
            });
            token.add_attribute("transform", format!("translate({} {})", tenths(from.0 - to.0), tenths(from.1 - to.1)));
            token.key = Some(step.into());
        });
    }

    /// Shapes that flare up each time `step` changes.
    pub fn pulse(&mut self, step: usize, draw: &dyn Fn(&mut Self)) {
        self.group("", &|outer| outer.group("pulse", draw).key = Some(step.into()));
    }

    /// Shapes that act as a button. In a group of buttons alone, each keeps the focus while others come and go.
    pub fn button(&mut self, label: &str, pressed: bool, act: Callback<()>, draw: &dyn Fn(&mut Self)) {
        let group = self.group("pick", &|drawing| {
            drawing.add("title", "", &[]).add_child(label.into());
            draw(drawing);
        });
        for (name, value) in [("role", "button"), ("tabindex", "0"), ("aria-pressed", &pressed.to_string())] {
            group.add_attribute(name, value.to_owned());
        }
        group.key = Some(label.into());
        group.add_listener(Rc::new(onclick::Wrapper::new(act.reform(|_| ()))));
        group.add_listener(Rc::new(onkeydown::Wrapper::new(Callback::from(move |event: KeyboardEvent| {
            if matches!(event.key().as_str(), "Enter" | " ") {
                event.prevent_default();
                act.emit(());
            }
        }))));
    }

    pub(super) fn into_nodes(self) -> Vec<Html> {
        self.shapes.into_iter().map(Html::from).collect()
    }
}
