//! Reading scenarios.

mod commands;
mod diagnostics;
mod extends;
mod format;
mod limits;
mod overrides;
mod saved_files;
mod schema;

use forkcast::model::{Model, Template};
use forkcast::scenario::{Error, Override, Source};

use crate::support::Folder;

/// It uses every key.
const FROZEN: &str = include_str!("../../frozen/scenario-v1.yaml");

fn load(yaml: &str, overrides: &str) -> Result<Model, Error> {
    let overrides = if overrides.is_empty() { vec![] } else { Override::list(overrides).unwrap() };
    Ok(Source::from_text("site.yaml", yaml)?.with(&overrides)?.resolve()?.model)
}

#[track_caller]
fn model(yaml: &str) -> Model {
    load(yaml, "").unwrap()
}

fn open(folder: &Folder, name: &str) -> Result<Model, Error> {
    Ok(Source::open(folder.path(name))?.resolve()?.model)
}

#[track_caller]
fn template<'m>(model: &'m Model, name: &str) -> &'m Template {
    &model.templates[model.template_named(name).unwrap()]
}

#[track_caller]
fn assert_same(left: &Model, right: &Model) {
    assert_eq!(format!("{left:?}"), format!("{right:?}"));
}

/// Asserts an error whose text has all these parts.
#[track_caller]
fn assert_says<T>(result: Result<T, Error>, parts: &[&str]) {
    let Err(error) = result else { panic!("accepted, but should say {parts:?}") };
    for part in parts {
        assert!(error.to_string().contains(part), "no {part:?} in:\n{error}");
    }
}
