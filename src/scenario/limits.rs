//! The largest scenario text that forkcast reads. `model::limits` has those of the site itself.

/// Bytes in one YAML or JSON file.
pub const FILE_BYTES: u64 = 128 << 20;
/// Bytes in one CSV file.
pub const CSV_BYTES: u64 = 256 << 20;
/// Keys and values in one file, or in a chain of `extends`.
pub const VALUES: usize = 6_000_000;
/// Keys in one map.
pub const KEYS: usize = 1_000;
/// YAML anchors in one file.
pub const ANCHORS: usize = 100_000;
/// Keys and values that the aliases of one file stand for.
pub const ALIASED_VALUES: usize = 1_000_000;
/// Lists and maps within each other.
pub const NESTING: usize = 32;
/// Files in a chain of `extends`.
pub const EXTENDS: usize = 16;
/// Templates, workflow nodes, schedules and all other entries, `launches` and `recorded` aside.
pub const ENTRIES: usize = 250_000;
/// Lines in one CSV file.
pub const CSV_LINES: usize = 10_000_000;
/// Timed changes, with one counted for each node that an entry names.
pub const CHANGES: usize = 2_000_000;
/// Characters in a name, as in AWX.
pub const NAME: usize = 512;
