//! `forkcast explain --job --json`. A key that the job log has means the same here.

use serde_json::{Value, json};

use super::StoryReport;
use crate::engine::Cause;
use crate::model::{NodeId, Time};
use crate::report::Provenance;
use crate::report::json::{self, Object, object};
use crate::study::diagnosis::{Obstacle, Related, Spell};

fn secs(time: impl Into<Option<Time>>) -> Value {
    time.into().map(|time| json::number(time.secs())).into()
}

impl StoryReport<'_> {
    /// For programs.
    pub fn json(&self, provenance: &Provenance) -> Object {
        let (words, story, life) = (self.words(), &self.story, &self.story.life);
        let hostname = |node: Option<NodeId>| json!(node.map(|id| &words.model.nodes[id].hostname));
        let related = |all: &[Related]| all.iter().map(|it| self.related_json(it)).collect();
        let mut document = json::document("job", provenance);
        document.extend(self.related_json(life));
        document.extend(object([
            ("instance_group", json!(story.spot.map(|spot| &words.model.groups[spot.group].name))),
            ("level", json!(story.spot.map(|spot| spot.level))),
            ("execution_node", hostname(story.spot.and_then(|spot| spot.execution_node))),
            ("controller_node", hostname(story.spot.and_then(|spot| spot.controller))),
            ("task_impact", self.shape(life).impact.into()),
            ("wait", secs(life.started.map(|started| started - life.created))),
        ]));
        document.extend(Cause::COLUMNS.map(|(name, causes)| {
            (format!("wait_{name}"), secs(story.waited.map(|waited| waited.on(causes))))
        }));
        document.extend(object([
            ("spells", story.spells.iter().map(|spell| self.spell_json(spell)).collect()),
            ("passed_groups", words.refusals_json(&story.passed)),
            ("workflow", story.workflow.map(|it| self.related_json(&it)).into()),
            ("needed_by", story.needed_by.map(|it| self.related_json(&it)).into()),
            ("updates", related(&story.updates)),
            ("children", related(&story.children)),
            ("lost_node", hostname(story.lost_node)),
            ("cannot_start", story.dead_end.as_ref().map(|end| words.dead_end_json(end)).into()),
        ]));
        document
    }

    fn related_json(&self, related: &Related) -> Object {
        object([
            ("id", related.job.id.0.into()),
            ("type", json!(self.shape(related).job_type)),
            ("template", self.words().name_of(related.job.shape).into()),
            ("status", related.status.name().into()),
            ("created", secs(related.created)),
            ("started", secs(related.started)),
            ("finished", secs(related.finished)),
        ])
    }

    fn spell_json(&self, spell: &Spell) -> Value {
        let column = Cause::COLUMNS.into_iter().find(|(_, causes)| causes.contains(&spell.cause));
        let groups = match spell.obstacle.as_deref() {
            Some(Obstacle::Groups(all)) => all.as_slice(),
            _ => &[],
        };
        json!({
            "from": secs(spell.from),
            "until": secs(spell.until),
            "cause": column.map(|(name, _)| name),
            "reason": self.details(spell).join("; "),
            "groups": self.words().refusals_json(groups),
            "lost_to": spell.lost_to.map(|rival| rival.id.0),
        })
    }
}
