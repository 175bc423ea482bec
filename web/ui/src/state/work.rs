//! What the user has done on every page, in the form that outlives a reload.

use std::collections::BTreeMap;
use std::rc::Rc;

use cutoff_core::formula::Rules;
use cutoff_core::sort::inserted;
use cutoff_core::{Error, Scenario, json};
use cutoff_lab::Document;
use serde::{Deserialize, Serialize};

use super::{Arrival, Broken, Lab, Removed, State, Status};

#[derive(Serialize, Deserialize)]
struct Work {
    dark: Option<bool>,
    #[serde(default)]
    presenting: bool,
    /// The pages that have been visited, with the open one last.
    pages: Vec<PageWork>,
}

#[derive(Serialize, Deserialize)]
struct PageWork {
    document: Scenario,
    typed: Option<Rc<str>>,
    drafts: BTreeMap<String, Rc<str>>,
    broken: Option<Rc<Broken>>,
    kept: BTreeMap<String, Rc<str>>,
    #[serde(default)]
    own_rules: Rules,
    #[serde(default)]
    removed: Vec<Removed>,
}

impl State {
    pub fn work(&self) -> String {
        let is_visited = |lab: &Lab| lab.good.is_some() || lab.status != Status::Ready;
        let others = (0..self.labs.len()).filter(|&page| page != self.page && is_visited(&self.labs[page]));
        let work_on = |page: usize| PageWork {
            document: self.document_of(page, true).stored(),
            typed: self.labs[page].typed.as_ref().map(|typed| typed.text.clone()),
            drafts: inserted(self.labs[page].drafts.iter().map(|(name, draft)| (name.clone(), draft.text.clone()))),
            own_rules: self.labs[page].own_rules.clone(),
            removed: self.labs[page].removed.clone(),
            broken: self.labs[page].broken.clone(),
            kept: self.labs[page].kept_without_secrets(),
        };
        json::print(&Work {
            dark: self.dark,
            presenting: self.presenting,
            pages: others.chain([self.page]).map(work_on).collect(),
        })
    }

    /// Takes up what [`Self::work`] gave. Each page runs again when it is next opened.
    pub fn resume(&mut self, work: &str) -> Result<(), Error> {
        let Work { dark, presenting, pages } = json::parse(work, "saved work")?;
        self.presenting = presenting;
        self.dark = dark;
        for PageWork { document, typed, drafts, broken, kept, own_rules, removed } in pages {
            self.open(&Document::unchecked(document)?, Arrival::History)?;
            if !own_rules.is_empty() {
                self.lab_mut().own_rules = own_rules;
            }
            self.lab_mut().removed = removed;
            self.lab_mut().kept = kept;
            self.lab_mut().broken = broken;
            for (name, text) in drafts {
                self.lab_mut().type_rule(&name, text);
            }
            if let Some(text) = typed {
                self.lab_mut().type_sql(text);
            }
        }
        Ok(())
    }
}
