//! Who would be affected if something changed.

use std::ops::Range;

use fixedbitset::FixedBitSet;

/// A fixed list of members, some of which are present, and the state that those last saw.
#[derive(Clone, Debug, Default)]
pub(super) struct Roster<Id, Seen> {
    members: Vec<Id>,
    present: FixedBitSet,
    count: usize,
    pub seen: Seen,
    is_touched: bool,
}

impl<Id: Copy, Seen: Default> Roster<Id, Seen> {
    pub fn new(members: Vec<Id>) -> Self {
        let present = FixedBitSet::with_capacity(members.len());
        Self { members, present, count: 0, seen: Seen::default(), is_touched: false }
    }

    /// Adds an absent member, and gives its seat.
    pub fn enrol(&mut self, member: Id) -> u32 {
        self.members.push(member);
        self.present.grow(self.members.len());
        self.members.len() as u32 - 1
    }

    /// Says whether it is the first. Nobody kept `seen` up to date before that.
    #[inline]
    pub fn arrive(&mut self, seat: u32) -> bool {
        self.present.insert(seat as usize);
        self.count += 1;
        self.count == 1
    }

    /// Says whether it was the last.
    #[inline]
    pub fn depart(&mut self, seat: u32) -> bool {
        self.present.remove(seat as usize);
        self.count -= 1;
        self.count == 0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// Says whether anyone is present and this is the first touch since the last look.
    #[inline]
    pub fn touch(&mut self) -> bool {
        let is_news = self.count > 0 && !self.is_touched;
        self.is_touched |= is_news;
        is_news
    }

    /// Records the present state, and gives the one last seen.
    #[inline]
    pub fn look(&mut self, state: Seen) -> Seen {
        self.is_touched = false;
        std::mem::replace(&mut self.seen, state)
    }

    #[inline]
    pub fn present(&self) -> impl Iterator<Item = Id> {
        self.present_in(0..self.members.len())
    }

    #[inline]
    pub fn present_in(&self, seats: Range<usize>) -> impl Iterator<Item = Id> {
        let later = self.present.ones().skip_while(move |&seat| seat < seats.start);
        later.take_while(move |&seat| seat < seats.end).map(|seat| self.members[seat])
    }
}
