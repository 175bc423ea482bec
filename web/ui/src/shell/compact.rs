//! A compact figure: a drawing, and one line with its playback and its caption.

use yew::prelude::*;

use super::figure;
use crate::controls::{self, play_button};
use crate::state::Action;
use crate::view::batch::use_settled;
use crate::view::{Cx, View};
use crate::widgets::{self, Icon, icon_button, problem};
use crate::{pages, tools};

#[component]
pub fn Compact(cx: &Cx) -> Html {
    let (state, lab) = (cx.state.clone(), cx.lab());
    let (answers, is_current) = use_settled(cx, figure::jobs(&state));
    let view =
        lab.shown().map(|run| View { cx: cx.clone(), run: run.clone(), page: pages::face(&state, &run.scenario) });
    let fault = figure::draw(&state, &answers, 600.0).err().map(|fault| problem(&fault));
    let exposed = state.embed.iter().flat_map(|embed| &embed.controls);
    let settings = exposed.map(|setting| super::surroundings::exposed(cx, setting)).collect::<Html>();
    // A screen reader could not keep up with playback.
    let live = if lab.playing { "off" } else { "polite" };
    let playback = figure::has_steps(&state).then(|| {
        html! {
            <>
                <div class="buttons" role="group" aria-label="Playback">
                    {play_button(cx)}
                    {icon_button("", Icon::Back, "Step back (Left arrow)", cx.on(Action::Step(-1)))}
                    {icon_button("", Icon::Forward, "Step forward (Right arrow)", cx.on(Action::Step(1)))}
                </div>
                <p class="caption" aria-live={live}>{figure::caption(&state)}</p>
            </>
        }
    });
    let draw = move |width| figure::draw(&state, &answers, width).unwrap_or_default();
    html! {
        <div class="compact" aria-busy={(!is_current).to_string()}>
            {view.as_ref().and_then(tools::rule_editor).unwrap_or_default()}
            <div class={classes!("stages", (!is_current).then_some("stale"))}>{widgets::figure("The figure", draw)}{fault}</div>
            <div class="exposed">{settings}</div>
            <div class="story">{controls::run_status(cx)}</div>
            <div class="playback">{playback.unwrap_or_default()}{Html::VRef(cx.host.outside())}</div>
        </div>
    }
}
