//! Overrides, read, applied and resolved.

#![no_main]

use std::sync::LazyLock;

use forkcast::scenario::{Error, Override, Source};
use forkcast_fuzz::has_outside_path;
use libfuzzer_sys::fuzz_target;

const SITE: &str = include_str!("../../../tests/frozen/scenario-v1.yaml");
static SOURCE: LazyLock<Source> = LazyLock::new(|| Source::from_text("site", SITE).unwrap());

fuzz_target!(|text: &str| {
    if let Ok(overrides) = Override::list(text)
        && !has_outside_path(text)
    {
        _ = apply(&overrides).map_err(|error| error.to_string());
    }
});

fn apply(overrides: &[Override]) -> Result<(), Error> {
    overrides.iter().for_each(|each| _ = SOURCE.get(each.path()));
    let source = SOURCE.with(overrides)?;
    let model = source.resolve()?.model;
    let saved = Source::from_text("site", &source.to_yaml()).and_then(|saved| saved.resolve());
    let saved = saved.unwrap_or_else(|error| panic!("{error}")).model;
    assert_eq!(format!("{saved:?}"), format!("{model:?}"));
    Ok(())
}
