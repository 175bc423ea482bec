//! What each version would cost on the user's own stream, calculated from its counts.

use cutoff_core::StreamLoad;
use cutoff_core::decisions::windows::DescribedStream;
use cutoff_core::scenario::settings::DESCRIBED_STREAM;
use yew::prelude::*;

use crate::controls::{kept_field, slider_at};
use crate::format::{read_number, significant};
use crate::tools::for_stream;
use crate::view::View;
use crate::widgets::{Row, Tone, badge, group, note, problem, table};

type Measure = (&'static str, fn(&StreamLoad) -> f64);

const MEASURES: [Measure; 4] = [
    ("Timers a second", |load| load.timers_per_second),
    ("State operations a second", |load| load.state_operations_per_second),
    ("Rows held", |load| load.rows_held),
    ("Timers stored", |load| load.timers_stored),
];

/// A measured rate wavers, so a subtask that takes this share of its rows is not yet called behind.
const KEEPING_UP: f64 = 0.95;

/// Whether the user's job keeps up, from the rows a second that one of its subtasks is measured to take.
fn keeping_up(stream: DescribedStream, measured: f64) -> (Tone, &'static str, String) {
    let needed = stream.rows_per_second as f64 / stream.parallelism.min(stream.keys) as f64;
    let rates = format!(
        "Each subtask must take {} rows a second, and yours takes {}.",
        significant(needed, 3),
        significant(measured, 3)
    );
    if measured >= KEEPING_UP * needed {
        return (Tone::Good, "This subtask keeps up", rates);
    }
    let [one, two] = stream.loads().map(|load| load.state_operations_per_second);
    let remedy = if two < one {
        "If it runs version 1, change to version 2, which needs Flink 2.1.0 or later."
    } else {
        "Version 2 would not spare it any state operations."
    };
    (Tone::Bad, "Your job is falling behind", format!("{rates} {remedy}"))
}

pub fn view(view: &View) -> Html {
    let cx = &view.cx;
    let stream = cx.lab().scenario.described_stream.unwrap_or(DescribedStream::TICKET);
    let mut form = cutoff_core::Scenario::default();
    form.described_stream = Some(stream);
    let sliders = DESCRIBED_STREAM.iter().map(|setting| slider_at(cx, setting, setting.get(&form)));
    let loads = stream.loads();
    let row = |(name, read): Measure| {
        let in_all = loads.map(|load| read(&load) * stream.parallelism as f64);
        let numbers = loads.iter().map(read).chain(in_all).map(|number| significant(number, 3));
        Row::of([name.to_owned()].into_iter().chain(numbers))
    };
    let headings =
        ["Calculated", "Version 1, an instance", "Version 2, an instance", "Version 1, in all", "Version 2, in all"];
    let [one, two] = loads.map(|load| load.state_operations_per_second);
    let (cheaper, times) = if two <= one { (2, one / two) } else { (1, two / one) };
    let title =
        format!("Calculated: version {cheaper} needs fewer state operations, by {} times", significant(times, 3));
    let whose = if stream == DescribedStream::TICKET {
        "These are the counts of FLINK-37213, with the delay that its figures imply. Its instances fired about 20,000 timers a \
            second (published), so version 1 could not keep up."
    } else {
        "Flink has version 2 from release 2.1.0, where it is the default."
    };
    let (measured, measured_field) = kept_field(cx, "measured rate", "One subtask's numRecordsInPerSecond", "");
    let verdict = match read_number(&measured) {
        _ if measured.trim().is_empty() => Html::default(),
        Some(measured @ 0.0..) => {
            let (tone, title, reason) = keeping_up(stream, measured);
            badge(tone, title, &reason)
        }
        _ => problem(&format!("The subtask's rate must be a number of rows a second, not \"{measured}\".")),
    };
    html! {
        <>
            {note("No run is made. The figures are what each version must do to keep up, once the stream has settled, if rows \
                arrive evenly and their keys are spread evenly.")}
            {note("Give the rows a second that arrive at the source, such as its topic's rate, less any that a filter drops before the window. \
                Flink's numRecordsInPerSecond is only what one subtask manages. Put that in the last field to see whether the job keeps up.")}
            {group("fields", sliders.chain([measured_field]).collect())}
            {verdict}
            {badge(Tone::Accent, &title, whose)}
            {table("", "Calculated load", &headings, MEASURES.map(row).into())}
            <pre class="sql">{for_stream(stream)}</pre>
        </>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tickets_job_is_behind_at_two_rows_a_second() {
        let (_, title, reason) = keeping_up(DescribedStream::TICKET, 2.0);
        assert_eq!(title, "Your job is falling behind");
        assert!(reason.contains("must take 5.4 rows") && reason.contains("change to version 2"), "{reason}");
        assert_eq!(keeping_up(DescribedStream::TICKET, 5.3).1, "This subtask keeps up");
    }
}
