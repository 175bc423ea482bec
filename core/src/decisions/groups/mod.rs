//! Which groups may a server throw away? This is GROUP BY as Apache Pinot spreads it over segments, servers and a broker.
//!
//! Each segment is grouped by itself. Its server merges the *partial* groups of its segments, and the broker merges those
//! of the servers. None of them can hold every group, so each keeps only its best, as the [`rule`] says. But a key that
//! is sixth on every server may be first overall, and it never reaches the broker.
//!
//! There are two exact ways out. A server can *flush* its table and start again, which sends more. Or the broker can ask
//! in three [`rounds`], which takes longer.
//!
//! The [`operator`] reads the segments and hands them to the [`cluster`]. It also keeps the true groups, which no real
//! broker has, so that the [`verdict`] can say whether the answer is right.

mod bound;
mod cluster;
mod decision;
mod designs;
mod docs;
mod events;
mod operator;
mod picture;
mod report;
mod rounds;
mod rule;
mod search;
pub(crate) mod settings;
mod spec;
mod table;
mod verdict;
mod written;

pub use bound::Knowledge;
pub(crate) use decision::Trimming;
pub use events::*;
pub(crate) use operator::Trimmed;
pub use picture::{Amount, Fault, Line, Part, Picture, Reply};
pub use report::GroupReport;
pub use rule::{Clauses, Merging, Order, TrimOptions, TrimRule};
pub use settings::Mode;
pub(crate) use spec::Spec;
pub use written::{Asked, KEEP};
