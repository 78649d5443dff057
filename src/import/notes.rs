//! All that an import guessed or left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::model::quoted;

macro_rules! remarks {
    ($($weight:ident: [$($remark:ident => $text:literal,)*])*) => {
        /// One kind of guess or omission.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(super) enum Remark { $($($remark,)*)* }

        impl Remark {
            fn wording(self) -> (Weight, &'static str) {
                match self { $($(Self::$remark => (Weight::$weight, $text),)*)* }
            }
        }
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Weight {
    Warning,
    Guessed,
    LeftOut,
}

remarks! {
    Warning: [
        PlainHttp => "The credentials crossed the network unencrypted; use https and replace them",
        LimitedAccount => "This account is neither a system auditor nor an administrator, so it \
            cannot see everything: jobs and nodes may be missing, and waits may come out too short",
        Withheld => "The controller did not show these to this account, so defaults stand in",
        VanishedNodes => "These nodes ran jobs but are not in the site, which may lack their \
            capacity; add them to replay.yaml and scenario.yaml if others have not replaced them",
        DeletedTemplates => "These templates are deleted or hidden, so they were rebuilt from their \
            jobs; if they had `instance_groups` of their own, add those in common.yaml",
        Modified => "These were modified after the history began, and are taken as they are today",
        UnknownTemplates => "The site has no such templates, so they were added with no groups and \
            no lock; add them to the site if they have either",
        UnknownWorkflows => "The site has no such workflows or inventory sources, so their own rows \
            were left out; the jobs of those workflows are replayed as launches",
        NoPlacements => "The file does not tell which group ran each job, so `matched` compares \
            start times only",
        NoLaunchTypes => "The file does not tell how jobs were launched. A row is one launch, unless \
            it is an update on launch or follows a workflow that has such a step",
        NoParents => "The file does not tell which workflow a job belongs to, so each was given to \
            the running workflow that had just become ready for it",
        NoPrompts => "The file does not tell the inventory or forks given at launch, so the \
            templates' own apply",
        NoStatuses => "The file does not tell how jobs ended, so they count as successful \
            unless a workflow went on to its failure nodes",
        Unstarted => "Rows that finished and have no start count as canceled, and are left out",
        CoarseTimes => "The file's times are whole minutes, too coarse for `matched` and for calibration",
    ]
    Guessed: [
        Today => "The configuration and the host counts are today's. The API has no `task_impact`, \
            so it is worked out from hosts and forks",
        UnavailableNodes => "These nodes are out of service today but ran jobs, so they are kept in \
            service; set `enabled: false` on those that will not return",
        CapacityFromHardware => "These nodes report no capacity, so it follows from their hardware",
        CapacityFromPeers => "These nodes report neither capacity nor hardware, so they have the \
            median capacity of their type",
        NodeChanges => "The replay adds or disables these nodes at the dates that the controller gives",
        Renamed => "These names were changed, to make them unique and printable",
        RebuiltWorkflows => "These workflows were rebuilt from their jobs: bulk launches, and \
            graphs that have since been edited or deleted",
        BrokenNodes => "These workflows have a node whose template is deleted or leads back to the \
            workflow; it fails at once",
        PromptedGroupsWithheld => "These jobs may have been given instance groups at launch, which \
            only an account that may start them can see; their templates' groups apply",
        NoDuration => "These never ran to their end, so they take one minute",
        Unfinished => "These jobs had not ended. They take their template's median duration, or \
            as long as they had already run",
        Orphans => "These jobs came from a workflow or a dependency that the replay lacks, so they \
            are replayed as launches",
        UnscheduledLaunches => "The site has no schedule for these templates, so their scheduled \
            launches are fitted as random arrivals",
        ShortHistory => "The history is shorter than a week; hours and days that it lacks are \
            fitted at the average rate",
    ]
    LeftOut: [
        Earlier => "Jobs created before the history began: the replay starts with an empty \
            controller and stale update caches",
        Syncs => "Updates with `launch_type: sync`, which run inside a job and are not scheduled",
        Canceled => "Launches that were canceled before they started",
        UnknownValues => "Inventories and groups that jobs name but the site lacks",
        BrokenSchedules => "Schedules whose template is missing or whose rule cannot be read",
        DisabledSchedules => "From the fitted workload, these schedules, which are disabled today",
        WorkflowPrompts => "From the fitted workload, the inventory that these schedules give to a \
            whole workflow",
        SiteWorkload => "The given scenario's own launches, arrivals, timed changes and goals",
        SiteSchedules => "Its schedules too, since the file does not tell their jobs from others",
    ]
}

#[derive(Debug, Default)]
struct Cases {
    jobs: usize,
    names: BTreeSet<String>,
}

/// What an import guessed or left out. Its text is `notes.txt`.
#[derive(Debug, Default)]
pub struct Notes {
    remarks: BTreeMap<Remark, Cases>,
    pub(super) estimates: Vec<String>,
}

impl Notes {
    pub(super) fn add(&mut self, remark: Remark) {
        self.remarks.entry(remark).or_default();
    }

    pub(super) fn name(&mut self, remark: Remark, name: impl Into<String>) {
        self.remarks.entry(remark).or_default().names.insert(name.into());
    }

    pub(super) fn count(&mut self, remark: Remark, jobs: usize) {
        if jobs > 0 {
            self.remarks.entry(remark).or_default().jobs += jobs;
        }
    }

    /// What was estimated from the history.
    pub fn estimates(&self) -> &[String] {
        &self.estimates
    }

    /// The notes that can make a result wrong, each on one line.
    pub fn warnings(&self) -> impl Iterator<Item = String> {
        const SHOWN: usize = 3;
        self.of_weight(Weight::Warning).map(|(text, cases)| {
            let shown: Vec<_> = cases.names.iter().take(SHOWN).map(|name| quoted(name)).collect();
            match cases.names.len() {
                0 => text,
                1..=SHOWN => format!("{text}: {}", shown.join(", ")),
                all => format!("{text}: {} and {} more", shown.join(", "), all - SHOWN),
            }
        })
    }

    fn of_weight(&self, wanted: Weight) -> impl Iterator<Item = (String, &Cases)> {
        self.remarks.iter().filter_map(move |(remark, cases)| {
            let (weight, text) = remark.wording();
            let jobs = if cases.jobs > 0 { format!(" ({})", cases.jobs) } else { String::new() };
            (weight == wanted).then(|| (format!("{text}{jobs}"), cases))
        })
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "Imported by forkcast {}.\n", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "Estimated from the history\n")?;
        self.estimates.iter().try_for_each(|line| writeln!(out, "- {line}."))?;
        for (weight, title) in [
            (Weight::Warning, "Warnings"),
            (Weight::Guessed, "Guessed"),
            (Weight::LeftOut, "Left out"),
        ] {
            for (position, (text, cases)) in self.of_weight(weight).enumerate() {
                if position == 0 {
                    writeln!(out, "\n{title}\n")?;
                }
                writeln!(out, "- {text}{}", if cases.names.is_empty() { '.' } else { ':' })?;
                cases.names.iter().try_for_each(|name| writeln!(out, "    {}", quoted(name)))?;
            }
        }
        Ok(())
    }
}
