//! A validation as a page with charts.

use maud::html;

use super::{ValidationReport, mean, parts};
use crate::model::{Time, Unit};
use crate::report::chart::{self, Axis, Chart, Series};
use crate::report::page;
use crate::report::table::Cell;

/// More dots than this only hide each other.
const MOST_DOTS: usize = 500;

impl ValidationReport<'_> {
    pub(super) fn page(&self) -> String {
        let validation = &self.validation;
        let shares = self.shares().map(|(name, share)| (name, Cell::value(share, Unit::Share)));
        let percentiles = Axis::of(Unit::Share, [1.0]).titled("share of jobs");
        let dates = Axis::dates(self.model, Time::ZERO..self.model.duration.unwrap_or(Time::HOUR));
        let body = html! {
            @if let Some(alert) = self.alert() { (page::alert(&alert)) }
            (page::headlines(shares))
            (page::note("A job is matched if it starts within 1 s of the record, on the same group."))
            @for remark in self.remarks() { p { (page::prose(&remark)) } }
            (page::section("Waits", html! {
                (page::table(&self.waits()))
                (page::chart(&sides("Wait that a share of jobs stays within", percentiles, &validation.percentiles)))
                (page::chart(&sides("Mean wait, by time of creation", dates, &validation.timeline)))
            }))
            @if !validation.groups.is_empty() {
                (page::section("Groups", page::table(&parts("group", &validation.groups, usize::MAX))))
            }
            (page::section("Templates", html! {
                (page::chart(&self.scatter()))
                (page::table(&parts("template", &validation.templates, usize::MAX)))
            }))
            @if !validation.largest_differences.is_empty() {
                (page::section("Jobs that differ most", html! {
                    (page::table(&self.differences(usize::MAX)))
                    (page::note("Starts count from the job's recorded creation."))
                }))
            }
        };
        page::page("Simulated beside recorded", &self.extent(), &[&self.provenance], body)
    }

    fn scatter(&self) -> Chart {
        let templates = self.validation.templates.iter().map(|part| &part.agreement);
        let points = templates.filter_map(|it| mean(&it.recorded).zip(mean(&it.simulated)));
        let series = Series::new("", points.take(MOST_DOTS));
        let axis = Axis::of(Unit::Seconds, series.points.iter().flat_map(|&(x, y)| [x, y]));
        let (x, y) = (axis.clone().titled("recorded"), axis.titled("simulated"));
        chart::scatter("Mean wait of each template", x, y, &[series], true)
    }
}

fn sides(title: &str, x: Axis, [recorded, simulated]: &[Vec<(f64, f64)>; 2]) -> Chart {
    let drawn =
        |points: &[(f64, f64)]| Vec::from_iter(points.iter().copied().filter(|it| !it.1.is_nan()));
    let hidden = drawn(simulated) == drawn(recorded);
    let title = &format!("{title}{}", if hidden { "; the two lines coincide" } else { "" });
    let series = [("simulated", simulated), ("recorded", recorded)];
    let series = series.map(|(name, points)| Series::new(name, points.iter().copied()));
    chart::lines(title, x, Axis::of(Unit::Seconds, series.iter().flat_map(Series::values)), &series)
}
