//! What a page draws of a traced run: each server's best groups, the answer beside the truth, and where each wrong row was cut.

use super::cluster::Host;
use super::docs::{Docs, Partial, Sheet};
use super::spec::MEASURE;
use super::verdict::{Verdict, shown_rows, ties};
use super::{Cut, Spec};
use crate::exec::Meter;
use crate::prelude::*;

/// So many of a server's groups, of the answer's rows, and of one key's parts are listed.
const BEST: usize = 5;
const ROWS: usize = 20;
const PARTS: usize = 64;

/// A group's measure.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Amount {
    /// As a result shows it.
    pub text: String,
    /// If it is a number.
    pub number: Option<f64>,
}

/// A group in a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Line {
    /// Its place there, from 1.
    pub rank: u64,
    /// Its keys, as text.
    pub key: String,
    /// Its measure there.
    pub amount: Amount,
}

/// What one server has sent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// The groups that it had to choose from, over all its flushes.
    pub held: u64,
    /// Those that it sent.
    pub sent: u64,
    /// The best that it sent, or those of its first flush.
    pub best: Vec<Line>,
    /// The last that it sent, if that is not among them.
    pub last: Option<Line>,
    /// The best that it did not send.
    pub first_cut: Option<Line>,
}

/// What became of some of a key's docs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Where they were, from 0. `None` is the broker.
    pub server: Option<u32>,
    /// `None` if they were sent.
    pub cut: Option<Cut>,
    /// Their place there, from 1.
    pub rank: u64,
    /// How many they are.
    pub docs: u64,
    /// Their measure.
    pub amount: Amount,
}

/// A key that is missing from the answer, or is in it without all its docs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// As text.
    pub key: String,
    /// Its row of the truth, unless it fails HAVING there.
    pub truth: Option<Line>,
    /// Its row of the answer.
    pub answer: Option<Line>,
    /// The first of its parts, those that were cut before the others.
    pub parts: Vec<Part>,
    /// How many of its parts were cut in all.
    pub cut_parts: u64,
}

/// All of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// For each server.
    pub replies: Vec<Reply>,
    /// The first rows of the answer, each with whether it is right.
    pub answer: Vec<(Line, bool)>,
    /// The first rows of an exact answer.
    pub truth: Vec<Line>,
    /// From the one that is highest in either list. A right answer has none.
    pub faults: Vec<Fault>,
}

struct Entry {
    key: u32,
    host: Host,
    cut: Option<Cut>,
    rank: u32,
    docs: u32,
    cell: Option<i64>,
}

/// The fate of every partial group, since it is not known until the end which of them matter.
#[derive(Default)]
pub(super) struct Diary {
    pub is_kept: bool,
    entries: Vec<Entry>,
    replies: Vec<Reply>,
}

fn amount(rows: &Sheet, cell: Option<i64>) -> Amount {
    let field = &rows.layout.fields[MEASURE];
    Amount {
        text: field.label(cell),
        number: cell.filter(|_| field.is_numeric()).and_then(|word| field.magnitude(word)),
    }
}

fn line(rows: &Sheet, row: usize, key: u32, docs: &Docs) -> Line {
    Line { rank: row as u64 + 1, key: docs.key_text(key), amount: amount(rows, rows.cell(row, MEASURE)) }
}

impl Diary {
    pub fn note(&mut self, group: &Partial, ranked: &Sheet, row: usize, host: Host, cut: Option<Cut>) {
        if self.is_kept {
            let cell = ranked.cell(row, MEASURE);
            self.entries.push(Entry { key: group.key, host, cut, rank: row as u32 + 1, docs: group.docs, cell });
        }
    }

