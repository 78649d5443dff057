//! Where randomness comes from.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

/// All that is random about one job. It is the same under every policy and on every site, so it
/// also identifies the job across the sides of a comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key(pub(super) u64);

/// Tells apart the jobs that one job or firing leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Label(u64);

impl Label {
    pub fn of(name: &str) -> Self {
        Self(name.bytes().fold(name.len() as u64, |hash, byte| mix(hash ^ u64::from(byte))))
    }

    #[inline]
    pub fn nth(position: u32) -> Self {
        Self(mix(position.into()))
    }

    pub(super) fn and(self, other: Self) -> Self {
        Self(mix(self.0) ^ other.0)
    }
}

impl Key {
    #[inline]
    pub(crate) fn child(self, label: Label) -> Self {
        Self(mix(self.0 ^ label.0))
    }

    /// Uniform in [0, 1), and independent of its draws and children.
    #[inline]
    pub(super) fn share(self) -> f64 {
        (self.0 >> 11) as f64 / (1_u64 << 53) as f64
    }

    #[inline]
    pub(super) fn draws(self) -> SplitMix64 {
        SplitMix64::seed_from_u64(self.0)
    }
}

#[inline]
fn mix(value: u64) -> u64 {
    SplitMix64::seed_from_u64(value).next_u64()
}

/// The draws of one source of launches. Thousands of ChaCha states would not stay in the cache.
pub(super) type Random = Xoshiro256PlusPlus;

/// ChaCha makes the streams of any two sources, seeds or replications unrelated.
pub(super) fn stream(seed: u64, replication: u64, kind: &str, source: Label) -> Random {
    let mut key = [0; 32];
    let words = [seed, replication, Label::of(kind).0, source.0];
    for (bytes, word) in key.chunks_exact_mut(8).zip(words) {
        bytes.copy_from_slice(&word.to_le_bytes());
    }
    Random::from_rng(&mut ChaCha8Rng::from_seed(key))
}
