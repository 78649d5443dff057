//! Launches, arrival streams and schedules.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Resolver;
use super::names::Names;
use super::rhythm;
use crate::model::{
    Arrivals, Launch, Prompts, Recurrence, Request, Rhythm, Schedule, Script, TemplateId,
    TemplateKind, Time, limits,
};
use crate::scenario::form::{Record, entries, read_record};
use crate::scenario::format;
use crate::scenario::tree::{Node, Value, Word};

impl Resolver<'_> {
    pub(super) fn request(&mut self, name: &Word, given: &format::Prompts) -> Option<Request> {
        let template = self.names.templates.find(name, &mut self.problems);
        let prompts = self.prompts(given);
        if prompts.is_some() {
            self.warn_of_idle_prompts(template?, &given.node);
        }
        Some(Request { template: template?, prompts })
    }

    pub(super) fn prompts(&mut self, given: &format::Prompts) -> Option<Box<Prompts>> {
        let prompts = Prompts {
            inventory: self.names.inventories.find_any(&given.inventory, &mut self.problems),
            forks: given.forks,
            instance_groups: self.names.groups.find_all(&given.instance_groups, &mut self.problems),
            job_slice_count: given.job_slice_count.map(|count| count.max(1)),
            limit_hosts: given.limit_hosts,
            priority: given.priority,
            callback: given.callback,
        };
        (prompts != Prompts::default()).then(|| prompts.into())
    }

    fn warn_of_idle_prompts(&mut self, template: TemplateId, given: &Node) {
        let (noun, used): (_, &[_]) = match self.model.templates[template].kind {
            TemplateKind::Job(_) | TemplateKind::AdHocCommand(_) => return,
            TemplateKind::InventorySource(_) => {
                ("an inventory update", &["priority", "instance_groups"])
            }
            TemplateKind::Workflow(_) => ("a workflow; give it to the nodes", &["priority"]),
            _ => ("a job of the control plane", &["priority"]),
        };
        for key in format::Prompts::LAYOUT.key_names().filter(|key| !used.contains(key)) {
            if let Some(value) = given.get(key) {
                self.problems.warn(value.span.problem(format!("`{key}` has no effect on {noun}")));
            }
        }
    }

    /// Visits the records of a list or a table, one at a time.
    pub(super) fn each_row<R: Record>(&mut self, rows: &Node, mut visit: impl FnMut(&mut Self, R)) {
        if let Value::Sheet(sheet) = &rows.value {
            sheet.warnings.iter().for_each(|warning| self.problems.warn(warning.clone()));
        }
        for row in entries(rows, &mut self.problems) {
            let known = self.problems.count();
            let record = self.problems.without_doubt(|problems| read_record(&row, problems));
            if self.problems.count() == known {
                visit(self, record);
            }
            if self.problems.is_full() {
                return;
            }
        }
    }

    pub(super) fn launches(&mut self) {
        let mut has_units = false;
        self.each_row(&self.document.launches, |this, entry: format::Launch| {
            let at = || entry.node.get("at").and_then(Node::text).unwrap_or_default();
            has_units = has_units || at().parse::<f64>().is_err();
            let request = this.request(&entry.template, &entry.prompts);
            let Some((at, request)) = this.time_of(&entry.at).zip(request) else { return };
            let script = script(&entry.outcome);
            let is_workflow =
                matches!(this.model.templates[request.template].kind, TemplateKind::Workflow(_));
            let script = (script != Script::default()).then(|| this.model.scripts.push(script));
            if is_workflow && script.is_some() && entry.outcome.id.is_none() {
                let cause =
                    "a workflow's duration and status follow from its nodes, not its launch";
                this.problems.warn(entry.node.span.problem(cause));
            }
            this.model.launches.push(Launch { at, request, script });
        });
        self.model.launches.sort_by_key(|launch| launch.at);
        if !has_units {
            self.refuse_day_numbers();
        }
    }

    /// A spreadsheet that has lost a column's format saves each date as a count of days.
    fn refuse_day_numbers(&mut self) {
        const DAYS_BEFORE_1970: i64 = 25_569;
        let first_day = DAYS_BEFORE_1970 + self.model.start.as_second() / Time::DAY.secs() as i64;
        let first_year = first_day as f64..first_day as f64 + 366.0;
        if let (Value::Sheet(sheet), Some(_)) =
            (&self.document.launches.value, &self.document.start)
            && let [first, .., last] = &self.model.launches[..]
            && [first, last].iter().all(|launch| first_year.contains(&launch.at.secs()))
            && let Some(row) = sheet.rows().next()
        {
            let cause = "`at` could be seconds, or a spreadsheet's count of days since 1900";
            self.refuse(&row, "at", cause, "format the column as dates, or put `s` after a number");
        }
    }

    pub(super) fn arrivals(&mut self) {
        let mut rhythms = FxHashMap::default();
        for entry in &self.document.arrivals {
            self.need_duration(&entry.node, "arrivals");
            let zone = entry.node.get("time_zone").and_then(Node::text);
            let rhythm = rhythms.entry((&entry.hours, &entry.weekdays, zone));
            let rhythm = rhythm.or_insert_with(|| self.rhythm(entry)).clone();
            let Some(request) = self.request(&entry.template, &entry.prompts) else { continue };
            let per_hour = entry.rate * self.document.load;
            let arrivals = Arrivals { request, per_hour, burst: entry.burst, rhythm };
            if arrivals.most_an_hour() / Time::HOUR.secs() > limits::RATE_PER_SECOND as f64 {
                let what = "arrivals a second in this stream, with `load`, its weights and `burst`";
                self.problems
                    .add(entry.node.span_of("rate").too_many(what, limits::RATE_PER_SECOND));
            }
            self.model.arrivals.push(arrivals);
        }
    }

    fn rhythm(&mut self, entry: &format::Arrivals) -> Option<Arc<Rhythm>> {
        if entry.hours.is_empty() && entry.weekdays.is_empty() {
            return None;
        }
        let weights = self.problems.keep(rhythm::weights(&entry.hours, &entry.weekdays))?;
        let time_zone = entry.time_zone.as_ref().map_or(&self.model.time_zone, |zone| &zone.0);
        Some(Rhythm { time_zone: time_zone.clone(), weights }.into())
    }

    pub(super) fn schedules(&mut self) {
        let mut names = Names::new("schedule");
        for entry in &self.document.schedules {
            names.declare(&entry.name, (), &mut self.problems);
            let request = self.request(&entry.template, &entry.prompts);
            let rule = Recurrence::parse(&entry.rrule.text);
            let rule = self.problems.keep(rule.map_err(|cause| entry.rrule.span.problem(cause)));
            if let Some((request, rule)) = request.zip(rule).filter(|_| entry.enabled) {
                self.need_duration(&entry.node, "schedules");
                let start = self.model.start;
                let end = self.model.duration.unwrap_or_default().date(start);
                if rule.begins_after(end) {
                    let cause = "a schedule begins only after the run has ended, so it never fires; \
                                 give the scenario a later `start`";
                    self.problems.warn(entry.rrule.span.problem(cause));
                }
                let name = entry.name.text.to_string();
                self.model.schedules.push(Schedule { name, request, rule });
            }
        }
    }

    fn need_duration(&mut self, entry: &Node, what: &str) {
        if self.model.duration.is_none() {
            let problem = entry.span.problem(format!("{what} need the scenario's `duration`"));
            self.problems.add_once(problem.remedy("add a line such as `duration: 7d` at the top"));
        }
    }
}

pub(super) fn script(given: &format::Outcome) -> Script {
    Script {
        record_id: given.id,
        duration: given.duration,
        fails: given.status,
        ..Script::default()
    }
}
