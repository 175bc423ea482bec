//! Makes the operators of a plan. This is where a decision hooks into one.

use crate::batch::{Batch, Vector};
use crate::decisions::Shared;
use crate::decisions::distinct::{self, Distinct};
use crate::decisions::groups::Trimmed;
use crate::decisions::windows::Window;
use crate::exec::{Meter, Operator, Stream};
use crate::operators::filter::Filter;
use crate::operators::group::Group;
use crate::operators::hash_join::Join;
use crate::operators::limit::Limit;
use crate::operators::project::{OneRow, Project};
use crate::operators::runtime_filter::{Route, RuntimeFilter};
use crate::operators::scan::Scan;
use crate::operators::sort::Sort;
use crate::operators::sorted_window::Partition;
use crate::operators::store::{Recall, Store};
use crate::operators::union::Union;
use crate::planner::{Kind, Node, Plan};
use crate::prelude::*;

pub(crate) struct Operators {
    pub plan: Rc<Plan>,
    pub shared: Shared,
    /// An empty batch with a vector for each of the plan's slots.
    pub batch: Batch,
    /// One for each of the plan's routes.
    filters: Vec<Rc<RuntimeFilter>>,
}

impl Operators {
    pub fn new(plan: Rc<Plan>, shared: Shared) -> Result<Self> {
        // Each operator has a batch, so even an idle plan takes memory.
        let operators: usize = plan.root.all().iter().map(|node| node.servers).sum();
        let mut meter = Meter::default();
        meter.add_fixed(operators as u64 * (plan.slots * size_of::<Vector>()) as u64);
        let filters = plan.routes.iter().map(|route| Rc::new(RuntimeFilter::new(route.clone()))).collect();
        meter.check().map(|()| Self { batch: Batch::new(plan.slots), plan, shared, filters })
    }

    /// The runtime filters that a join fills, or that a scan asks.
    fn filters_of(&self, node: &Node) -> Vec<Rc<RuntimeFilter>> {
        let is_own = |Route { join, scan, .. }: &Route| [*join, *scan].contains(&node.id);
        self.filters.iter().filter(|filter| is_own(&filter.route)).cloned().collect()
    }

    /// A node's operator on each server that runs it.
    pub fn streams(&self, node: &Node) -> Result<Vec<Stream>> {
        let inputs = node.inputs.iter().map(|input| self.streams(input)).collect::<Result<_>>()?;
        self.above(node, inputs)
    }

    /// `inputs` has the streams of each of the node's inputs. This is apart from the recursion, whose frames it would swell.
    #[inline(never)]
    fn above(&self, node: &Node, inputs: Vec<Vec<Stream>>) -> Result<Vec<Stream>> {
        let id = node.id;
        let mut inputs = inputs.into_iter();
        let mut input = || inputs.next().unwrap_or_default();
        let batch = || self.batch.clone();
        Ok(match &node.kind {
            // The stores come first, so that they are full before anything reads them.
            Kind::Result => {
                let rows = input();
                inputs.flatten().chain(rows).collect()
            }
            Kind::Store(spec) => each(node, [Store::new(input(), spec.clone(), batch())]),
            Kind::Values(spec) | Kind::Recall(spec) => each(node, [Recall::new(spec.clone())]),
            Kind::Scan(spec) => each(node, Scan::on_servers(id, spec.clone(), self.filters_of(node), node.servers)),
            Kind::OneRow => each(node, [OneRow::default()]),
            Kind::Filter(condition) => {
                each(node, input().into_iter().map(|input| Filter::new(input, condition.clone())))
            }
            Kind::Project(spec) => each(node, input().into_iter().map(|input| Project::new(input, spec.clone()))),
            Kind::Join(spec) => {
                let (sides, coordinator) = ([input(), input()], self.shared.join.clone());
                each(node, Join::on_servers(id, spec.clone(), sides, self.filters_of(node), coordinator, &self.batch))
            }
            Kind::Union => each(node, [Union::new(inputs.flatten().collect())]),
            // A window reads one ordered stream. There the servers are its parallel instances.
            Kind::Window(spec) => {
                let on_scan = node.inputs[0].is_scan();
                each(
                    node,
                    input()
                        .into_iter()
                        .map(|input| Window::new(id, input, on_scan, spec.clone(), &self.shared.windows, batch())),
                )
            }
            Kind::Partition(spec) => each(node, [Partition::new(input(), spec.clone(), batch())]),
            Kind::Group(_) if let Some(spec) = self.shared.groups.as_ref().filter(|spec| spec.node == id) => {
                each(node, [Trimmed::new(input(), spec.clone(), batch())])
            }
            Kind::Group(spec) => each(node, [Group::new(id, input(), spec.clone(), batch())]),
            Kind::Distinct(spec) => {
                let distinct::Shared { settings, estimator, formulas } = &self.shared.distinct;
                let config = distinct::Config::new(settings, spec.clauses);
                let source = distinct::Source {
                    node: node.inputs[0].source().id,
                    on_scan: node.inputs[0].is_scan(),
                    described: node.driver().and_then(|(node, scan)| distinct::Model::of(&scan.table, node.servers)),
                };
                let for_trackers = (*estimator, formulas);
                each(node, [Distinct::new(id, input(), source, spec.clone(), config, for_trackers, batch())?])
            }
            Kind::Sort(spec) => each(node, [Sort::new(id, input(), spec.clone(), batch())]),
            Kind::Limit(spec) => each(node, [Limit::new(id, input(), *spec)]),
        })
    }
}

fn each(node: &Node, operators: impl IntoIterator<Item = impl Operator + 'static>) -> Vec<Stream> {
    operators.into_iter().map(|operator| Stream::new(node.id, operator)).collect()
}
