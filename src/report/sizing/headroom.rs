//! The result of `forkcast headroom`.

use super::charts::Site;
use super::{Answer, Block, charts, json, words};
use crate::report::json::{Object, number, object};
use crate::report::{Provenance, human};
use crate::scenario::Override;
use crate::study::goals::Verdict;
use crate::study::headroom::{Headroom, Level};

impl Answer {
    /// How far the load can grow, and what binds first.
    pub fn of_headroom(headroom: &Headroom, provenance: Provenance) -> Self {
        let Headroom { demands, holds, breaks, binds, is_partial, .. } = headroom;
        let mut answer = Self::new("headroom", provenance, *is_partial);
        answer.headline = match holds.as_ref().map(|level| level.factor) {
            Some(factor) if factor < 1.0 => {
                format!("no headroom; the goals hold up to {factor} times the load")
            }
            Some(factor) if breaks.is_none() => {
                format!("the load can grow by a factor of at least {factor}")
            }
            Some(factor) => format!("the load can grow by a factor of {factor}"),
            None if *is_partial => "no load so far meets the goals".into(),
            None => "no headroom; the goals are missed at any load".into(),
        };
        if let Some(holds) = holds {
            let load = (headroom.load * holds.factor * 1e6).round() / 1e6;
            answer.blocks.push(Block::Command(words::arguments(&[Override::new("load", load)])));
            answer.blocks.push(Block::Table(words::goals(&holds.worst)));
            let assurance = words::assurance(&holds.worst, demands, true);
            answer.blocks.extend((!is_partial).then_some(Block::Text(assurance)));
            answer.notes.extend(words::reservations(&holds.worst));
        }
        if let Some(Level { factor, worst }) = breaks {
            answer.blocks.push(Block::Heading("What binds first"));
            answer
                .blocks
                .push(Block::Text(format!("At {factor} times the load, {}.", words::miss(worst))));
            answer.blocks.extend(words::remedy(worst).map(|remedy| Block::Text(remedy.into())));
        }
        answer.blocks.extend(binds.as_ref().map(|binds| {
            let (share, what) = (human::share(binds.share), words::bottleneck(binds));
            let wait = if holds.is_some() { "the wait that growth adds" } else { "this wait" };
            Block::Text(format!("{share} of {wait} is for {what}."))
        }));
        let unscaled = headroom.unscaled.map(words::unscaled);
        answer
            .notes
            .extend(unscaled.map(|rest| format!("Growth applies to the arrivals; {rest}.")));
        answer.notes.extend(headroom.warmup.map(|warmup| warmup.to_string()));
        let (loads, runs) = (headroom.tried.len() as f64, headroom.runs as f64);
        answer.notes.push(format!(
            "Tried {} in {}.",
            human::count(loads, "load"),
            human::count(runs, "run")
        ));

        let sites = Vec::from_iter(headroom.tried.iter().map(site));
        let chosen = holds.as_ref().map(site);
        let chart = charts::against("the factor on the load", &demands.goals, &sites, chosen);
        answer.charts.extend(chart.map(|chart| ("wait-against-load".into(), chart)));
        answer.json = json::demands(demands, headroom.warmup);
        answer.json.extend(object([
            ("factor", holds.as_ref().map(|level| number(level.factor)).into()),
            ("holds", holds.as_ref().map(level).into()),
            ("breaks", breaks.as_ref().map(level).into()),
            ("bottleneck", binds.as_ref().map(json::bottleneck).into()),
            ("unscaled_share", headroom.unscaled.map(number).into()),
            ("runs", headroom.runs.into()),
            ("tried", headroom.tried.iter().map(level).collect()),
        ]));
        answer
    }
}

fn site(Level { factor, worst }: &Level) -> Site<'_> {
    Site { across: *factor, assessment: worst, holds: worst.verdict == Verdict::Met }
}

fn level(level: &Level) -> Object {
    let mut entry = object([("factor", number(level.factor))]);
    entry.extend(json::assessment(&level.worst, !site(level).holds));
    entry
}
