//! Poisson streams, merged in time order.

use prefetch_index::prefetch_index;
use rand::Rng;
use rand_distr::{Distribution, Exp1};

use super::Firing;
use super::key::{self, Key, Label, Random};
use super::rhythm::RhythmClock;
use crate::agenda::Agenda;
use crate::model::{Catalog, Model, ShapeId, Time};

#[repr(align(64))]
struct Stream<'m> {
    shape: ShapeId,
    burst: u32,
    mean_gap_secs: f64,
    rhythm: Option<Box<RhythmClock<'m>>>,
    random: Random,
}

pub(super) struct Streams<'m> {
    streams: Vec<Stream<'m>>,
    next: Agenda,
    end: Time,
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
            Stream {
                shape,
                burst: arrivals.burst,
                mean_gap_secs: Time::HOUR.secs() / arrivals.per_hour,
                rhythm: rhythm.map(|rhythm| Box::new(RhythmClock::new(rhythm, model.start, end))),
                random: key::stream(model.seed, replication, "arrivals", source),
            }
        });
        let mut merged =
            Self { streams: streams.collect(), next: Agenda::new(model.arrivals.len()), end };
        for (seat, arrivals) in model.arrivals.iter().enumerate() {
            if arrivals.per_hour > 0.0 {
                merged.draw_next(seat, Time::ZERO);
            }
        }
        merged
    }

    #[inline]
    pub fn next_at(&self) -> Time {
        self.next.next_at()
    }

    #[inline]
    pub fn upcoming(&self) -> usize {
        self.next.upcoming()
    }

    #[inline(always)]
    pub fn take(&mut self) -> Firing {
        let (now, seat) = (self.next_at(), self.next.due());
        let stream = &mut self.streams[seat];
        let key = Key(stream.random.next_u64());
        let firing = Firing { count: stream.burst, ..Firing::single(stream.shape, key) };
        self.draw_next(seat, now);
        prefetch_index(&self.streams, self.upcoming());
        firing
    }

    #[inline(always)]
    fn draw_next(&mut self, seat: usize, now: Time) {
        let stream = &mut self.streams[seat];
        let gap: f64 = Exp1.sample(&mut stream.random);
        let gap_secs = gap * stream.mean_gap_secs;
        let at = match &mut stream.rhythm {
            None => now + Time::from_secs_f64(gap_secs),
            Some(clock) => clock.after(now, gap_secs),
        };
        if at < self.end { self.next.set(seat, at, now) } else { self.next.clear(seat) }
    }
}
