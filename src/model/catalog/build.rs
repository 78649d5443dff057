//! From a request to its shape, and those of its updates, slices and workflow nodes.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{JobType, Shape, TooManyShapes, Width};
use crate::model::routing::{Preference, route};
use crate::model::{
    Choice, DEFAULT_FORKS, GroupId, GroupPreference, IdVec, ImpactBasis, InventoryId, JobTemplate,
    Level, Model, Prompts, QueueOrder, Request, Route, RouteId, ShapeId, Target, TemplateId,
    TemplateKind, limits,
};

const UPDATE_IMPACT: u32 = 1;
const SYSTEM_JOB_IMPACT: u32 = 5;
const CALLBACK_HOSTS: u32 = 2;

type Built<T> = Result<T, TooManyShapes>;

pub(super) struct Builder<'m> {
    model: &'m Model,
    global_groups: Vec<GroupId>,
    /// Each inventory's update-on-launch sources, in name order.
    sources: IdVec<InventoryId, Vec<TemplateId>>,
    known: FxHashMap<(Request, Option<i16>), ShapeId>,
    shapes: IdVec<ShapeId, Shape>,
    routes: IndexSet<Route, FxBuildHasher>,
    /// The engine lists a route's groups once for each impact that takes it.
    placements: FxHashSet<(RouteId, u32)>,
    links: usize,
}

/// The hosts of a launch, before it is sliced.
#[derive(Clone, Copy)]
struct Hosts {
    all: u32,
    matched: u32,
    forks: u32,
}

impl<'m> Builder<'m> {
    pub fn new(model: &'m Model) -> Self {
        let mut sources: IdVec<_, Vec<_>> = model.inventories.iter().map(|_| vec![]).collect();
        for (id, template) in model.templates.iter_enumerated() {
            if let TemplateKind::InventorySource(source) = &template.kind {
                sources[source.inventory].extend(source.updates.on_launch.then_some(id));
            }
        }
        for listed in &mut sources {
            listed.sort_by_key(|&id| &model.templates[id].name);
        }
        Self {
            model,
            global_groups: model.global_groups(),
            sources,
            known: FxHashMap::default(),
            shapes: IdVec::new(),
            // Workflows and approvals have the first route, which is empty.
            routes: IndexSet::from_iter([Route::default()]),
            placements: FxHashSet::default(),
            links: 0,
        }
    }

    pub fn finish(self) -> (IdVec<ShapeId, Shape>, IdVec<RouteId, Route>) {
        (self.shapes, self.routes.into_iter().collect())
    }

