//! The ways in which a plan could win in the model and not on a real site.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Caps, Group, GroupId, Model, Route, TemplateId, quoted};
use crate::study::Simulation;
use crate::study::growth::deaf_to_width;

/// What is wrong with a path that changes the forks, slices or hosts of jobs whose run time takes
/// no notice, between these two sites.
pub(in crate::study) fn free_width(
    path: &str,
    one: &Simulation,
    other: &Simulation,
) -> Option<String> {
    let counts_hosts = one.model.policy.impact == other.model.policy.impact;
    let widths = |site: &Simulation| {
        let mut widths = BTreeMap::<String, BTreeSet<_>>::new();
        for shape in deaf_to_width(site) {
            let (width, slices) = (shape.width, shape.children.len());
            let hosts = if counts_hosts { width.hosts } else { 0 };
            let name = site.model.templates[shape.template].name.clone();
            widths.entry(name).or_default().insert((width.forks, width.batches, hosts, slices));
        }
        widths
    };
    let (these, those) = (widths(one), widths(other));
    let changed =
        these.iter().find(|(name, this)| those.get(*name).is_some_and(|that| that != *this));
    changed.map(|(name, _)| {
        format!(
            "{} changes the forks, slices or hosts of {}, whose duration has no per-batch part, so \
             fewer forks would be free; give that template a `duration_per_batch` and its launches \
             no `duration` of their own, or leave this path out",
            quoted(path),
            quoted(name)
        )
    })
}

/// A template whose jobs can reach an uncapped container group.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct FreeRide {
    template: String,
    group: String,
    /// The groups that could have had those jobs instead.
    rivals: Vec<String>,
}

/// Keeps plans from moving jobs to container groups that have no cap, and so no price.
#[derive(Debug, Default)]
pub(super) struct FreePods {
    /// Those that the scenario has before any plan changes it.
    as_written: BTreeSet<FreeRide>,
    /// The groups whose nodes or caps the plan changes.
    varied: BTreeSet<String>,
}

impl FreePods {
    pub fn new(as_written: &Simulation) -> Self {
        Self { as_written: free_rides(as_written).collect(), varied: BTreeSet::new() }
    }

    /// Takes note of what differs between two plans.
    pub fn compare(&mut self, one: &Model, other: &Model) {
        let offer = |model: &Model, group: &Group| {
            let nodes = group.nodes.iter().map(|&node| &model.nodes[node]);
            let capacities: Vec<_> = nodes.filter(|it| it.enabled).map(|it| it.capacity).collect();
            (group.caps, capacities)
        };
        let pairs = one.groups.iter().zip(&other.groups);
        let differing = pairs.filter(|(this, that)| offer(one, this) != offer(other, that));
        self.varied.extend(differing.map(|(group, _)| group.name.clone()));
    }

    /// Why this site is no plan, if it is none.
    pub fn objection(&self, site: &Simulation) -> Option<String> {
        let FreeRide { template, group, .. } = free_rides(site).find(|ride| {
            let mut groups = ride.rivals.iter().chain([&ride.group]);
            !self.as_written.contains(ride) || groups.any(|group| self.varied.contains(group))
        })?;
        Some(format!(
            "jobs of {} can move to the container group {}, which has no cap and would take them \
             for free; give it a `max_concurrent_jobs` or `max_forks`, which a plan can vary",
            quoted(&template),
            quoted(&group)
        ))
    }
}

fn free_rides(site: &Simulation) -> impl Iterator<Item = FreeRide> {
    let Simulation { model, catalog, .. } = site;
    let name = |group: GroupId| model.groups[group].name.clone();
    let ride = move |template: TemplateId, route: &Route| {
        let position = route.choices.iter().position(|choice| {
            let group = &model.groups[choice.group];
            group.is_container_group && group.caps == Caps::default()
        })?;
        let free = route.choices[position];
        let rivals = route.choices.iter().enumerate().filter(|&(at, choice)| {
            at < position || at > position && route.takes_freest && choice.level == free.level
        });
        let rivals = rivals.map(|(_, choice)| name(choice.group)).collect();
        let template = model.templates[template].name.clone();
        Some(FreeRide { template, group: name(free.group), rivals })
    };
    let mut seen = BTreeSet::new();
    let shapes = catalog.shapes.iter().filter(move |it| seen.insert((it.template, it.route)));
    shapes.filter_map(move |shape| ride(shape.template, &catalog.routes[shape.route]))
}
