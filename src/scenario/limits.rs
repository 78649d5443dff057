//! The largest scenario text that forkcast reads. `model::limits` has those of the site itself.

/// Bytes in one YAML, JSON or CSV file.
pub const FILE_BYTES: u64 = 128 << 20;
/// Keys and values in one file.
pub const VALUES: usize = 10_000_000;
/// Keys and values that the aliases of one file stand for.
pub const ALIASED_VALUES: usize = 1_000_000;
/// Lists and maps within each other.
pub const NESTING: usize = 32;
/// Files in a chain of `extends`.
pub const EXTENDS: usize = 16;
/// Entries in one list, `launches` and `recorded` aside.
pub const ENTRIES: usize = 200_000;
/// Entries in `launches`, and in `recorded`.
pub const LAUNCHES: usize = 3_000_000;
/// Timed changes, with one counted for each node that an entry names.
pub const CHANGES: usize = 2_000_000;
/// Characters in a name, as in AWX.
pub const NAME: usize = 512;
