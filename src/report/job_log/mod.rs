//! A CSV row for each job of a run, in id order.

mod sorter;

use std::io;

use sorter::Sorter;

use super::csv::Csv;
use super::output::{FileKind, OutputError, OutputFile, Prepared};
use crate::engine::{Cause, Observer, Record};
use crate::model::{Catalog, GroupId, IdVec, Model, NodeId, TemplateId, Time};

const COLUMNS: &str = "id,type,template,status,created,started,finished,instance_group,\
                       execution_node,controller_node,task_impact,wait";

/// Watches a run, and then writes its log.
pub struct JobLog<'s> {
    file: &'s OutputFile,
    cells: Cells<'s>,
    /// The first error ends the run.
    sorter: io::Result<Sorter>,
}

impl<'s> JobLog<'s> {
    /// Tells an earlier log from a controller's own, which has no `wait` after those columns.
    pub const KIND: FileKind =
        FileKind { name: "a job log", recognizes: |opening| opening.starts_with(COLUMNS) };

    /// `has_causes` is for a run in which another observer asks for them.
    pub fn new(
        file: &'s OutputFile,
        model: &Model,
        catalog: &'s Catalog,
        has_causes: bool,
    ) -> Self {
        // Names are quoted once, and not in each of their million rows.
        let cell = |name: &String| {
            let mut row = Csv::new([name]).finish();
            row.pop();
            row
        };
        let cells = Cells {
            catalog,
            templates: model.templates.iter().map(|template| cell(&template.name)).collect(),
            groups: model.groups.iter().map(|group| cell(&group.name)).collect(),
            nodes: model.nodes.iter().map(|node| cell(&node.hostname)).collect(),
            causes: if has_causes { &Cause::COLUMNS } else { &[] },
        };
        Self { file, cells, sorter: Ok(Sorter::new(&file.scratch_folder())) }
    }

    /// Whether it stopped the run, for a reason that [`Self::prepare`] gives.
    pub fn has_failed(&self) -> bool {
        self.sorter.is_err()
    }

    /// Writes the file, all but publishing it.
    pub fn prepare(self) -> Result<Prepared<'s>, OutputError> {
        self.file.prepare(|out| {
            let sorter = self.sorter?;
            let causes = self.cells.causes.iter().map(|(name, _)| format!(",wait_{name}"));
            writeln!(out, "{COLUMNS}{}", causes.collect::<String>())?;
            sorter.write(out)
        })
    }
}

impl Observer for JobLog<'_> {
    fn keeps_going(&mut self) -> bool {
        !self.has_failed()
    }

    fn finished(&mut self, record: &Record) {
        if let Ok(sorter) = &mut self.sorter
            && let Err(error) = sorter.add(record.job.id.0, |row| self.cells.write(record, row))
        {
            self.sorter = Err(error);
        }
    }
}

struct Cells<'s> {
    catalog: &'s Catalog,
    templates: IdVec<TemplateId, Vec<u8>>,
    groups: IdVec<GroupId, Vec<u8>>,
    nodes: IdVec<NodeId, Vec<u8>>,
    causes: &'static [(&'static str, &'static [Cause])],
}

impl Cells<'_> {
    fn write(&self, record: &Record, row: &mut Vec<u8>) {
        let (shape, spot) = (&self.catalog.shapes[record.job.shape], record.spot);
        let node = |node: Option<NodeId>| node.map_or(&[][..], |node| &self.nodes[node]);
        let mut digits = itoa::Buffer::new();
        row.extend_from_slice(digits.format(record.job.id.0).as_bytes());
        text(row, shape.job_type.name().as_bytes());
        text(row, &self.templates[shape.template]);
        text(row, record.status.name().as_bytes());
        time(row, Some(record.job.created));
        time(row, record.started);
        time(row, record.finished);
        text(row, spot.map_or(&[], |spot| &self.groups[spot.group]));
        text(row, node(spot.and_then(|spot| spot.execution_node)));
        text(row, node(spot.and_then(|spot| spot.controller)));
        text(row, digits.format(shape.impact).as_bytes());
        time(row, record.wait());
        for (_, causes) in self.causes {
            let on_causes = |_| record.waited.map_or(Time::ZERO, |waited| waited.on(causes));
            time(row, record.started.map(on_causes));
        }
        row.push(b'\n');
    }
}

fn text(row: &mut Vec<u8>, cell: &[u8]) {
    row.push(b',');
    row.extend_from_slice(cell);
}

/// Exact seconds, with three decimals or six.
fn time(row: &mut Vec<u8>, time: Option<Time>) {
    const MICROS: u64 = Time::SECOND.micros();
    let mut digits = itoa::Buffer::new();
    match time.map(Time::micros) {
        None => row.push(b','),
        Some(0) => row.extend_from_slice(b",0.000"),
        Some(micros) => {
            text(row, digits.format(micros / MICROS).as_bytes());
            // The leading 1 keeps the fraction's zeros.
            let fraction = &digits.format(MICROS + micros % MICROS).as_bytes()[1..];
            row.push(b'.');
            row.extend_from_slice(fraction.strip_suffix(b"000").unwrap_or(fraction));
        }
    }
}
