//! What is said of an operator, and of each row that is followed through it.

use cutoff_core::operators::followed::{Card, Fate, Step};
use cutoff_core::operators::hash_join::Kind as JoinKind;
use cutoff_core::run::{NodeId, Stage};
use cutoff_core::text::joined;

use crate::format::{counted, grouped};
use crate::state::Run;
use crate::view::Sentence;
use crate::widgets::Term;
use cutoff_core::run::NodeOutline;

pub fn join_kind(run: &Run, node: NodeId) -> Option<JoinKind> {
    Some(run.outline.decisions.join.as_ref()?.joins.iter().find(|join| join.node == node)?.kind)
}

fn join_purpose(kind: JoinKind) -> &'static str {
    match kind {
        JoinKind::Inner => "A hash join looks up each row in a hash table. Each match makes a row.",
        JoinKind::Left => {
            "A left join looks up each row in a hash table. A row that has no match goes on too, with nulls."
        }
        JoinKind::Right => {
            "A right join returns the matches, and at the end each row of its hash table that nothing matched."
        }
        JoinKind::Full => "A full join returns the matches, and the rows of either side that have none.",
        JoinKind::Single => {
            "This join stands for a subquery of one value. It adds that to each row, and a second match is an error."
        }
        JoinKind::Semi => {
            "A semi join stands for EXISTS or IN. A row that has a match goes on, once, however many it has."
        }
        JoinKind::Anti => "An anti join stands for NOT EXISTS. Only a row that has no match goes on.",
        JoinKind::Mark => {
            "A mark join gives each row the answer to its IN or EXISTS: true, false or, if a null might have matched, null."
        }
    }
}

pub fn purpose(run: &Run, node: NodeId) -> &'static str {
    let own = &run.outline.nodes[node];
    match (own.kind.as_str(), &own.stage) {
        _ if let Some(kind) = join_kind(run, node) => join_purpose(kind),
        (_, Stage::Scan(scan)) if scan.zones.is_some() => {
            "A table is stored in segments. A scan skips each whose zone map, its least and greatest value, rules out the filter."
        }
        (_, Stage::Scan(scan)) if scan.has_filter => {
            "A scan reads a table, and passes on the rows that meet its filter."
        }
        ("scan", _) => "A scan reads a table, a segment at a time.",
        ("filter", _) => "A filter passes on the rows that meet its condition. This one could not go into a scan.",
        ("project", _) => "A projection adds computed columns, and passes every row on.",
        ("values", _) => "Its rows are known before the query runs, so it reads no table.",
        ("store", _) => "This query of WITH is named more than once. It runs once, first, and its rows are kept.",
        ("recall", _) => "It reads back the rows that were stored for a query of WITH, and does not run that again.",
        ("union", _) => "A union passes on the rows of each input in turn.",
        ("partition", _) => {
            "This window holds all rows and sorts them by partition. Then a frame slides over each partition."
        }
        (_, Stage::Group) => {
            "GROUP BY keeps an entry for each key in a hash table. A row changes its entry's state, and is forgotten."
        }
        ("group", _) => "With no GROUP BY, all rows change one state. It returns its row once it has seen them all.",
        (_, Stage::Top(_)) => {
            "Under a LIMIT, a sort keeps only the top rows. The last of them is the threshold that a new row must beat."
        }
        ("sort", _) => "A sort must see every row before it can return the first.",
        ("limit", _) => "LIMIT passes on so many rows, and then asks for no more.",
        ("distinct", _) => "DISTINCT keeps the different values in a hash table, and returns each once.",
        ("window", _) => {
            "This window streams: it holds each row until no earlier one can come, and returns it with its running values."
        }
        ("result", _) => "The result takes the rows of the operator beneath it.",
        _ => "A SELECT with no FROM reads one row.",
    }
}

pub fn outcome(run: &Run, node: NodeId, rows_in: u64) -> String {
    let title = &run.outline.nodes[node].title;
    format!("“{title}” took {} and returned {}.", counted(rows_in, "row"), grouped(run.returned(node, run.last())))
}

pub fn totals_label(stage: &Stage) -> &'static str {
    match stage {
        Stage::Scan(_) => "The table's segments",
        Stage::Limit(_) => "The operators that stream to LIMIT",
        Stage::Top(_) => "The top rows and their threshold",
        _ => "The table of groups",
    }
}

pub fn terms(node: &NodeOutline, has_totals: bool) -> &'static [Term] {
    match node.kind.as_str() {
        "join" => &[
            ("Build side", "the rows that go into the hash table."),
            ("Probe side", "the rows that are looked up in it."),
        ],
        "group" if has_totals => &[("Bucket", "a place in the hash table, which is kept at most half full.")],
        "sort" if matches!(node.stage, Stage::Top(_)) => {
            &[("Threshold", "the last of the top rows so far, which a new row must beat.")]
        }
        "partition" => &[("Frame", "the rows of its partition that a row's function reads.")],
        "limit" => &[("To block", "to take all input before returning a row, as a sort must.")],
        _ => &[],
    }
}

