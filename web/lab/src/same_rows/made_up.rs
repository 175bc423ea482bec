//! Makes up small tables on which two queries are likely to differ, if they can.
//!
//! In one set of tables a column takes only a few values, so that keys repeat and joins match. Those are real cells,
//! and the constants that the queries compare the column with, and their neighbours. Columns that are compared with
//! each other share their values.

use std::collections::{BTreeMap, BTreeSet};

use cutoff_base::hash::Random;
use cutoff_base::prelude::*;
use cutoff_core::Value;
use cutoff_core::query::{Expr, ExprKind, Piece, Query};
use cutoff_core::scenario::{ColumnSpec, TableSource};
use cutoff_core::sort::inserted;
use cutoff_core::table::{Column, ColumnBuilder, Table};
use cutoff_core::text::{excerpt, joined};

const MOST_ROWS: u64 = 6;
const VALUES_OF_A_COLUMN: u64 = 3;

#[derive(Clone)]
struct MadeUp {
    name: String,
    columns: Vec<ColumnSpec>,
    rows: Vec<Vec<Value>>,
}

#[derive(Clone)]
pub struct Tables(Vec<MadeUp>);

impl Tables {
    pub fn sources(&self) -> BTreeMap<String, TableSource> {
        let source = |table: &MadeUp| TableSource {
            columns: Some(table.columns.clone()),
            segments: Some(vec![table.rows.clone()]),
            ..TableSource::default()
        };
        inserted(self.0.iter().map(|table| (table.name.clone(), source(table))))
    }

    pub fn reversed(&self) -> Self {
        let mut tables = self.clone();
        tables.0.iter_mut().for_each(|table| table.rows.reverse());
        tables
    }

    pub fn without_each_row(&self) -> Vec<Self> {
        let places =
            self.0.iter().enumerate().flat_map(|(table, own)| (0..own.rows.len()).map(move |row| (table, row)));
        let without = |(table, row): (usize, usize)| {
            let mut tables = self.clone();
            tables.0[table].rows.remove(row);
            tables
        };
        places.map(without).collect()
    }
}

/// Columns go by their names in lower case, whatever their tables.
#[derive(Default)]
pub struct Maker {
    real: Vec<(String, Rc<Table>)>,
    constants: BTreeMap<String, Vec<String>>,
    /// For a column that is compared with another, that one.
    partners: BTreeMap<String, String>,
    /// The columns that the queries name. A star is `None`.
    named: BTreeSet<Option<String>>,
}

fn name_of(expr: &Expr) -> Option<String> {
    Some(expr.column()?.name.as_ref()?.text.to_lowercase())
}

/// A constant as a cell's text, with the values beside it.
fn values_near(expr: &Expr) -> Vec<String> {
    match &expr.kind {
        ExprKind::Number(digits) => {
            let number = digits.parse::<f64>().unwrap_or_default();
            [number - 1.0, number, number + 1.0, number + 0.5, -number].iter().map(f64::to_string).collect()
        }
        ExprKind::Text(text) => vec![text.replace('%', ""), text.replace('%', "x")],
        ExprKind::Date(text) | ExprKind::Timestamp(text) => vec![text.clone()],
        _ => Vec::new(),
    }
}

impl Maker {
    pub fn new(tables: &[(String, Rc<Table>)], queries: &[Query]) -> Self {
        let is_read = |name: &str| queries.iter().any(|query| query.names_table(name));
        let mut maker =
            Self { real: tables.iter().filter(|(name, _)| is_read(name)).cloned().collect(), ..Self::default() };
        for query in queries {
            query.clone().walk(&mut |piece| match piece {
                Piece::Expr(expr) => maker.note(expr),
                Piece::Item(item) if item.column().is_some_and(|column| column.name.is_none()) => {
                    maker.named.insert(None);
                }
                Piece::Join(join) => maker.named.extend(join.using.iter().map(|name| Some(name.text.to_lowercase()))),
                _ => {}
            });
        }
        maker
    }

