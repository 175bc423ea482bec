//! A window query as a script for Flink's SQL client: the settings, the table with its watermark, and the query.

use cutoff_core::Scenario;
use cutoff_core::decisions::windows::DescribedStream;
use cutoff_core::query::{ColumnRef, Expr, ExprKind, Key, Name, Query, TableRef};
use cutoff_core::run::TableOutline;
use cutoff_core::scenario::Shape;
use cutoff_core::scenario::settings::{DELAY, EVERY_MS, OVER_VERSION, SERVERS};
use cutoff_core::table::Type;

use crate::state::Run;

/// What Flink's own generator makes up, until the user puts a real connector in its place.
const CONNECTOR: &str = "'connector' = 'datagen',\n  'number-of-rows' = '1000'";

pub fn script(run: &Run) -> Option<String> {
    let scenario = &run.scenario;
    let query = scenario.query.as_ref().filter(|_| run.outline.decisions.windows.is_some())?;
    let mut lines = vec![
        format!("SET '{}' = '{}';", OVER_VERSION.name, OVER_VERSION.value(scenario)),
        format!("SET 'parallelism.default' = '{}';", SERVERS.value(scenario)),
    ];
    lines.extend(EVERY_MS.get(scenario).map(|ms| format!("SET 'pipeline.auto-watermark-interval' = '{ms} ms';")));
    if !query.joins.is_empty() {
        lines.push("-- In Flink a regular join's output has no rowtime, so this window cannot run above it.".into());
        return Some(lines.join("\n"));
    }
    if !query.is_chain() {
        lines.push("-- Only a window straight over a table is written out as a script.".into());
        return Some(lines.join("\n"));
    }
    let table = query.first_table()?.select(run.outline.tables.iter(), |table| &table.name).pop()?;
    let rowtime = Rowtime::of(table, &run.outline.decisions.windows.as_ref()?.rowtime);
    lines.extend(warnings(scenario, query).into_iter().map(|warning| format!("-- {warning}")));
    // Scripted watermarks have no delay, so the one that keeps every row stands in.
    let safe_delay = run.summary().and_then(|summary| summary.decisions.windows.as_ref()?.stream.delay_to_keep_all);
    let delay = DELAY.get(scenario).map(|delay| delay as u64).or(safe_delay).unwrap_or_default();
    lines.push(create_table(table, &rowtime, delay));
    lines.push(format!("{};", in_flinks_spelling(query, run, table, &rowtime)));
    Some(lines.join("\n"))
}

/// The settings of a stream that is known only by its counts, with the version that has less state work on it.
pub fn for_stream(stream: DescribedStream) -> String {
    let [first, second] = stream.loads().map(|load| load.state_operations_per_second);
    let lines = [
        "-- The first option needs Flink 2.1.0 or later. Earlier releases have only version 1.".into(),
        format!("SET '{}' = '{}';", OVER_VERSION.name, if first < second { 1 } else { 2 }),
        format!("SET 'parallelism.default' = '{}';", stream.parallelism),
        format!("SET 'pipeline.auto-watermark-interval' = '{} ms';", stream.interval_ms),
        format!("-- In CREATE TABLE: WATERMARK FOR rowtime AS rowtime - {}", interval(stream.delay_ms as u64)),
    ];
    lines.join("\n")
}

fn warnings(scenario: &Scenario, query: &Query) -> Vec<&'static str> {
    let mut warnings = vec!["The rows are generated. Put your own connector in the WITH clause."];
    if EVERY_MS.get(scenario).is_none() {
        warnings.push("Flink's watermarks come on the clock and this run's do not, so other rows may be late.");
    }
    let is_function = |expr: &Expr| {
        matches!(expr.kind, ExprKind::Operate(..) | ExprKind::Cast(_))
            || expr.call().is_some_and(|call| !call.is_one_that_streams())
    };
    if query.select.iter().map(|item| &item.expr).chain(&query.filter).any(|expr| expr.has(&is_function)) {
        warnings
            .push("The expressions are written as DuckDB means them. Check that Flink has each, with that meaning.");
    }
    if !query.order_by.is_empty() && query.limit.is_none() || query.limit.is_none() && query.offset > 0 {
        warnings.push("Flink sorts or skips a stream's rows only under a LIMIT, so ORDER BY and OFFSET are left out.");
    }
    warnings
}

/// The column that Flink takes watermarks from. It must be a timestamp, so a date or a number gets a computed one.
struct Rowtime {
    name: String,
    computed_from: Option<(String, Type)>,
}

impl Rowtime {
    fn of(table: &TableOutline, column: &str) -> Self {
        let ty = table.columns.iter().find(|(name, _)| name == column).map_or(Type::Long, |(_, ty)| *ty);
        if ty == Type::Timestamp {
            return Self { name: column.into(), computed_from: None };
        }
        let mut name = format!("{column}_time");
        while table.columns.iter().any(|(taken, _)| *taken == name) {
            name.push('_');
        }
        Self { name, computed_from: Some((column.into(), ty)) }
    }
}

