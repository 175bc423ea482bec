//! Makes the operators of a plan, each with its mechanism's settings.

use core::cell::RefCell;

use super::Settings;
use crate::batch::Batch;
use crate::distinct::{self, Distinct};
use crate::exec::{NodeId, Stream};
use crate::filter::Filter;
use crate::group::Count;
use crate::join::{Coordinator, Join};
use crate::limit::Limit;
use crate::over::Window;
use crate::plan::{Kind, Node};
use crate::prelude::*;
use crate::scan::Scan;
use crate::sort::Sort;

pub(super) struct Operators<'a> {
    pub settings: &'a Settings,
    pub coordinator: &'a Rc<RefCell<Coordinator>>,
    /// The scan whose rows measure the query's progress.
    pub driver: Option<NodeId>,
    /// An empty batch with a vector for each of the plan's slots.
    pub batch: Batch,
}

impl Operators<'_> {
    /// A node's operator on each server that runs it: on all of `servers`, unless something beneath has gathered them.
    pub fn streams(&self, node: &Node, servers: usize) -> Result<Vec<Stream>> {
        let id = node.id;
        let input = |servers| self.streams(&node.inputs[0], servers);
        let batch = || self.batch.clone();
        Ok(match &node.kind {
            Kind::Result => input(servers)?,
            Kind::Scan(spec) => {
                let scan = |server| Scan::new(spec.clone(), self.driver == Some(id), server, servers);
                (0..servers).map(|server| Stream::new(id, scan(server))).collect()
            }
            Kind::Filter(condition) => input(servers)?
                .into_iter()
                .map(|input| Stream::new(id, Filter::new(input, condition.clone())))
                .collect(),
            Kind::Join(spec) => {
                let inputs = input(servers)?;
                let build_side = self.streams(&node.inputs[1], 1)?;
                let joins =
                    Join::on_servers(id, spec.clone(), inputs, build_side, self.coordinator.clone(), &self.batch);
                joins.into_iter().map(|join| Stream::new(id, join)).collect()
            }
            // A window reads one ordered stream. There the servers are its parallel instances.
            Kind::Window(spec) => {
                let on_scan = node.inputs[0].is_scan();
                let window = |input| Window::new(id, input, on_scan, spec.clone(), &self.settings.window, batch());
                input(1)?.into_iter().map(|input| Stream::new(id, window(input))).collect()
            }
            Kind::Count(layout) => vec![Stream::new(id, Count::new(input(servers)?, layout.clone(), batch()))],
            Kind::Distinct(spec) => {
                let config = distinct::Config::new(&self.settings.distinct, spec.clauses);
                let source = (node.inputs[0].source().id, node.inputs[0].is_scan());
                let estimator = self.settings.estimator;
                vec![Stream::new(
                    id,
                    Distinct::new(id, input(servers)?, source, spec.clone(), config, estimator, batch())?,
                )]
            }
            Kind::Sort(spec) => vec![Stream::new(id, Sort::new(input(servers)?, spec.clone(), batch()))],
            Kind::Limit(spec) => vec![Stream::new(id, Limit::new(input(servers)?, *spec))],
        })
    }
}