    fn note(&mut self, expr: &mut Expr) {
        self.named.extend(name_of(expr).map(Some));
        let compared = match &expr.kind {
            ExprKind::Compare(one, _, other) => name_of(one).zip(name_of(other)),
            ExprKind::Any(one, _, query) => name_of(one).zip(query.select.first().and_then(|item| name_of(&item.expr))),
            ExprKind::Between(..) | ExprKind::In(..) | ExprKind::Operate(..) | ExprKind::Call(_) => None,
            _ => return,
        };
        if let Some((one, other)) = compared.map(|(one, other)| (self.leader_of(&one), self.leader_of(&other))) {
            self.partners.extend((one != other).then_some((one, other)));
        }
        let (mut columns, mut constants) = (Vec::new(), Vec::new());
        expr.each(&mut |part| {
            columns.extend(name_of(part));
            constants.extend(values_near(part));
        });
        columns.into_iter().for_each(|column| self.constants.entry(column).or_default().extend(constants.clone()));
    }

    /// The column that stands for all those which are compared with each other.
    fn leader_of(&self, column: &str) -> String {
        self.partners.get(column).map_or_else(|| column.to_owned(), |partner| self.leader_of(partner))
    }

    pub fn tables(&self, random: &mut Random) -> Tables {
        let mut pools = BTreeMap::<String, Vec<Value>>::new();
        let mut made_up = |(name, table): &(String, Rc<Table>)| {
            let mut rows = vec![Vec::new(); random.up_to(MOST_ROWS + 1) as usize - 1];
            for column in table.columns() {
                let pool = pools.entry(self.leader_of(&column.field.name.to_lowercase())).or_default();
                pool.retain(|value| fits(column, &value.to_string()));
                while (pool.len() as u64) < VALUES_OF_A_COLUMN && table.rows() > 0 {
                    pool.push(self.value_for(column, table.rows(), random));
                }
                for row in &mut rows {
                    let value = pool.get(random.up_to(VALUES_OF_A_COLUMN) as usize - 1).cloned().unwrap_or(Value::Null);
                    row.push(if column.field.nullable && random.chance(15) { Value::Null } else { value });
                }
            }
            let spec = |column: &Column| ColumnSpec { name: column.field.name.clone(), ty: column.field.ty };
            MadeUp { name: name.clone(), columns: table.columns().iter().map(spec).collect(), rows }
        };
        Tables(self.real.iter().map(&mut made_up).collect())
    }

    fn value_for(&self, column: &Column, rows: usize, random: &mut Random) -> Value {
        let constants = self.constants.get(&column.field.name.to_lowercase()).into_iter().flatten();
        let constants = Vec::from_iter(constants.filter(|text| fits(column, text)));
        if !constants.is_empty() && random.chance(70) {
            return Value::Text(constants[random.up_to(constants.len() as u64) as usize - 1].clone());
        }
        let cell = column.cell(random.up_to(rows as u64) as usize - 1);
        cell.map_or(Value::Null, |_| Value::Text(column.field.text(cell)))
    }

    /// The tables in words, with the columns that the queries name.
    pub fn described(&self, tables: &Tables) -> String {
        let is_named =
            |column: &ColumnSpec| self.named.contains(&None) || self.named.contains(&Some(column.name.to_lowercase()));
        let table = |MadeUp { name, columns, rows }: &MadeUp| {
            let mut places = Vec::from_iter((0..columns.len()).filter(|&place| is_named(&columns[place])));
            places.extend(places.is_empty().then_some(0));
            let row = |row: &Vec<Value>| {
                format!("({})", joined(places.iter().map(|&place| excerpt(&row[place].to_string())), ", "))
            };
            let names = joined(places.iter().map(|&place| &columns[place].name), ", ");
            if rows.is_empty() {
                format!("{name} is empty")
            } else {
                format!("{name} ({names}) has only {}", joined(rows.iter().map(row), " "))
            }
        };
        joined(tables.0.iter().map(table), ", and ")
    }
}

fn fits(column: &Column, text: &str) -> bool {
    ColumnBuilder::new("", column.field.ty, 0).parse(text).is_ok()
}
