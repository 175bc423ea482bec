//! Seeded sequences of whatever a person can do. Each action may change only the work that it names,
//! and Undo brings back what it removed.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use cutoff_core::decisions::DecisionId;
use cutoff_core::decisions::questions;
use cutoff_core::scenario::settings::FLUSH_THRESHOLD;
use cutoff_core::scenario::{Label, TableSource};

use cutoff_lab::Document;

use super::*;
use crate::testing::opened;

const SEEDS: u64 = 60;
const ACTIONS: u64 = 50;

struct Dice {
    seed: u64,
    throws: u64,
}

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.throws += 1;
        let mut hasher = DefaultHasher::new();
        (self.seed, self.throws).hash(&mut hasher);
        (hasher.finish() % count as u64) as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Rules,
    Designs,
    Workload,
    Stream,
    Text,
    Fields,
}

/// Each part of the person's work on the open page, in a form that can be compared.
fn work(state: &State) -> BTreeMap<Part, Vec<String>> {
    let lab = state.lab();
    // An entry is its name, its mark and the data that it reads. What its tables are called may change.
    let entry = |marked: &Marked| {
        let run = marked.on(&lab.scenario).unwrap();
        let mut data = Vec::from_iter(run.tables.values().map(cutoff_core::json::print));
        data.sort();
        format!("{} {:?} {data:?} {:?}", marked.name, marked.label, marked.profile)
    };
    BTreeMap::from([
        (Part::Rules, lab.own_rules.values().map(|rule| rule.sql().to_owned()).collect()),
        (Part::Designs, lab.scenario.designs.iter().map(|design| format!("{design:?}")).collect()),
        (Part::Workload, lab.scenario.workload.iter().map(entry).collect()),
        (Part::Stream, lab.scenario.described_stream.iter().map(|stream| format!("{stream:?}")).collect()),
        // A control rewrites the SETs above it, so the text is known by its comment.
        (Part::Text, lab.typed.iter().filter_map(|typed| Some(typed.text.split_once("-- ")?.1.to_owned())).collect()),
        (Part::Fields, lab.kept("field").map(str::to_owned).into_iter().collect()),
    ])
}

/// What an action may do.
#[derive(Debug)]
enum Licence {
    /// It leaves all work as it is.
    Nothing,
    Writes(Part),
    /// It may remove from this part, if Undo brings that back.
    Removes(Part),
    /// Another query takes the place of the text, if Undo brings that back. Its own earlier text may come with it.
    Stages,
}

fn edit(state: &mut State, change: impl FnOnce(&mut Scenario)) {
    let mut scenario = (*state.lab().scenario).clone();
    change(&mut scenario);
    state.apply(Action::Load(scenario.into(), Landing::Verdict));
}

