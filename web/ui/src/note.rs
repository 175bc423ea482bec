//! A run as a Markdown note, for a design review.

use cutoff_core::scenario::Setting;
use cutoff_core::text::joined;

use crate::state::{Lab, Run, State, Status};
use crate::tools::{self, data_of};
use crate::view::batch::Batches;
use crate::{format, pages};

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

/// A run's query, rules and data.
fn inputs(run: &Run) -> String {
    let query = run.scenario.query.as_ref().map(|query| fenced(&run.sql(query)));
    let data = Some(data_of(run)).filter(|data| !data.is_empty()).map(|data| format!("Data: {}.", escaped(&data)));
    let rules = run.scenario.rules.iter().map(|(name, rule)| format!("The rule {name}:\n\n{}", fenced(rule.sql())));
    joined(query.into_iter().chain(rules).chain(data), "\n\n")
}

/// The first row holds the headings, and the columns after the first `of_words` hold numbers.
fn table_of(rows: &[Vec<String>], of_words: usize) -> String {
    let Some(headings) = rows.first() else { return String::new() };
    let line = |cells: &Vec<String>| format!("| {} |", joined(cells.iter().map(|cell| escaped(cell)), " | "));
    let mut lines = Vec::from_iter(rows.iter().map(line));
    lines.insert(1, format!("|{}{}", "---|".repeat(of_words), "--:|".repeat(headings.len() - of_words)));
    lines.join("\n")
}

/// The comparison of designs, if it has been made for this run.
fn designs(lab: &Lab) -> String {
    let compared = lab.compared.as_ref().filter(|compared| compared.scenario == lab.scenario);
    compared.map(|compared| table_of(&compared.rows, 3)).unwrap_or_default()
}

/// A link that is only a fragment has no address to go to.
fn way_back(link: &str, step: usize) -> String {
    match link.starts_with('#') {
        true => format!("To open this run at step {step}, paste this on any page of Cutoff: `{link}`\n"),
        false => format!("[Open this run at step {step}](<{link}>)\n"),
    }
}

/// Empty unless the run on screen is that of the page's scenario, which is what `link` holds.
pub fn markdown(state: &State, batches: &Batches, link: &str, with_rows: bool) -> String {
    let lab = state.lab();
    let is_current = lab.status == Status::Ready && !lab.is_outdated();
    let Some(run) = lab.good.as_deref().filter(|_| is_current) else { return String::new() };
    let page = pages::face(state, &run.scenario);
    let runs: Vec<&Run> = lab.pinned.as_deref().into_iter().chain([run]).collect();
    let table = |title: &str, rows: Vec<(&str, Vec<String>)>| {
        let headings = if runs.len() > 1 { vec![title, "A", "B (this run)"] } else { vec![title, "Value"] };
        let given = rows.into_iter().filter(|(_, cells)| cells.iter().any(|cell| !cell.is_empty()));
        let mut rows = vec![Vec::from_iter(headings.into_iter().map(String::from))];
        rows.extend(given.map(|(name, cells)| [vec![name.to_owned()], cells].concat()));
        if rows.len() > 1 { table_of(&rows, 1) } else { String::new() }
    };
    let each = |cell: &dyn Fn(&Run) -> Option<String>| runs.iter().map(|run| cell(run).unwrap_or_default()).collect();
    let mut settings = page.settings_of(&run.scenario);
    let of_a = lab.pinned.iter().flat_map(|a| page.settings_of(&a.scenario));
    settings.extend(of_a.filter(|setting| !settings.contains(setting)).collect::<Vec<_>>());
    let sample = lab.sample.map(|place| state.sample(place));
    let at_first = |setting: &Setting| sample.as_ref().map_or(setting.default, |sample| setting.get(sample));
    let (changed, others): (Vec<_>, Vec<_>) = settings
        .into_iter()
        .partition(|setting| runs.iter().any(|run| setting.get(&run.scenario) != at_first(setting)));
    // The reader cannot see the sample, and would take whatever is not named for a default.
    let of_sample = others.into_iter().filter(|own| own.default.is_some() && at_first(own) != own.default);
    let of_sample =
        joined(of_sample.map(|own| format!("{} = {}", own.name, format::as_written(own, at_first(own)))), ", ");
    let of_sample =
        if of_sample.is_empty() { of_sample } else { escaped(&format!("The sample itself sets {of_sample}.")) };
    let found = tools::found(state, page, batches).into_iter();
    let found = found
        .map(|found| format!("{}\n\n{}", escaped(&found.sentence), table_of(&found.rows, 1)).trim_end().to_owned());
    let settings = changed
        .into_iter()
        .map(|setting| (setting.name, each(&|run| Some(format::as_written(setting, setting.get(&run.scenario))))));
    let counters = page.counters.iter();
    let counters =
        counters.map(|counter| (counter.label, each(&|run| Some(counter.text((counter.read)(run.summary()?)?)))));
    let told = |step: usize| {
        let sentence = pages::shared_sentence(state, step, with_rows);
        format!("**{}** {}", escaped(sentence.lead.trim()), escaped(&sentence.rest)).trim_end().to_owned()
    };
    let story = match lab.cursor == run.last() {
        true => told(run.last()),
        false => format!(
            "At step {} of {}: {}\n\nAt the end: {}",
            lab.cursor,
            run.last(),
            told(lab.cursor),
            told(run.last())
        ),
    };
    let inputs = match lab.pinned.as_deref().filter(|a| inputs(a) != inputs(run)) {
        Some(a) => {
            format!(
                "A and B differ in their query, rules or data.\n\nB (this run):\n\n{}\n\nA:\n\n{}",
                inputs(run),
                inputs(a)
            )
        }
        None => inputs(run),
    };
    let parts = [
        format!("### Cutoff: {}", page.title()),
        story,
        inputs,
        table("Changed setting", settings.collect()),
        of_sample,
        table("Counter, at the end", counters.collect()),
        designs(lab),
        joined(found, "\n\n"),
        way_back(link, lab.cursor),
    ];
    joined(parts.into_iter().filter(|part| !part.is_empty()), "\n\n")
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
