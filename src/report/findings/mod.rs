//! Findings on a terminal, in JSON and on a page.

mod sentences;

use maud::{Markup, html};
use serde_json::{Value, json};

use super::diagnosis::{Words, some_of};
use super::terminal::Screen;
use super::{human, json, page};
use crate::scenario::Source;
use crate::stats::Sample;
use crate::study::Simulation;
use crate::study::findings::{Finding, find};
use sentences::{Sentences, sentences, subject};

/// The summary has to fit one screen.
const MOST_ON_SCREEN: usize = 3;
const MOST_SETTINGS_ON_SCREEN: usize = 4;
const MOST_SIMILAR_ON_PAGE: usize = 20;

/// A run's findings, ready to be shown.
#[derive(Debug)]
pub struct Findings<'s> {
    words: Words<'s>,
    all: Vec<Finding>,
}

impl<'s> Findings<'s> {
    /// There are none without the `source` that the simulation came from.
    pub fn of(source: Option<&Source>, simulation: &'s Simulation, sample: &Sample) -> Self {
        let all = source.map(|source| find(source, simulation, sample)).unwrap_or_default();
        Self { words: Words { model: &simulation.model, catalog: &simulation.catalog }, all }
    }

    /// Adds the most pressing to a summary.
    pub fn show(&self, screen: &mut Screen) {
        if self.all.is_empty() {
            return;
        }
        screen.heading(match self.all.len() {
            ..=MOST_ON_SCREEN => "Findings".into(),
            all => format!("Findings (the first {MOST_ON_SCREEN} of {all})"),
        });
        for finding in self.all.iter().take(MOST_ON_SCREEN) {
            let Sentences { problem, advice } = sentences(self.words, finding);
            screen.line(format!("- {problem} {advice}"));
            let (settings, most) = (&finding.settings, MOST_SETTINGS_ON_SCREEN);
            for setting in settings.iter().take(most) {
                screen.verbatim(format!("    {}", human::set_argument(setting)));
            }
            if settings.len() > most {
                screen.line(format!("    and {} more, in the full results", settings.len() - most));
            }
            self.likewise(finding).iter().for_each(|line| _ = screen.line(format!("  {line}")));
        }
        screen.gap();
    }

    fn likewise(&self, finding: &Finding) -> Option<String> {
        let subjects = finding.similar.iter().map(|similar| subject(self.words, similar));
        (!finding.similar.is_empty()).then(|| format!("Likewise {}.", some_of(subjects)))
    }

    /// All of them, each with all that are like it.
    pub fn json(&self) -> Value {
        let with_similar = |finding: &Finding| {
            let mut object = self.one_json(finding);
            object["similar"] = finding.similar.iter().map(|it| self.one_json(it)).collect();
            object
        };
        self.all.iter().map(with_similar).collect()
    }

    fn one_json(&self, finding: &Finding) -> Value {
        let Sentences { problem, advice } = sentences(self.words, finding);
        let templates = finding.templates.iter().map(|&id| &self.words.model.templates[id].name);
        json!({
            "kind": finding.problem.kind(),
            "message": problem,
            "advice": advice,
            "set": Vec::from_iter(finding.settings.iter().map(ToString::to_string)),
            "templates": Vec::from_iter(templates),
            "jobs": json::number(finding.jobs),
            "wait": json::number(finding.wait_secs),
            "overloaded": finding.is_overloaded,
        })
    }

    /// A section of the page, unless there are none.
    pub fn section(&self) -> Markup {
        let list = html! { ol { @for finding in &self.all { li {
            (self.item(finding))
            @if let Some(likewise) = self.likewise(finding) { details {
                summary { (page::prose(&likewise)) }
                ul { @for similar in finding.similar.iter().take(MOST_SIMILAR_ON_PAGE) {
                    li { (self.item(similar)) }
                } }
                @if finding.similar.len() > MOST_SIMILAR_ON_PAGE { (page::note("`summary.json` has the rest.")) }
            } }
        } } } };
        html! { @if !self.all.is_empty() { (page::section("Findings", list)) } }
    }

    fn item(&self, finding: &Finding) -> Markup {
        let Sentences { problem, advice } = sentences(self.words, finding);
        html! {
            (page::prose(&problem)) " " strong { (page::prose(&advice)) }
            @for setting in &finding.settings {
                br; code { (human::printable(&human::set_argument(setting))) }
            }
        }
    }
}
