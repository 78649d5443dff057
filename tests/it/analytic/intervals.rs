//! What the intervals promise, and that threads change nothing.

use forkcast::model::{Figure, Model};
use forkcast::stats::Detail;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::{Erlang, run};

const QUEUE: Erlang = Erlang { servers: 2, load: 0.7 };

#[test]
fn about_95_intervals_in_100_hold_the_known_value() {
    const STUDIES: u64 = 300;
    let known = [
        (Figure::WaitMean, QUEUE.mean_wait()),
        (Figure::WaitP50, QUEUE.percentile(0.5)),
        (Figure::WaitP95, QUEUE.percentile(0.95)),
        (Figure::WaitP99, QUEUE.percentile(0.99)),
        (Figure::WaitShare, QUEUE.share_that_waits()),
        (Figure::Utilization, QUEUE.load),
    ];
    let model = QUEUE.model("warmup: 1h\nduration: 9h");
    let study = |seed| {
        let sample = run(Model { seed, ..model.clone() }, Detail::Brief);
        let all = sample.overall();
        known.map(|(figure, known)| {
            let interval = all.figure(figure).unwrap().interval().unwrap();
            (interval.low..=interval.high).contains(&known)
        })
    };
    let studies: Vec<_> = (0..STUDIES).into_par_iter().map(study).collect();
    let coverage: Vec<_> = (known.iter().enumerate())
        .map(|(at, (figure, _))| {
            (figure, studies.iter().filter(|held| held[at]).count() as f64 / STUDIES as f64)
        })
        .collect();
    println!("{coverage:.3?}");
    let by_chance = 3.3 * (0.95 * 0.05 / STUDIES as f64).sqrt();
    assert!(coverage.iter().all(|(_, share)| (share - 0.95).abs() < by_chance));
}

#[test]
fn every_figure_is_the_same_on_any_number_of_threads() {
    let on = |threads| {
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let sample = pool.install(|| run(QUEUE.model("duration: 12h"), Detail::Full));
        let figures = sample.rows().map(|row| {
            (Figure::ALL.iter().map(|&figure| row.figure(figure)).collect::<Vec<_>>(), row.causes())
        });
        (figures.collect::<Vec<_>>(), format!("{:?}", sample.picture()))
    };
    let alone = on(1);
    assert!(alone == on(2) && alone == on(7));
}
