//! The tools: those that every page shares, and the page's own. Their bar stays in view, and the open one is beneath it.

mod compare;
pub mod designs;
mod export;
mod rule;
mod sweep;

pub use compare::data_of;
pub use export::flink::for_stream;
pub use rule::{rule_button, rule_editor};
use web_sys::Element;
use yew::prelude::*;

use crate::state::{Action, CALIBRATE, COMPARE, DESIGNS, State, TOOL};
use crate::view::batch::Batches;
use crate::view::{Found, Page, Tool, View};
use crate::widgets::{button, note, toggle};

/// For a page that does not show the comparison all the time.
pub const COMPARE_DESIGNS: Tool = Tool { id: DESIGNS, title: "Compare designs", view: designs::tool, found: None };

/// A profile's tools are the guard's, which someone who came with a slow query has never heard of.
pub const ABOUT_GUARD: &str = "A join guard cancels a query whose joins return more than some ratio times the rows that its \
    scans have read. The tools in the bar choose that ratio, or Impala's limit on a join's rows. They make no query faster.";

static SHARED: [Tool; 3] = [
    Tool {
        id: "sweep",
        title: "Sweep a setting",
        view: |view| html! { <sweep::Sweep ..view.clone() /> },
        found: Some(sweep::found),
    },
    Tool { id: COMPARE, title: "Compare A/B", view: |view| html! { <compare::Compare ..view.clone() /> }, found: None },
    Tool {
        id: "export",
        title: "Copy settings",
        view: |view| html! { <export::Export ..view.clone() /> },
        found: None,
    },
];

/// All that the tools have found out about the open page's scenario.
pub fn found(state: &State, page: &Page, batches: &Batches) -> Vec<Found> {
    let tellers = page.tools.iter().chain(&SHARED).filter_map(|tool| tool.found);
    rule::found(state, page, batches).into_iter().chain(tellers.flat_map(|tell| tell(state, page, batches))).collect()
}

#[component]
pub fn Tools(view: &View) -> Html {
    let cx = &view.cx;
    // A query that has outgrown its page is drawn as on the Query page, and keeps the tools that it came with.
    let is_kept = |tool: &&Tool| tool.id == CALIBRATE && view.page.tools.iter().all(|own| own.id != CALIBRATE);
    let kept = (cx.home)(&cx.state).tools.iter().filter(is_kept);
    let tools = || kept.clone().chain(view.page.tools).chain(&SHARED);
    let open = tools().find(|tool| cx.lab().kept(TOOL) == Some(tool.id));
    let (node, has_mounted) = (use_node_ref(), use_mut_ref(|| false));
    // A page that merely opens with a tool shows its step first. A comparison has its full size once run A has come.
    let (element, may_scroll) = (node.clone(), cx.state.embed.is_none() && cx.lab().pinning.is_none());
    let was_asked_for = cx.state.tool_brought_at == Some(cx.state.visits);
    use_effect_with((open.map(|tool| tool.id), cx.state.tool_brought_at.filter(|_| may_scroll)), move |(open, _)| {
        if (has_mounted.replace(true) || was_asked_for) && may_scroll && open.is_some() {
            element.cast::<Element>().inspect(reveal);
        }
    });
    let tab = |tool: &Tool| {
        let is_open = open.is_some_and(|open| open.id == tool.id);
        let chosen = if is_open { "" } else { tool.id };
        toggle("", tool.title, is_open, cx.on(Action::Keep(TOOL.into(), chosen.into())))
    };
    let panel = |tool: &Tool| html! { <section class="stack" key={tool.id} aria-label={tool.title}>{(tool.view)(view)}</section> };
    let is_profile = view.run.scenario.profile.is_some();
    html! {
        <>
            <div class="dock buttons" role="group" aria-label="Tools">
                {is_profile.then(|| note("To cancel runaway joins:"))}
                {tools().map(tab).collect::<Html>()}
                if cx.state.embed.is_none() { {button("pin", "Pin as A", cx.on(Action::Pin))} }
            </div>
            <div class="card tools" hidden={open.is_none()} ref={node} data-picture={open.map(|tool| tool.title)}>
                {is_profile.then(|| note(ABOUT_GUARD))}
                {open.map(panel).unwrap_or_default()}
            </div>
        </>
    }
}

/// Scrolls no further than it takes to show an element.
pub fn reveal(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
