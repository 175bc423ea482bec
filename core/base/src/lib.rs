//! What every part of Cutoff shares: values, tables, errors and the syntax tree.
//!
//! The SQL parser and the readers of files need only this crate, and so know nothing of the engine. Programs use
//! `cutoff-core`, which exports the few items here that are stable.

#![no_std]

extern crate alloc;

pub mod batch;
pub mod error;
pub mod file;
pub mod hash;
pub mod json;
pub mod limits;
pub mod profile;
pub mod query;
pub mod sort;
pub mod table;
pub mod text;
pub mod value;

pub use error::{Error, ErrorKind, Position};
pub use value::Value;

/// What nearly every module of a `no_std` crate imports.
pub mod prelude {
    pub use alloc::borrow::ToOwned;
    pub use alloc::boxed::Box;
    pub use alloc::rc::Rc;
    pub use alloc::string::{String, ToString};
    pub use alloc::vec::Vec;
    pub use alloc::{format, vec};

    pub use serde::{Deserialize, Serialize};

    pub use crate::error::{Error, ErrorKind, Result};
    pub use crate::sort::{SharedSort, inserted};
}
