//! The cheapest site that meets the goals.

mod audit;
mod frontier;
pub(super) mod guards;
mod lattice;
mod search;
mod space;
mod visit;

use std::collections::BTreeSet;

use super::error::unless_interrupted;
use super::goals::is_ceiling;
use super::grid::{Grid, Point, Vary};
use super::trial::{Assessment, Bottleneck, Demands, Examiner, GLANCE, Rooms};
use super::{Progress, Simulation, StudyError, growth};
use crate::model::{Caps, Figure, Goal, HeadOfLine, Model};
use crate::scenario::{Override, Source};
use crate::stats::Sample;
use search::{Search, SpotChecks};
use space::Space;

/// The most plans that a grid may hold.
pub const MOST_PLANS: u64 = 1_000_000_000;
/// The search tries plans for this many jobs at a glance, within the bounds below.
const JOBS_TO_SEARCH: f64 = 200e6;
const PLANS_TO_SEARCH: (usize, usize) = (100, 2_000);
/// Spot checks have their own such budget, and never more than a fortieth of a sweep's runs.
const SWEEP_PER_SPOT_CHECKS: u64 = 40;
const JOBS_TO_SPOT_CHECK: f64 = 16e6;
const PLANS_TO_SPOT_CHECK: (usize, usize) = (8, 128);

/// How a plan came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It met the demands on fresh replications too.
    Confirmed,
    /// It seems to meet them.
    Promising,
    /// It was not run for long enough to tell.
    Open,
    /// It misses them, or is too close to call.
    Missed,
    /// It seemed to meet them, and was not confirmed on fresh replications.
    Refuted,
}

impl Standing {
    /// Whether the plan meets the demands, as far as is known.
    pub fn holds(self) -> bool {
        matches!(self, Self::Confirmed | Self::Promising)
    }

    /// Whether the plan is out of the running.
    pub fn misses(self) -> bool {
        matches!(self, Self::Missed | Self::Refuted)
    }
}

/// A plan that was simulated.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The value of each varied path.
    pub set: Vec<Override>,
    /// Of its nodes, and of its container groups' caps.
    pub cost: f64,
    /// How it came out.
    pub standing: Standing,
    /// With every node in, or with those out that it misses most.
    pub worst: Assessment,
}

/// The cheapest plan found.
#[derive(Clone, Debug)]
pub struct Best {
    /// The plan. Unless the search was interrupted, it is confirmed.
    pub plan: Candidate,
    /// Its replications with every node in.
    pub sample: Sample,
    /// The scenario with the plan applied.
    pub source: Source,
    /// The plans that have one step less of one thing.
    pub neighbours: Vec<Candidate>,
}

/// What `load` and `host_growth` did not grow.
#[derive(Clone, Debug, Default)]
pub struct Ungrown {
    /// The scenario's `load` if it is not 1, and the share of the work that it does not reach.
    pub load: Option<(f64, f64)>,
    /// Its `host_growth` if that is not 1, and the templates that run no longer for it.
    pub hosts: Option<(f64, Vec<String>)>,
}

/// What a search for the cheapest site found.
#[derive(Clone, Debug)]
pub struct Planning {
    /// The plans on offer.
    pub grid: Grid,
    /// What they had to achieve.
    pub demands: Demands,
    /// None if no plan meets the demands.
    pub best: Option<Best>,
    /// Where there is no best: the plan that comes nearest, and what its jobs wait for.
    pub nearest: Option<(Candidate, Option<Bottleneck>)>,
    /// Every plan that was simulated, cheapest first.
    pub tried: Vec<Candidate>,
    /// The replications of all plans together.
    pub runs: u64,
    /// Those that a sweep of the grid would take.
    pub sweep_runs: u64,
    /// The paths on which more was seen to make things worse.
    pub harmful: Vec<String>,
    /// The paths that do not change the cost.
    pub unpriced: Vec<String>,
    /// Why some values were left out, as sentences.
    pub objections: Vec<String>,
    /// What growth left as it was.
    pub ungrown: Ungrown,
    /// Whether every cheaper plan was tried or ruled out.
    pub is_complete: bool,
    /// Whether the search was interrupted.
    pub is_partial: bool,
}

