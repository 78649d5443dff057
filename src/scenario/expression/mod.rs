//! Goals and gates as users write them: `wait.p95 <= 60s`, `templates.*.wait.p95 > +10% and +5s`.
//!
//! An error gives the cause and the remedy. Whether a name exists is for its user to check.

mod measure;

use std::str::FromStr;

use super::spelling::nearest;
use super::units::{self, is_any};
use crate::model::{Figure, Gate, Goal, Measure, Relation, Threshold, Trigger, Unit, quoted};

const ROUTING_CHANGED: &str = "routing.changed";
const SIGNS: [char; 2] = ['+', '-'];

impl FromStr for Measure {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match measure::leading(text)? {
            (measure, "") => Ok(measure),
            (_, rest) => Err(format!("only a figure is wanted here; remove {}", quoted(rest))),
        }
    }
}

impl FromStr for Goal {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        let needs_two_sides =
            |part| format!("{} needs two scenarios; use it in `compare --fail-if`", quoted(part));
        if is_routing_changed(text) {
            return Err(needs_two_sides(text));
        }
        let (measure, relation, limits) = comparison(text)?;
        let limit = match limits.as_slice() {
            [change, ..] if change.starts_with(SIGNS) => {
                let change = needs_two_sides(change);
                return Err(format!("a change such as {change}, or write a limit without a sign"));
            }
            [limit] => amount(measure.figure, limit)?,
            _ => return Err("a goal has one limit; write a goal for each".into()),
        };
        Ok(Self { text: text.into(), measure, relation, limit })
    }
}

impl FromStr for Gate {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if is_routing_changed(text) {
            return Ok(Self { text: text.into(), trigger: Trigger::RoutingChanged });
        }
        if text.to_lowercase().starts_with("routing") || nearest(text, [ROUTING_CHANGED]).is_some()
        {
            return Err(format!("{} is not a gate; write just `{ROUTING_CHANGED}`", quoted(text)));
        }
        let (measure, relation, limits) = comparison(text)?;
        if relation == Relation::Equal {
            return Err("a gate needs the direction that fails; use `>` or `<`".into());
        }
        let thresholds = limits.iter().map(|limit| threshold(measure.figure, limit));
        let thresholds = thresholds.collect::<Result<_, _>>()?;
        Ok(Self { text: text.into(), trigger: Trigger::Passes { measure, relation, thresholds } })
    }
}

fn is_routing_changed(text: &str) -> bool {
    measure::key(text).replace('_', ".") == ROUTING_CHANGED
}

fn is_in_relation(letter: char) -> bool {
    "<>=!≤≥≠".contains(letter)
}

/// A measure, a relation, and the limits that `and` joins, of which there is at least one.
fn comparison(text: &str) -> Result<(Measure, Relation, Vec<String>), String> {
    let (measure, rest) = measure::leading(text)?;
    let limits = rest.trim_start_matches(is_in_relation);
    let example = || format!("`{measure} > {}`", example_limit(measure.figure));
    let relation = match &rest[..rest.len() - limits.len()] {
        "<" => Relation::Below,
        "<=" | "=<" | "≤" => Relation::AtMost,
        "==" | "=" => Relation::Equal,
        ">=" | "=>" | "≥" => Relation::AtLeast,
        ">" => Relation::Above,
        "" => {
            let example = example();
            return Err(format!(
                "there is no limit; write it like {example}, in quotes in a shell"
            ));
        }
        other => {
            return Err(format!("{} is not a relation; use <, <=, ==, >= or >", quoted(other)));
        }
    };
    let words: Vec<_> = limits.split_whitespace().collect();
    if limits.contains(is_in_relation) || words.iter().any(|word| is_any(word, &["or", "||"])) {
        return Err("an expression makes one comparison; write an expression for each".into());
    }
    let limits = words.split(|word| is_any(word, &["and", "&&", "&"]));
    let limits: Vec<_> = limits.map(|words| words.join(" ")).collect();
    if limits.iter().any(String::is_empty) {
        return Err(format!("a limit is missing; write it like {}", example()));
    }
    Ok((measure, relation, limits))
}

fn example_limit(figure: Figure) -> &'static str {
    match figure.unit() {
        Unit::Seconds => "60s",
        Unit::Share => "80%",
        Unit::Jobs => "0",
        Unit::JobsPerHour => "100/h",
    }
}

fn threshold(figure: Figure, text: &str) -> Result<Threshold, String> {
    let Some(size) = text.strip_prefix(SIGNS) else {
        if text.ends_with('%') && figure.unit() != Unit::Share {
            let (bare, up) = (quoted(text), quoted(&format!("+{text}")));
            return Err(format!("{bare} needs a sign to be a change; write a rise as {up}"));
        }
        return amount(figure, text).map(Threshold::Level);
    };
    let sign = if text.starts_with('-') { -1.0 } else { 1.0 };
    if let Some(percent) = size.strip_suffix('%') {
        return Ok(Threshold::Relative(sign * unsigned(percent)? / 100.0));
    }
    let size = match size.strip_suffix("pp") {
        Some(points) if figure.unit() == Unit::Share => units::share(&format!("{points}%"))?,
        _ => amount(figure, size)?,
    };
    Ok(Threshold::Absolute(sign * size))
}

/// An amount in the figure's own unit.
fn amount(figure: Figure, text: &str) -> Result<f64, String> {
    let amount = match figure.unit() {
        Unit::Seconds => units::time(text).map(|time| time.secs()),
        Unit::Share => units::share(text),
        Unit::Jobs => unsigned(text.trim_end_matches("jobs").trim_end_matches("job")),
        Unit::JobsPerHour => unsigned(text).or_else(|_| units::rate_per_hour(text)),
    };
    amount.map_err(|cause| format!("the limit does not fit `{}`: {cause}", figure.name()))
}

fn unsigned(text: &str) -> Result<f64, String> {
    match units::number(text)? {
        number if number < 0.0 => Err(units::is_negative(text)),
        number => Ok(number),
    }
}
