//! The tables that SQL may name: the user's own, and the samples. Scenarios follow what becomes of the user's.

use std::collections::BTreeSet;
use std::rc::Rc;

use cutoff_core::query::{Name, Piece, Spanned};
use cutoff_core::scenario::TableSource;
use cutoff_core::sort::inserted;
use cutoff_core::text::{joined, suggestion};
use cutoff_core::{Error, Scenario};
use serde::Deserialize;

use super::{Landing, State, unused};

/// The samples that SQL may name without a scenario that lists them.
const SAMPLES: [(&str, &str); 6] = [
    ("flights", "flights-january"),
    ("flights_2013", "flights"),
    ("departures", "departures-january"),
    ("weather", "weather"),
    ("planes", "planes"),
    ("airlines", "airlines"),
];

/// A table that the user has made of their files.
#[derive(Clone, Debug, PartialEq, Deserialize, tsify::Tsify)]
pub struct OwnTable {
    pub name: String,
    pub source: TableSource,
    pub columns: Vec<String>,
    pub segments: i64,
    /// Whether its rows are the sketches of another table's segments.
    #[serde(default, rename = "holdsSketches")]
    pub holds_sketches: bool,
}

impl OwnTable {
    fn paths(&self) -> &[String] {
        self.source.file.as_ref().map_or(&[], |paths| paths.list())
    }

    /// Whether a scenario's table reads these very files, in whatever way.
    fn has_files_of(&self, source: &TableSource) -> bool {
        let is_same_contents = source.fingerprint.is_none() || source.fingerprint == self.source.fingerprint;
        source.files().is_some_and(|paths| paths.list() == self.paths()) && is_same_contents
    }

    /// What has become of it among `tables`: the one of its name, or else the one that has taken its first file.
    fn successor<'a>(&self, tables: &'a [Self]) -> Option<&'a Self> {
        let has_its_file = |table: &&Self| self.paths().first().is_some_and(|path| table.paths().contains(path));
        tables.iter().find(|table| table.name == self.name).or_else(|| tables.iter().find(has_its_file))
    }

    /// Whether any of its files has been removed or replaced.
    fn is_gone_from(&self, tables: &[Self]) -> bool {
        let is_held = |path| tables.iter().any(|table| table.paths().contains(path));
        let is_unchanged = tables.iter().any(|table| table.has_files_of(&self.source));
        let is_replaced = !is_unchanged && tables.iter().any(|table| table.paths() == self.paths());
        is_replaced || !self.paths().iter().all(is_held)
    }
}

/// Whether the query, or one of the workload's, names a table.
pub(super) fn names(scenario: &Scenario, table: &str) -> bool {
    let marked = scenario.workload.iter().filter_map(|marked| marked.query.as_ref());
    scenario.query.iter().chain(marked).any(|query| query.names_table(table))
}

/// Gives a table another name. A query goes on calling it by the old one where it needs to.
pub(super) fn rename(scenario: &mut Scenario, old: &str, new: &str) {
    let is_taken = scenario.tables.contains_key(new);
    let marked = scenario.workload.iter_mut().filter_map(|marked| marked.query.as_mut());
    for query in scenario.query.iter_mut().chain(marked) {
        let needs_alias = is_taken || query.to_string().to_lowercase().contains(&format!("{}.", old.to_lowercase()));
        query.walk(&mut |piece| {
            if let Piece::Table(named) = piece
                && named.is_table(old)
            {
                let before = named.table.replace(Name::of(new));
                named.alias = named.alias.take().or(before.filter(|_| needs_alias));
            }
        });
    }
    let (source, entry) = (scenario.tables.remove(old), scenario.catalog.remove(old));
    scenario.tables.extend(source.map(|source| (new.to_owned(), source)));
    scenario.catalog.extend(entry.map(|entry| (new.to_owned(), entry)));
}

/// Makes the scenario's table `name`, which was `old`, read what `new` does.
fn follow(scenario: &mut Scenario, name: &str, old: &OwnTable, new: &OwnTable) {
    let sketches = scenario.tables.get(name).and_then(|source| source.sketches.clone());
    scenario.tables.insert(name.to_owned(), sketches.map_or(new.source.clone(), |like| new.source.as_sketches(&like)));
    // A layout counts segments, so each side keeps its share of the table when that is cut anew.
    if let Some(layout) = scenario.catalog.get_mut(name).and_then(|entry| entry.layout.as_mut()) {
        for count in [&mut layout.offline, &mut layout.realtime_from, &mut layout.realtime, &mut layout.consuming] {
            *count = *count * new.segments / old.segments.max(1);
        }
    }
    if name == old.name && name != new.name {
        rename(scenario, name, &new.name);
    }
}

impl State {
    fn own_table(&self, name: &str) -> Option<&OwnTable> {
        self.own.iter().find(|table| table.name.eq_ignore_ascii_case(name))
    }

    /// What a sample is called. A name means one table, so a sample gives way to a file of the user's.
    fn name_of_sample(&self, name: &str) -> String {
        match self.own_table(name) {
            Some(_) => unused(&format!("{name}_sample"), "_", |name| self.own_table(name).is_some()),
            None => name.to_owned(),
        }
    }

    fn rename_samples(&self, scenario: &mut Scenario) {
        let samples =
            scenario.tables.iter().filter(|(name, table)| table.sample.is_some() && self.own_table(name).is_some());
        for (name, source) in Vec::from_iter(samples.map(|(name, source)| (name.clone(), source.clone()))) {
            let is_other_table = |new: &str| scenario.tables.get(new).is_some_and(|held| *held != source);
            let new = unused(&self.name_of_sample(&name), "_", is_other_table);
            rename(scenario, &name, &new);
        }
    }

