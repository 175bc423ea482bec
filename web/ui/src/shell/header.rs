//! The site's header: the open page's question, which opens the list of them all, and what can be done on any page.

use web_sys::{HtmlElement, Node};
use yew::prelude::*;

use crate::pages;
use crate::state::Action;
use crate::state::topics::{TOPICS, Topic};
use crate::view::Cx;
use crate::widgets::{Icon, button, icon, icon_button};

#[component]
pub fn Header(cx: &Cx) -> Html {
    let presenting = cx.state.presenting;
    html! {
        <header>
            <h1>{cx.host.address_of("index.html").map_or("Cutoff".into(), |href| html! { <a {href}>{"Cutoff"}</a> })}</h1>
            <Questions ..cx.clone() />
            <div class="actions">
                if !presenting {
                    {button("primary", "Bring your query", cx.ask("bring".into()))}
                    {button("", "Your files", cx.ask("files".into()))}
                    {button("", "Share", cx.ask("share".into()))}
                }
                {button("present", if presenting { "Stop presenting" } else { "Present" }, cx.on(Action::Present(!presenting)))}
                {icon_button("when-light", Icon::Moon, "Dark theme", cx.on(Action::Dark(true)))}
                {icon_button("when-dark", Icon::Sun, "Light theme", cx.on(Action::Dark(false)))}
            </div>
        </header>
    }
}

#[component]
fn Questions(cx: &Cx) -> Html {
    let (is_open, opener, whole) = (use_state_eq(|| false), use_node_ref(), use_node_ref());
    let close = {
        let (is_open, opener) = (is_open.clone(), opener.clone());
        Callback::from(move |()| {
            is_open.set(false);
            opener.cast::<HtmlElement>().inspect(|opener| drop(opener.focus()));
        })
    };
    let entry = |(index, topic): (usize, &Topic)| {
        let (close, open) = (close.clone(), cx.on(Action::Open(index)));
        let onclick = move |event: MouseEvent| {
            close.emit(());
            open.emit(event);
        };
        html! {
            <button aria-current={(index == cx.state.page).then_some("page")} data-page={topic.title} {onclick}>
                <strong>{topic.question}</strong>
                <small>{topic.title}{". "}{pages::named(topic.name).origin}</small>
            </button>
        }
    };
    let onkeydown = {
        let close = close.clone();
        move |event: KeyboardEvent| {
            if event.key() == "Escape" {
                close.emit(());
            }
        }
    };
    // Safari gives a button no focus, so only a move to another element closes it here. A click elsewhere meets the cover.
    let onfocusout = {
        let (is_open, whole) = (is_open.clone(), whole.clone());
        move |event: FocusEvent| {
            let next = event.related_target().and_then(|next| wasm_bindgen::JsCast::dyn_into::<Node>(next).ok());
            if next
                .zip(whole.get())
                .is_some_and(|(next, whole)| !whole.contains(Some(&next)) && !next.contains(Some(&whole)))
            {
                is_open.set(false);
            }
        }
    };
    let flip = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    html! {
        <nav ref={whole} aria-label="Questions" {onkeydown} {onfocusout}>
            <button ref={opener} class="asked" aria-expanded={is_open.to_string()} onclick={flip}>
                <strong>{cx.state.topic().question}</strong>
                <small>{format!("{} of {}", cx.state.page + 1, TOPICS.len())}</small>
                {icon(Icon::Down)}
            </button>
            <div class="cover" hidden={!*is_open} onclick={close.reform(|_| ())} />
            <div class="questions" hidden={!*is_open}>{TOPICS.iter().enumerate().map(entry).collect::<Html>()}</div>
        </nav>
    }
}
