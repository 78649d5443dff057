//! A priority queue over numbered seats.

use std::hint::select_unpredictable;

/// A sort key with a value that stands for an empty seat.
pub(crate) trait Rank: Copy + Ord {
    const EMPTY: Self;
}

impl Rank for u64 {
    const EMPTY: Self = Self::MAX;
}

/// Knows the least key of its seats. Unlike a heap's, an update has no branch that depends on the
/// keys, and those branches are most of what a heap costs on random times.
#[derive(Clone, Debug)]
pub(crate) struct Tournament<K> {
    /// A binary tree from index 1, with the seats in its second half.
    tree: Vec<K>,
}

impl<K: Rank> Tournament<K> {
    pub fn new(seats: usize) -> Self {
        Self { tree: vec![K::EMPTY; 2 * seats.next_power_of_two()] }
    }

    #[inline]
    pub fn seats(&self) -> usize {
        self.tree.len() / 2
    }

    #[inline]
    pub fn least(&self) -> K {
        self.tree[1]
    }

    #[inline]
    pub fn set(&mut self, seat: usize, mut key: K) {
        let mut at = self.seats() + seat;
        let tree = self.tree.as_mut_slice();
        tree[at] = key;
        while at > 1 {
            key = lesser(key, tree[at ^ 1]);
            at /= 2;
            tree[at] = key;
        }
    }

    /// The least key of the first `count` seats.
    #[inline]
    pub fn least_of_first(&self, count: usize) -> K {
        if count >= self.seats() {
            return self.least();
        }
        let (mut at, mut least) = (self.seats() + count, K::EMPTY);
        while at > 1 {
            let to_the_left = select_unpredictable(at % 2 == 1, self.tree[at ^ 1], K::EMPTY);
            least = lesser(least, to_the_left);
            at /= 2;
        }
        least
    }

    #[cold]
    pub fn double(&mut self) {
        let mut larger = Self::new(2 * self.seats());
        for (seat, &key) in self.tree[self.seats()..].iter().enumerate() {
            larger.set(seat, key);
        }
        *self = larger;
    }
}

#[inline]
fn lesser<K: Rank>(one: K, other: K) -> K {
    select_unpredictable(other < one, other, one)
}
