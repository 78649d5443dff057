//! What `load` and `host_growth` leave as it is.

use super::{Progress, Simulation, StudyError};
use crate::engine::{Halt, Observer, Record};
use crate::model::{Catalog, Model, Shape};
use crate::scenario::{Source, units};

/// The scenario's `load` or `host_growth`.
pub(super) fn factor(source: &Source, key: &str) -> Result<f64, StudyError> {
    let written = source.get(key)?;
    Ok(written.first().and_then(|text| units::number(text).ok()).unwrap_or(1.0))
}

/// The share of the work, in capacity times run time, that schedules and listed launches make.
pub(super) fn unscaled_share(
    model: &Model,
    progress: &Progress,
) -> Result<Option<f64>, StudyError> {
    if model.schedules.is_empty() && model.launches.is_empty() {
        return Ok(Some(0.0));
    }
    let work = |model: Model| -> Result<Option<f64>, StudyError> {
        let site = Simulation::new(model)?;
        let mut work = Work { catalog: &site.catalog, total: 0.0 };
        match site.observe(0, &mut (progress, &mut work)) {
            Err(Halt::Interrupted) => Err(Halt::Interrupted.into()),
            ran => Ok(ran.ok().map(|()| work.total)),
        }
    };
    let without_arrivals = Model { arrivals: vec![], ..model.clone() };
    let (unscaled, all) = rayon::join(|| work(without_arrivals), || work(model.clone()));
    let both = unscaled?.zip(all?).filter(|&(_, all)| all > 0.0);
    Ok(both.map(|(unscaled, all)| (unscaled / all).min(1.0)))
}

/// The kinds of playbook or command whose run time does not follow from their hosts and forks.
pub(super) fn deaf_to_width(site: &Simulation) -> impl Iterator<Item = &Shape> {
    let Simulation { model, catalog, .. } = site;
    let mut is_timed = vec![false; model.templates.len()];
    for launch in &model.launches {
        let duration = launch.script.and_then(|script| model.scripts[script].duration);
        is_timed[launch.request.template.index()] |= duration.is_some();
    }
    catalog.shapes.iter().filter(move |shape| {
        let has_batches = model.templates[shape.template].behaviour.per_batch.is_some();
        (shape.width.forks > 0 || shape.is_sliced)
            && (!has_batches || is_timed[shape.template.index()])
    })
}

struct Work<'c> {
    catalog: &'c Catalog,
    total: f64,
}

impl Observer for Work<'_> {
    fn finished(&mut self, record: &Record) {
        if let Some((started, finished)) = record.started.zip(record.finished) {
            let impact = self.catalog.shapes[record.job.shape].impact;
            self.total += f64::from(impact) * (finished - started).secs();
        }
    }
}
