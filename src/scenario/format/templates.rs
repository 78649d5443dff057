//! The keys of the things that can be launched.

use super::*;

/// The keys of a duration that one distribution or another takes.
pub(in crate::scenario) const PARAMETERS: &[&str] =
    &["value", "mean", "median", "p95", "min", "mode", "max", "samples"];

records! {
    Duration "a duration" [shorthand: Some("value"), displaces: &[("distribution", PARAMETERS)]] {
        /// The law that it is drawn from.
        distribution: Option<Law>,
        /// For `fixed`.
        value: Time,
        /// For `exponential`.
        mean: Time,
        /// For `lognormal`: the time that half of the jobs stay within.
        median: Time,
        /// For `lognormal`: the time that 95% of the jobs stay within.
        p95: Time,
        /// For `uniform` and `triangular`: the shortest.
        min: Time,
        /// For `triangular`: the likeliest.
        mode: Time,
        /// For `uniform` and `triangular`: the longest.
        max: Time,
        /// For `empirical`: times that are equally likely.
        samples: Vec<Time>,
    }

    Behaviour "" [] {
        /// How long a job or a slice runs: a time or a distribution.
        duration: Option<Duration>,
        /// The chance that a job fails, from 0 to 1.
        failure_rate: Share = "0",
        /// A job that would run longer ends then, as failed; 0 means none.
        timeout: Time = "0",
        /// Higher goes first, under `queue_order: priority`.
        priority: Option<Priority>,
    }

    Target "" [] {
        /// The inventory that it runs against.
        inventory: Option<Name>,
        /// Stands in for an inventory. With neither, there is a host for every fork.
        hosts: Option<Hosts>,
        /// Its owner, where no project or inventory says.
        organization: Option<Name>,
        /// How many hosts it works on at once; 0 means 5.
        forks: Capacity = "0",
        /// How many hosts its `limit` matches.
        limit_hosts: Option<Hosts>,
        /// Added to `duration` once for each batch of `forks` hosts.
        duration_per_batch: Option<Duration>,
    }

    Project "a project" [named_by: NAME] {
        /// Its name, unique among all that can be launched.
        name: Name,
        /// Its owner, and that of its job templates.
        organization: Option<Name>,
        /// Whether its jobs depend on an update.
        scm_update_on_launch: bool = "false",
        /// How long a finished update counts as fresh.
        scm_update_cache_timeout: Time = "0",
        ..behaviour: Behaviour,
    }

    InventorySource "an inventory source" [named_by: NAME, required: &["inventory"]] {
        /// Its name, unique among all that can be launched.
        name: Name,
        /// The inventory that it fills.
        inventory: Name,
        /// Whether the inventory's jobs depend on an update.
        update_on_launch: bool = "false",
        /// How long a finished update counts as fresh.
        update_cache_timeout: Time = "0",
        /// The project that it reads.
        source_project: Option<Name>,
        ..behaviour: Behaviour,
    }

    JobTemplate "a job template" [named_by: NAME, displaces: &[("inventory", &["hosts"])]] {
        /// Its name, unique among all that can be launched.
        name: Name,
        /// The project that holds its playbook.
        project: Option<Name>,
        /// How many parallel jobs a launch is divided into.
        job_slice_count: Slices = "1",
        /// Whether it may run beside itself.
        allow_simultaneous: bool = "false",
        /// A cap on its running jobs; 0 means none.
        max_concurrent_jobs: Count = "0",
        ..target: Target,
        ..preference: Preference,
        ..behaviour: Behaviour,
    }

    AdHocCommand "an ad hoc command" [named_by: NAME, displaces: &[("inventory", &["hosts"])]] {
        /// Its name, unique among all that can be launched.
        name: Name,
        ..target: Target,
        ..behaviour: Behaviour,
    }

    SystemJob "a system job template" [named_by: NAME] {
        /// Its name, unique among all that can be launched.
        name: Name,
        ..behaviour: Behaviour,
    }

    Workflow "a workflow" [named_by: NAME] {
        /// Its name, unique among all that can be launched.
        name: Name,
        /// Its owner.
        organization: Option<Name>,
        /// Whether it may run beside itself.
        allow_simultaneous: bool = "false",
        /// A cap on its running workflow jobs; 0 means none.
        max_concurrent_jobs: Count = "0",
        /// Higher goes first, under `queue_order: priority`. Its nodes inherit it.
        priority: Option<Priority>,
        /// Its steps.
        nodes: Vec<WorkflowNode>,
    }

    WorkflowNode "a workflow node" [
        named_by: Some("identifier"),
        displaces: &[("template", &["approval"]), ("approval", &["template"])],
    ] {
        /// Its name, unique in its workflow.
        identifier: Name,
        /// What it launches. Give this or `approval`.
        template: Option<Name>,
        /// A wait for a person.
        approval: Option<Approval>,
        /// The nodes that follow its success.
        success_nodes: Vec<Name>,
        /// The nodes that follow its failure.
        failure_nodes: Vec<Name>,
        /// The nodes that follow it either way.
        always_nodes: Vec<Name>,
        /// Whether every parent must lead to it.
        all_parents_must_converge: bool = "false",
        ..prompts: Prompts,
    }

    Approval "an approval" [] {
        ..behaviour: Behaviour,
    }
}
