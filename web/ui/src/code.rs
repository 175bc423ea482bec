//! The views that have been downloaded. The first download draws the Distinct page, and the second all else.

use std::cell::Cell;

use yew::prelude::*;

use crate::app::{Cx, View};
use crate::pages::{FIRST_PAGES, PAGES, Page};
use crate::shell::Lesson;
use crate::state::Action;
use crate::tools::Tools;
use crate::widgets::{SqlEditor, button, group, problem};

/// The ways into the code that is in the second download.
pub struct Rest {
    pages: &'static [&'static Page],
    tools: fn(&View) -> Html,
    pub lesson: fn(&Cx) -> Html,
    /// The flag gives it the focus.
    pub editor: fn(&Cx, bool) -> Html,
}

static WHOLE: Rest = Rest {
    pages: PAGES,
    tools: |view| html! { <Tools key={view.page().title} ..view.clone() /> },
    lesson: |cx| html! { <Lesson ..cx.clone() /> },
    editor: |cx, focus| html! { <SqlEditor cx={cx.clone()} {focus} /> },
};

thread_local! {
    static REST: Cell<Option<&'static Rest>> = const { Cell::new(None) };
}

/// Makes the front end whole. An instance shows it when it is next drawn.
pub fn complete() {
    REST.set(Some(&WHOLE));
}

pub fn rest() -> Option<&'static Rest> {
    REST.get()
}

pub fn pages() -> &'static [&'static Page] {
    rest().map_or(FIRST_PAGES, |rest| rest.pages)
}

pub fn tools(view: &View) -> Html {
    rest().map_or_else(|| awaited(&view.cx, "card wide halted"), |rest| (rest.tools)(view))
}

/// Stands in for a view of the second download. If that has failed, it says why.
pub fn awaited(cx: &Cx, class: &'static str) -> Html {
    match &cx.state.rest_failure {
        Some(error) => {
            group(class, vec![problem(&error.message), button("", "Try again", cx.on(Action::HeardRest(None)))])
        }
        None => html! { <div hidden=true aria-busy="true" /> },
    }
}

#[cfg(test)]
mod tests {
    use cutoff_core::job::{self, Job, Task};
    use cutoff_core::scenario::json;
    use cutoff_core::{Error, ErrorKind, Scenario};

    use super::*;
    use crate::state::{State, Status};
    use crate::testing::{answers, answers_of, samples_of, settle};

    /// How many of the page's three tasks the first download takes on. It must answer those as the whole engine does.
    fn plain_tasks(scenario: &Scenario) -> usize {
        let encoded = |answers: Vec<crate::engine::Answer>| -> Vec<_> {
            answers.into_iter().map(|answer| answer.map(|reply| job::encode(&reply))).collect()
        };
        let tasks = [State::new(true).task(scenario), Task::Measure, Task::List(3..9)];
        let agrees = |task: &Task| {
            let job = Job::plain(task.clone(), scenario, &mut samples_of(scenario))?;
            assert!(encoded(answers_of(Ok(job))) == encoded(answers(scenario, task.clone())), "{}", scenario.to_json());
            Some(())
        };
        tasks.iter().filter_map(agrees).count()
    }

    #[test]
    fn the_first_download_answers_as_the_whole_engine_does_or_declines() {
        let taken = |page: &Page| page.samples.iter().map(|sample| plain_tasks(&sample.scenario())).collect::<Vec<_>>();
        assert_eq!(taken(PAGES[0])[0], 3);
        assert!(PAGES[1..].iter().flat_map(|page| taken(page)).all(|tasks| tasks == 0));

        let from = r#""from": {"table": "flights"}"#;
        for (query, tasks) in [
            (r#""select": [{"column": "*"}], "limit": 30, "offset": 4"#, 3),
            (r#""select": [{"function": "COUNT", "column": "*"}]"#, 3),
            (r#""distinct": true, "select": [{"column": "dest"}], "orderBy": [{"by": {"column": "dest"}}]"#, 3),
            (r#""select": [{"function": "MIN", "column": "dest"}]"#, 0),
            (r#""select": [{"column": "nowhere"}]"#, 0),
        ] {
            let mut scenario = PAGES[0].samples[0].scenario();
            scenario.query = Some(json::parse(&format!("{{{from}, {query}}}"), "query").unwrap());
            assert_eq!(plain_tasks(&scenario), tasks, "{query}");
        }
    }

    #[test]
    fn a_failed_download_stops_only_a_run_that_needs_it() {
        REST.set(None);
        let failure = Error::new(ErrorKind::Internal, "", "Offline.");
        let mut state = State::new(true);
        settle(&mut state, Action::Open(0));
        state.apply(Action::HeardRest(Some(failure.clone())));
        assert_eq!((&state.lab().status, &state.rest_failure), (&Status::Ready, &Some(failure.clone())));

        state.apply(Action::Open(1));
        state.apply(Action::HeardRest(Some(failure.clone())));
        assert_eq!(state.lab().status, Status::Refused(failure));
    }
}
