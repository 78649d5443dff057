//! What a comparison says to people, in order.

use super::words::{self, named, names};
use super::{Compared, tables};
use crate::model::Figure;
use crate::report::human;
use crate::report::table::Table;
use crate::study::compare::{Contrast, GateResult, Rerouting, RoutingChanges, RowChange};

const OF_GROUPS: [Figure; 3] = [Figure::WaitMean, Figure::WaitP95, Figure::Utilization];
const OF_ORGANIZATIONS: [Figure; 2] = [Figure::WaitMean, Figure::WaitP95];
const OF_TEMPLATES: [Figure; 1] = [Figure::WaitMean];

/// How much a format has room for.
#[derive(Clone, Copy)]
pub(super) struct Room {
    /// Groups, organizations or templates in a table.
    pub rows: usize,
    /// Changes of routing, and the templates of each.
    pub routes: usize,
}

/// Texts are sentences as [`words::named`] marks them.
pub(super) enum Block<'c> {
    /// Begins the part about one side.
    Title(String),
    Heading(&'static str),
    Text(String),
    Alert(String),
    /// A point of a list, with those below it.
    Item(String, Vec<String>),
    Table(Table),
    /// The change in mean wait of these rows, for a format that can draw.
    Chart(&'static str, Vec<&'c RowChange>),
}

pub(super) fn outline(compared: &Compared, room: Room) -> Vec<Block<'_>> {
    let (comparison, mut blocks) = (&compared.comparison, vec![]);
    let base = named(comparison.base().name());
    for contrast in &comparison.contrasts {
        let (name, outcome) = (named(&contrast.name), words::outcome(contrast.outcome()));
        let is_rerouted = contrast.routing.rerouted().next().is_some();
        let remark = if is_rerouted { ", and routing changed" } else { "" };
        blocks.push(Block::Title(format!("{name} against {base}: {outcome}{remark}")));
        routing(&mut blocks, &contrast.routing, room);
        warnings(&mut blocks, contrast, room);
        figures(&mut blocks, contrast, room);
        blocks.extend((!contrast.gates.is_empty()).then_some(Block::Heading("Gates")));
        blocks.extend(contrast.gates.iter().map(|each| gate(each, room)));
    }
    if comparison.contrasts.len() > 1 {
        blocks.push(Block::Title(format!("All sides against {base}")));
        blocks.push(Block::Table(tables::sides(&comparison.contrasts)));
    }
    blocks
}

fn routing(blocks: &mut Vec<Block>, routing: &RoutingChanges, room: Room) {
    let RoutingChanges { changes, added, removed } = routing;
    blocks.push(Block::Heading("Routing"));
    blocks.push(Block::Text(match routing.rerouted().count() {
        0 => "No template's eligible groups changed.".into(),
        count => format!(
            "The eligible groups of {} changed. Check that those groups can reach the hosts.",
            human::count(count as f64, "template")
        ),
    }));
    blocks.extend(changes.iter().take(room.routes).map(|change| rerouting(change, room)));
    if changes.len() > room.routes {
        let more = human::count((changes.len() - room.routes) as f64, "more change");
        blocks.push(Block::Item(format!("and {more}, which --json lists"), vec![]));
    }
    for (label, templates) in [("only before", removed), ("only after", added)] {
        let item = Block::Item(format!("{label}: {}", names(templates, room.routes)), vec![]);
        blocks.extend((!templates.is_empty()).then_some(item));
    }
}

fn rerouting(change: &Rerouting, room: Room) -> Block<'static> {
    let lists = |routes: &[Vec<String>]| {
        let lists = routes.iter().map(|groups| format!("[{}]", names(groups, room.routes)));
        lists.take(room.routes).collect::<Vec<_>>().join(" or ")
    };
    let (before, after) = (lists(&change.base), lists(&change.other));
    let remark = if change.order_only { " (only the order)" } else { "" };
    Block::Item(
        format!("{before} -> {after}{remark}: {}", names(&change.templates, room.routes)),
        vec![],
    )
}

fn warnings(blocks: &mut Vec<Block>, contrast: &Contrast, room: Room) {
    for loss in contrast.regressions() {
        blocks.push(Block::Alert(words::regression(&loss)));
        blocks.extend(
            words::evidence(&loss, room.rows).into_iter().map(|it| Block::Item(it, vec![])),
        );
    }
    for (side, when) in ["before", "after"].into_iter().enumerate() {
        let rows =
            [&contrast.overall].into_iter().chain(&contrast.groups).chain(&contrast.templates);
        let growing: Vec<_> =
            rows.filter(|it| it.overloaded[side]).map(|it| it.name.clone()).collect();
        if !growing.is_empty() {
            blocks.push(Block::Alert(format!(
                "Overloaded {when} the change: the queue of {} keeps growing, so those waits \
                 depend on the length of the run.",
                names(&growing, 5)
            )));
        }
    }
}

fn figures<'c>(blocks: &mut Vec<Block<'c>>, contrast: &'c Contrast, room: Room) {
    blocks.extend([Block::Heading("All jobs"), Block::Table(tables::overall(&contrast.overall))]);
    let groups = tables::changed(&contrast.groups, &OF_GROUPS);
    // A lone organization's figures are the overall ones again.
    let organizations = Some(&contrast.organizations[..]).filter(|rows| rows.len() > 1);
    let organizations = tables::changed(organizations.unwrap_or_default(), &OF_ORGANIZATIONS);
    let (losers, gainers) = (contrast.losers(), contrast.gainers());
    let templates = Some(contrast.templates.len()).filter(|_| losers.len() + gainers.len() > 0);
    let parts: [(_, _, _, &[Figure]); 4] = [
        ("By group", "group", groups, &OF_GROUPS),
        ("By organization", "organization", organizations, &OF_ORGANIZATIONS),
        ("Templates that lose most", "template", losers, &OF_TEMPLATES),
        ("Templates that gain most", "template", gainers, &OF_TEMPLATES),
    ];
    for (heading, noun, rows, figures) in parts.into_iter().filter(|part| !part.2.is_empty()) {
        let shown = &rows[..rows.len().min(room.rows)];
        let table = tables::by_name(noun, shown, figures);
        blocks.extend([
            Block::Heading(heading),
            Block::Chart(noun, shown.into()),
            Block::Table(table),
        ]);
        if rows.len() > shown.len() {
            let more = human::count((rows.len() - shown.len()) as f64, &format!("more {noun}"));
            blocks.push(Block::Text(format!("The page and --json have {more}.")));
        }
    }
    if let Some(count @ 2..) = templates {
        let count = human::number(count as f64);
        let text =
            format!("Templates have wider intervals, so that those of all {count} hold together.");
        blocks.push(Block::Text(text));
    }
}

fn gate(gate: &GateResult, room: Room) -> Block<'static> {
    let headline = format!("{}: {}", words::verdict(gate.verdict), named(&gate.text));
    Block::Item(headline, words::evidence(gate, room.rows))
}