    pub fn shapes_of<'r>(
        &mut self,
        requests: impl IntoIterator<Item = &'r Request>,
    ) -> Built<Vec<ShapeId>> {
        requests.into_iter().map(|request| self.shape_of(request, None)).collect()
    }

    /// `inherited` is the priority of the workflow or job that launches it.
    pub fn shape_of(&mut self, request: &Request, inherited: Option<i16>) -> Built<ShapeId> {
        let key = (request.clone(), inherited);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let shape = self.build(request, inherited)?;
        let id = self.add(shape)?;
        self.known.insert(key, id);
        Ok(id)
    }

    fn add(&mut self, shape: Shape) -> Built<ShapeId> {
        self.links += shape.children.len() + shape.dependencies.len();
        if self.placements.insert((shape.route, shape.impact)) {
            let route = &self.routes[shape.route.index()];
            self.links += route.choices.len() + route.cut_off.len();
        }
        let has_room = self.shapes.len() < limits::SHAPES && self.links <= limits::LINKS;
        has_room.then(|| self.shapes.push(shape)).ok_or(TooManyShapes)
    }

    fn build(&mut self, request: &Request, inherited: Option<i16>) -> Built<Shape> {
        let model = self.model;
        let template = &model.templates[request.template];
        let none = Prompts::default();
        let prompts = request.prompts.as_deref().unwrap_or(&none);
        let priority = (prompts.priority.or(inherited).or(template.priority))
            .filter(|_| model.policy.queue_order == QueueOrder::Priority);
        let mut shape = Shape {
            job_type: JobType::WorkflowApproval,
            template: request.template,
            organization: template.organization,
            inventory: None,
            width: Width::default(),
            impact: 0,
            route: RouteId::new(0),
            priority: priority.unwrap_or(0),
            allow_simultaneous: false,
            dependencies: Default::default(),
            has_dependencies: false,
            children: Default::default(),
            is_sliced: false,
            waits_for: Default::default(),
            holds: Default::default(),
        };
        match &template.kind {
            TemplateKind::Job(job) => return self.playbook(shape, job, prompts, priority),
            TemplateKind::AdHocCommand(target) => {
                shape.job_type = JobType::AdHocCommand;
                self.aim_at_inventory(&mut shape, prompts.inventory.or(target.inventory), prompts);
                let hosts = self.hosts(shape.inventory, target, prompts, 1);
                self.set_width(&mut shape, hosts);
            }
            TemplateKind::InventorySource(source) => {
                (shape.job_type, shape.impact) = (JobType::InventoryUpdate, UPDATE_IMPACT);
                self.aim_at_inventory(&mut shape, Some(source.inventory), prompts);
                self.depend_on(&mut shape, source.source_project, priority)?;
            }
            TemplateKind::Project(_) => {
                (shape.job_type, shape.impact) = (JobType::ProjectUpdate, UPDATE_IMPACT);
                shape.route = self.control_plane_route();
            }
            TemplateKind::SystemJob => {
                (shape.job_type, shape.impact) = (JobType::SystemJob, SYSTEM_JOB_IMPACT);
                shape.route = self.control_plane_route();
            }
            TemplateKind::Workflow(workflow) => {
                shape.job_type = JobType::WorkflowJob;
                shape.allow_simultaneous = workflow.allow_simultaneous;
                let nodes =
                    workflow.nodes.iter().map(|node| self.shape_of(&node.request, priority));
                shape.children = nodes.collect::<Built<_>>()?;
            }
            TemplateKind::Approval => {}
        }
        Ok(shape)
    }

    fn playbook(
        &mut self,
        mut parent: Shape,
        template: &JobTemplate,
        prompts: &Prompts,
        priority: Option<i16>,
    ) -> Built<Shape> {
        parent.inventory = prompts.inventory.or(template.target.inventory);
        parent.allow_simultaneous = template.allow_simultaneous;
        let mut job = parent.clone();
        job.job_type = JobType::Job;
        job.route = self.route(&job, Some(&template.preference), prompts);
        let sources = job.inventory.map(|id| self.sources[id].clone()).unwrap_or_default();
        self.depend_on(&mut job, template.project.into_iter().chain(sources), priority)?;

        let wanted = prompts.job_slice_count.unwrap_or(template.job_slice_count);
        let hosts = self.hosts(job.inventory, &template.target, prompts, wanted);
        let slices = wanted.min(hosts.all);
        if slices <= 1 || prompts.callback {
            self.set_width(&mut job, hosts);
            return Ok(job);
        }
        (parent.job_type, parent.is_sliced) = (JobType::WorkflowJob, true);
        job.allow_simultaneous = true;
        let mut children = vec![];
        for slice in 1..=slices {
            let share = |hosts: u32| (hosts + slices - slice) / slices;
            let (all, matched) = (share(hosts.all), share(hosts.matched));
            self.set_width(&mut job, Hosts { all, matched, ..hosts });
            let alike = children.last().filter(|&&last| self.shapes[last] == job);
            let child = alike.copied().map_or_else(|| self.add(job.clone()), Ok)?;
            children.push(child);
        }
        parent.children = children.into();
        Ok(parent)
    }

    fn hosts(
        &self,
        inventory: Option<InventoryId>,
        target: &Target,
        prompts: &Prompts,
        slices: u32,
    ) -> Hosts {
        let forks = match prompts.forks.unwrap_or(target.forks) {
            0 => DEFAULT_FORKS,
            forks => forks,
        };
        if prompts.callback {
            return Hosts { all: CALLBACK_HOSTS, matched: 1, forks };
        }
        let counted = inventory.map(|id| self.model.inventories[id].hosts).or(target.hosts);
        let all = counted.unwrap_or(forks.saturating_mul(slices).min(limits::HOSTS));
        let limit = prompts.limit_hosts.or(target.limit_hosts);
        Hosts { all, matched: limit.map_or(all, |limit| limit.min(all)), forks }
    }

    fn set_width(&self, shape: &mut Shape, Hosts { all, matched, forks }: Hosts) {
        let hosts = match self.model.policy.impact {
            ImpactBasis::Inventory => all,
            ImpactBasis::Limit => matched,
        };
        shape.width = Width { hosts, forks, batches: matched.div_ceil(forks) };
        shape.impact = hosts.min(forks) + 1;
    }

    /// Commands and inventory updates belong to their inventory's organization.
    fn aim_at_inventory(&mut self, shape: &mut Shape, id: Option<InventoryId>, prompts: &Prompts) {
        shape.inventory = id;
        if let Some(id) = id {
            shape.organization = self.model.inventories[id].organization;
        }
        shape.route = self.route(shape, None, prompts);
    }

    fn depend_on(
        &mut self,
        shape: &mut Shape,
        used: impl IntoIterator<Item = TemplateId>,
        priority: Option<i16>,
    ) -> Built<()> {
        let templates = &self.model.templates;
        let on_launch = |&id: &TemplateId| templates[id].updates().is_some_and(|it| it.on_launch);
        let updates =
            used.into_iter().filter(on_launch).map(|id| self.shape_of(&id.into(), priority));
        shape.dependencies = updates.collect::<Built<_>>()?;
        shape.has_dependencies = !shape.dependencies.is_empty();
        Ok(())
    }

    fn route(
        &mut self,
        shape: &Shape,
        own: Option<&GroupPreference>,
        prompts: &Prompts,
    ) -> RouteId {
        let model = self.model;
        let inventory = shape.inventory.map(|id| &model.inventories[id].preference);
        let organization = shape.organization.map(|id| &model.organizations[id].groups);
        let levels = [
            (Level::Launch, Some(&prompts.instance_groups), None),
            (Level::Template, own.map(|said| &said.groups), own),
            (Level::Inventory, inventory.map(|said| &said.groups), inventory),
            (Level::Organization, organization, None),
        ]
        .map(|(level, groups, said)| Preference {
            level,
            groups: groups.map_or(&[], Vec::as_slice),
            prevents_fallback: said.is_some_and(|said| said.prevents_fallback),
        });
        self.intern(route(model, &levels, &self.global_groups))
    }

    fn control_plane_route(&mut self) -> RouteId {
        let choices =
            smallvec::smallvec![Choice { group: GroupId::CONTROL_PLANE, level: Level::Global }];
        self.intern(Route { choices, ..Route::default() })
    }

    fn intern(&mut self, route: Route) -> RouteId {
        RouteId::new(self.routes.insert_full(route).0)
    }
}