fn probed(kind: JoinKind, row: &str, card: &Card, matches: u64, has_null: bool, is_unknown: bool) -> String {
    let finds = match matches {
        _ if has_null => "has a null key, which matches nothing".into(),
        0 => format!("looks up {} and finds no match", card.key),
        _ if kind.pairs() => format!("looks up {} and finds {}", card.key, counted(matches, "row")),
        _ => format!("looks up {} and finds a match", card.key),
    };
    let then = match (kind, matches > 0) {
        (JoinKind::Mark, _) if is_unknown => {
            "But a null might have been its match, so its mark is null, and NOT IN would drop it".into()
        }
        (JoinKind::Mark, is_found) => format!("Its mark is {is_found}"),
        (JoinKind::Semi, true) => "It goes on, once".into(),
        (JoinKind::Anti, false) => "So it goes on".into(),
        (JoinKind::Left | JoinKind::Full | JoinKind::Single, false) => "It goes on all the same, with nulls".into(),
        (JoinKind::Anti, true) | (_, false) => "So it is dropped".into(),
        (_, true) => format!("So it makes {}", counted(matches, "row")),
    };
    format!("{row} {finds}. {then}.")
}

pub fn tell(run: &Run, node: NodeId, step: &Step) -> Sentence {
    let own = &run.outline.nodes[node];
    let card = step.row.clone().unwrap_or_default();
    let row = if card.number > 0 { format!("Row {}", card.number) } else { "A row".into() };
    let named = if card.key.is_empty() { row.clone() } else { format!("{row} ({})", card.key) };
    let met = step.state.get(step.met.start).filter(|_| !step.met.is_empty());
    let states = met.map(|entry| joined(&entry.parts, ", ")).filter(|states| !states.is_empty());
    let states = states.map_or(String::new(), |states| format!(", now {states}"));
    let top = if let Stage::Top(top) = own.stage { Some(top) } else { None };
    let lead = match &step.fate {
        Fate::Passed if own.kind == "project" => format!("{row} gains {}.", step.made[0].rest),
        Fate::Passed if own.details.is_empty() => format!("{named} goes on."),
        Fate::Passed => format!("{named} meets the condition, and goes on."),
        Fate::Dropped if own.kind == "sort" => {
            format!("{named} does not beat the threshold, and is dropped at a glance.")
        }
        Fate::Dropped => format!("{named} fails the condition, and is dropped."),
        Fate::Skipped => format!("OFFSET passes over {}.", named.replacen("Row", "row", 1)),
        Fate::Unused => format!("{named} came in the same batch, but LIMIT has enough."),
        Fate::FromInput(input) => format!("{named} comes from input {}, and goes on.", input + 1),
        Fate::Held if top.is_some() => format!("{named} may be among the top, so it is kept for now."),
        Fate::Held => format!("{named} is held."),
        Fate::Built if card.key == "null" => {
            "A build row has a null key. It is kept, but no lookup can find it.".into()
        }
        Fate::Built if met.is_some_and(|entry| entry.parts.len() > 1) => {
            format!("Another build row has the key {}, and joins its entry.", card.key)
        }
        Fate::Built => format!("A build row goes into the hash table, under its key {}.", card.key),
        &Fate::Probed { matches, has_null, is_unknown } => {
            probed(join_kind(run, node).unwrap_or(JoinKind::Inner), &row, &card, matches, has_null, is_unknown)
        }
        Fate::Unmatched => "The probe side has ended. The build rows that nothing matched go on, with nulls.".into(),
        Fate::Grouped { .. } if own.stage != Stage::Group => format!("{row} changes the one state{states}."),
        Fate::Grouped { is_new: true } => {
            format!("{row} is the first with the key {}, and starts an entry{states}.", card.key)
        }
        Fate::Grouped { is_new: false } => format!("{row} finds the entry of {}{states}.", card.key),
        Fate::Sorted if let Some(top) = top => {
            format!("The kept rows take their places, and are cut back to the top {}.", grouped(top))
        }
        Fate::Sorted => "All rows are in. They are sorted by partition, and within each by the window's order.".into(),
        Fate::Framed => format!(
            "{row} reads {} of its partition, and gets {}.",
            counted(step.met.len() as u64, "row"),
            step.made[0].rest
        ),
        Fate::Finished(_) if own.kind == "sort" => {
            "The input has ended. The rows take their places, and leave in that order.".into()
        }
        Fate::Finished(_) => "The input has ended, so each entry becomes a row of the result.".into(),
    };
    let rest = format!("This is “{}”.", own.title);
    let rule = if own.details.is_empty() { own.title.clone() } else { joined(&own.details, ", ") };
    Sentence::new(lead, rest, rule).or_discreetly(format!("A single row goes through a {} operator.", own.kind))
}
