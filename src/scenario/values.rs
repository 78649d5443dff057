//! The kinds of single value that keys take.

use jiff::tz::TimeZone;
use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeOwned, value};
use serde_json::{Value as Json, json};

use super::form::{Form, Read};
use super::problem::{Problem, Problems, Span};
use super::tree::{Node, Word};
use super::{dates, limits, units};
use crate::model::{self, Time, quoted};

/// How a spreadsheet may have respelt a value.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Words,
    Number,
    NumberOrDate,
}

pub(super) trait Scalar {
    type Value: Default + PartialEq;
    const SPELLING: Spelling;

    fn parse(text: &str, span: Span) -> Result<Self::Value, Problem>;
    fn schema() -> Json;
}

impl<K: Scalar> Read for K {
    type Value = K::Value;
    const FORM: Form = Form::Scalar {
        spelling: K::SPELLING,
        schema: K::schema,
        same: |left, right| {
            let [left, right] = [left, right].map(|text| K::parse(text, Span::default()).ok());
            left.is_some() && left == right
        },
    };

    fn read(node: &Node, problems: &mut Problems) -> K::Value {
        let value = node.text().map(|text| K::parse(text, node.span)).unwrap_or_else(|| {
            let problem = node.span.problem("expected a single value here, not a list or a map");
            Err(problem.remedy("put quotes round a text with brackets or `: ` in it"))
        });
        problems.keep(value).unwrap_or_default()
    }
}

macro_rules! scalars {
    ($($kind:ty => $value:ty, $spelling:ident, $schema:expr, $parse:expr;)*) => {$(
        impl Scalar for $kind {
            type Value = $value;
            const SPELLING: Spelling = Spelling::$spelling;

            fn parse(text: &str, span: Span) -> Result<$value, Problem> {
                $parse(text).map_err(|cause: String| span.problem(cause))
            }

            fn schema() -> Json {
                $schema
            }
        }
    )*};
}

pub(super) enum Adjustment {}
pub(super) enum Amount {}
pub(super) enum Cpu {}
pub(super) enum Memory {}
pub(super) enum Priority {}
pub(super) enum Rate {}
pub(super) enum Share {}
pub(super) enum Status {}
/// Its value is none for `auto`.
pub(super) enum Warmup {}

scalars! {
    bool => bool, Words, either(json!({"type": "boolean"})), units::boolean;
    u64 => u64, Number, quantity(&[]), units::count;
    Time => Time, Number, quantity(&["90s", "1h30m", "7d"]), units::time;
    Adjustment => Decimal, Number, quantity(&[]), |text| up_to(text, Decimal::ONE);
    Amount => f64, Number, quantity(&[]), |text| up_to(text, Decimal::MAX).and(units::number(text));
    Cpu => Decimal, Number, quantity(&["4", "500m"]), cpu;
    Memory => Decimal, Number, quantity(&["16Gi"]), units::memory_mib;
    Priority => i16, Number, either(json!({"type": "integer"})), priority;
    Rate => f64, Number, quantity(&["12/h"]), units::rate_per_hour;
    Share => f64, Number, quantity(&["0.05", "5%"]), units::share;
    Status => bool, Words, json!({"type": "string", "examples": ["successful", "failed"]}), fails;
    Warmup => Option<Time>, Number, quantity(&["1h", "auto"]), warmup;
    Zone => Zone, Words, json!({"type": "string", "examples": ["Europe/Berlin"]}), zone;
}

/// Any value may stand in quotes.
fn either(schema: Json) -> Json {
    json!({"anyOf": [schema, {"type": "string"}]})
}

fn quantity(examples: &[&str]) -> Json {
    json!({"type": ["number", "string"], "minimum": 0, "examples": examples})
}

fn out_of_range(text: &str, min: impl ToString, max: impl ToString) -> String {
    let (min, max) = (min.to_string(), max.to_string());
    format!("{} is out of range; the limits are {min} and {max}", quoted(text))
}

fn up_to(text: &str, max: Decimal) -> Result<Decimal, String> {
    match units::decimal(text)? {
        number if number < Decimal::ZERO => {
            Err(format!("{} is negative; write zero or more", quoted(text)))
        }
        number if number > max => Err(out_of_range(text, 0, max)),
        number => Ok(number),
    }
}

/// Kubernetes writes thousandths of a processor as `500m`.
fn cpu(text: &str) -> Result<Decimal, String> {
    let most = Decimal::from(model::limits::CAPACITY);
    match text.strip_suffix('m') {
        Some(thousandths) => Ok(up_to(thousandths, most)? / Decimal::ONE_THOUSAND),
        None => up_to(text, most),
    }
}

fn priority(text: &str) -> Result<i16, String> {
    let most = model::limits::PRIORITY;
    let priority = i16::try_from(units::integer(text)?).ok();
    priority.filter(|it| (-most..=most).contains(it)).ok_or_else(|| out_of_range(text, -most, most))
}

fn fails(text: &str) -> Result<bool, String> {
    match text.trim() {
        word if units::is_any(word, &["successful", "success", "succeeded", "ok"]) => Ok(false),
        word if units::is_any(word, &["failed", "error", "canceled", "cancelled"]) => Ok(true),
        _ => Err(format!("{} is not a status; write `successful` or `failed`", quoted(text))),
    }
}

