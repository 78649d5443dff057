//! From a scenario's text to all that `check`, `explain` and `run` report.

#![no_main]

use forkcast::engine::JobId;
use forkcast::model::Model;
use forkcast::report::Provenance;
use forkcast::report::diagnosis::{CheckReport, ProfileReport, StoryReport};
use forkcast::report::findings::Findings;
use forkcast::report::run::{FirstReplication, RunReport};
use forkcast::scenario::Source;
use forkcast::stats::Detail;
use forkcast::study::diagnosis::{Check, Profile, Story};
use forkcast::study::{Progress, Simulation, warmup};
use forkcast_fuzz::{has_outside_path, mutate_yaml};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

/// Larger scenarios are read and forecast, but not run.
const MOST_JOBS: f64 = 2_000.0;
const MOST_NODES: usize = 200;

type Outcome = Result<(), Box<dyn std::error::Error>>;

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_yaml(data, size, max_size, seed)
});

fuzz_target!(|text: &str| {
    if !has_outside_path(text) {
        _ = study(text).map_err(|error| error.to_string());
    }
});

fn study(text: &str) -> Outcome {
    let source = Source::from_text("site.yaml", text)?;
    let mut simulation = Simulation::new(source.resolve()?.model)?;
    if simulation.forecast.jobs() > MOST_JOBS || simulation.model.nodes.len() > MOST_NODES {
        return Ok(());
    }
    warmup::settle(&mut [&mut simulation], &Progress::default())?;
    let provenance = Provenance::of(&source, &simulation.model);
    let report = CheckReport { simulation: &simulation, check: Check::of(&simulation)? };
    _ = (report.screen(), report.json(&provenance, &[]));
    // The text's length picks what to explain.
    explain_template(&simulation.model, text.len(), &provenance)?;
    if let Ok(story) = Story::of(&simulation, JobId(text.len() as u32 % 16)) {
        let report = StoryReport { simulation: &simulation, story };
        _ = (report.screen(), report.json(&provenance));
    }
    run(&source, &simulation, provenance)
}

fn explain_template(model: &Model, pick: usize, provenance: &Provenance) -> Outcome {
    let launchable = model.templates.indices().filter(|&id| model.templates[id].is_launchable());
    if let Some(template) = launchable.cycle().nth(pick % 16) {
        let report = ProfileReport { model, profile: Profile::of(model, template)? };
        _ = (report.screen(), report.json(provenance));
    }
    Ok(())
}

fn run(source: &Source, simulation: &Simulation, provenance: Provenance) -> Outcome {
    let mut sample = simulation.empty_sample(Detail::Full);
    let mut first = FirstReplication::new(simulation, Detail::Full, None);
    let numbers = 0..simulation.default_replications().min(2) as u64;
    simulation.replicate_observed(&mut sample, numbers, &Progress::default(), &mut first)?;
    let findings = Findings::of(Some(source), simulation, &sample);
    let report = RunReport::new(simulation, &sample, provenance, first.timeline, findings);
    _ = (report.screen(None), report.files());
    Ok(())
}
