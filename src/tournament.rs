//! A priority queue over numbered seats.

use std::hint::select_unpredictable;

use crate::model::Time;

/// A sort key with a value that stands for an empty seat.
pub(crate) trait Rank: Copy {
    const EMPTY: Self;

    fn lesser(self, other: Self) -> Self;
}

/// Implements [`Rank`] for a newtype of an unsigned integer.
macro_rules! rank_by_integer {
    ($name:ident) => {
        impl $crate::tournament::Rank for $name {
            const EMPTY: Self = Self(!0);

            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                Self(std::hint::select_unpredictable(other.0 < self.0, other.0, self.0))
            }
        }
    };
}
pub(crate) use rank_by_integer;

/// When a seat's turn comes. Equal times come in no particular order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Due {
    pub at: Time,
    pub seat: usize,
}

impl Rank for Due {
    const EMPTY: Self = Self { at: Time::NEVER, seat: 0 };

    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        let is_sooner = other.at < self.at;
        Self {
            at: select_unpredictable(is_sooner, other.at, self.at),
            seat: select_unpredictable(is_sooner, other.seat, self.seat),
        }
    }
}

/// Knows the least key of its seats. Unlike a heap's, an update has no branch that depends on the
/// keys, and those branches are most of what a heap costs on random times.
#[derive(Clone, Debug)]
pub(crate) struct Tournament<K> {
    least: K,
    /// A binary tree from index 2, with the seats in its second half.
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
        // The mask changes no index, and lets the compiler drop the bounds checks.
        let Some(mask) = self.tree.len().checked_sub(1) else { return };
        let mut at = (self.seats() + seat) & mask;
        while at > 1 {
            self.tree[at & mask] = key;
            key = key.lesser(self.tree[(at ^ 1) & mask]);
            at /= 2;
        }
        self.least = key;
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

    #[cold]
    pub fn double(&mut self) {
        let mut larger = Self::new(2 * self.seats());
        let seated = if self.seats() == 1 { &[self.least] } else { &self.tree[self.seats()..] };
        seated.iter().enumerate().for_each(|(seat, &key)| larger.set(seat, key));
        *self = larger;
    }
}
