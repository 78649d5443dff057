//! A workload that is like the history, for as long and as heavy as the user likes.

mod arrivals;
mod durations;
mod pools;
mod rhythm;

use serde_json::json;

pub(super) use durations::Durations;

use super::Draft;
use super::document::{Yaml, entry};
use super::files::heading;
use super::replay::Replay;
use crate::model::Model;

/// The text of `scenario.yaml`. `model` is the draft's site.
pub(super) fn scenario(
    draft: &mut Draft,
    model: &Model,
    replay: &Replay,
    durations: &Durations,
) -> String {
    let mut yaml = Yaml::default();
    yaml.comment(
        "The site with a workload fitted to its history. notes.txt lists what was guessed.",
    );
    yaml.keys(&heading("fitted", draft.history.start(), draft.history.launch_span()));
    yaml.comment("Multiplies all arrivals: 1.5 is half as many again. Schedules stay as they are.");
    yaml.keys(&entry(json!({"load": 1})));
    pools::write(&mut yaml, &draft.site, model);
    if !draft.schedules.is_empty() {
        yaml.comment("The schedules, as they are today.");
        yaml.keys(&entry(json!({"schedules": draft.schedules})));
    }
    arrivals::write(&mut yaml, draft, replay, &model.time_zone);
    yaml.comment("How jobs go. A run time is one of the `samples`, all equally likely.");
    yaml.keys(&durations.behaviours(&draft.site, &draft.history.labels));
    yaml.finish()
}

/// To that many significant digits.
fn rounded(number: f64, digits: usize) -> f64 {
    format!("{number:.0$e}", digits - 1).parse().unwrap_or(number)
}

/// Without a decimal point if it is whole.
fn short(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 { (number as u64).into() } else { number.into() }
}
