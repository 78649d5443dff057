//! Text to [`Model`](crate::model::Model).

pub mod dates;
mod expression;
pub(crate) mod spelling;
pub mod table;
pub mod text;
pub mod units;
