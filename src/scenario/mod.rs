//! Text to [`Model`](crate::model::Model).

pub mod dates;
pub mod table;
pub mod text;
pub mod units;
