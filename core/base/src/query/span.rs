//! Where the pieces of a query are written.
//!
//! The parser gives each piece its bytes in the text. A query also travels as JSON, which has no spans, and one query
//! may be laid out in many ways. So each span has an id too, which depends only on the piece's place in the tree. A plan
//! or an error names a piece by that, and a [`Source`] turns it back into bytes of the text that is on the page.

use core::ops::Range;

use crate::error::Position;
use crate::prelude::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SpanId(pub u32);

#[derive(Clone, Copy, Debug, Default, Eq, Serialize, Deserialize)]
pub struct Span {
    /// In bytes. Both are 0 if the piece comes from no text.
    pub start: u32,
    pub end: u32,
    /// Given by [`Spanned::numbered`].
    pub id: SpanId,
}

/// Two queries are the same wherever they are written.
impl PartialEq for Span {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Self { start, end, id: SpanId::default() }
    }

    pub fn is_written(self) -> bool {
        self.end > 0
    }

    /// What the planner makes up has neither a text nor an id.
    pub fn is_of_a_piece(self) -> bool {
        self.is_written() || self.id != SpanId::default()
    }

    pub fn bytes(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The least span that covers both.
    pub fn with(self, other: Self) -> Self {
        match (self.is_written(), other.is_written()) {
            (true, true) => Self::new(self.start.min(other.start), self.end.max(other.end)),
            (true, false) => self,
            (false, _) => other,
        }
    }

    pub fn position_in(self, text: &str) -> Option<Position> {
        let before = text.get(..self.start as usize).filter(|_| self.is_written())?;
        let line = before.rsplit('\n').next().unwrap_or_default();
        Some(Position { line: before.matches('\n').count() as u64 + 1, column: line.chars().count() as u64 + 1 })
    }
}

/// A tree whose pieces have spans.
pub trait Spanned: Clone {
    /// Visits them in an order that depends only on the tree.
    fn each_span(&mut self, visit: &mut dyn FnMut(&mut Span));

    /// A copy in which each span has its id.
    fn numbered(&self) -> Self {
        let mut tree = self.clone();
        let mut ids = (1..).map(SpanId);
        tree.each_span(&mut |span| span.id = ids.next().unwrap_or_default());
        tree
    }

    /// In the order of their ids.
    fn spans(&self) -> Vec<Span> {
        let mut spans = Vec::new();
        self.numbered().each_span(&mut |span| spans.push(*span));
        spans
    }
}

/// A tree as it passes from the parser's module to another, in JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WithSpans<Tree> {
    tree: Tree,
    spans: Vec<(u32, u32)>,
}

impl<Tree: Spanned> WithSpans<Tree> {
    pub fn new(tree: Tree) -> Self {
        Self { spans: tree.spans().into_iter().map(|span| (span.start, span.end)).collect(), tree }
    }

    pub fn into_tree(mut self) -> Tree {
        let mut spans = self.spans.into_iter().map(|(start, end)| Span::new(start, end));
        self.tree.each_span(&mut |span| *span = spans.next().unwrap_or_default());
        self.tree
    }
}

/// A query's text, and where each of its pieces is.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub text: String,
    /// In the order of their ids, which start at 1.
    pub spans: Vec<Span>,
}

impl Source {
    pub fn span(&self, id: SpanId) -> Option<Span> {
        self.spans.get(id.0.checked_sub(1)? as usize).copied().filter(|span| span.is_written())
    }

    /// The same query after some other text.
    pub fn after(mut self, before: &str) -> Self {
        for span in self.spans.iter_mut().filter(|span| span.is_written()) {
            span.start += before.len() as u32;
            span.end += before.len() as u32;
        }
        Self { text: before.to_owned() + &self.text, ..self }
    }

    /// Gives an error about a piece of this query that piece's position here.
    pub fn locate(&self, error: Error) -> Error {
        let position = error.span.and_then(|span| self.span(span.id)?.position_in(&self.text));
        Error { position: position.or(error.position), ..error }
    }
}
