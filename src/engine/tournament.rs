//! A priority queue over numbered seats.

use std::hint::select_unpredictable;

/// A sort key with a value that stands for an empty seat.
pub(crate) trait Rank: Copy + Ord {
    const EMPTY: Self;

    fn lesser(self, other: Self) -> Self;
}

/// Implements [`Rank`] for a newtype of an unsigned integer.
macro_rules! rank_by_integer {
    ($name:ident) => {
        impl $crate::engine::tournament::Rank for $name {
            const EMPTY: Self = Self(!0);

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                Self(std::hint::select_unpredictable(other.0 < self.0, other.0, self.0))
            }
        }
    };
}
pub(crate) use rank_by_integer;

/// So few changes get past this many rounds that the processor learns to expect none.
const EARLY_ROUNDS: u32 = 4;

/// Knows the least key of its seats. Unlike a heap's, an update has no branch that depends on the
/// keys, and those branches are most of what a heap costs on random times.
#[derive(Clone, Debug)]
pub(crate) struct Tournament<K> {
    /// The root, where it can be read without following a pointer.
    least: K,
    /// A binary tree from index 1, with the seats in its second half.
    tree: Box<[K]>,
}

impl<K: Rank> Tournament<K> {
    pub fn new(seats: usize) -> Self {
        Self { least: K::EMPTY, tree: vec![K::EMPTY; 2 * seats.next_power_of_two()].into() }
    }

    #[inline]
    pub fn seats(&self) -> usize {
        self.tree.len() / 2
    }

    #[inline]
    pub fn least(&self) -> K {
        self.least
    }

    #[inline(always)]
    pub fn set(&mut self, seat: usize, mut key: K) {
        let mut at = self.seats() + seat;
        let tree = &mut *self.tree;
        let before = std::mem::replace(&mut tree[at], key);
        let top = highest_reached(tree, at, || key.lesser(before));
        while at > top {
            key = key.lesser(tree[at ^ 1]);
            at /= 2;
            tree[at] = key;
        }
        self.least = tree[1];
    }

    /// The same, but quicker, for a key that is no greater than the seat's last.
    #[inline(always)]
    pub fn lower(&mut self, seat: usize, key: K) {
        let mut at = self.seats() + seat;
        let tree = &mut *self.tree;
        tree[at] = key;
        let top = highest_reached(tree, at, || key);
        while at > top {
            at /= 2;
            tree[at] = tree[at].lesser(key);
        }
        self.least = self.least.lesser(key);
    }

    /// The least key of the first `count` seats.
    #[inline]
    pub fn least_of_first(&self, count: usize) -> K {
        if count >= self.seats() {
            return self.least;
        }
        let (mut at, mut least) = (self.seats() + count, K::EMPTY);
        while at > 1 {
            least = least.lesser(select_unpredictable(at % 2 == 1, self.tree[at & !1], K::EMPTY));
            at /= 2;
        }
        least
    }

    /// The first seat from this one on whose key passes a test that every lesser key passes too.
    pub fn first_from(&self, seat: usize, passes: impl Fn(K) -> bool) -> Option<usize> {
        let mut at = (seat < self.seats()).then(|| self.seats() + seat)?;
        while !passes(self.tree[at]) {
            // On to the largest subtree that begins right after this one.
            at = Some((at + 1) >> (at + 1).trailing_zeros()).filter(|&next| next > 1)?;
        }
        while at < self.seats() {
            at = 2 * at + usize::from(!passes(self.tree[2 * at]));
        }
        Some(at - self.seats())
    }

    /// Changes every key in a way that keeps their order.
    pub fn rekey(&mut self, change: impl Fn(K) -> K) {
        self.tree.iter_mut().chain([&mut self.least]).for_each(|key| *key = change(*key));
    }

    #[cold]
    pub fn double(&mut self) {
        let mut larger = Self::new(2 * self.seats());
        let seated = &self.tree[self.seats()..];
        seated.iter().enumerate().for_each(|(seat, &key)| larger.set(seat, key));
        *self = larger;
    }
}

/// In a tall tree, a change goes no higher than where a lesser key wins.
#[inline(always)]
fn highest_reached<K: Rank>(tree: &[K], at: usize, key: impl Fn() -> K) -> usize {
    let early = at >> EARLY_ROUNDS;
    if early >= 8 && tree[early] < key() { early } else { 1 }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
    struct Key(u64);

    rank_by_integer!(Key);

    #[test]
    fn agrees_with_a_plain_list_in_short_trees_and_tall_ones() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        for seats in [1, 2, 7, 64, 129, 700] {
            let (mut tree, mut list) = (Tournament::new(seats), vec![Key::EMPTY; seats]);
            for _ in 0..5000 {
                let (seat, key) = (random.random_range(..seats), Key(random.random_range(..2000)));
                let lowers = key <= list[seat] && random.random_bool(0.5);
                if lowers {
                    tree.lower(seat, key)
                } else {
                    tree.set(seat, key)
                }
                list[seat] = key;
                let least = |keys: &[Key]| keys.iter().copied().min().unwrap_or(Key::EMPTY);
                let count = random.random_range(..=seats);
                assert_eq!(tree.least(), least(&list));
                assert_eq!(tree.least_of_first(count), least(&list[..count]));
                let passes = |other| other < Key(100);
                assert_eq!(
                    tree.first_from(count, passes),
                    (count..seats).find(|&at| passes(list[at]))
                );
            }
        }
    }
}
