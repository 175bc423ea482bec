//! Some of a described table's values, known only by how many they are. Shares add up to the size of their union.

use libm::{expm1, log1p, round};

use crate::prelude::*;
use crate::table::{Described, Overlap, Strided, Table, Unions};

/// A table that has no rows, as it is dealt to some servers.
#[derive(Clone)]
pub struct Model {
    pub counts: Described,
    unions: Option<Rc<dyn Unions>>,
    servers: usize,
}

impl Model {
    /// `None` for a table that has rows.
    pub fn of(table: &Table, servers: usize) -> Option<Self> {
        Some(Self { counts: table.described?, unions: table.unions.clone(), servers })
    }

    pub(super) fn nothing(&self) -> Share {
        match &self.unions {
            Some(unions) => Share::Measured(Segments::none(unions, self.counts.overlap)),
            None => Share::Modelled(Extent { table: self.counts, extent: 0.0 }),
        }
    }

    /// All the values of one segment.
    pub(super) fn segment(&self, number: usize) -> Share {
        match self.nothing() {
            Share::Modelled(none) => Share::Modelled(none.with_count(self.counts.per_segment as u64)),
            Share::Measured(none) => {
                let own = Strided { first: number, stride: self.servers, count: 1 };
                Share::Measured(Segments { count: none.values_in(own), held: vec![own], ..none })
            }
        }
    }
}

#[derive(Clone)]
pub(super) enum Share {
    Modelled(Extent),
    Measured(Segments),
}

impl Share {
    pub fn count(&self) -> u64 {
        match self {
            Self::Modelled(own) => own.count(),
            Self::Measured(own) => own.count,
        }
    }

    /// Both are of one table, and so of one kind.
    pub fn add(&mut self, other: &Self) {
        match (self, other) {
            (Self::Modelled(own), Self::Modelled(other)) => own.extent += other.extent,
            (Self::Measured(own), Self::Measured(other)) => own.add(other),
            _ => {}
        }
    }

    /// Leaves at most `most` values.
    pub fn cap(&mut self, most: u64) {
        match self {
            Self::Modelled(own) if own.count() > most => *own = own.with_count(most),
            Self::Modelled(_) => {}
            Self::Measured(own) => own.count = own.count.min(most),
        }
    }

    pub fn emptied(&self) -> Self {
        match self {
            Self::Modelled(own) => Self::Modelled(Extent { extent: 0.0, ..*own }),
            Self::Measured(own) => Self::Measured(Segments::none(&own.unions, own.overlap)),
        }
    }
}

/// A share of a table that has only counts. The table's [`Overlap`] gives its size.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    table: Described,
    /// A measure that adds up in a union. In the even model a value is missing from a union if it is missing from each
    /// part, so this is the logarithm of that chance. In the others it is a number of segments.
    extent: f64,
}

impl Extent {
    /// The table's values, those of a segment, and what each segment after the first brings if they share all they can.
    fn sizes(self) -> (f64, f64, f64) {
        let (cardinality, per_segment) = (self.table.cardinality as f64, self.table.per_segment as f64);
        (cardinality, per_segment, (cardinality - per_segment) / (self.table.segments - 1).max(1) as f64)
    }

    fn count(self) -> u64 {
        let (cardinality, per_segment, new_in_each) = self.sizes();
        let count = match self.table.overlap {
            Overlap::Even => -cardinality * expm1(self.extent),
            Overlap::Most if self.extent > 1.0 => per_segment + new_in_each * (self.extent - 1.0),
            Overlap::Most | Overlap::Least => per_segment * self.extent,
        };
        round(count.min(cardinality)) as u64
    }

    /// The inverse of [`Self::count`].
    fn with_count(self, count: u64) -> Self {
        let (count, (cardinality, per_segment, new_in_each)) = (count as f64, self.sizes());
        let extent = match self.table.overlap {
            Overlap::Even => log1p(-(count / cardinality)),
            Overlap::Most if count > per_segment => 1.0 + (count - per_segment) / new_in_each,
            Overlap::Most | Overlap::Least => count / per_segment,
        };
        Self { extent, ..self }
    }
}

/// A share of a table that came as sketches. It is some real segments, and their union gives its size.
#[derive(Clone)]
pub(super) struct Segments {
    unions: Rc<dyn Unions>,
    overlap: Overlap,
    /// One for each server that it has segments of.
    held: Vec<Strided>,
    count: u64,
}

impl Segments {
    fn none(unions: &Rc<dyn Unions>, overlap: Overlap) -> Self {
        Self { unions: unions.clone(), overlap, held: Vec::new(), count: 0 }
    }
    fn values_in(&self, segments: Strided) -> u64 {
        let measured = self.unions.values_in(segments);
        round(match self.overlap {
            Overlap::Even => measured.estimate,
            Overlap::Least => measured.upper,
            Overlap::Most => measured.lower,
        }) as u64
    }

    /// A server's segments up to the last that is held, and those without values that follow it.
    fn consumed_by(&self, server: usize, servers: usize) -> usize {
        let own = self.held.iter().find(|own| own.first % servers == server);
        let held = own.map_or(0, |own| own.first / servers + own.count);
        let later = (server + held * servers..self.unions.segments()).step_by(servers);
        held + later.take_while(|&first| self.values_in(Strided { first, stride: servers, count: 1 }) == 0).count()
    }

    fn add(&mut self, other: &Self) {
        let mut measured = 0;
        for &added in &other.held {
            let is_same_server = |own: &Strided| own.first % own.stride == added.first % added.stride;
            let place = self.held.iter().position(is_same_server).unwrap_or_else(|| {
                self.held.push(Strided { count: 0, ..added });
                self.held.len() - 1
            });
            // A table with no values is never sent on, so there may be a gap before these.
            let own = &mut self.held[place];
            own.count = own.count.max(added.first.saturating_sub(own.first) / own.stride + added.count);
            measured = measured.max(self.values_in(self.held[place]));
        }
        // Servers take turns, so together they have consumed about the first so many of the table's segments.
        if let [Strided { stride: servers, .. }, _, ..] = self.held[..] {
            let count = (0..servers).map(|server| self.consumed_by(server, servers)).sum();
            measured = measured.max(self.values_in(Strided { first: 0, stride: 1, count }));
        }
        // A share that was capped has only some of its segments' values.
        let is_capped = other.held.iter().any(|&added| other.count < self.values_in(added));
        let most = if is_capped { self.count + other.count } else { u64::MAX };
        self.count = measured.min(most).max(self.count).max(other.count);
    }
}
