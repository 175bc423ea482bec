use cutoff_core::scenario::settings::{FLUSH_THRESHOLD, LIMIT};

use super::*;
use crate::pages;
use crate::testing::{opened, replies, settle};

fn rows(state: &State) -> Option<u64> {
    Some(state.lab().shown()?.summary()?.row_count)
}

#[test]
fn every_sample_runs_and_every_step_has_a_sentence() {
    for page in crate::state::topics::TOPICS.iter().map(|topic| pages::named(topic.name)) {
        for sample in page.topic().samples {
            let state = opened(page.title(), sample.title);
            assert_eq!(state.lab().status, Status::Ready, "{}", sample.title);
            let run = state.lab().shown().unwrap();
            assert!((page.topic().shows)(&run.scenario), "{}", sample.title);
            for cursor in 0..=run.last() {
                let sentence = (page.sentence)(run, cursor);
                // No rule decides what stands out in a profile.
                let has_rule = !sentence.rule.is_empty() || run.scenario.profile.is_some();
                assert!(!sentence.lead.is_empty() && has_rule, "{} at {cursor}", sample.title);
            }
        }
    }
}

#[test]
fn a_sample_opens_paused_on_its_verdict_and_so_does_a_change_during_playback() {
    let mut state = State::new(false);
    state.begin();
    settle(&mut state, Action::Sample(0));
    assert_eq!((state.lab().cursor, state.lab().playing), (state.lab().last(), false));
    state.apply(Action::TogglePlay);
    assert_eq!((state.lab().cursor, state.lab().playing), (0, true));
    settle(&mut state, Action::Set(&LIMIT, Some(5_000)));
    assert_eq!((state.lab().cursor, state.lab().playing), (state.lab().last(), false));
}

#[test]
fn an_answer_to_an_outdated_run_is_ignored() {
    let mut state = opened("Distinct", "January");
    state.apply(Action::Set(&LIMIT, Some(2_000)));
    let outdated = replies(&state);
    settle(&mut state, Action::Set(&LIMIT, Some(3_000)));
    outdated.into_iter().for_each(|reply| state.apply(reply));
    assert_eq!(rows(&state), Some(3_000));
}

#[test]
fn a_refusal_keeps_the_last_good_run() {
    let mut state = opened("Distinct", "January");
    settle(&mut state, Action::Set(&FLUSH_THRESHOLD, Some(-1)));
    assert_eq!(state.lab().refusal().unwrap().field, FLUSH_THRESHOLD.path());
    assert_eq!(rows(&state), Some(8_000));
}

#[test]
fn cancelling_a_streaming_run_goes_back_to_the_last_good_one() {
    let mut state = opened("Distinct", "all of 2013");
    state.apply(Action::Set(&LIMIT, None));
    let mut replies = replies(&state).into_iter();
    state.apply(replies.next().unwrap());
    assert!(state.lab().streaming.is_some());
    state.apply(Action::Cancel);
    replies.for_each(|reply| state.apply(reply));
    assert_eq!((rows(&state), state.lab().cursor), (Some(16_000), state.lab().last()));
}

#[test]
fn decisions_skip_routine_steps_in_both_directions() {
    let mut state = opened("Distinct", "250 of 800");
    state.apply(Action::Seek(0));
    let mut visit = |forward| {
        state.apply(Action::Decision(forward));
        state.lab().cursor
    };
    // Start, a scan, two merges and a flush, two merges and the exit, the end.
    assert_eq!([true, true, true, true, false, false].map(&mut visit), [4, 7, 8, 8, 7, 4]);
}

#[test]
fn playback_stops_at_the_end_and_then_replays() {
    let mut state = opened("Distinct", "Tiny");
    state.apply(Action::TogglePlay);
    assert_eq!((state.lab().cursor, state.lab().playing), (0, true));
    state.apply(Action::Tick(1_000));
    assert_eq!((state.lab().cursor, state.lab().playing), (state.lab().last(), false));
}

#[test]
fn swapping_exchanges_the_pinned_run_and_the_current_one() {
    let mut state = opened("Distinct", "January");
    state.apply(Action::Pin);
    settle(&mut state, Action::Sample(2));
    settle(&mut state, Action::Swap);
    let pinned = state.lab().pinned.as_ref().unwrap().summary().unwrap().row_count;
    assert_eq!((rows(&state), pinned, state.lab().sample), (Some(8_000), 6, Some(0)));
}
