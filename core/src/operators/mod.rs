//! The textbook operators. Each has a `Spec`, which is what the planner tells it, and implements `exec::Operator`.
//!
//! DISTINCT and the window that streams are each one with their rule, and so are among the [decisions](crate::decisions).

pub(crate) mod filter;
pub mod followed;
pub mod group;
pub mod hash_join;
pub mod limit;
pub(crate) mod project;
pub mod runtime_filter;
pub mod scan;
pub mod sort;
pub(crate) mod sorted_window;
pub(crate) mod store;
pub(crate) mod union;
