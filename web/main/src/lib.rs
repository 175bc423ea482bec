//! The module that the page, its workers and Node.js each make an instance of.
//!
//! The front end and the engine both read scenarios and traces. Linked together, that code is fetched and compiled once.

use cutoff_engine as _;
use cutoff_ui as _;
