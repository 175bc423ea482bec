//! Tests whether a learner's query gives the rows of the teacher's: on the lesson's tables, and on many small ones.
//!
//! A query that only happens to fit the lesson's data fails on some [made-up tables](made_up). Those are then made as small
//! as they can be, and shown. Finding none is no proof.

mod made_up;

use cutoff_base::hash::Random;
use cutoff_base::prelude::*;
use cutoff_core::run::{Run, RunOptions};
use cutoff_core::scenario::{TableCache, VERSION};
use cutoff_core::sort::SharedSort;
use cutoff_core::table::{Field, Type};
use cutoff_core::text::{counted, excerpt, joined};
use cutoff_core::{Scenario, query::Query};
use made_up::{Maker, Tables};

pub const TRIES: u64 = 400;
/// Results are compared up to this many rows. Of longer ones, only the counts are.
const MOST_ROWS: u64 = 100_000;
/// A run on made-up tables is stopped after so many slices.
const MOST_SLICES: usize = 20;
const SHOWN_ROWS: usize = 4;

type Rows = Vec<String>;

enum Phase {
    /// The teacher's run, and the learner's.
    Real(Box<[Run; 2]>),
    MadeUp {
        tried: u64,
    },
}

pub struct SameRows {
    /// The teacher's, and the learner's.
    queries: [Query; 2],
    maker: Maker,
    phase: Phase,
    /// In words, once one is known.
    pub difference: Option<String>,
}

fn listing() -> RunOptions {
    RunOptions { rows: 0..MOST_ROWS, ..RunOptions::COUNTERS }
}

/// Sums in another order may differ in their last digits, and 3 is 3 whatever its type.
fn cell_text(field: &Field, cell: Option<i64>) -> String {
    let is_inexact = matches!(field.ty, Type::Float | Type::Double | Type::BigDecimal);
    let number = cell.filter(|_| is_inexact).and_then(|word| field.magnitude(word));
    number
        .and_then(|number| format!("{number:.11e}").parse::<f64>().ok())
        .map_or_else(|| field.label(cell), |number| number.to_string())
}

fn rows_of(run: &Run) -> Rows {
    run.rows(cell_text).into_iter().map(|row| format!("({})", row.join(", "))).collect()
}

fn sorted(mut rows: Rows) -> Rows {
    rows.order();
    rows
}

fn shown(rows: &[String]) -> String {
    match rows.len() {
        0 => "no rows".into(),
        1..=SHOWN_ROWS => joined(rows.iter().map(|row| excerpt(row)), " "),
        more => format!("{} and {} more", shown(&rows[..SHOWN_ROWS]), more - SHOWN_ROWS),
    }
}

fn run_on(tables: &Tables, query: &Query) -> Result<Rows> {
    let mut scenario = Scenario::default();
    (scenario.version, scenario.tables, scenario.query) = (VERSION, tables.sources(), Some(query.clone()));
    let mut run = Run::new(&scenario, &mut TableCache::default(), listing())?;
    for _ in 0..MOST_SLICES {
        if run.advance()? {
            return Ok(rows_of(&run));
        }
    }
    Err(Error::new(ErrorKind::Limit, "sql", "It takes too much work."))
}

impl SameRows {
    /// `attempt` is the step's scenario with the learner's query in place of `given`.
    pub fn new(attempt: &Scenario, given: Query, cache: &mut TableCache) -> Result<Self> {
        let mut teachers = attempt.clone();
        teachers.query = Some(given.clone());
        let runs = [Run::new(&teachers, cache, listing())?, Run::new(attempt, cache, listing())?];
        let queries = [given, attempt.query.clone().unwrap_or_default()];
        let maker = Maker::new(runs[0].tables(), &queries);
        Ok(Self { queries, maker, phase: Phase::Real(Box::new(runs)), difference: None })
    }

    /// Does one slice of work, and says whether the comparison has ended.
    pub fn advance(&mut self) -> Result<bool> {
        match &mut self.phase {
            Phase::Real(runs) => {
                if runs[0].advance()? && runs[1].advance()? {
                    self.difference = real_difference(runs);
                    self.phase = Phase::MadeUp { tried: 0 };
                }
            }
            Phase::MadeUp { tried: TRIES } => return Ok(true),
            Phase::MadeUp { tried } => {
                *tried += 1;
                let tables = self.maker.tables(&mut Random::new(*tried));
                self.difference = self.difference_on(&tables).map(|found| self.smallest(tables, found));
            }
        }
        Ok(self.difference.is_some())
    }

