//! Text to [`Model`](crate::model::Model).
//!
//! A [`Source`] holds a scenario's files as one tree of texts, which `extends` and each
//! [`Override`] change. [`Source::resolve`] reads the tree by the declarations in `format`, checks
//! it, and gives a [`Scenario`].

#[doc(hidden)]
pub mod dates;
mod expression;
mod form;
mod format;
pub mod limits;
mod merge;
mod path;
mod problem;
mod resolve;
mod schema;
mod sheet;
mod source;
pub(crate) mod spelling;
#[doc(hidden)]
pub mod table;
#[doc(hidden)]
pub mod text;
mod tree;
#[doc(hidden)]
pub mod units;
mod values;
mod walk;
mod yaml;

pub use format::VERSION;
pub use path::{Override, split_commas};
pub use problem::Error;
pub use resolve::{Plan, Scenario};
pub use schema::schema;
pub use source::Source;
