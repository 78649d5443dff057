//! What the jobs wait for, where a site misses its demands.

use std::sync::atomic::Ordering::Relaxed;

use super::{Examiner, FIRM, Fault, Trial, outage};
use crate::engine::{Cause, Halt};
use crate::model::{Figure, Model, Shape, Unit};
use crate::stats::{Detail, Row, RowId, Sample};
use crate::study::{Simulation, SimulationError, StudyError};

/// The main cause of the wait behind a miss.
#[derive(Clone, Debug, PartialEq)]
pub struct Bottleneck {
    /// What the jobs wait for.
    pub cause: Cause,
    /// Its share of their wait.
    pub share: f64,
    /// Where that is worst: a group for room or a cap, a template for a lock or a limit.
    pub place: Option<(RowId, String)>,
}

impl Examiner<'_> {
    /// Of the worst case of a trial. With a `lighter` load on the same site, it is about the wait
    /// that the rest of the load adds.
    pub fn bottleneck(
        &self,
        trial: &Trial,
        model: &Model,
        lighter: Option<&Model>,
    ) -> Result<Option<Bottleneck>, StudyError> {
        let Some((case, worst)) = trial.worst_case().zip(trial.worst()) else { return Ok(None) };
        let fault = worst.faults.first();
        let is_about_waits = matches!(fault, None | Some(Fault::Growing(..) | Fault::Dropped(_)));
        if !is_about_waits || worst.measures_nothing() {
            return Ok(None);
        }
        let trace = |model| self.trace(outage::without(model, &case.out));
        let Some((site, sample)) = trace(model)? else { return Ok(None) };
        let lighter = lighter.map(trace).transpose()?.flatten();
        let row = match (fault, worst.worst_goal()) {
            (Some(Fault::Growing(id, _)), _) => sample.rows().find(|row| row.id == *id),
            (None, Some(missed)) => (sample.rows_of(&missed.goal.measure.subject).into_iter())
                .find(|row| row.name == missed.rows[0].name),
            _ => None,
        };
        let row = row.unwrap_or(sample.overall());
        let before =
            lighter.and_then(|(_, it)| Some(it.rows().find(|it| it.id == row.id)?.causes()));
        let (now, before) = (row.causes(), before.unwrap_or_default());
        // No other cure can meet a goal that dispatch alone breaks.
        let dispatch = now.secs(&[Cause::Startup]);
        if let Some(missed) = worst.worst_goal().filter(|_| fault.is_none())
            && missed.goal.measure.figure.unit() == Unit::Seconds
            && let Some(figure) = &missed.rows[0].estimate
            && dispatch > missed.goal.limit
        {
            let share = (dispatch / figure.value).min(1.0);
            return Ok(Some(Bottleneck { cause: Cause::Startup, share, place: None }));
        }
        let secs = |cause: Cause| (now.secs(&[cause]) - before.secs(&[cause])).max(0.0);
        let total: f64 = Cause::ALL.into_iter().map(secs).sum();
        let main = Cause::ALL.into_iter().max_by(|&one, &other| secs(one).total_cmp(&secs(other)));
        Ok(main.filter(|_| total > 0.0).map(|cause| Bottleneck {
            cause,
            share: secs(cause) / total,
            place: place(&site, &sample, row.id, cause),
        }))
    }

    /// None if the site is too overloaded to have its causes tracked.
    fn trace(&self, model: Model) -> Result<Option<(Simulation, Sample)>, StudyError> {
        let site = Simulation::new(model)?;
        let mut sample = site.empty_sample(Detail::Full);
        let count = site.default_replications().min(FIRM) as u64;
        self.runs.fetch_add(count, Relaxed);
        match site.replicate(&mut sample, 0..count, self.progress) {
            Err(SimulationError::Halted(halt)) if halt != Halt::Interrupted => Ok(None),
            ran => Ok(ran.map(|()| Some((site, sample)))?),
        }
    }
}

fn place(site: &Simulation, sample: &Sample, of: RowId, cause: Cause) -> Option<(RowId, String)> {
    let groups_of = |shape: &Shape| {
        site.catalog.routes[shape.route].choices.iter().map(|it| RowId::Group(it.group))
    };
    let shapes = site.catalog.shapes.iter().filter(|shape| match of {
        RowId::Overall => true,
        RowId::Group(_) => groups_of(shape).any(|group| group == of),
        RowId::Template(id) => shape.template == id,
        RowId::Organization(id) => shape.organization == Some(id),
        RowId::JobType(job_type) => shape.job_type == job_type,
    });
    let mut places: Vec<_> = match cause {
        Cause::Capacity | Cause::GroupCap | Cause::HeadOfLine => {
            shapes.flat_map(groups_of).collect()
        }
        Cause::Control | Cause::Cycle | Cause::Startup => return None,
        _ => shapes.map(|shape| RowId::Template(shape.template)).collect(),
    };
    places.sort_unstable();
    let weight = |row: &Row| match row.id {
        RowId::Group(_) => row.value(Figure::QueueMean).unwrap_or(0.0),
        _ => row.causes().secs(&[cause]) * row.measured_jobs() as f64,
    };
    let rows = sample.rows().filter(|row| places.binary_search(&row.id).is_ok());
    let worst =
        rows.reduce(|worst, row| if weight(&row) > weight(&worst) { row } else { worst })?;
    Some((worst.id, worst.name.into()))
}