fn warmup(text: &str) -> Result<Option<Time>, String> {
    if units::is_any(text, &["auto"]) { Ok(None) } else { units::time(text).map(Some) }
}

#[derive(Clone, PartialEq)]
pub(super) struct Zone(pub TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

fn zone(text: &str) -> Result<Zone, String> {
    TimeZone::get(text.trim()).map(Zone).map_err(|_| {
        format!("{} is not a time zone; write an IANA name such as `Europe/Berlin`", quoted(text))
    })
}

/// A whole number from `MIN` to `MAX`.
pub(super) enum Whole<const MIN: u32, const MAX: u32> {}

impl<const MIN: u32, const MAX: u32> Scalar for Whole<MIN, MAX> {
    type Value = u32;
    const SPELLING: Spelling = Spelling::Number;

    fn parse(text: &str, span: Span) -> Result<u32, Problem> {
        let number = units::count(text).map_err(|cause| span.problem(cause))?;
        let number = u32::try_from(number).ok().filter(|number| (MIN..=MAX).contains(number));
        number.ok_or_else(|| span.problem(out_of_range(text, MIN, MAX)))
    }

    fn schema() -> Json {
        either(json!({"type": "integer", "minimum": MIN, "maximum": MAX}))
    }
}

/// A text of up to so many characters, kept with its place for later checks.
pub(super) enum Phrase<const LONGEST: usize> {}
pub(super) type Name = Phrase<{ limits::NAME }>;
pub(super) type Text = Phrase<{ model::limits::RULE_BYTES }>;

impl<const LONGEST: usize> Scalar for Phrase<LONGEST> {
    type Value = Word;
    const SPELLING: Spelling = Spelling::Words;

    fn parse(text: &str, span: Span) -> Result<Word, Problem> {
        if text.trim().is_empty() {
            return Err(span.problem("this is empty").remedy("fill it in, or leave the key out"));
        }
        if text.len() > LONGEST && text.chars().count() > LONGEST {
            let cause = format!("this has more than {LONGEST} characters, which is the limit");
            return Err(span.problem(cause));
        }
        Ok(Word::new(text, span))
    }

    fn schema() -> Json {
        json!({"type": ["string", "number", "boolean"]})
    }
}

/// When something happens.
#[derive(PartialEq)]
pub(super) enum Moment {
    After(Time),
    /// It means nothing yet without the scenario's start and zone.
    Date(Word),
}

impl Default for Moment {
    fn default() -> Self {
        Self::After(Time::ZERO)
    }
}

impl Moment {
    /// Ten digits are seconds since 1970, and not decades of waiting.
    pub fn is_date(text: &str) -> bool {
        match units::plain_digits(text) {
            Some((digits, _)) => digits >= 10 && dates::date(text, &TimeZone::UTC).is_ok(),
            // The first test is for speed.
            None => text.as_bytes().get(4) == Some(&b'-') || dates::is_date(text),
        }
    }
}

impl Scalar for Moment {
    type Value = Self;
    const SPELLING: Spelling = Spelling::NumberOrDate;

    fn parse(text: &str, span: Span) -> Result<Self, Problem> {
        if Self::is_date(text) {
            return Ok(Self::Date(Word::new(text, span)));
        }
        Time::parse(text, span).map(Self::After)
    }

    fn schema() -> Json {
        quantity(&["90s", "1h30m", "2025-01-06 09:00"])
    }
}

/// A law that durations are drawn from.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Law {
    /// Always `value`.
    #[default]
    Fixed,
    /// With a `mean`.
    Exponential,
    /// With a `median` and a `p95`.
    Lognormal,
    /// From `min` to `max`.
    Uniform,
    /// From `min` to `max`, likeliest at `mode`.
    Triangular,
    /// One of the `samples`.
    Empirical,
}

/// One of an enum's words, in any case.
fn choose<T: DeserializeOwned + Scalar>(text: &str, span: Span) -> Result<T, Problem> {
    let word = text.trim().to_lowercase().replace(['-', ' '], "_");
    T::deserialize(StrDeserializer::<value::Error>::new(&word)).map_err(|_| {
        let schema = T::schema();
        let choices = schema["oneOf"].as_array().into_iter().flatten();
        let problem = span.problem(format!("{} is not one of the choices here", quoted(text)));
        problem.suggest(text, choices.filter_map(|choice| choice["const"].as_str()))
    })
}

macro_rules! choices {
    ($($kind:ty),*) => {$(
        impl Scalar for $kind {
            type Value = Self;
            const SPELLING: Spelling = Spelling::Words;

            fn parse(text: &str, span: Span) -> Result<Self, Problem> {
                choose(text, span)
            }

            fn schema() -> Json {
                Self::json_schema(&mut Default::default()).into()
            }
        }
    )*};
}

choices!(Law, model::NodeType, model::Preset, model::Wake, model::GlobalGroups, model::Fallback);
choices!(model::GroupChoice, model::NodeChoice, model::QueueOrder, model::HeadOfLine);
choices!(model::ImpactBasis);
