//! Poisson streams, merged in time order.
//!
//! Arrivals are drawn a stretch of time ahead, stream by stream, and then sorted. That costs the
//! same for each however many streams there are.

use rand::Rng;
use rand_distr::{Distribution, Exp1};

use super::Firing;
use super::key::{self, Key, Label, Random};
use super::outcome::{Odds, Outcome};
use super::rhythm::RhythmClock;
use crate::model::{Arrivals, Catalog, Model, ShapeId, Time};

/// A stretch is as long as this many arrivals take at the busiest, so that few visits are in vain.
const ARRIVALS_A_STREAM: usize = 4;
const LEAST_ARRIVALS: usize = 512;

#[derive(Clone, Copy)]
struct Arrival {
    at: Time,
    key: Key,
    duration: Time,
    shape: ShapeId,
    fails: bool,
}

impl Arrival {
    const NEVER: Self = Self {
        at: Time::NEVER,
        key: Key(0),
        duration: Time::ZERO,
        shape: ShapeId::from_raw_unchecked(0),
        fails: false,
    };
}

struct Stream<'m> {
    next_at: Time,
    shape: ShapeId,
    odds: Odds<'m>,
    burst: u32,
    mean_gap_secs: f64,
    rhythm: Option<Box<RhythmClock<'m>>>,
    random: Random,
}

impl Stream<'_> {
    #[inline(always)]
    fn after(&mut self, now: Time, random: &mut Random) -> Time {
        let gap: f64 = Exp1.sample(random);
        let gap_secs = gap * self.mean_gap_secs;
        match &mut self.rhythm {
            None => now + Time::from_secs_f64(gap_secs),
            Some(clock) => clock.after(now, gap_secs),
        }
    }

    #[inline(always)]
    fn arrival(&self, at: Time, key: Key) -> Arrival {
        let Outcome { duration, fails } = self.odds.outcome(key, None);
        Arrival { at, key, duration, shape: self.shape, fails }
    }

    #[inline(never)]
    fn draw_burst(&self, at: Time, first: Key, drawn: &mut Vec<Arrival>) {
        let burst = first.child(Label::of("burst"));
        drawn.extend((1..self.burst).map(|copy| self.arrival(at, burst.child(Label::nth(copy)))));
    }

    fn draw_until(&mut self, until: Time, drawn: &mut Vec<Arrival>) {
        // A copy stays in registers.
        let (mut at, mut random) = (self.next_at, self.random.clone());
        while at < until {
            let first = Key(random.next_u64());
            drawn.push(self.arrival(at, first));
            if self.burst > 1 {
                self.draw_burst(at, first, drawn);
            }
            at = self.after(at, &mut random);
        }
        (self.next_at, self.random) = (at, random);
    }
}

pub(super) struct Streams<'m> {
    streams: Vec<Stream<'m>>,
    end: Time,
    stretch: Time,
    /// The earliest arrival that has not been drawn.
    undrawn_at: Time,
    /// In order of time, then of stream.
    drawn: Vec<Arrival>,
    taken: usize,
    next: Arrival,
}

impl<'m> Streams<'m> {
    pub fn new(model: &'m Model, catalog: &Catalog, replication: u64) -> Self {
        let end = model.duration.unwrap_or(Time::ZERO);
        let mut listed_before = vec![0; model.templates.len()];
        let streams = model.arrivals.iter().zip(&catalog.arrivals).map(|(arrivals, &shape)| {
            let template = arrivals.request.template;
            listed_before[template.index()] += 1;
            let source = Label::of(&model.templates[template].name)
                .and(Label::nth(listed_before[template.index()]));
            let rhythm = arrivals.rhythm.as_deref();
            let mut random = key::stream(model.seed, replication, "arrivals", source);
            let mut stream = Stream {
                next_at: Time::NEVER,
                shape,
                odds: Odds::of(model, &catalog.shapes[shape]),
                burst: arrivals.burst,
                mean_gap_secs: Time::HOUR.secs() / arrivals.per_hour,
                rhythm: rhythm.map(|rhythm| Box::new(RhythmClock::new(rhythm, model.start, end))),
                random: random.clone(),
            };
            if arrivals.per_hour > 0.0 {
                stream.next_at = stream.after(Time::ZERO, &mut random);
            }
            Stream { random, ..stream }
        });
        let streams: Vec<_> = streams.collect();
        let wanted = (ARRIVALS_A_STREAM * streams.len()).max(LEAST_ARRIVALS);
        let most_an_hour: f64 = model.arrivals.iter().map(Arrivals::most_an_hour).sum();
        let mut merged = Self {
            end,
            stretch: Time::HOUR.scaled(wanted as f64 / most_an_hour).max(Time::from_micros(1)),
            undrawn_at: streams.iter().map(|stream| stream.next_at).min().unwrap_or(Time::NEVER),
            streams,
            drawn: vec![],
            taken: 0,
            next: Arrival::NEVER,
        };
        merged.take();
        merged
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next.at
    }

    #[inline]
    pub fn upcoming(&self) -> ShapeId {
        self.next.shape
    }

    #[inline(always)]
    pub fn take(&mut self) -> Firing {
        let Arrival { key, duration, shape, fails, .. } = self.next;
        if self.taken == self.drawn.len() {
            self.draw_stretch();
        }
        self.next = self.drawn[self.taken];
        self.taken += 1;
        Firing { shape, key, outcome: Outcome { duration, fails }, script: None, schedule: None }
    }

    #[inline(never)]
    fn draw_stretch(&mut self) {
        let from = std::mem::replace(&mut self.undrawn_at, Time::NEVER);
        let until = (from + self.stretch).min(self.end);
        self.drawn.clear();
        self.taken = 0;
        if from >= until {
            return self.drawn.push(Arrival::NEVER);
        }
        for stream in &mut self.streams {
            stream.draw_until(until, &mut self.drawn);
            self.undrawn_at = self.undrawn_at.min(stream.next_at);
        }
        sort(&mut self.drawn, from, until);
    }
}

/// Random times spread evenly, so their leading bits leave little to compare.
fn sort(arrivals: &mut [Arrival], from: Time, until: Time) {
    if arrivals.is_sorted_by_key(|arrival| arrival.at) {
        return;
    }
    let shift = ((until - from).micros().ilog2() + 1).saturating_sub(u16::BITS);
    let leading_bits = |arrival: &Arrival| ((arrival.at - from).micros() >> shift) as u16;
    radsort::sort_by_key(arrivals, leading_bits);
    for close in arrivals.chunk_by_mut(|one, next| leading_bits(one) == leading_bits(next)) {
        close.sort_by_key(|arrival| arrival.at);
    }
}
