//! The shell of an HTML report, and its parts: one file that needs no network.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::chart::Chart;
use super::table::{Cell, TOO_FEW_JOBS, Table};
use super::{Provenance, human};

/// A table with more rows than this can be filtered. `page.js` folds it to the same number.
const FOLDED_ROWS: usize = 15;
/// Keeps a page small enough to send.
const MOST_ROWS: usize = 2500;
/// Nothing is fetched, whatever a name in the page may hold.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// A whole page. `lead` is a line under the title, and `sources` go in the footer.
pub fn page(title: &str, lead: &str, sources: &[&Provenance], body: Markup) -> String {
    let title = human::printable(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { (title) " · forkcast" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header { h1 { (title) } p { (lead) } }
                main { (body) }
                footer {
                    p { "Simulated by forkcast " (Provenance::FORKCAST) "." }
                    @for source in sources {
                        p {
                            (source.scenario) ": seed " (source.seed)
                            @for each in &source.overrides { ", " code { "--set " (each) } }
                            ", inputs " code { (source.digest) }
                        }
                    }
                }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string()
}

/// A part of the page under a heading.
pub fn section(title: &str, body: Markup) -> Markup {
    html! { section { h2 { (title) } (body) } }
}

/// A row of headline figures, each under its label.
pub fn headlines<'l>(figures: impl IntoIterator<Item = (&'l str, Cell)>) -> Markup {
    html! { dl.headlines { @for (label, figure) in figures { div { dt { (label) } dd { (content(&figure)) } } } } }
}

/// A sentence that must not be missed.
pub fn alert(text: &str) -> Markup {
    html! { p.alert { (prose(text)) } }
}

/// A sentence in small print.
pub fn note(text: &str) -> Markup {
    html! { p.note { (prose(text)) } }
}

/// Text in which backticks mark code.
pub fn prose(text: &str) -> Markup {
    let text = human::printable(text);
    let (mut rest, mut parts) = (&*text, vec![]);
    while let Some((plain, after)) = rest.split_once('`') {
        let (inside, closing) = after.strip_prefix("` ").map_or((after, "`"), |it| (it, " ``"));
        let Some((code, after)) = inside.split_once(closing) else { break };
        parts.push((plain, code));
        rest = after;
    }
    html! { @for (plain, inside) in parts { (plain) code { (inside) } } (rest) }
}

/// A chart, as wide as the page.
pub fn chart(chart: &Chart) -> Markup {
    html! { figure role="img" aria-label=(chart.title) { (PreEscaped(&chart.svg)) } }
}

/// A table that sorts by any column and, if it is long, folds and filters.
pub fn table(table: &Table) -> Markup {
    let is_text: Vec<_> = (0..table.titles.len()).map(|column| !table.is_numeric(column)).collect();
    let class = |column: usize| is_text.get(column).is_some_and(|&it| it).then_some("text");
    let sort_key =
        |cell: &Cell| cell.value.filter(|value| value.is_finite()).map(|value| value as f32);
    html! {
        div.table {
            @if table.rows.len() > FOLDED_ROWS {
                div.controls hidden {
                    input type="search" placeholder="Filter" aria-label="Filter the rows";
                    button type="button" {}
                }
            }
            div.scroll { table {
                thead { tr { @for (column, title) in table.titles.iter().enumerate() {
                    th class=[class(column)] { button type="button" { (human::printable(title)) } }
                } } }
                tbody { @for row in table.rows.iter().take(MOST_ROWS) { tr {
                    @for (column, cell) in row.iter().enumerate() {
                        td class=[class(column)] data-v=[sort_key(cell)] { (content(cell)) }
                    }
                } } }
            } }
            p.note.count hidden {}
            @if table.rows.len() > MOST_ROWS {
                (note(&format!(
                    "The page holds the first {} of {} rows; the CSV file has all.",
                    human::number(MOST_ROWS as f64),
                    human::number(table.rows.len() as f64),
                )))
            }
            @if table.has_thin_figures() { (note(TOO_FEW_JOBS)) }
        }
    }
}

fn content(cell: &Cell) -> Markup {
    html! {
        (human::printable(&cell.text))
        @if cell.is_thin { "*" }
        @if let Some(interval) = &cell.interval { small { (interval) } }
    }
}
