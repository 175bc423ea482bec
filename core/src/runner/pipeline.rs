//! The operators of one query: build sides first, and then each server's stream into the sink.

use super::Parts;
use crate::distinct::{self, Config, Distinct, NewEstimator};
use crate::exec::filter::Filtered;
use crate::exec::{Collect, Context, Meter, Rows, Scan, Source};
use crate::join::{Builder, HashTable, HotKey, Probe};
use crate::over::{self, Window};
use crate::plan::Plan;
use crate::prelude::*;

/// How many of the hottest keys a summary lists.
const HOT_KEYS: usize = 5;

enum Stage {
    Building(Box<Builder>),
    Distinct(Box<Distinct>),
    Collect(Box<Collect>),
}

/// What it takes to set operators up.
pub struct Setup {
    pub parts: &'static Parts,
    pub plan: Rc<Plan>,
    pub servers: usize,
    pub window: Option<over::Config>,
    pub distinct: Option<Config>,
    pub estimator: Option<NewEstimator>,
    pub traced: bool,
}

pub struct Pipeline {
    setup: Setup,
    built: Vec<Rc<HashTable>>,
    stage: Stage,
}

impl Setup {
    /// The next build side to read or, once all are read, the sink.
    fn stage(&self, built: &[Rc<HashTable>]) -> Result<Stage> {
        let plan = &*self.plan;
        if let Some(join) = plan.joins.get(built.len()) {
            return Ok(Stage::Building(Box::new(Builder::new(join.clone(), built.len(), plan.slots, self.servers))));
        }
        let source = |server| (self.parts.stack)(self, Box::new(Scan::new(plan.driver.clone(), server)), built, server);
        let sources = (0..self.servers).map(source).collect();
        Ok(match &self.distinct {
            Some(config) => {
                Stage::Distinct(Box::new(Distinct::new(plan, config.clone(), sources, self.estimator, self.traced)?))
            }
            None => Stage::Collect(Box::new(Collect::new(plan, sources))),
        })
    }

    pub fn stack(&self, mut source: Box<dyn Source>, built: &[Rc<HashTable>], server: usize) -> Box<dyn Source> {
        for (join, table) in built.iter().enumerate() {
            source = Box::new(Probe::new(source, table.clone(), join, server, self.plan.slots));
        }
        if let Some(filter) = self.plan.residual.clone() {
            source = Box::new(Filtered { input: source, filter });
        }
        if let Some((plan, config)) = self.plan.window.clone().zip(self.window.as_ref()) {
            source = Box::new(Window::new(source, &self.plan, plan, config));
        }
        source
    }

    pub fn distinct_outline(&self) -> Option<distinct::Outline> {
        let table = &self.plan.driver.table;
        let (servers, segments, docs) = (self.servers as u32, table.segments() as u32, table.rows() as u64);
        Some(distinct::Outline { config: self.distinct.clone()?, servers, segments, docs })
    }
}

impl Pipeline {
    pub fn new(setup: Setup) -> Result<Self> {
        Ok(Self { stage: setup.stage(&[])?, built: Vec::new(), setup })
    }

    /// Does one step, and says whether the query has produced all its rows.
    pub fn step(&mut self, cx: &mut Context) -> Result<bool> {
        match &mut self.stage {
            Stage::Distinct(distinct) => distinct.step(cx),
            Stage::Collect(collect) => collect.step(cx),
            Stage::Building(builder) => {
                if builder.step(cx) {
                    self.built.push(Rc::new(builder.finish()));
                    self.stage = self.setup.stage(&self.built)?;
                }
                Ok(false)
            }
        }
    }

    pub fn distinct(&self) -> Option<&Distinct> {
        if let Stage::Distinct(distinct) = &self.stage { Some(distinct) } else { None }
    }

    /// Whether a finished query had enough rows before its input ended.
    pub fn has_stopped_early(&self) -> bool {
        match &self.stage {
            Stage::Distinct(distinct) => distinct.has_stopped_early(),
            Stage::Collect(collect) => collect.has_stopped_early(),
            Stage::Building(_) => false,
        }
    }

    /// The largest fan-out of any join, and the hottest keys of all.
    pub fn fan_out(&self) -> (u64, Vec<HotKey>) {
        let mut hottest: Vec<HotKey> =
            self.built.iter().enumerate().flat_map(|(join, table)| table.hottest(join, HOT_KEYS)).collect();
        hottest.sort_by_key(|hot| core::cmp::Reverse(hot.probe_rows.saturating_mul(hot.build_rows)));
        hottest.truncate(HOT_KEYS);
        (self.built.iter().map(|table| table.max_fan_out()).max().unwrap_or_default(), hottest)
    }

    pub fn into_rows(self) -> Rows {
        match self.stage {
            Stage::Distinct(distinct) => distinct.finish(),
            Stage::Collect(collect) => collect.finish(),
            Stage::Building(_) => Rows::default(),
        }
    }

    pub fn measure(&self, meter: &mut Meter) {
        self.built.iter().for_each(|table| table.measure(meter));
        match &self.stage {
            Stage::Building(builder) => builder.measure(meter),
            Stage::Distinct(distinct) => distinct.measure(meter),
            Stage::Collect(collect) => collect.measure(meter),
        }
    }
}