    /// `is_sent` is asked of each row of `ranked`.
    pub fn note_reply(
        &mut self,
        server: u32,
        groups: &[Partial],
        ranked: &Sheet,
        is_sent: &dyn Fn(usize) -> bool,
        docs: &Docs,
    ) {
        if !self.is_kept {
            return;
        }
        let group = |row: usize| &groups[ranked.places[row] as usize];
        let line = |row: usize| line(ranked, row, group(row).key, docs);
        let sent = Vec::from_iter((0..ranked.len()).filter(|&row| is_sent(row)));
        sent.iter().for_each(|&row| self.note(group(row), ranked, row, Some(server), None));
        if self.replies.len() <= server as usize {
            self.replies.push(Reply {
                best: sent.iter().take(BEST).map(|&row| line(row)).collect(),
                last: sent.last().filter(|_| sent.len() > BEST).map(|&row| line(row)),
                first_cut: (0..ranked.len()).find(|&row| !is_sent(row)).map(line),
                ..Reply::default()
            });
        }
        let reply = &mut self.replies[server as usize];
        reply.held += ranked.len() as u64;
        reply.sent += sent.len() as u64;
    }

    /// `groups` are those that the broker has ended with.
    pub fn picture(&self, spec: &Spec, docs: &Docs, groups: &[Partial], verdict: &Verdict) -> Picture {
        let Verdict { own, truth, true_rows, is_right, wrong_rows } = verdict;
        let own_group = |row: usize| &groups[own.places[row] as usize];
        let own_line = |row: usize| line(own, row, own_group(row).key, docs);
        let true_line = |row: usize| line(truth, row, truth.places[row], docs);
        let (own_rows, due_rows) = (shown_rows(spec, own), shown_rows(spec, truth));
        let mut answered = vec![None; docs.keys.len()];
        (0..own_rows.end).for_each(|row| answered[own_group(row).key as usize] = Some(row));

        let differs = |row: usize| {
            let true_row = true_rows[own_group(row).key as usize].map(|row| row as usize);
            !docs.is_whole(own_group(row)) && true_row.is_none_or(|true_row| own.row(row) != truth.row(true_row))
        };
        let is_missing = |&row: &usize| answered[truth.places[row] as usize].is_none();
        // Another key could stand in for one that ties with the first row beyond the LIMIT, so that comes last.
        let is_optional = |row: usize| due_rows.end < truth.len() && ties(spec, truth, row, due_rows.end);
        let missing = (0..due_rows.end).filter(is_missing).map(|row| (is_optional(row), row, truth.places[row]));
        let changed = (0..own_rows.end).filter(|&row| differs(row)).map(|row| {
            let key = own_group(row).key;
            (false, true_rows[key as usize].map_or(row, |true_row| row.min(true_row as usize)), key)
        });
        let mut keys = Vec::from_iter(missing.chain(changed).filter(|_| *wrong_rows > 0));
        keys.order();
        let certain = keys.iter().filter(|(is_optional, ..)| !is_optional).count();
        let fault = |&(_, _, key): &(bool, usize, u32)| {
            let mut entries = Vec::from_iter(self.entries.iter().filter(|entry| entry.key == key));
            entries.order_by_key(|entry| entry.cut.is_none());
            // A key that has lost a part falls below the broker's last cut for that reason.
            let is_cause = |entry: &&Entry| entry.host.is_some() || entry.cut != Some(Cut::Last);
            if entries.iter().any(|entry| entry.cut.is_some() && is_cause(entry)) {
                entries.retain(is_cause);
            }
            let part = |entry: &&Entry| Part {
                server: entry.host,
                cut: entry.cut,
                rank: entry.rank.into(),
                docs: entry.docs.into(),
                amount: amount(truth, entry.cell),
            };
            Fault {
                key: docs.key_text(key),
                truth: true_rows[key as usize].map(|row| true_line(row as usize)),
                answer: answered[key as usize].map(own_line),
                parts: entries.iter().take(PARTS).map(part).collect(),
                cut_parts: entries.iter().filter(|entry| entry.cut.is_some()).count() as u64,
            }
        };
        Picture {
            replies: self.replies.clone(),
            answer: own_rows.clone().map(own_line).zip(is_right.iter().copied()).take(ROWS).collect(),
            truth: due_rows.clone().take(ROWS).map(true_line).collect(),
            faults: keys.iter().take(certain.clamp(1, ROWS)).map(fault).collect(),
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        meter.add(&self.entries);
    }
}
