//! The resolved, immutable site and its workload, as plain data.

mod catalog;
mod duration;
mod goal;
mod ids;
mod launch;
pub mod limits;
mod message;
mod policy;
mod recurrence;
mod routing;
mod site;
mod template;
mod time;
mod week;

pub use catalog::*;
pub use duration::*;
pub use goal::*;
pub use ids::*;
pub use launch::*;
pub use message::*;
pub use policy::*;
pub use recurrence::*;
pub use routing::*;
pub use site::*;
pub use template::*;
pub use time::*;
pub use week::*;

use jiff::{Timestamp, tz::TimeZone};

/// A controller and the work that reaches it.
///
/// `scenario` builds a model and checks it: every id is in range, no workflow contains itself, and
/// every number is within [`limits`]. The rest of the crate relies on that.
#[derive(Clone, Debug)]
pub struct Model {
    /// What results call this scenario.
    pub name: String,
    /// The date of time zero.
    pub start: Timestamp,
    /// The zone in which reports show dates.
    pub time_zone: TimeZone,
    /// Schedules and arrivals fire before this time, and statistics stop at it.
    pub duration: Option<Time>,
    /// Statistics begin at this time.
    pub warmup: Time,
    /// Whether a study is still to choose `warmup` from pilot runs.
    pub auto_warmup: bool,
    /// Decides every random draw.
    pub seed: u64,
    /// The scheduling rules in force.
    pub policy: Policy,
    /// The controller's settings.
    pub settings: Settings,
    /// In hostname order, which breaks ties between equal nodes.
    pub nodes: IdVec<NodeId, Node>,
    /// [`GroupId::DEFAULT`], [`GroupId::CONTROL_PLANE`], then the rest in listed order.
    pub groups: IdVec<GroupId, Group>,
    /// In listed order.
    pub organizations: IdVec<OrganizationId, Organization>,
    /// With `host_growth` applied.
    pub inventories: IdVec<InventoryId, Inventory>,
    /// Everything that can be launched, and the approvals of workflows.
    pub templates: IdVec<TemplateId, Template>,
    /// In order of time, then as listed.
    pub launches: Vec<Launch>,
    /// With `load` applied.
    pub arrivals: Vec<Arrivals>,
    /// In listed order.
    pub schedules: Vec<Schedule>,
    /// In order of time, then as listed.
    pub changes: Vec<Change>,
    /// What is known beforehand about single jobs.
    pub scripts: IdVec<ScriptId, Script>,
    /// Goals that `run` checks.
    pub expect: Vec<Goal>,
}

impl Model {
    /// Whether control capacity is modelled at all.
    pub fn has_control_nodes(&self) -> bool {
        self.nodes.iter().any(|node| node.node_type.controls())
    }

    /// The launchable template of that name.
    pub fn template_named(&self, name: &str) -> Option<TemplateId> {
        self.templates.position(|template| template.name == name && template.is_launchable())
    }

    /// The delay from being placed in `group` to running.
    pub fn startup(&self, group: GroupId) -> Time {
        self.groups[group].startup.unwrap_or(self.settings.startup)
    }
}
