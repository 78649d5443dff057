//! A history from a CSV file: `history.csv`, AWX's `unified_jobs_table.csv`, or a user's own sheet.

use std::path::Path;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;

use super::{History, Label, Labels, LaunchType, PastJob, Status, Values};
use crate::import::{Error, MAX_JOBS};
use crate::model::{JobType, limits, quoted};
use crate::scenario::table::{Cell, Column, Field, Row, Table, TableError, join_names};
use crate::scenario::text;

const MAX_BYTES: u64 = 1 << 30;
/// Times out of order by more than this are a fault of the file, and not of a clock.
const CLOCK_SKEW: SignedDuration = SignedDuration::from_mins(1);

macro_rules! columns {
    ($($field:ident: $column:expr,)*) => {
        /// Which columns a file has.
        pub struct Columns { $(pub $field: Field,)* }

        fn open(text: &str) -> Result<(Table<'_>, Columns), TableError> {
            let (table, [$($field,)*]) = Table::open(text, [$($column,)*])?;
            Ok((table, Columns { $($field,)* }))
        }
    };
}

columns! {
    template: Column::required("template").or(&["template_name", "job_template", "name", "job_name", "job"]),
    created: Column::required("created").or(&["created_at", "launched", "submitted", "queued"]),
    started: Column::required("started").or(&["started_at", "start", "start_time"]),
    finished: Column::required("finished").or(&["finished_at", "finish", "finish_time", "ended", "end", "end_time"]),
    id: Column::optional("id").or(&["job_id"]),
    job_type: Column::optional("type").or(&["model"]),
    organization: Column::optional("organization").or(&["organization_name"]),
    launch_type: Column::optional("launch_type"),
    parent: Column::optional("parent"),
    step: Column::optional("step"),
    status: Column::optional("status").or(&["result"]),
    group: Column::optional("instance_group").or(&["group"]),
    node: Column::optional("execution_node").or(&["node"]),
    inventory: Column::optional("inventory").or(&["inventory_name"]),
    forks: Column::optional("forks"),
    groups: Column::optional("instance_groups"),
    slices: Column::optional("job_slice_count"),
}

/// The rows of a file, with names as it spells them.
pub struct Sheet {
    /// Each with its organization. Without a column for them, all have the type `job` and the id 0.
    pub rows: Vec<(PastJob, Option<Label>)>,
    pub labels: Labels,
    pub columns: Columns,
}

impl Sheet {
    /// Dates without an offset are in `zone`.
    pub fn read(path: &Path, zone: &TimeZone) -> Result<Self, Error> {
        let refuse = |cause: String| Error::File { path: path.into(), cause };
        let text = text::read(path, MAX_BYTES).map_err(refuse)?;
        Self::parse(&text, zone).map_err(|error| refuse(error.to_string()))
    }

    fn parse(text: &str, zone: &TimeZone) -> Result<Self, TableError> {
        let (table, columns) = open(text)?;
        let mut sheet = Self { rows: vec![], labels: Labels::default(), columns };
        let (mut rows, mut positions) = (table.rows(), FxHashMap::default());
        while let Some(row) = rows.next_row()? {
            let (job, organization) = sheet.job(&row, zone)?;
            if job.launch_type == LaunchType::Sync {
                continue;
            }
            if sheet.rows.len() == MAX_JOBS {
                let message = format!("{MAX_JOBS} jobs is the limit; keep the newest rows only");
                return Err(TableError { line: row.line(), message });
            }
            let next = sheet.rows.len();
            let is_numbered = sheet.columns.id.is_present();
            let position =
                if is_numbered { *positions.entry(job.id).or_insert(next) } else { next };
            // AWX exports a job both when it is created and when it finishes.
            match sheet.rows.get_mut(position) {
                None => sheet.rows.push((job, organization)),
                Some((known, _)) if known.created != job.created => {
                    let message = "another job has this id; correct it, or remove the column";
                    return Err(row.error(sheet.columns.id, message));
                }
                Some((known, _))
                    if (known.finished, known.started) < (job.finished, job.started) =>
                {
                    *known = job;
                }
                Some(_) => {}
            }
        }
        Ok(sheet)
    }

