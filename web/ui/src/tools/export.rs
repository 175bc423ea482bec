//! The settings in the syntax of the real system. Cutoff's own options and proposed ones are never included.

use cutoff_core::Scenario;
use cutoff_core::scenario::{Origin, Setting};
use cutoff_core::text::joined;
use wasm_bindgen::prelude::*;
use yew::prelude::*;

use crate::app::View;
use crate::state::{Action, Status};
use crate::widgets::{button, note, outdated};

#[wasm_bindgen]
extern "C" {
    /// Throws where there is no clipboard, as on a page that is not served securely.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "clipboard"], js_name = writeText)]
    fn write_text(text: &str) -> Result<js_sys::Promise, JsValue>;
}

/// Titled blocks of text to paste into the real system.
fn blocks(settings: &[&Setting], scenario: &Scenario) -> Vec<(&'static str, String)> {
    type Line = fn(&Setting, &str) -> Option<String>;
    let forms: [(&str, Origin, Line); 4] = [
        ("Pinot: before the query", Origin::Pinot, |setting, value| Some(format!("SET {} = {value};", setting.name))),
        ("Pinot: broker properties", Origin::Pinot, |setting, value| {
            Some(format!("{}={value}", setting.cluster_property()?))
        }),
        ("Impala: before the query", Origin::Impala, |setting, value| Some(format!("SET {}={value};", setting.name))),
        ("Flink SQL: before the query", Origin::Flink, |setting, value| {
            Some(format!("SET '{}' = '{value}';", setting.name))
        }),
    ];
    let block = |(title, origin, line): (&'static str, Origin, Line)| {
        let own = settings.iter().filter(|setting| setting.origin == origin);
        (
            title,
            joined(
                own.filter_map(|setting| line(setting, &setting.written(setting.value(scenario)).to_string())),
                "\n",
            ),
        )
    };
    forms.into_iter().map(block).filter(|(_, text)| !text.is_empty()).collect()
}

#[component]
pub fn Export(view: &View) -> Html {
    let (page, scenario) = (view.page(), &view.run.scenario);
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
    let is_left_out = |setting: &&&Setting| {
        setting.is_option()
            && matches!(setting.origin, Origin::Cutoff | Origin::ImpalaProposal)
            && setting.get(scenario) != setting.default
    };
    let left_out = joined(settings.iter().filter(is_left_out).map(|setting| setting.name), ", ");
    let warning = (!left_out.is_empty()).then(|| {
        format!(
            "This run also sets {left_out}, which the real system does not have, so it will behave differently there."
        )
    });
    let lab = view.cx.lab();
    let why = "These are the settings of the last good run, and the page has changed since.";
    let again = (lab.status != Status::Ready).then(|| view.cx.on(Action::Retry));
    let texts = blocks(&settings, scenario).into_iter().map(block).collect();
    html! {
        <>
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
    use crate::pages::PAGES;

    #[test]
    fn pinot_gets_its_real_names_and_none_of_cutoffs() {
        let mut scenario = PAGES[0].samples[0].scenario();
        EXIT_RULE.set(&mut scenario, Some(1));
        HASH_SEED.set(&mut scenario, Some(5));
        let texts: Vec<String> =
            blocks(&PAGES[0].settings_of(&scenario), &scenario).into_iter().map(|(_, text)| text).collect();
        assert_eq!(
            texts,
            [
                "SET streamingDistinctFlushThreshold = 1000;\nSET streamingDistinctMaxTrackedCardinality = 16384;\n\
                 SET streamingDistinctEstimatedExitStdDev = 0;\nSET maxExecutionThreads = 1;\nSET maxStreamingPendingBlocks = 1;",
                "pinot.broker.mse.streaming.distinct.max.tracked.cardinality=16384\npinot.broker.mse.streaming.distinct.estimated.exit.std.dev=0",
            ]
        );
    }
}
