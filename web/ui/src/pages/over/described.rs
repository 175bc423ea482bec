//! What each version would cost on the user's own stream, calculated from its counts.

use cutoff_core::StreamLoad;
use cutoff_core::over::DescribedStream;
use cutoff_core::scenario::settings::DESCRIBED_STREAM;
use yew::prelude::*;

use crate::controls::slider_at;
use crate::format::significant;
use crate::view::View;
use crate::widgets::{Row, Tone, badge, group, note, table};

type Measure = (&'static str, fn(&StreamLoad) -> f64);

const MEASURES: [Measure; 4] = [
    ("Timers a second", |load| load.timers_per_second),
    ("State operations a second", |load| load.state_operations_per_second),
    ("Rows held", |load| load.rows_held),
    ("Timers stored", |load| load.timers_stored),
];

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
        "Compare these with what one of your instances can do."
    };
    html! {
        <>
            {note("No run is made. The figures are what each version must do to keep up, once the stream has settled, if rows \
                arrive evenly and their keys are spread evenly.")}
            {group("fields", sliders.collect())}
            {badge(Tone::Accent, &title, whose)}
            {table("", "Calculated load", &headings, MEASURES.map(row).into())}
        </>
    }
}
