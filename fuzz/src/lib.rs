//! What the fuzz targets share. `fuzz/run` starts one.

use std::ops::Range;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Values at and past the ends of what keys accept.
const EDGES: &str = "0 1 2 3 -1 1000 -1000 10000 1000000 100000000 4294967295 9223372036854775807 \
    1e18 1e-18 1e308 .nan 0.000001 0.5 1us 1s 20s 1h 36525d 100% 1/s 1000000/s 1/36525d 1Ti true \
    false null [] {} auto 9999-12-30 0001-01-02 1970-01-01";

/// Keys that few seeds have.
const KEYS: &str = "startup timeout priority failure_rate max_concurrent_jobs max_forks forks hosts \
    count cost burst limit_hosts job_slice_count duration duration_per_batch warmup load \
    host_growth start enabled lost added callback allow_simultaneous capacity hours weekdays";

/// Whether a text could name a file outside the working directory.
pub fn has_outside_path(text: &str) -> bool {
    text.match_indices('/').any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric))
}

/// Mutates YAML, mostly by whole values and keys, so that the result is often still a scenario.
pub fn mutate_yaml(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed.into());
    let edited = str::from_utf8(&data[..size]).ok().and_then(|text| edit(text, &mut dice));
    match edited.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn edit(text: &str, dice: &mut Xoshiro256PlusPlus) -> Option<String> {
    let mut any = |words: &'static str| Vec::from_iter(words.split(' ')).choose(dice).copied();
    let (edge, key) = (any(EDGES)?, any(KEYS)?);
    let pairs = pairs(text);
    let (name, value) = pairs.choose(dice)?.clone();
    let (place, new) = match dice.random_range(0..5) {
        0 | 1 => (value, edge.into()),
        2 => {
            let alike = pairs.iter().filter(|other| text[other.0.clone()] == text[name.clone()]);
            (value, text[Vec::from_iter(alike).choose(dice)?.1.clone()].into())
        }
        3 => {
            let before = text[..name.start].rsplit('\n').next()?;
            let gap = match before.contains('{') {
                true => ", ".into(),
                false => format!("\n{}", " ".repeat(before.len())),
            };
            (name.start..name.start, format!("{key}: {edge}{gap}"))
        }
        _ => return None,
    };
    Some([&text[..place.start], &new, &text[place.end..]].concat())
}

/// Where each `key: scalar` has its key and its value.
fn pairs(text: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let pair = |(colon, _)| {
        let key = text[..colon].trim_end_matches(|it: char| it.is_alphabetic() || it == '_').len();
        let value = colon + ": ".len();
        let length = text[value..].find([',', '}', '\n', '{', '['])?;
        (length > 0).then_some((key..colon, value..value + length))
    };
    text.match_indices(": ").filter_map(pair).collect()
}