    /// Renames the samples whose names the user's tables have. A lesson's text speaks of its own tables, so those stay.
    pub(super) fn name_samples_apart(&self, scenario: &mut Scenario) {
        if self.course().is_none() {
            self.rename_samples(scenario);
        }
    }

    /// One of the open page's samples, as it would stand on the stage.
    pub fn sample(&self, place: usize) -> Scenario {
        let mut scenario = self.topic().samples[place].scenario();
        self.rename_samples(&mut scenario);
        scenario
    }

    /// The engine knows only a scenario's tables. Where it misses one, this suggests and lists all that are at hand.
    pub fn with_tables_at_hand(&self, scenario: &Scenario, mut error: Error) -> Error {
        let mut missed = None;
        scenario.query.as_ref().map(Spanned::numbered).unwrap_or_default().walk(&mut |piece| match piece {
            Piece::Table(table) if error.span.is_some_and(|span| span.id == table.span.id) => {
                missed = table.table.take()
            }
            _ => {}
        });
        let Some(missed) = missed else { return error };
        let (name, lead) = (&missed.text, format!("There is no table {missed}."));
        if !error.message.starts_with(&lead) || error.message.contains("Did you mean") {
            return error;
        }
        let known: BTreeSet<String> =
            inserted(self.at_hand().map(|(name, _)| name).chain(scenario.tables.keys().cloned()));
        let near = suggestion(name, known.iter().map(String::as_str));
        let message = format!("{lead}{near} The tables are {}.", joined(known.iter().map(|name| Name::of(name)), ", "));
        error.message = message;
        error
    }

    /// The user's tables, and then the samples.
    pub fn at_hand(&self) -> impl Iterator<Item = (String, TableSource)> {
        let sample = |(name, sample): (&str, &str)| {
            (self.name_of_sample(name), TableSource { sample: Some(sample.into()), ..TableSource::default() })
        };
        self.own.iter().map(|table| (table.name.clone(), table.source.clone())).chain(SAMPLES.map(sample))
    }

    /// Adds the tables at hand that the query names.
    pub(super) fn add_named_tables(&self, scenario: &mut Scenario) {
        for (name, source) in self.at_hand() {
            if !scenario.tables.keys().any(|held| held.eq_ignore_ascii_case(&name)) && names(scenario, &name) {
                scenario.tables.insert(name, source);
            }
        }
    }

    /// Drops the tables that nothing names, as long as naming them again would bring them back.
    pub(super) fn drop_unnamed_tables(&self, scenario: &mut Scenario) {
        for (name, source) in self.at_hand() {
            let is_used = names(scenario, &name) || scenario.catalog.contains_key(&name);
            if !is_used && scenario.tables.get(&name) == Some(&source) {
                scenario.tables.remove(&name);
            }
        }
    }

    /// Replaces the user's tables, and has every page follow.
    pub fn set_own(&mut self, own: Vec<OwnTable>) {
        let earlier = std::mem::replace(&mut self.own, Rc::new(own));
        let changed: Vec<&OwnTable> = earlier.iter().filter(|old| !self.own.contains(old)).collect();
        let open = self.page;
        for page in 0..self.labs.len() {
            self.page = page;
            self.forget_files_of(&changed);
            self.follow_tables(&changed);
        }
        self.page = open;
    }

    /// Lets go of the runs and the lesson that read a file which is no longer there.
    fn forget_files_of(&mut self, changed: &[&OwnTable]) {
        let gone: Vec<_> = changed.iter().filter(|old| old.is_gone_from(&self.own)).collect();
        let reads_gone = |scenario: &Scenario| {
            scenario.tables.values().any(|source| gone.iter().any(|old| old.has_files_of(source)))
        };
        let title = self.topic().title;
        let lab = self.lab_mut();
        lab.good.take_if(|run| reads_gone(&run.scenario));
        lab.course.take_if(|course| reads_gone(&course.scenarios[0]));
        if lab.pin().is_some_and(|pin| reads_gone(pin)) {
            lab.unpin();
            self.notice = Some(format!("Run A on the {title} page read a file that is gone, so it is unpinned."));
        }
    }

    fn follow_tables(&mut self, changed: &[&OwnTable]) {
        let before = self.lab().scenario.clone();
        let mut scenario = (*before).clone();
        // A name in the person's own SQL means their file from now on. An example goes on reading its sample.
        let is_own_sql = self.lab().typed.is_some() || !scenario.workload.is_empty();
        if is_own_sql && self.course().is_none() {
            for (name, _) in
                before.tables.iter().filter(|(name, table)| table.sample.is_some() && self.own_table(name).is_some())
            {
                scenario.tables.remove(name);
                scenario.catalog.remove(name);
            }
        }
        for (name, source) in &before.tables {
            let Some(old) = changed.iter().find(|old| old.has_files_of(source)) else { continue };
            match old.successor(&self.own) {
                Some(new) => follow(&mut scenario, name, old, new),
                None => {
                    scenario.tables.remove(name);
                    scenario.catalog.remove(name);
                }
            }
        }
        self.add_named_tables(&mut scenario);
        self.name_samples_apart(&mut scenario);
        if scenario != *before {
            self.edit(scenario, Landing::Verdict);
        }
    }
}