/// Does one thing, and gives its name. `history` has the documents of the places so far.
fn act(state: &mut State, dice: &mut Dice, history: &[Document]) -> (&'static str, Licence) {
    let (scenario, number) = (state.lab().scenario.clone(), dice.throws);
    let question = questions().nth(dice.below(questions().count())).unwrap();
    let other_topic = &TOPICS[dice.below(3)];
    let other = other_topic.samples[dice.below(other_topic.samples.len())].scenario();
    match dice.below(20) {
        0 | 1 => {
            state.apply(Action::WakeRule(question));
            let text: Rc<str> = format!("NULL -- {number}").into();
            state.apply(Action::TypeRule(question, text.clone()));
            let parsed = cutoff_sql::parse_rule(question.name, &text).map(|expr| expr.map(WithSpans::new));
            state.apply(Action::HeardRule(question, text, Box::new(parsed)));
            ("write a rule", Licence::Writes(Part::Rules))
        }
        2 => {
            state.apply(Action::DropRule(question));
            ("drop a rule", Licence::Removes(Part::Rules))
        }
        3 if scenario.designs.len() < 8 => {
            edit(state, |it| it.designs.push(Design { name: format!("design {number}"), ..Design::default() }));
            ("add a design", Licence::Writes(Part::Designs))
        }
        4 => {
            edit(state, |it| it.designs.truncate(it.designs.len() / 2));
            ("remove designs", Licence::Removes(Part::Designs))
        }
        5 => {
            let (query, profile) = (scenario.query.clone(), scenario.profile.clone());
            let marked =
                Marked { name: format!("query {number}"), label: Label::Sane, query, profile, ..Marked::default() };
            state.apply(Action::Mark(vec![marked]));
            ("mark", Licence::Writes(Part::Workload))
        }
        6 => {
            edit(state, |it| it.workload.clear());
            ("remove all", Licence::Removes(Part::Workload))
        }
        7 => {
            let stream = cutoff_core::decisions::windows::DescribedStream::TICKET;
            edit(state, |it| it.described_stream = Some(stream));
            ("describe a stream", Licence::Writes(Part::Stream))
        }
        8 | 9 if scenario.query.is_some() => {
            let query = scenario.query.clone().unwrap();
            let text: Rc<str> = format!("{query} -- {number}").into();
            state.apply(Action::Type(text.clone()));
            state.apply(Action::HeardSql(text.clone(), Box::new(cutoff_sql::parse(&text))));
            ("write SQL", Licence::Writes(Part::Text))
        }
        10 => {
            state.apply(Action::Sample(dice.below(state.topic().samples.len())));
            ("sample", Licence::Stages)
        }
        11 => {
            state.apply(Action::Visit(DecisionId::Distinct.built_in(&scenario).into(), Landing::Verdict));
            ("advice", Licence::Nothing)
        }
        12 => {
            state.apply(Action::Visit(other.into(), Landing::Play));
            ("trial", Licence::Stages)
        }
        13 => {
            state.apply(Action::UseData(other.into()));
            ("other data", Licence::Stages)
        }
        14 => {
            state.apply(Action::Swap);
            ("swap", Licence::Stages)
        }
        15 if state.lab().broken.is_some() => {
            state.apply(Action::LeaveCounterexample);
            ("back to your data", Licence::Stages)
        }
        15 => {
            let mut counterexample = TOPICS[0].samples[2].scenario();
            counterexample.tables.values_mut().for_each(|table: &mut TableSource| table.segments = Some(Vec::new()));
            let (counterexample, home) = (counterexample.into(), state.lab().home());
            let broken = Broken { decision: DecisionId::Distinct, counterexample, how_found: String::new(), home };
            state.apply(Action::Break(broken.into()));
            ("break", Licence::Stages)
        }
        16 => {
            // What an earlier place has and the page no longer does comes back, and that is what Back names.
            let mut place = history[dice.below(history.len())].clone();
            place.scenario.designs.retain(|design| scenario.designs.contains(design));
            place.scenario.workload.retain(|marked| scenario.workload.contains(marked));
            let has_rule = |name: &String| state.lab().own_rules.contains_key(name);
            place.scenario.rules.retain(|name, _| has_rule(name));
            place.view.resting_rules.retain(|name, _| has_rule(name));
            state.open(&place, Arrival::History).unwrap();
            ("Back", Licence::Stages)
        }
        17 => {
            let mut reloaded = State::new(true);
            reloaded.resume(&state.work()).unwrap();
            assert_eq!(reloaded.lab().removed, state.lab().removed);
            assert_eq!(reloaded.lab().scenario.rules, scenario.rules);
            reloaded.lab_mut().pinned.clone_from(&state.lab().pinned);
            *state = reloaded;
            ("reload", Licence::Nothing)
        }
        18 => {
            let mut link = Document::from(other);
            link.view.page = Some(state.topic().name);
            link.scenario.described_stream = None;
            state.open(&link, Arrival::Link).unwrap();
            ("link", Licence::Stages)
        }
        _ => {
            state.apply(Action::Set(&FLUSH_THRESHOLD, Some(number as i64)));
            state.apply(Action::Keep("field".into(), number.to_string().into()));
            ("controls", Licence::Writes(Part::Fields))
        }
    }
}

#[test]
fn an_action_changes_only_what_it_names_and_undo_brings_back_what_it_removed() {
    let starts =
        [("Distinct", "Tiny"), ("Join guard", "allows a duplicate"), ("Windows", "Tiny")].map(|(page, sample)| {
            let mut state = opened(page, sample);
            state.apply(Action::Pin);
            state
        });
    let mut undone = BTreeMap::<Part, u32>::new();
    for seed in 0..SEEDS {
        let (mut state, mut dice) = (starts[seed as usize % starts.len()].clone(), Dice { seed, throws: 0 });
        let (mut history, mut done) = (Vec::new(), Vec::new());
        for _ in 0..ACTIONS {
            history.push(state.document(true));
            let before = work(&state);
            let (name, licence) = act(&mut state, &mut dice, &history);
            done.push(name);
            let after = work(&state);
            for (part, was) in before.iter().filter(|&(part, was)| after[part] != *was) {
                let story = format!("{part:?} changed at seed {seed}, after {done:?}");
                match licence {
                    Licence::Writes(named) => assert_eq!(*part, named, "{story}"),
                    Licence::Nothing => panic!("{story}"),
                    Licence::Removes(named) => assert_eq!(*part, named, "{story}"),
                    Licence::Stages => assert_eq!(*part, Part::Text, "{story}"),
                }
                if !was.is_empty() && !matches!(licence, Licence::Writes(_)) {
                    let mut undoing = state.clone();
                    undoing.apply(Action::Undo);
                    assert_eq!(work(&undoing), before, "Undo failed: {story}");
                    *undone.entry(*part).or_default() += 1;
                }
            }
        }
    }
    assert_eq!(Vec::from_iter(undone.into_keys()), [Part::Rules, Part::Designs, Part::Workload, Part::Text]);
}
