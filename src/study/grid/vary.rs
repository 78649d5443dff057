//! The syntax of `--vary`: `instances.exec.count=1..64`, `settings.startup=0..1m:10s`, `a=x,y`.

use std::str::FromStr;

use indexmap::IndexSet;
use rust_decimal::Decimal;

use crate::model::{Time, quoted};
use crate::scenario::{Override, split_commas, units};

/// The most values that one path can take.
pub const MOST_VALUES: usize = 10_000;

/// A path of a scenario, and the values that it is to take.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vary {
    pub(super) path: String,
    pub(super) values: Vec<String>,
}

impl Vary {
    /// What changes, as `--set` names it.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// Never empty, and without repeats.
    pub fn values(&self) -> &[String] {
        &self.values
    }
}

impl FromStr for Vary {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let written: Override = text.parse().map_err(|_| {
            format!(
                "{} is not PATH=VALUES; write it like `instances.exec.count=1..8`",
                quoted(text)
            )
        })?;
        let mut values = IndexSet::new();
        for part in split_commas(written.value()) {
            let is_number =
                |end: &str| end.starts_with(|it: char| it.is_ascii_digit() || it == '-');
            match part.split_once("..") {
                Some((from, rest)) if is_number(if from.is_empty() { rest } else { from }) => {
                    let range = range(from, rest.trim_start_matches('='));
                    values.extend(range.map_err(|cause| format!("{}: {cause}", quoted(part)))?);
                }
                _ if part.is_empty() => {
                    return Err(format!("{} has an empty value; remove a comma", quoted(text)));
                }
                _ => _ = values.insert(part.into()),
            }
            if values.len() > MOST_VALUES {
                return Err(too_many_values());
            }
        }
        Ok(Self { path: written.path().into(), values: values.into_iter().collect() })
    }
}

fn too_many_values() -> String {
    format!("the limit is {MOST_VALUES} values for one path; narrow the range or give it a step")
}

/// What the numbers of a range are counted in.
enum Scale<'t> {
    /// All three are written with this unit, or with none.
    Written(&'t str),
    Microseconds,
    Mebibytes,
}

impl Scale<'_> {
    fn read(&self, text: &str) -> Option<Decimal> {
        match self {
            Self::Written(unit) => units::decimal(text.strip_suffix(unit)?).ok(),
            Self::Microseconds => Some(units::time(text).ok()?.micros().into()),
            Self::Mebibytes => units::memory_mib(text).ok(),
        }
    }

    fn write(&self, number: Decimal) -> String {
        let number = number.normalize();
        match self {
            Self::Written(unit) => format!("{number}{unit}"),
            Self::Microseconds => Time::from_micros(number.try_into().unwrap_or(0)).to_string(),
            Self::Mebibytes => format!("{number}Mi"),
        }
    }
}

/// Both ends count, the last if a step lands on it.
fn range(from: &str, rest: &str) -> Result<Vec<String>, String> {
    let with_step = [" step ", ":", ".."].into_iter().find_map(|mark| rest.split_once(mark));
    let (to, step) = with_step.map_or((rest, None), |(to, step)| (to, Some(step.trim())));
    let (from, to) = (from.trim(), to.trim());
    let unit = to.trim_start_matches(|it: char| it.is_ascii_digit() || ".-".contains(it));
    let scales = [Scale::Written(""), Scale::Written(unit), Scale::Microseconds, Scale::Mebibytes];
    let read = scales.into_iter().find_map(|scale| {
        let step = step.map_or(Some(None), |step| scale.read(step).map(Some))?;
        Some((scale.read(from)?, scale.read(to)?, step, scale))
    });
    let (first, last, step, scale) = read.ok_or(
        "this is not a range; write it like `1..8`, `6..60:6`, `10s..2m:10s` or `8Gi..32Gi:8Gi`",
    )?;
    let is_whole = matches!(scale, Scale::Written(_)) && first.is_integer() && last.is_integer();
    let step = step.or(is_whole.then_some(Decimal::ONE));
    let step = step.ok_or_else(|| format!("this needs a step; write `{from}..{to}:STEP`"))?;
    if step <= Decimal::ZERO {
        return Err("the step must be above zero".into());
    }
    if last < first {
        return Err(format!("the range runs backwards; write `{to}..{from}`"));
    }
    let steps = last.checked_sub(first).and_then(|span| span.checked_div(step));
    let steps = steps.and_then(|steps| usize::try_from(steps.floor()).ok());
    let steps = steps.filter(|&steps| steps < MOST_VALUES).ok_or_else(too_many_values)?;
    let value = |count: usize| first.saturating_add(step.saturating_mul(count.into()));
    Ok((0..=steps).map(|count| scale.write(value(count))).collect())
}
