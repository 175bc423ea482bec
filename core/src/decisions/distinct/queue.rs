//! The workers of one server, and the bounded queue between them and the consumer.
//!
//! A worker scans a segment, enqueues its table, enqueues an end marker, and claims the next segment.
//! A full queue blocks it only once it has something to enqueue, so scans run ahead of the consumer.
//! In Pinot how far is a race. Here workers always get as far as they can, and blocked ones are served
//! in order, so tables reach the consumer in the order of their segments.

use alloc::collections::VecDeque;

use super::reader::Scanned;

enum Block {
    Table(Scanned),
    EndMarker,
}

pub(super) struct Queue {
    slots: u64,
    blocks: VecDeque<Block>,
    /// What each blocked worker is waiting to enqueue.
    blocked: VecDeque<Block>,
    idle_workers: u64,
    /// The modelled size of the tables in `blocks` and `blocked`.
    pub bytes: u64,
}

impl Queue {
    pub fn new(workers: u64, slots: u64) -> Self {
        Self { slots, blocks: VecDeque::new(), blocked: VecDeque::new(), idle_workers: workers, bytes: 0 }
    }

    /// Whether a worker is free to claim a segment.
    pub fn has_idle_worker(&self) -> bool {
        self.idle_workers > 0
    }

    /// Takes the table of a segment that an idle worker has scanned.
    pub fn offer(&mut self, scanned: Scanned) {
        self.idle_workers -= 1;
        self.bytes += scanned.table.bytes;
        self.blocked.push_back(Block::Table(scanned));
        self.admit();
    }

    /// The consumer's next table. End markers before it are taken and dropped.
    pub fn take(&mut self) -> Option<Scanned> {
        loop {
            let block = self.blocks.pop_front()?;
            self.admit();
            if let Block::Table(scanned) = block {
                self.bytes -= scanned.table.bytes;
                return Some(scanned);
            }
        }
    }

    /// Lets blocked workers enqueue while there are free slots.
    fn admit(&mut self) {
        while (self.blocks.len() as u64) < self.slots {
            let Some(block) = self.blocked.pop_front() else { return };
            match block {
                Block::Table(_) => self.blocked.push_back(Block::EndMarker),
                Block::EndMarker => self.idle_workers += 1,
            }
            self.blocks.push_back(block);
        }
    }

    pub fn slots_used(&self) -> u32 {
        self.blocks.len() as u32
    }

    pub fn blocked_workers(&self) -> u32 {
        self.blocked.len() as u32
    }

    pub fn tables(&self) -> impl DoubleEndedIterator<Item = &Scanned> {
        self.blocks
            .iter()
            .chain(&self.blocked)
            .filter_map(|block| if let Block::Table(scanned) = block { Some(scanned) } else { None })
    }
}