    /// Where ties leave the teacher's query a choice of rows or of their order, the learner's may choose otherwise.
    /// That shows in a second run on the same rows in reverse.
    fn difference_on(&self, tables: &Tables) -> Option<String> {
        let [teachers, learners] = &self.queries;
        let (right, in_reverse) = (run_on(tables, teachers).ok()?, run_on(&tables.reversed(), teachers).ok()?);
        if sorted(right.clone()) != sorted(in_reverse.clone()) {
            return None;
        }
        let own = match run_on(tables, learners) {
            Ok(own) => own,
            Err(error) => return Some(format!("the step's query gives {}, and yours fails: {error}", shown(&right))),
        };
        let is_ordered = !teachers.order_by.is_empty() && right == in_reverse;
        let is_same = if is_ordered { own == right } else { sorted(own.clone()) == sorted(right.clone()) };
        (!is_same).then(|| format!("the step's query gives {}, and yours gives {}.", shown(&right), shown(&own)))
    }

    /// Takes out rows for as long as the queries still differ, and says how they do.
    fn smallest(&self, mut tables: Tables, mut difference: String) -> String {
        while let Some(smaller) =
            tables.without_each_row().into_iter().find_map(|fewer| Some((self.difference_on(&fewer)?, fewer)))
        {
            (difference, tables) = smaller;
        }
        format!("It fits the lesson's data, but not all data. If {}, {difference}", self.maker.described(&tables))
    }
}

fn real_difference([teachers, learners]: &[Run; 2]) -> Option<String> {
    let [right_count, own_count] = [teachers, learners].map(|run| run.summary().row_count);
    if right_count != own_count {
        return Some(format!(
            "It gives {}, and the step's query gives {}.",
            counted(own_count, "row"),
            counted(right_count, "row")
        ));
    }
    let [right, own] = [teachers, learners].map(|run| sorted(rows_of(run)));
    let (right, own) = right.iter().zip(&own).find(|(right, own)| right != own).filter(|_| right_count <= MOST_ROWS)?;
    Some(format!("It gives {} where the step's query gives {}.", excerpt(own), excerpt(right)))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn difference(teachers: &str, learners: &str) -> Option<String> {
        let column = |name, ty| json!({"name": name, "type": ty});
        let tables = json!({
            "t": {"columns": [column("day", "INT"), column("who", "STRING")], "segments": [[[1, "a"], [25, "b"], [30, "a"], [31, null]]]},
            "u": {"columns": [column("id", "STRING"), column("name", "STRING")], "segments": [[["a", "Ana"], ["b", "Ben"]]]},
        });
        let mut attempt = Scenario::from_json(&json!({"version": 1, "tables": tables}).to_string()).unwrap();
        attempt.query = Some(cutoff_sql::parse(learners).unwrap().query);
        let given = cutoff_sql::parse(teachers).unwrap().query;
        let mut same = SameRows::new(&attempt, given, &mut TableCache::default()).unwrap();
        while !same.advance().unwrap() {}
        same.difference
    }

    #[test]
    fn a_true_rewriting_passes() {
        for (teachers, learners) in [
            ("SELECT who FROM t WHERE day - 21 > 0", "SELECT who FROM t WHERE day >= 22"),
            ("SELECT day FROM t ORDER BY who LIMIT 1", "SELECT day FROM (SELECT * FROM t) ORDER BY who LIMIT 1"),
            (
                "SELECT name, COUNT(*) FROM t JOIN u ON who = id GROUP BY name",
                "SELECT name, SUM(n) FROM (SELECT who, COUNT(*) AS n FROM t GROUP BY who) JOIN u ON id = who GROUP BY name",
            ),
        ] {
            assert_eq!(difference(teachers, learners), None, "{learners}");
        }
    }

    #[test]
    fn one_that_only_fits_the_data_is_shown_rows_on_which_it_differs() {
        let found = difference("SELECT who FROM t WHERE day - 21 > 0", "SELECT who FROM t WHERE day > 22").unwrap();
        assert!(found.contains("If t (day, who) has only (22, ") && found.ends_with("yours gives no rows."), "{found}");
        for (teachers, learners) in [
            ("SELECT COUNT(*) FROM t", "SELECT 4"),
            ("SELECT day FROM t JOIN u ON who = id", "SELECT day FROM t WHERE who IN (SELECT id FROM u)"),
            ("SELECT day FROM t JOIN u ON who = id", "SELECT day FROM t WHERE who IS NOT NULL"),
            ("SELECT day FROM t ORDER BY day", "SELECT day FROM t"),
            ("SELECT COUNT(name) FROM u", "SELECT COUNT(DISTINCT name) FROM u"),
        ] {
            assert!(difference(teachers, learners).is_some_and(|found| found.contains("not all data")), "{learners}");
        }
    }

    #[test]
    fn other_rows_on_the_lessons_own_data_are_named() {
        let found = difference("SELECT MAX(day) FROM t", "SELECT MIN(day) FROM t");
        assert_eq!(found.unwrap(), "It gives (1) where the step's query gives (31).");
    }
}