fn create_table(table: &TableOutline, rowtime: &Rowtime, delay_ms: u64) -> String {
    let time = quoted(&rowtime.name);
    let mut parts =
        Vec::from_iter(table.columns.iter().map(|(name, ty)| format!("{} {}", quoted(name), type_name(*ty))));
    parts.extend(rowtime.computed_from.iter().map(|(column, ty)| match ty {
        Type::Date => format!("{time} AS CAST({} AS TIMESTAMP(3))", quoted(column)),
        _ => format!("{time} AS TO_TIMESTAMP_LTZ({}, 3)", quoted(column)),
    }));
    parts.push(format!("WATERMARK FOR {time} AS {time} - {}", interval(delay_ms)));
    let mut options = CONNECTOR.to_owned();
    if let Some((number, Type::Int | Type::Long)) = &rowtime.computed_from {
        // Random numbers would be no times at all.
        let field = format!("'fields.{}", number.replace('\'', "''"));
        options += &format!(",\n  {field}.kind' = 'sequence',\n  {field}.start' = '1',\n  {field}.end' = '1000'");
    }
    format!("CREATE TEMPORARY TABLE {} (\n  {}\n) WITH (\n  {options}\n);", quoted(&table.name), parts.join(",\n  "))
}

fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Int => "INT",
        Type::Long => "BIGINT",
        Type::Float => "FLOAT",
        Type::Double => "DOUBLE",
        Type::BigDecimal => "DECIMAL(38, 10)",
        Type::Boolean => "BOOLEAN",
        Type::Timestamp => "TIMESTAMP(3)",
        Type::Date => "DATE",
        Type::String => "STRING",
        Type::Bytes => "BYTES",
    }
}

/// A leading field has two digits unless it says otherwise, so long delays are written in days.
fn interval(ms: u64) -> String {
    let seconds = ms / 1_000;
    let days = seconds / 86_400;
    let clock = format!("{:02}:{:02}:{:02}.{:03}", seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60, ms % 1_000);
    let precision = if days > 99 { "(6)" } else { "" };
    format!("INTERVAL '{days} {clock}' DAY{precision} TO SECOND(3)")
}

fn quoted(name: &str) -> String {
    Name::in_backticks(name).to_string()
}

/// Flink minds the case of names, quotes them with backticks, and reserves many more of them.
fn in_flinks_spelling(written: &Query, run: &Run, table: &TableOutline, rowtime: &Rowtime) -> String {
    let mut query = written.clone();
    let own = Name::in_backticks;
    for item in &mut query.select {
        if let ExprKind::Column(column) = &mut item.expr.kind {
            column.table = None;
        }
    }
    let items = query.select.iter().flat_map(|item| query.spelt_out(item, &|table| run.columns_of(table)));
    query.select = items.collect();
    // A sort key's place stands for it, whether it was written as an alias or as a column.
    for key in &mut query.order_by {
        let Some(ColumnRef { name: Some(name), .. }) = key.by.column() else { continue };
        let is_named = |alias: &Name| name.matches(&alias.text);
        if let Some(place) = query.select.iter().position(|item| item.alias.as_ref().is_some_and(is_named)) {
            key.by = Key::Position(place as u32 + 1);
        }
    }
    for column in query.columns_outside_joins() {
        let found = column.name.as_ref().and_then(|name| name.select(table.columns.iter(), |column| &column.0).pop());
        *column = ColumnRef { table: None, name: found.map(|(name, _)| own(name)) };
    }
    for alias in query.select.iter_mut().filter_map(|item| item.alias.as_mut()) {
        *alias = own(&alias.text);
    }
    query.change_stream(|window| window.order_by.name = Some(own(&rowtime.name)));
    if query.limit.is_none() {
        query.order_by.clear();
        query.offset = 0;
    }
    query.from = Some(TableRef::of(own(&table.name)));
    query.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::opened;

    fn script_of(sample: &str) -> String {
        script(opened("Windows", sample).lab().shown().unwrap()).unwrap()
    }

    #[test]
    fn the_script_has_the_settings_the_watermark_and_the_query() {
        let script = script_of("Flights");
        for part in [
            "SET 'table.exec.unbounded-over.version' = '2';",
            "SET 'pipeline.auto-watermark-interval' = '60000 ms';",
            "WATERMARK FOR `scheduled` AS `scheduled` - INTERVAL '0 03:00:00.000' DAY TO SECOND(3)",
            "FROM `departures`\nWINDOW w AS (PARTITION BY `tailnum` ORDER BY `scheduled` ROWS UNBOUNDED PRECEDING);",
        ] {
            assert!(script.contains(part), "{part} in {script}");
        }
    }

    #[test]
    fn a_described_stream_has_its_own_settings() {
        let script = for_stream(DescribedStream::TICKET);
        for part in ["version' = '2'", "default' = '50'", "'200 ms'", "INTERVAL '0 00:33:20.000'"] {
            assert!(script.contains(part), "{part} in {script}");
        }
    }

    #[test]
    fn a_rowtime_that_is_a_number_gets_a_computed_timestamp() {
        let script = script_of("Tiny");
        assert!(script.contains("_time` AS TO_TIMESTAMP_LTZ(") && script.contains("_time` ROWS"), "{script}");
        assert!(script.contains("-- Flink's watermarks come on the clock"), "{script}");
    }
}
