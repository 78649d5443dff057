//! The fields that an import reads. Variables, secrets and user names are dropped as replies are parsed.

use std::str::FromStr;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, de::Error};

use crate::import::history::{LaunchType, Status};
use crate::model::{JobType, NodeType};

/// Reads a number, which controllers also send as a string. Null gives the default.
pub(super) fn number<'de, D: Deserializer<'de>, T: FromStr + Default>(
    from: D,
) -> Result<T, D::Error> {
    Ok(optional_number(from)?.unwrap_or_default())
}

fn optional_number<'de, D: Deserializer<'de>, T: FromStr>(from: D) -> Result<Option<T>, D::Error> {
    let text = match serde_json::Value::deserialize(from)? {
        serde_json::Value::Null => return Ok(None),
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    };
    let digits = text.split_once('.').filter(|(_, tail)| tail.bytes().all(|digit| digit == b'0'));
    let parsed = digits.map_or(text.as_str(), |(whole, _)| whole).parse();
    parsed.map(Some).map_err(|_| D::Error::custom("expected a number that is not negative"))
}

/// An object's id on the controller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
pub struct Id(#[serde(deserialize_with = "number")] pub u64);

/// A count, such as forks or hosts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Count(#[serde(deserialize_with = "number")] pub u32);

/// An amount that need not be whole.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Amount(#[serde(deserialize_with = "number")] pub f64);

/// An entry of a list.
pub trait Identified {
    fn id(&self) -> Id;
}

/// Declares entries of lists. All have an id; a field that an older controller lacks has its default.
macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident { $($(#[$rule:meta])* $field:ident: $type:ty,)* })*) => {
        $($(#[$doc])*
        #[derive(Debug, Deserialize)]
        pub struct $name {
            pub id: Id,
            $($(#[$rule])* #[serde(default)] pub $field: $type,)*
        }

        impl Identified for $name {
            fn id(&self) -> Id {
                self.id
            }
        })*
    };
}

entries! {
    /// Any entry.
    Reference {}
    Instance {
        hostname: String,
        created: Timestamp,
        modified: Option<Timestamp>,
        last_seen: Option<Timestamp>,
        node_type: NodeType,
        enabled: Option<bool>,
        capacity: Count,
        capacity_adjustment: Amount,
        cpu: Amount,
        memory: Amount,
    }
    InstanceGroup {
        name: String,
        modified: Option<Timestamp>,
        is_container_group: bool,
        max_concurrent_jobs: Count,
        max_forks: Count,
    }
    Organization {
        name: String,
        modified: Option<Timestamp>,
    }
    Inventory {
        name: String,
        modified: Option<Timestamp>,
        organization: Option<Id>,
        total_hosts: Count,
        prevent_instance_group_fallback: bool,
    }
    /// Anything that can be launched. Each kind has some of these fields, and all share one series of ids.
    Template {
        name: String,
        modified: Option<Timestamp>,
        organization: Option<Id>,
        inventory: Option<Id>,
        #[serde(alias = "source_project")]
        project: Option<Id>,
        forks: Count,
        job_slice_count: Count,
        allow_simultaneous: bool,
        prevent_instance_group_fallback: bool,
        #[serde(alias = "scm_update_on_launch")]
        update_on_launch: bool,
        #[serde(alias = "scm_update_cache_timeout")]
        update_cache_timeout: Count,
        ask_inventory_on_launch: bool,
        ask_forks_on_launch: bool,
        ask_job_slice_count_on_launch: bool,
        ask_instance_groups_on_launch: bool,
    }
    Schedule {
        name: String,
        modified: Option<Timestamp>,
        unified_job_template: Option<Id>,
        rrule: String,
        timezone: Option<String>,
        enabled: Option<bool>,
        inventory: Option<Id>,
        forks: Option<Count>,
        job_slice_count: Option<Count>,
    }
    /// A node of a workflow template, or the copy of one that a workflow job keeps.
    WorkflowNode {
        #[serde(alias = "workflow_job_template")]
        workflow_job: Option<Id>,
        identifier: String,
        modified: Option<Timestamp>,
        unified_job_template: Option<Id>,
        job: Option<Id>,
        success_nodes: Vec<Id>,
        failure_nodes: Vec<Id>,
        always_nodes: Vec<Id>,
        all_parents_must_converge: bool,
        inventory: Option<Id>,
        forks: Option<Count>,
        job_slice_count: Option<Count>,
        summary_fields: NodeSummary,
    }
    /// A job of any type.
    Job {
        #[serde(rename = "type")]
        kind: Option<JobType>,
        name: Box<str>,
        /// A command's `name` may hold its arguments, and so a secret.
        module_name: Option<Box<str>>,
        unified_job_template: Option<Id>,
        launch_type: LaunchType,
        status: Status,
        created: Timestamp,
        started: Option<Timestamp>,
        finished: Option<Timestamp>,
        execution_node: Option<Box<str>>,
        controller_node: Option<Box<str>>,
        instance_group: Option<Id>,
        inventory: Option<Id>,
        project: Option<Id>,
        forks: Count,
        job_slice_number: Count,
        allow_simultaneous: bool,
        is_sliced_job: bool,
        summary_fields: JobSummary,
    }
}

#[derive(Debug, Default, Deserialize)]
pub struct JobSummary {
    pub instance_group: Option<Reference>,
}

#[derive(Debug, Default, Deserialize)]
pub struct NodeSummary {
    unified_job_template: Option<TemplateSummary>,
}

#[derive(Debug, Deserialize)]
struct TemplateSummary {
    unified_job_type: Option<JobType>,
}

impl WorkflowNode {
    pub fn is_approval(&self) -> bool {
        let template = self.summary_fields.unified_job_template.as_ref();
        template.is_some_and(|it| it.unified_job_type == Some(JobType::WorkflowApproval))
    }
}

/// The account that the credentials belong to.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Account {
    pub is_superuser: bool,
    pub is_system_auditor: bool,
    pub is_platform_auditor: bool,
}

/// The settings that matter, of any category.
#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub struct Settings {
    pub schedule_max_jobs: Option<Count>,
    pub is_k8s: Option<bool>,
    pub default_execution_queue_name: Option<String>,
    pub default_control_plane_queue_name: Option<String>,
}

/// What was given at a job's launch.
#[derive(Debug, Deserialize)]
pub struct LaunchConfig {
    pub prompts: LaunchPrompts,
}

#[derive(Debug, Deserialize)]
pub struct LaunchPrompts {
    #[serde(default)]
    pub instance_groups: Vec<Reference>,
}
