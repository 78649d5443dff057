//! The files of an import.

use jiff::Timestamp;
use serde_json::{Value, json};

use super::document::{Keys, Yaml, entries_mut, entry, push, text};
use super::{Import, source};
use crate::model::{Model, Time, Wake};
use crate::scenario::{self, VERSION};

/// A file of an import.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum File {
    /// All of the site but its nodes. Both scenarios extend it.
    Common,
    /// The scenario of the recorded launches.
    Replay,
    /// The scenario of the fitted workload.
    Fitted,
    /// The launches of the replay.
    Launches,
    /// How the jobs that the replay generates went.
    Recorded,
    /// Every recorded job.
    History,
    /// What was guessed or left out.
    Notes,
}

impl File {
    /// Every file.
    pub const ALL: [Self; 7] = [
        Self::Common,
        Self::Replay,
        Self::Fitted,
        Self::Launches,
        Self::Recorded,
        Self::History,
        Self::Notes,
    ];

    /// Its name in the import's folder.
    pub fn name(self) -> &'static str {
        match self {
            Self::Common => "common.yaml",
            Self::Replay => "replay.yaml",
            Self::Fitted => "scenario.yaml",
            Self::Launches => "launches.csv",
            Self::Recorded => "recorded.csv",
            Self::History => "history.csv",
            Self::Notes => "notes.txt",
        }
    }
}

impl Import {
    /// One file's content.
    pub fn text(&self, file: File) -> String {
        match file {
            File::Common => self.common_yaml(),
            File::Replay => self.replay_yaml(),
            File::Fitted => self.fitted.clone(),
            File::Launches => self.replay.launches_csv(&self.history),
            File::Recorded => self.replay.recorded_csv(&self.history),
            File::History => self.history.csv(),
            File::Notes => self.notes.to_string(),
        }
    }

    /// The model that `replay.yaml` will give.
    pub fn replay(&self) -> Result<Model, scenario::Error> {
        let mut keys = self.site.clone();
        keys.extend(entry(json!({"start": self.history.start(), "changes": self.changes})));
        let mut source = source(&keys)?;
        for (key, file) in [("launches", File::Launches), ("recorded", File::Recorded)] {
            source = source.with_table(key, self.text(file))?;
        }
        Ok(source.resolve()?.model)
    }

    /// Gives the site the preset, phase and dispatch delays of `model`, and notes how they came about.
    pub fn adopt(&mut self, model: &Model, findings: Vec<String>) {
        self.notes.estimates = findings;
        let mut policy = take_map(&mut self.site, "policy");
        let usual = model.policy.preset.policy();
        policy.retain(|knob, _| match knob.as_str() {
            "wake" => model.policy.wake != usual.wake,
            "global_groups" => model.policy.global_groups != usual.global_groups,
            _ => true,
        });
        policy.insert("preset".into(), json!(model.policy.preset));
        self.site.insert("policy".into(), policy.into());

        let mut settings = take_map(&mut self.site, "settings");
        settings.insert("startup".into(), model.settings.startup.to_string().into());
        if model.policy.wake == Wake::Periodic {
            let phase = model.settings.task_manager_phase;
            settings.insert("task_manager_phase".into(), phase.to_string().into());
        }
        self.site.insert("settings".into(), settings.into());

        let delays = model.groups.iter().filter_map(|it| Some((&it.name, it.startup?.to_string())));
        let mut delays: indexmap::IndexMap<_, _> = delays.collect();
        for group in entries_mut(&mut self.site, "instance_groups") {
            group.shift_remove("startup");
            let delay = delays.swap_remove(&text(group.get("name")));
            group.extend(delay.map(|delay| ("startup".into(), delay.into())));
        }
        for (name, delay) in delays {
            push(&mut self.site, "instance_groups", entry(json!({"name": name, "startup": delay})));
        }
    }

    fn common_yaml(&self) -> String {
        let mut yaml = Yaml::default();
        yaml.comment(
            "What replay.yaml and scenario.yaml share: a change here changes both. Each of them\n\
             has its own nodes, and says which groups those are in.\n\
             The preset, `startup` and `task_manager_phase` are estimated from the history.\n\
             A `duration` here serves the replay's jobs that have no recorded one.",
        );
        yaml.keys(&entry(json!({"version": VERSION}))).keys(&split_off_nodes(&self.site).0);
        yaml.finish()
    }

    fn replay_yaml(&self) -> String {
        let mut yaml = Yaml::default();
        yaml.comment(
            "The site with the launches that people, API clients and schedules made. Workflow\n\
             nodes, slices and updates on launch are generated, and go as `recorded` says.",
        );
        yaml.keys(&heading("replay", self.history.start(), self.history.span())).keys(&entry(
            json!({
                "launches": File::Launches.name(),
                "recorded": File::Recorded.name(),
                "changes": self.changes,
            }),
        ));
        yaml.keys(&split_off_nodes(&self.site).1);
        yaml.finish()
    }
}

/// A site without its nodes and its groups' members, and those alone.
fn split_off_nodes(site: &Keys) -> (Keys, Keys) {
    const KEY: &str = "instances";
    let mut common = site.clone();
    let mut nodes = Keys::from_iter(common.shift_remove_entry(KEY));
    for group in entries_mut(&mut common, "instance_groups") {
        if let Some(members) = group.shift_remove(KEY) {
            push(
                &mut nodes,
                "instance_groups",
                entry(json!({"name": group["name"], KEY: members})),
            );
        }
    }
    (common, nodes)
}

/// The first keys of a scenario that extends the site.
pub(super) fn heading(name: &str, start: Timestamp, duration: Time) -> Keys {
    entry(json!({
        "version": VERSION,
        "name": name,
        "extends": File::Common.name(),
        "start": start,
        "duration": duration.to_string(),
    }))
}

/// The key keeps its place.
fn take_map(site: &mut Keys, key: &str) -> Keys {
    match site.get_mut(key).map(Value::take) {
        Some(Value::Object(keys)) => keys,
        _ => Keys::new(),
    }
}
