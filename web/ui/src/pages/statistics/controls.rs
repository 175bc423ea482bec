//! The Statistics page's settings, and the buttons that add to its timeline.

use cutoff_core::decisions::statistics::{Entry, Event, Fault, Side};
use cutoff_core::scenario::settings;
use yew::prelude::*;

use super::sentence::fault_name;
use super::{paste, times};
use crate::controls::{control, sliders};
use crate::state::{Action, Landing, Mark, TOOL};
use crate::view::Cx;
use crate::widgets::{button, choices, fold, group, labelled, note};

const FAULTS: [Fault; 6] =
    [Fault::None, Fault::StoreReads, Fault::StoreWrites, Fault::StoreCrcs, Fault::Pruner, Fault::Collector];

/// Changes the first table's events, and shows the last of them.
fn change(cx: &Cx, change: &dyn Fn(&mut Vec<Event>)) {
    let mut scenario = (*cx.lab().scenario).clone();
    let Some(entry) = scenario.catalog.values_mut().next() else { return };
    change(&mut entry.events);
    // The run's start and the broker's come first.
    let landing =
        if entry.events.is_empty() { Landing::Verdict } else { Landing::At(Mark::Step(entry.events.len() + 1)) };
    cx.send(Action::Load(scenario.into(), landing));
}

fn append(cx: &Cx) -> Callback<Event> {
    let cx = cx.clone();
    Callback::from(move |event| change(&cx, &|events| events.push(event)))
}

pub fn view(cx: &Cx) -> Html {
    let entry = cx.lab().scenario.catalog.values().next();
    let mistakes = [&settings::UNKNOWN_AS_ZERO, &settings::BOUNDARY_AS_NUMBER].map(|mistake| control(cx, mistake));
    let shape = [times::fields(cx), sliders(cx, settings::LAYOUT)].concat();
    html! {
        <>
            // The setting that a sweep starts with is in a fold, where a phone could not keep it on screen.
            {group("main", vec![control(cx, &settings::JOIN_REORDER)])}
            {entry.map(|entry| events(cx, entry))}
            {fold("The two mistakes", mistakes.into())}
            {entry.map(|_| fold("Times and segments", shape))}
            {group("buttons", vec![button("link", paste::TITLE, cx.on(Action::Keep(TOOL.into(), paste::ID.into())))])}
        </>
    }
}

fn events(cx: &Cx, entry: &Entry) -> Html {
    let append = append(cx);
    let row = |label, events: &[(&str, Event)]| {
        labelled(label, events.iter().map(|&(label, event)| button("", label, append.reform(move |_| event))).collect())
    };
    let side = |side: Side| {
        let events = [
            ("Commit", Event::Commit),
            ("Add", Event::Add(side)),
            ("Refresh", Event::Refresh(side)),
            ("Remove", Event::Remove(side)),
        ];
        entry
            .config
            .get(side)
            .map(|_| row(["Offline segment", "Realtime segment"][side as usize], &events[1 - side as usize..]))
    };
    let failing = entry
        .events
        .iter()
        .rev()
        .find_map(|event| if let Event::Fault(fault) = event { Some(*fault as usize) } else { None });
    let broker = vec![
        row("Broker", &[("Stop", Event::Stop), ("Restart", Event::Restart), ("Purge", Event::Purge)]),
        row("Routing", &[("Remove", Event::RemoveRouting), ("Build", Event::AddRouting)]),
        choices(
            "What fails",
            &FAULTS.map(fault_name),
            failing.or(Some(0)),
            append.reform(|fault: usize| Event::Fault(FAULTS[fault])),
        ),
    ];
    let sender = cx.clone();
    let mut last =
        Vec::from_iter(entry.layout.as_ref().map(|_| button("", "Poll servers", append.reform(|_| Event::Poll))));
    last.extend((!entry.events.is_empty()).then(|| {
        button("", "Undo event", Callback::from(move |_| change(&sender, &|events| events.truncate(events.len() - 1))))
    }));
    html! {
        <>
            {side(Side::Offline)}
            {side(Side::Realtime)}
            {group("buttons", last)}
            {entry.layout.is_none().then(|| note("A segment that you add or commit copies the newest one, at a later time."))}
            {fold("Broker events and faults", broker)}
        </>
    }
}
