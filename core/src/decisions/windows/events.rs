//! What a window tells the page: before the run, at each watermark and at the end.

use super::Version;
use crate::prelude::*;

/// Keys are numbered as they first arrive, and dealt to this many lanes for the picture.
pub const LANES: usize = 8;
/// The picture cuts the buffered rowtimes into this many equal spans.
pub const BINS: usize = 12;
/// A stream of at most this many rows records each of them.
pub const DETAILED_ROWS: u64 = 64;

/// What is known of the outermost streaming window before it runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The version whose rows are the result and, in a race, the other one.
    pub versions: Vec<Version>,
    /// The text of the user's rule, which is [`Version::Written`].
    pub rule: Option<String>,
    /// How many run in parallel.
    pub instances: u32,
    /// The column that orders it.
    pub rowtime: String,
    /// Whether that is a time, and not a plain number.
    pub is_timestamp: bool,
    /// Their names in the result.
    pub aggregates: Vec<String>,
    /// State operations a second, for each instance. 0 is unlimited.
    pub budget: u64,
}

/// Summed over the instances. Times are milliseconds on the virtual clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Counters {
    /// Those at the end of input too.
    pub timers_fired: u64,
    /// Firings that emitted no row.
    pub fired_idle: u64,
    /// The timers that are set now.
    pub timers_stored: u64,
    /// The most that were set at once.
    pub most_timers_stored: u64,
    /// Buffered rowtimes that firings have looked at.
    pub entries_walked: u64,
    /// Of a walked rowtime with the watermark, and in sorting those that are due. The timer queue's are not counted.
    pub comparisons: u64,
    /// Of state.
    pub reads: u64,
    /// Of state.
    pub writes: u64,
    /// The rows that wait now.
    pub buffered: u64,
    /// The most that waited at once.
    pub most_buffered: u64,
    /// The rows that have left with their aggregates.
    pub emitted: u64,
    /// Rows that were still buffered after a watermark at or above their rowtime. Each counts when it is emitted.
    pub held_back: u64,
    /// The time from arrival to emission, summed over those rows.
    pub total_wait: u64,
    /// The longest such time.
    pub longest_wait: u64,
    /// How far the slowest instance is behind the clock.
    pub lag: u64,
    /// How far it was behind when the latest watermark came, before that watermark's own timers.
    pub backlog: u64,
}

impl Counters {
    pub(super) fn record_buffered(&mut self) {
        self.buffered += 1;
        self.most_buffered = self.most_buffered.max(self.buffered);
    }

    pub(super) fn record_emitted(&mut self, waited: u64) {
        self.buffered -= 1;
        self.emitted += 1;
        self.total_wait = self.total_wait.saturating_add(waited);
        self.longest_wait = self.longest_wait.max(waited);
    }

    pub(super) fn record_timers_set(&mut self, timers: u64) {
        self.timers_stored += timers;
        self.most_timers_stored = self.most_timers_stored.max(self.timers_stored);
    }

    /// State reads and writes together.
    pub fn operations(&self) -> u64 {
        self.reads + self.writes
    }

    /// For each emitted row.
    pub fn mean_wait(&self) -> u64 {
        self.total_wait / self.emitted.max(1)
    }
}

/// The stream so far, which is the same for both versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stream {
    /// Those that have arrived, late ones too.
    pub rows: u64,
    /// The different keys among them.
    pub keys: u64,
    /// The rows that were dropped.
    pub late: u64,
    /// The least bounded delay that keeps every row, if the present watermarks may not.
    pub delay_to_keep_all: Option<u64>,
    /// Those that advanced, and the end of input.
    pub watermarks: u64,
    /// The latest one.
    pub watermark: i64,
    /// The earliest rowtime so far.
    pub lowest: i64,
    /// The latest rowtime so far.
    pub highest: i64,
    /// The virtual clock, in milliseconds.
    pub clock: i64,
}

/// The counts of the keys that one lane of the drawing shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// Firings that emitted no row.
    pub fired_idle: u64,
    /// The rows that have left.
    pub emitted: u64,
}

/// One version's state after a step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Side {
    /// Over all keys.
    pub counters: Counters,
    /// For each lane.
    pub lanes: Vec<Lane>,
    /// A bit for each of the first 64 rows, set once it is emitted.
    pub emitted_rows: u64,
    /// On a stream that records each row, the lane and time of each timer that is set.
    pub timers: Vec<(usize, i64)>,
    /// A sum of hashes of the rows emitted, with their aggregates.
    pub digest: u64,
}

/// The key that the page follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Followed {
    /// Its newest few rowtimes in time order, each with its number of rows.
    pub buffer: Vec<(i64, u32)>,
    /// Whether the buffer has older rowtimes too.
    pub has_more: bool,
    /// Each aggregate's running value, as text.
    pub accumulators: Vec<String>,
}

/// What reached the window in one step.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Action {
    /// One row arrived.
    Row {
        /// Its key's number, in order of arrival.
        key: u32,
        /// Its rowtime.
        time: i64,
        /// Whether it was dropped.
        is_late: bool,
    },
    /// A batch of rows arrived.
    Rows,
    /// The watermark advanced, and timers fired.
    Watermark,
    /// The end of input, which is the highest watermark.
    End,
}

/// One step of the window, with the state that it left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    /// What happened.
    pub action: Action,
    /// The stream afterwards.
    pub stream: Stream,
    /// In the order of [`Outline::versions`].
    pub sides: Vec<Side>,
    /// Each lane's late rows so far.
    pub late: Vec<u64>,
    /// The rows buffered now in each lane, from the watermark or the lowest rowtime to the highest. A large buffer is sampled.
    pub density: Vec<[u32; BINS]>,
    /// The key that the page follows, once that has come.
    pub followed: Option<Followed>,
    /// The last timer that the user's rule has set.
    pub last_set: Option<TimerSet>,
    /// The earliest rowtime that is still buffered although the watermark has reached it. A large buffer is sampled.
    pub overdue: Option<i64>,
}

/// What the user's rule was told, what it gave, and the time of the timer that came of it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimerSet {
    /// The row's.
    pub rowtime: i64,
    /// The latest one then.
    pub watermark: i64,
    /// What the rule gave.
    pub answer: i64,
    /// When the timer fires.
    pub time: i64,
}

/// What the outermost streaming window came to.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    /// The whole stream.
    pub stream: Stream,
    /// Those of the version whose rows are the result.
    pub counters: Counters,
    /// The aggregates whose integer sum wrapped.
    pub wrapped: Vec<String>,
    /// The first few keys and the followed one, by number.
    pub key_names: Vec<(u32, String)>,
    /// The heap that state and timers held at their largest.
    pub bytes: u64,
    /// The window as the run left it, if anything reached it. LIMIT can stop it between two steps.
    pub last: Option<Step>,
}
