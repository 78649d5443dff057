//! Small cases worked out by reasoning. Unless a case says otherwise, a job's impact is 6.

mod changes;
mod knobs;
mod limits;
mod timing;

use forkcast::engine::Status;
use forkcast::model::Time;

use crate::job_log::{self, Cause, Row};
use crate::{reference, support};

/// The job log of one case, on which the engine and the reference agree.
struct Case(Vec<Row>);

impl Case {
    #[track_caller]
    fn of(yaml: &str) -> Self {
        let model = support::model(yaml);
        let log = job_log::simulate(&model);
        if let Err(difference) = job_log::compare(&reference::simulate(&model), &log) {
            panic!("{difference}");
        }
        Self(log.rows)
    }

    #[track_caller]
    fn under(policy: &str, site: &str) -> Self {
        Self::of(&format!("policy: {{{policy}}}\n{site}"))
    }

    /// Each job's run as `started-finished`, with `!` if it failed; a missing time is left out.
    fn runs(&self) -> String {
        let secs = |time: Option<Time>| time.map_or(String::new(), |time| time.secs().to_string());
        self.each(|row| {
            let mark = if row.status == Status::Failed { "!" } else { "" };
            format!("{}-{}{mark}", secs(row.started), secs(row.finished))
        })
    }

    fn groups(&self) -> String {
        self.each(|row| row.instance_group.clone().unwrap_or("-".into()))
    }

    fn nodes(&self) -> String {
        self.each(|row| row.execution_node.clone().unwrap_or("-".into()))
    }

    fn impacts(&self) -> String {
        self.each(|row| row.task_impact.to_string())
    }

    /// The seconds that job `id` waited for each cause.
    fn waits(&self, id: usize) -> Vec<(Cause, f64)> {
        let waits = Cause::ALL.map(|cause| (cause, self.0[id - 1].wait(cause).secs()));
        waits.into_iter().filter(|&(_, secs)| secs > 0.0).collect()
    }

    fn each(&self, show: impl Fn(&Row) -> String) -> String {
        self.0.iter().map(show).collect::<Vec<_>>().join(" ")
    }
}
