//! How long a three-pool plan takes on two threads: `cargo bench --bench plan`.

use std::error::Error;
use std::time::Instant;

use forkcast::scenario::Source;
use forkcast::study::Progress;
use forkcast::study::plan::Planning;
use forkcast::study::trial::Demands;

const TARGET_SECS: f64 = 10.0;

fn main() -> Result<(), Box<dyn Error>> {
    rayon::ThreadPoolBuilder::new().num_threads(2).build_global()?;
    let site = Source::from_text("plan", include_str!("plan.yaml"))?;
    let saved = site.resolve()?.plan.ok_or("the scenario has no plan")?;
    let axes = saved.vary.iter().map(|text| text.parse()).collect::<Result<Vec<_>, _>>()?;
    println!("survive  cost  plans tried  runs  seconds (target {TARGET_SECS})");
    for survive in [0, 1] {
        let demands = Demands { goals: saved.goals.clone(), survive, ..Demands::default() };
        let started = Instant::now();
        let found = Planning::run(&site, &axes, &demands, &Progress::default())?;
        let secs = started.elapsed().as_secs_f64();
        let cost = found.best.ok_or("no plan meets the goal")?.plan.cost;
        let (tried, runs) = (found.tried.len(), found.runs);
        println!("{survive:>7} {cost:>5} {tried:>12} {runs:>5} {secs:>8.2}");
    }
    Ok(())
}
