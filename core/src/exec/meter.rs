//! Keeps a run's real memory under the limit.

use crate::batch::Vector;
use crate::limits::RUN_BYTES;
use crate::prelude::*;

#[derive(Default)]
pub struct Meter {
    held: u64,
    /// The largest buffer that can still double.
    largest: u64,
}

impl Meter {
    pub fn add_fixed(&mut self, bytes: u64) {
        self.held += bytes;
    }

    pub fn add_growing(&mut self, bytes: u64) {
        self.held += bytes;
        self.largest = self.largest.max(bytes);
    }

    pub fn add<T>(&mut self, buffer: &Vec<T>) {
        self.add_growing(buffer.capacity() as u64 * size_of::<T>() as u64);
    }

    pub fn add_vector(&mut self, vector: &Vector) {
        self.add_growing(vector.words.capacity() as u64 * 8 + vector.nulls.capacity() as u64);
    }

    pub fn add_set(&mut self, set: &super::RowSet) {
        set.bytes().into_iter().for_each(|bytes| self.add_growing(bytes));
    }

    pub fn held(&self) -> u64 {
        self.held
    }

    /// Refuses to go on if the next doubling of a buffer would pass the limit.
    pub fn check(&self) -> Result<()> {
        if self.held + self.largest < RUN_BYTES {
            return Ok(());
        }
        let message =
            "The run would pass the limit of 2 GiB of memory. Add a LIMIT or a filter, or select fewer columns.";
        Err(Error::new(ErrorKind::Limit, "query", message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_buffer_that_would_double_past_the_limit_stops_the_run() {
        let mut meter = Meter::default();
        meter.add_fixed(1 << 30);
        meter.add_growing(1 << 28);
        assert!(meter.check().is_ok());
        meter.add_growing(1 << 29);
        assert!(meter.check().is_err_and(|error| error.message.contains("2 GiB")));
    }
}
