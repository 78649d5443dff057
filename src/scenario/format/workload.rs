//! The keys of launches, arrival streams and schedules.

use super::*;

records! {
    Prompts "" [] {
        /// In place of the template's. It decides groups, sources and locks too.
        inventory: Option<Name>,
        /// In place of the template's.
        forks: Option<Capacity>,
        /// In place of the job's whole list of groups.
        instance_groups: Vec<Name>,
        /// In place of the template's.
        job_slice_count: Option<Slices>,
        /// How many hosts its `limit` matches.
        limit_hosts: Option<Hosts>,
        /// In place of the template's.
        priority: Option<Priority>,
        /// Whether it is a provisioning callback, which counts as two hosts.
        callback: bool,
    }

    Outcome "" [] {
        /// How long this job runs, in place of a draw.
        duration: Option<Time>,
        /// How this job ends, in place of a draw.
        status: Option<Status>,
        /// The job's id in a recorded history.
        id: Option<u64>,
    }

    Launch "a launch" [required: &["at", "template"]] {
        /// When it happens: a time, or a date if the scenario has `start`.
        at: Moment,
        /// The name of anything that can be launched.
        template: Name,
        ..outcome: Outcome,
        ..prompts: Prompts,
    }

    Recorded "a recorded job" [] {
        /// The `id` of the workflow or sliced job that it belongs to.
        parent: Option<u64>,
        /// Its workflow node's identifier, or its slice's number from 1.
        step: Option<Name>,
        /// What the node launched that time; without `parent`, the project or source updated.
        template: Option<Name>,
        /// When an update without `parent` was created.
        at: Option<Moment>,
        ..outcome: Outcome,
        ..prompts: Prompts,
    }

    Arrivals "an arrival stream" [named_by: Some("template"), required: &["rate"]] {
        /// The name of anything that can be launched.
        template: Name,
        /// How often one arrives, such as `12/h`, where the weights of hour and weekday are 1.
        rate: Rate,
        /// The launches in each arrival.
        burst: Whole<1, BURST> = "1",
        /// Ranges of local hours, such as `9-17`, or 24 weights.
        hours: Vec<Text>,
        /// Days and ranges of them, such as `mon-fri`, or 7 weights from Monday.
        weekdays: Vec<Text>,
        /// The zone of `hours` and `weekdays`; by default the scenario's.
        time_zone: Option<Zone>,
        ..prompts: Prompts,
    }

    Schedule "a schedule" [named_by: NAME, required: &["template", "rrule"]] {
        /// Its name, unique among schedules.
        name: Name,
        /// The name of anything that can be launched.
        template: Name,
        /// When it fires, in AWX's form: `DTSTART:20250106T020000Z RRULE:FREQ=DAILY;INTERVAL=1`.
        rrule: Text,
        /// Whether it fires at all.
        enabled: bool = "true",
        ..prompts: Prompts,
    }
}
