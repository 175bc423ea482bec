//! The tools beneath a page's charts: those that every page shares, and the page's own.

mod compare;
mod export;
mod sweep;

use web_sys::Element;
use yew::prelude::*;

use crate::app::View;
use crate::state::Action;
use crate::widgets::{group, toggle};

pub struct Tool {
    pub title: &'static str,
    pub view: fn(&View) -> Html,
}

pub const COMPARE: &str = "Compare A/B";

static SHARED: [Tool; 3] = [
    Tool { title: "Sweep a setting", view: |view| html! { <sweep::Sweep ..view.clone() /> } },
    Tool { title: COMPARE, view: |view| html! { <compare::Compare ..view.clone() /> } },
    Tool { title: "Copy settings", view: |view| html! { <export::Export ..view.clone() /> } },
];

#[component]
pub fn Tools(view: &View) -> Html {
    let (cx, open) = (&view.cx, view.cx.lab().tool);
    let node = use_node_ref();
    // A link that opens with a pin shows its step first.
    let (element, may_scroll) = (node.clone(), cx.state.embed.is_none() && cx.lab().pinning.is_none());
    use_effect_with(open, move |open| {
        open.filter(|_| may_scroll).and(element.cast::<Element>()).iter().for_each(reveal)
    });
    // A tool stays mounted once it has been opened, so that its results and its running jobs outlive a change of tab.
    let opened = use_mut_ref(Vec::new);
    if let Some(title) = open.filter(|title| !opened.borrow().contains(title)) {
        opened.borrow_mut().push(title);
    }
    let tools = || view.page().tools.iter().chain(&SHARED);
    let tab = |tool: &Tool| {
        toggle(
            "",
            tool.title,
            open == Some(tool.title),
            cx.on(Action::Tool(Some(tool.title).filter(|&title| open != Some(title)))),
        )
    };
    let panel = |tool: &Tool| {
        let content = opened.borrow().contains(&tool.title).then(|| (tool.view)(view));
        html! { <section class="stack" aria-label={tool.title} hidden={open != Some(tool.title)}>{content}</section> }
    };
    html! {
        <div class="card wide tools" ref={node}>
            {group("buttons", tools().map(tab).collect())}
            {tools().map(panel).collect::<Html>()}
        </div>
    }
}

/// Scrolls no further than it takes to show an element.
pub fn reveal(element: &Element) {
    let options = web_sys::ScrollIntoViewOptions::new();
    options.set_block(web_sys::ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}
