//! `forkcast explain --template --json`.

use serde_json::{Value, json};

use super::ProfileReport;
use crate::model::{Choice, ShapeId, WorkflowNode};
use crate::report::Provenance;
use crate::report::json::{self, Object, object};
use crate::study::diagnosis::Copies;

impl ProfileReport<'_> {
    /// For programs.
    pub fn json(&self, provenance: &Provenance) -> Object {
        let (words, profile) = (self.words(), &self.profile);
        let (launch, job) = (self.shape(profile.launch), self.shape(profile.job));
        let node = |(node, shape): (&WorkflowNode, ShapeId)| {
            json!({
                "identifier": node.identifier,
                "template": words.name_of(shape),
                "type": self.shape(shape).job_type,
                "impact": self.shape(shape).impact,
                "groups": Vec::from_iter(self.group_names(shape)),
            })
        };
        let mut document = json::document("template", provenance);
        document.extend(object([
            ("policy", json!(self.model.policy)),
            ("template", words.name_of(profile.job).into()),
            ("type", json!(job.job_type)),
            ("slices", launch.is_sliced.then_some(launch.children.len()).into()),
        ]));
        document.extend(self.job_json(profile.job, &profile.copies));
        let variants = profile.variants.iter().map(|(shape, copies)| self.job_json(*shape, copies));
        document.extend(object([
            ("room_for", profile.room.limit.as_ref().map(|_| profile.room.count).into()),
            ("nodes", self.steps().map(node).collect()),
            ("variants", variants.collect()),
            (
                "cannot_start",
                profile.dead_ends.iter().map(|end| words.dead_end_json(end)).collect(),
            ),
        ]));
        document
    }

    fn job_json(&self, id: ShapeId, copies: &Copies) -> Object {
        let (words, shape, route) = (self.words(), self.shape(id), self.profile.catalog.route(id));
        let choices = |all: &[Choice]| -> Value {
            let each =
                |it: &Choice| json!({"name": self.model.groups[it.group].name, "level": it.level});
            all.iter().map(each).collect()
        };
        let width = Some(shape.width).filter(|width| width.forks > 0);
        object([
            ("impact", shape.impact.into()),
            ("hosts", width.map(|width| width.hosts).into()),
            ("forks", width.map(|width| width.forks).into()),
            ("updates", shape.dependencies.iter().map(|&update| words.name_of(update)).collect()),
            ("groups", choices(&route.choices)),
            ("cut_off", choices(&route.cut_off)),
            ("cut_by", json!(route.cut_by)),
            ("at_once", copies.limit.as_ref().map(|_| copies.count).into()),
            ("limited_by", copies.limit.as_ref().map(|limit| words.obstacle_json(limit)).into()),
        ])
    }
}
