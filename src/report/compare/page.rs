//! A comparison as an HTML page.

use maud::{Markup, html};

use super::outline::{Block, Room, outline};
use super::{Compared, charts, words};
use crate::report::page;

const ROOM: Room = Room { rows: 500, routes: usize::MAX };

impl Compared {
    /// One file, with charts.
    pub fn page(&self) -> String {
        let comparison = &self.comparison;
        let blocks = outline(self, ROOM);
        let is_item = |block: &Block| matches!(block, Block::Item(..));
        let body = html! {
            @if let Some(conclusion) = words::conclusion(self) {
                p.alert[self.passes() == Some(false)] { strong { (conclusion) } }
            }
            @for note in words::notes(comparison) { p { (sentence(&note)) } }
            @for run in blocks.chunk_by(|one, next| is_item(one) && is_item(next)) {
                @if is_item(&run[0]) { ul { @for item in run { (block(item)) } } } @else { (block(&run[0])) }
            }
            @if let Some(chart) = charts::waits(&comparison.sides) {
                (page::section("Waits on each side", page::chart(&chart)))
            }
        };
        let title = format!("Changes to {}", comparison.base().name());
        page::page(&title, &words::method(comparison), &Vec::from_iter(&self.sources), body)
    }
}

fn block(block: &Block) -> Markup {
    html! { @match block {
        Block::Title(title) => h2 { (sentence(title)) },
        Block::Heading(heading) => h3 { (heading) },
        Block::Text(text) => p { (sentence(text)) },
        Block::Alert(text) => p.alert { (sentence(text)) },
        Block::Item(text, below) => li { (sentence(text)) @for line in below { br; (sentence(line)) } },
        Block::Table(table) => (page::table(table)),
        Block::Chart(noun, rows) => {
            @if let Some(chart) = charts::changes(noun, rows) { (page::chart(&chart)) }
        },
    } }
}

fn sentence(text: &str) -> Markup {
    html! { @for (part, is_name) in words::parts(text) { @if is_name { code { (part) } } @else { (part) } } }
}
