//! Gives each operator its own time, where a system reports times that include those of the operators beneath.

use super::listing::Entry;

/// Whose reported time includes an operator's.
pub enum Within {
    Parent,
    /// It ran beside the plan.
    Nobody,
    /// It ran once, when the first of these needed it, wherever it is printed.
    OneOf(Vec<usize>),
}

/// Afterwards no time is counted twice, so the operators' times add up to the root's.
pub fn leave_own(entries: &mut [Entry]) {
    if entries.iter().all(|entry| entry.whole_ms.is_none()) {
        return;
    }
    let mut of_children = vec![0.0; entries.len()];
    let mut shared = Vec::new();
    for (place, entry) in entries.iter_mut().enumerate().rev() {
        // Means over loops are rounded, and some operators have no time, so children may seem to outlast their parent.
        let whole = entry.whole_ms.unwrap_or_default().max(of_children[place]);
        entry.operator.ms = Some(whole - of_children[place]);
        match (std::mem::replace(&mut entry.within, Within::Nobody), entry.parent) {
            (Within::Parent, Some(parent)) => of_children[parent] += whole,
            (Within::OneOf(readers), _) => shared.push((whole, readers)),
            _ => {}
        }
    }
    for (mut left, mut readers) in shared {
        // The reader that ran it is the one that seems slowest.
        readers.sort_by(|&one, &other| own(&entries[other]).total_cmp(&own(&entries[one])));
        for reader in readers {
            let taken = left.min(own(&entries[reader]));
            entries[reader].operator.ms = Some(own(&entries[reader]) - taken);
            left -= taken;
        }
    }
    // No system reports less than a microsecond, so finer digits come only of the arithmetic.
    entries.iter_mut().for_each(|entry| entry.operator.ms = Some((own(entry) * 1e3).round() / 1e3));
}

fn own(entry: &Entry) -> f64 {
    entry.operator.ms.unwrap_or_default()
}
