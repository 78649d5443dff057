//! The goals of a run, and whether it met them.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::terminal::Screen;
use super::{human, json, page};
use crate::model::Subject;
use crate::study::goals::{Evidence, Judgement, Verdict};

const MOST_ROWS: usize = 3;

/// What a run says of its goals, if it has any.
#[derive(Clone, Debug, Default)]
pub struct Expectations {
    /// The scenario's goals, then those of the command line.
    pub judgements: Vec<Judgement>,
    /// Whether a goal on which the evidence cannot tell lets the run pass.
    pub allows_unclear: bool,
}

impl Expectations {
    /// Whether the run passes.
    pub fn are_met(&self) -> bool {
        self.judgements.iter().all(|each| each.verdict.passes(self.allows_unclear))
    }

    /// A sentence for each goal, with whether it passes.
    fn lines(&self) -> impl Iterator<Item = (String, bool)> {
        self.judgements.iter().map(|judgement| {
            let passes = judgement.verdict.passes(self.allows_unclear);
            let (word, remedy) = match judgement.verdict {
                Verdict::Met => ("Met", ""),
                Verdict::Missed => ("Missed", ""),
                Verdict::Unclear if passes => ("Unclear", ""),
                Verdict::Unclear => {
                    ("Unclear", " Raise --replications, or pass it with --allow-unclear.")
                }
            };
            let rows = judgement.telling_rows();
            let mut found: Vec<_> =
                rows.iter().take(MOST_ROWS).map(|row| finding(judgement, row)).collect();
            found.extend(
                (rows.len() > MOST_ROWS).then(|| format!("and {} more", rows.len() - MOST_ROWS)),
            );
            (format!("{word}: `{}`. {}.{remedy}", judgement.goal.text, found.join("; ")), passes)
        })
    }

    /// Adds a sentence for each goal to a screen.
    pub fn show(&self, screen: &mut Screen) {
        for (position, (line, passes)) in self.lines().enumerate() {
            let screen = if position == 0 { screen.gap() } else { &mut *screen };
            if passes {
                screen.line(line)
            } else {
                screen.alert(line)
            };
        }
    }

    /// The same for a page.
    pub fn section(&self) -> Markup {
        html! { @for (line, passes) in self.lines() { p.alert[!passes] { (page::prose(&line)) } } }
    }

    /// A list with an entry for each goal.
    pub fn json(&self) -> Value {
        let row = |row: &Evidence| {
            json!({
                "name": row.name,
                "value": row.estimate.as_ref().map(|estimate| json::number(estimate.value)),
                "interval": row.estimate.as_ref().and_then(json::interval),
                "verdict": row.verdict,
                "caveat": row.caveat,
            })
        };
        let goal = |each: &Judgement| {
            let rows: Value = each.telling_rows().iter().map(row).collect();
            json!({"goal": each.goal.text, "verdict": each.verdict, "rows": rows})
        };
        self.judgements.iter().map(goal).collect()
    }
}

fn finding(judgement: &Judgement, row: &Evidence) -> String {
    let measure = &judgement.goal.measure;
    let value = row.estimate.as_ref().map(|it| human::estimate(it, measure.figure.unit()));
    let value = value.unwrap_or("no figure".into());
    let caveat = row.caveat.map(|caveat| format!(", and {caveat}")).unwrap_or_default();
    match measure.subject {
        Subject::Each(_) => format!("{} has {value}{caveat}", human::clipped(&row.name, 40)),
        _ => format!("The run has {value}{caveat}"),
    }
}
