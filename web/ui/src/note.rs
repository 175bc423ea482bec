//! A run as a Markdown note, for a design review.

use cutoff_core::text::{counted, joined};

use crate::format;
use crate::state::{Run, State};

/// Text that Markdown shows as it is, also within a table.
fn escaped(text: &str) -> String {
    let escape = |sign: char| match sign {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '#' | '$' | '@' => format!("\\{sign}"),
        _ if sign.is_control() => " ".into(),
        _ => sign.into(),
    };
    text.chars().map(escape).collect()
}

/// A fence must be longer than any run of backticks within it.
fn fenced(sql: &str) -> String {
    let fence = "`".repeat(sql.split(|sign| sign != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("{fence}sql\n{sql}\n{fence}")
}

pub fn markdown(state: &State, link: &str) -> String {
    let lab = state.lab();
    let Some(run) = lab.good.as_deref() else { return String::new() };
    let page = state.face(&run.scenario);
    let runs: Vec<&Run> = lab.pinned.as_deref().into_iter().chain([run]).collect();
    let table = |title: &str, rows: Vec<(&str, Vec<String>)>| {
        let heading = if runs.len() > 1 { "A | B (this run) |\n|---|--:|--:|" } else { "Value |\n|---|--:|" };
        let given = rows.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
        let line = |(name, cells): (&str, Vec<String>)| format!("| {} | {} |", escaped(name), cells.join(" | "));
        format!("| {title} | {heading}\n{}", joined(given.map(line), "\n"))
    };
    let each = |cell: &dyn Fn(&Run) -> Option<String>| runs.iter().map(|run| cell(run).unwrap_or_default()).collect();
    let settings = page.settings_of(&run.scenario).into_iter();
    let settings = settings
        .map(|setting| (setting.name, each(&|run| Some(format::as_written(setting, setting.get(&run.scenario))))));
    let counters = page.counters.iter();
    let counters =
        counters.map(|counter| (counter.label, each(&|run| Some(counter.text((counter.read)(run.summary()?)?)))));
    let verdict = (page.sentence)(run, run.last());
    let sizes = run.outline.tables.iter().map(|table| {
        format!(
            "{} ({}, {})",
            escaped(&table.name),
            counted(table.rows, "row"),
            counted(table.segments.into(), "segment")
        )
    });
    let parts = [
        Some(format!("### Cutoff: {}", page.title)),
        Some(format!("**{}** {}", escaped(verdict.lead.trim()), escaped(&verdict.rest))),
        run.scenario.query.as_ref().map(|query| fenced(&query.to_string())),
        Some(format!("Tables: {}.", joined(sizes, "; "))).filter(|_| !run.outline.tables.is_empty()),
        Some(table("Setting", settings.collect())),
        Some(table("Counter", counters.collect())),
        Some(format!("[Open this run at step {}](<{link}>)\n", lab.cursor)),
    ];
    joined(parts.into_iter().flatten(), "\n\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_become_markup_or_leave_its_fence() {
        assert_eq!(escaped("<b>|[x](y)\n*z*"), r"\<b\>\|\[x\](y) \*z\*");
        assert_eq!(fenced("'a\n```'"), "````sql\n'a\n```'\n````");
    }
}
