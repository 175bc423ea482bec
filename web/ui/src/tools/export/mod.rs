//! The settings in the syntax of the real system. Cutoff's own options and proposed ones are never included.

pub mod flink;

use cutoff_core::Scenario;
use cutoff_core::decisions::Upstream;
use cutoff_core::scenario::settings::{MULTISTAGE, RATIO, option, unmodelled};
use cutoff_core::scenario::{Origin, Setting};
use cutoff_core::text::joined;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::state::{Action, Run, Status, set_line};
use crate::view::View;
use crate::widgets::{Tone, badge, button, note, outdated};

#[wasm_bindgen]
extern "C" {
    /// Throws where there is no clipboard, as on a page that is not served securely.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<js_sys::Promise, JsValue>;
}

/// Titled blocks of text to paste into the real system.
fn blocks(settings: &[&'static Setting], run: &Run) -> Vec<(&'static str, String)> {
    let scenario = &run.scenario;
    let of = |origin| settings.iter().copied().filter(move |setting| setting.origin == origin);
    let value = |setting: &Setting| setting.written(setting.value(scenario));
    let properties =
        of(Origin::Pinot).filter_map(|setting| Some(format!("{}={}", setting.cluster_property()?, value(setting))));
    let impala = of(Origin::Impala).map(|setting| format!("SET {}={};", setting.name, value(setting)));
    let flink = flink::script(run).filter(|_| of(Origin::Flink).next().is_some());
    let blocks = [
        ("Pinot: before the query", pinot_options(&Vec::from_iter(of(Origin::Pinot)), scenario)),
        ("Pinot: broker properties", joined(properties, "\n")),
        ("Impala: before the query", joined(impala, "\n")),
        ("Flink: the stream that you described", scenario.described_stream.map(flink::for_stream).unwrap_or_default()),
        ("Flink SQL", flink.unwrap_or_default()),
    ];
    blocks.into_iter().filter(|(_, text)| !text.is_empty()).collect()
}

/// The page's options, after the one that they all need and those that came with the user's own query.
fn pinot_options(settings: &[&Setting], scenario: &Scenario) -> String {
    let upstream = Upstream::of(scenario);
    if settings.is_empty() || upstream.is_impossible {
        return String::new();
    }
    let mut lines = vec![format!("SET {MULTISTAGE} = {};", !upstream.is_single_stage)];
    for (name, value) in &scenario.options {
        let of_another_page = option(name).ok().filter(|own| own.origin == Origin::Pinot && !settings.contains(own));
        let own = unmodelled(name).or(of_another_page.map(|own| own.name));
        lines.extend(own.filter(|&name| name != MULTISTAGE).map(|name| set_line(name, value)));
    }
    let line = |setting: &&Setting| set_line(setting.name, &setting.written(setting.value(scenario)));
    lines.extend(settings.iter().filter(|setting| !upstream.needless.contains(setting)).map(line));
    lines.join("\n")
}

#[component]
pub fn Export(view: &View) -> Html {
    let (page, scenario) = (view.page, &view.run.scenario);
    let settings = page.settings_of(scenario);
    let copied = use_state(|| None::<(String, bool)>);
    let block = |(title, text): (&'static str, String)| {
        let outcome = copied.as_ref().filter(|(copied, _)| *copied == text).map(|(_, worked)| match worked {
            true => "Copied.",
            false => "The browser refused. Select the text and copy it.",
        });
        let (copied, content) = (copied.clone(), text.clone());
        let copy = Callback::from(move |_| {
            let (copied, content) = (copied.clone(), content.clone());
            yew::platform::spawn_local(async move {
                let worked = match write_text(&content) {
                    Ok(written) => wasm_bindgen_futures::JsFuture::from(written).await.is_ok(),
                    Err(_) => false,
                };
                copied.set(Some((content, worked)));
            });
        });
        html! {
            <div class="stack" role="group" aria-label={title}>
                <h3>{title}</h3>
                <pre class="sql">{text}</pre>
                <div class="buttons">{button("", "Copy", copy)}<span class="note" role="status">{outcome}</span></div>
            </div>
        }
    };
    let needless = Upstream::of(scenario).needless;
    let is_left_out = |setting: &&&Setting| {
        setting.is_option()
            && !needless.contains(setting)
            && matches!(setting.origin, Origin::Cutoff | Origin::ImpalaProposal)
            && (setting.get(scenario) != setting.default || **setting == &RATIO && RATIO.value(scenario) > 0)
    };
    let left_out = joined(settings.iter().filter(is_left_out).map(|setting| setting.name), ", ");
    let warning = (!left_out.is_empty()).then(|| {
        format!(
            "This run also sets {left_out}, which the real system does not have, so it will behave differently there."
        )
    });
    let own_rules = (!scenario.rules.is_empty()).then(|| {
        let rules = joined(scenario.rules.keys(), " and ");
        badge(
            Tone::Warn,
            "Your rule cannot be exported",
            &format!("{rules} is Cutoff's own. The real system will use its built-in rule."),
        )
    });
    let lab = view.cx.lab();
    let why = "These are the settings of the last good run, and the page has changed since.";
    let again = (lab.status != Status::Ready).then(|| view.cx.on(Action::Retry));
    let texts = blocks(&settings, &view.run).into_iter().map(block).collect();
    html! {
        <>
            {own_rules.unwrap_or_default()}
            {outdated(lab.is_outdated().then_some(why), again, texts)}
            {note(page.export_note)}
            {warning.as_deref().map(note)}
        </>
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::scenario::settings::{EXIT_RULE, HASH_SEED};

    use super::*;
    use crate::pages;
    use crate::testing::{opened, settle};

    #[test]
    fn pinot_gets_its_real_names_and_none_of_cutoffs() {
        let mut state = opened("Distinct", "January");
        settle(&mut state, Action::Set(&EXIT_RULE, Some(1)));
        settle(&mut state, Action::Set(&HASH_SEED, Some(5)));
        let run = state.lab().shown().unwrap();
        let texts = Vec::from_iter(
            blocks(&pages::named(cutoff_lab::PageName::Distinct).settings_of(&run.scenario), run)
                .into_iter()
                .map(|(_, text)| text),
        );
        assert_eq!(
            texts,
            [
                "SET useMultistageEngine = true;\nSET streamingDistinctFlushThreshold = 1000;\nSET streamingDistinctMaxTrackedCardinality = 16384;\n\
                 SET streamingDistinctEstimatedExitStdDev = 0;\nSET maxExecutionThreads = 1;\nSET maxStreamingPendingBlocks = 1;",
                "pinot.broker.mse.streaming.distinct.flush.threshold=1000\n\
                 pinot.broker.mse.streaming.distinct.max.tracked.cardinality=16384\npinot.broker.mse.streaming.distinct.estimated.exit.std.dev=0",
            ]
        );
    }
}