    fn job(&mut self, row: &Row, zone: &TimeZone) -> Result<(PastJob, Option<Label>), TableError> {
        let Self { labels, columns, .. } = self;
        let mut label = |field| row.get(field, |cell| Ok(labels.of(cell.name()?)));
        let date_after = |field, earlier: Timestamp, what: &str| {
            row.get(field, |cell| match cell.date(zone)? {
                date if earlier.duration_since(date) <= CLOCK_SKEW => Ok(date),
                _ => Err(format!("{} is before the job {what}; correct it", quoted(cell.text()))),
            })
        };
        let created = row.need(columns.created, |cell| cell.date(zone))?;
        let started = date_after(columns.started, created, "was created")?;
        let finished = date_after(columns.finished, started.unwrap_or(created), "began")?;
        let launch_type = row.get(columns.launch_type, launch_type)?.unwrap_or_default();
        let status = row.get(columns.status, status)?.unwrap_or(match (started, finished) {
            (Some(_), Some(_)) => Status::Successful,
            (Some(_), None) => Status::Running,
            (None, Some(_)) => Status::Canceled,
            (None, None) => Status::Pending,
        });
        let organization = label(columns.organization)?;
        let job = PastJob {
            id: if columns.id.is_present() { row.need(columns.id, Cell::count)? } else { 0 },
            job_type: row.get(columns.job_type, job_type)?.unwrap_or(JobType::Job),
            parent: row.get(columns.parent, Cell::count)?.zip(label(columns.step)?),
            instance_group: label(columns.group)?,
            execution_node: label(columns.node)?,
            values: Values {
                inventory: label(columns.inventory)?,
                forks: row.get(columns.forks, |cell| at_most(limits::CAPACITY, cell))?,
                job_slice_count: row.get(columns.slices, |cell| at_most(limits::SLICES, cell))?,
                instance_groups: (row.get(columns.groups, Cell::names)?)
                    .map(|names| labels.of(&join_names(names.iter().map(String::as_str)))),
                callback: launch_type == LaunchType::Callback,
            },
            template: labels.of(row.need(columns.template, Cell::name)?),
            created,
            started,
            finished,
            launch_type,
            status,
        };
        Ok((job, organization))
    }
}

impl History {
    /// Reads the `history.csv` of an import.
    pub fn read(path: &Path, zone: &TimeZone) -> Result<Self, Error> {
        let Sheet { rows, labels, .. } = Sheet::read(path, zone)?;
        let jobs = rows.into_iter().map(|(job, _)| job).collect();
        Self::new(jobs, labels).ok_or_else(|| Error::no_rows(path))
    }
}

fn at_most(limit: u32, cell: Cell) -> Result<u32, String> {
    let count = u32::try_from(cell.count()?).ok().filter(|&count| count <= limit);
    count.ok_or_else(|| format!("{} is over the limit of {limit}; correct it", quoted(cell.text())))
}

/// The value whose spellings include the cell, whatever its case, spaces and punctuation.
fn word<T: Copy>(cell: Cell, values: &[(T, &[&str])]) -> Result<T, String> {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b" _-".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    let is_cell = |spelling: &&str| letters(spelling).eq(letters(cell.text()));
    let found = values.iter().find(|(_, spellings)| spellings.iter().any(is_cell));
    found.map(|&(value, _)| value).ok_or_else(|| {
        let known: Vec<_> = values.iter().map(|(_, spellings)| spellings[0]).collect();
        format!("{} is not known; write one of {}", quoted(cell.text()), known.join(", "))
    })
}

/// The second spellings are those of AWX's own pages.
fn job_type(cell: Cell) -> Result<JobType, String> {
    const WORDS: &[(JobType, &[&str])] = &[
        (JobType::Job, &["job", "playbook run"]),
        (JobType::WorkflowJob, &["workflow_job", "workflow"]),
        (JobType::ProjectUpdate, &["project_update", "source control update"]),
        (JobType::InventoryUpdate, &["inventory_update", "inventory sync"]),
        (JobType::AdHocCommand, &["ad_hoc_command", "command"]),
        (JobType::SystemJob, &["system_job", "management job"]),
        (JobType::WorkflowApproval, &["workflow_approval", "approval"]),
    ];
    word(cell, WORDS)
}

fn launch_type(cell: Cell) -> Result<LaunchType, String> {
    const WORDS: &[(LaunchType, &[&str])] = &[
        (LaunchType::Manual, &["manual", "relaunch", "webhook", "scm", "api"]),
        (LaunchType::Scheduled, &["scheduled", "schedule"]),
        (LaunchType::Workflow, &["workflow"]),
        (LaunchType::Dependency, &["dependency"]),
        (LaunchType::Callback, &["callback"]),
        (LaunchType::Sync, &["sync"]),
    ];
    word(cell, WORDS)
}

fn status(cell: Cell) -> Result<Status, String> {
    const WORDS: &[(Status, &[&str])] = &[
        (Status::Successful, &["successful", "success", "succeeded", "ok"]),
        (Status::Failed, &["failed", "error", "failure"]),
        (Status::Canceled, &["canceled", "cancelled"]),
        (Status::Running, &["running"]),
        (Status::Pending, &["pending", "waiting", "new"]),
    ];
    word(cell, WORDS)
}