impl Planning {
    /// Searches on rayon's current pool, whose size does not change the result.
    pub fn run(
        source: &Source,
        axes: &[Vary],
        demands: &Demands,
        progress: &Progress,
    ) -> Result<Self, StudyError> {
        let mut space = Space::new(Grid::new(source, axes, MOST_PLANS)?)?;
        let dearest = space.grid.simulation(&space.start)?;
        let examiner = Examiner::new(&dearest, demands, Some(Rooms::of(&dearest.model)), progress)?;
        unless_interrupted(space.grid.settle(progress))?;
        let each = demands.replications.filter(|_| dearest.forecast.is_random);
        let sweep_runs = space.grid.size() * each.unwrap_or(dearest.default_replications()) as u64;
        let wants_less = demands.goals.iter().any(wants_a_small_site);
        let is_ordered: Vec<_> = space.is_ordered.iter().map(|&it| it && !wants_less).collect();
        let glances = |jobs: f64, (fewest, most)| {
            ((jobs / (dearest.forecast.jobs() * GLANCE as f64)) as usize).clamp(fewest, most)
        };
        let checks = match can_pools_interfere(&dearest) {
            true => glances(JOBS_TO_SPOT_CHECK, PLANS_TO_SPOT_CHECK),
            false => 0,
        };
        let mut search = Search {
            space: &space,
            examiner: &examiner,
            tried: Default::default(),
            barred: Default::default(),
            is_ordered: is_ordered.clone(),
            narrowed: Default::default(),
            budget: glances(JOBS_TO_SEARCH, PLANS_TO_SEARCH),
            spot_checks: SpotChecks {
                with_a_winner: (checks / 2)
                    .min((sweep_runs / (SWEEP_PER_SPOT_CHECKS * GLANCE as u64)) as usize),
                without: checks.max(PLANS_TO_SPOT_CHECK.0),
            },
            is_complete: false,
        };
        let is_partial = unless_interrupted(search.run())?.is_none();
        if let Some(objection) = search.barred.values().next().filter(|_| search.tried.is_empty()) {
            return Err(StudyError::Refused(objection.clone()));
        }

        let (best, mut nearest, mut ungrown) = (search.winner()?, None, Ungrown::default());
        if let Some((point, tried)) = search.best().or(search.nearest()) {
            let site = space.grid.simulation(point)?;
            let source = source.with(&space.grid.overrides(point))?;
            ungrown =
                unless_interrupted(Ungrown::of(&source, &site, progress))?.unwrap_or_default();
            if best.is_none() {
                let bottleneck = examiner.bottleneck(&tried.trial, &site.model, None);
                nearest =
                    search.candidate(point).zip(Some(unless_interrupted(bottleneck)?.flatten()));
            }
        }
        let mut tried: Vec<_> = search.tried.keys().filter_map(|it| search.candidate(it)).collect();
        tried.sort_by(|one, other| one.cost.total_cmp(&other.cost));
        let paths = |is_wanted: &dyn Fn(usize) -> bool| -> Vec<String> {
            (0..axes.len()).filter(|&at| is_wanted(at)).map(|at| axes[at].path().into()).collect()
        };
        Ok(Self {
            grid: space.grid.clone(),
            demands: demands.clone(),
            best,
            nearest,
            tried,
            runs: examiner.runs(),
            sweep_runs,
            harmful: paths(&|axis| is_ordered[axis] && !search.is_ordered[axis]),
            unpriced: paths(&|axis| !space.is_priced[axis] && axes[axis].values().len() > 1),
            objections: space.objections.clone(),
            ungrown,
            is_complete: search.is_complete && !is_partial,
            is_partial,
        })
    }
}

impl Search<'_> {
    fn candidate(&self, point: &Point) -> Option<Candidate> {
        let tried = self.tried.get(point)?;
        let (set, worst) = (self.space.grid.overrides(point), tried.trial.worst()?.clone());
        Some(Candidate { set, cost: tried.price.cost, standing: tried.standing, worst })
    }

    fn winner(&self) -> Result<Option<Best>, StudyError> {
        let Some((point, tried)) = self.best() else { return Ok(None) };
        let source = self.space.grid.source().with(&self.space.grid.overrides(point))?;
        // Under its own name, a run of the plan leaves the results of the site alone.
        let name = format!("{}-planned", source.get("name")?.concat());
        let source = source.with(&[Override::new("name", serde_json::Value::from(name))])?;
        let neighbours =
            self.neighbours(point).iter().filter_map(|it| self.candidate(it)).collect();
        let found = self.candidate(point).zip(tried.trial.sample().cloned());
        Ok(found.map(|(plan, sample)| Best { plan, sample, source, neighbours }))
    }
}

impl Ungrown {
    fn of(source: &Source, site: &Simulation, progress: &Progress) -> Result<Self, StudyError> {
        let (load, hosts) =
            (growth::factor(source, "load")?, growth::factor(source, "host_growth")?);
        let share = if load == 1.0 { None } else { growth::unscaled_share(&site.model, progress)? };
        let without_inventory =
            site.catalog.shapes.iter().filter(|it| it.inventory.is_none() && it.width.forks > 0);
        let shapes = growth::deaf_to_width(site).chain(without_inventory);
        let names: BTreeSet<_> = shapes.map(|it| &site.model.templates[it.template].name).collect();
        Ok(Self {
            load: share.map(|share| (load, share)),
            hosts: (hosts != 1.0).then(|| (hosts, names.into_iter().cloned().collect())),
        })
    }
}

/// Whether more capacity can be what makes a site miss this goal.
fn wants_a_small_site(goal: &Goal) -> bool {
    let figure = goal.measure.figure;
    !is_ceiling(goal.relation) && !matches!(figure, Figure::Throughput | Figure::Created)
}

/// Whether the jobs that one pool starts can hold something that those of another wait for.
fn can_pools_interfere(Simulation { model, catalog, .. }: &Simulation) -> bool {
    let Model { groups, policy, .. } = model;
    model.has_control_nodes()
        || policy.head_of_line == HeadOfLine::Block
        || !catalog.locks.is_empty()
        || catalog.shapes.iter().any(|shape| !shape.children.is_empty())
        || groups.iter().any(|group| !group.is_container_group && group.caps != Caps::default())
}
