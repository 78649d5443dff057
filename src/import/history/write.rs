//! A history as `history.csv`.

use super::{History, LaunchType, Status};
use crate::import::rows::RowWriter;

const HEADER: &str = "id,type,template,launch_type,parent,step,status,created,started,finished,\
                      instance_group,execution_node,inventory,forks,instance_groups,job_slice_count";

impl History {
    pub(in crate::import) fn csv(&self) -> String {
        let mut rows = RowWriter::new(HEADER, &self.labels);
        for job in &self.jobs {
            rows.value(Some(job.id));
            rows.text(job.job_type.name());
            rows.name(Some(job.template));
            rows.text(match job.launch_type {
                LaunchType::Scheduled => "scheduled",
                LaunchType::Callback => "callback",
                LaunchType::Dependency => "dependency",
                LaunchType::Workflow => "workflow",
                LaunchType::Sync => "sync",
                LaunchType::Manual => "manual",
            });
            rows.parent(job.parent);
            rows.text(match job.status {
                Status::Successful => "successful",
                Status::Failed => "failed",
                Status::Canceled => "canceled",
                Status::Running => "running",
                Status::Pending => "pending",
            });
            for date in [Some(job.created), job.started, job.finished] {
                rows.value(date);
            }
            rows.name(job.instance_group);
            rows.name(job.execution_node);
            rows.values(job.values);
            rows.end();
        }
        rows.finish()
    }
}
