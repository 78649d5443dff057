//! The model of `sites/mmc.yaml` with no scheduler: on simcore, and as a bare loop.
//!
//! Each keeps only the mean wait, and draws by the ziggurat method from a fast generator. The
//! yardstick is simcore at its leanest, which is with arrivals kept out of its heap.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::binary_heap::PeekMut;
use std::collections::{BinaryHeap, VecDeque};
use std::rc::Rc;

use rand::SeedableRng;
use rand_distr::{Distribution, Exp1};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde::Serialize;
use serde_json::{Value, json};
use simcore::{Event, EventHandler, Simulation, SimulationContext};

const SERVERS: usize = 64;
const MEAN_GAP_SECS: f64 = 3600.0 / 3456.0;
const MEAN_SERVICE_SECS: f64 = 60.0;
const DURATION_SECS: f64 = 120.0 * 86_400.0;

struct Station {
    random: Xoshiro256PlusPlus,
    busy: usize,
    waiting_since: VecDeque<f64>,
    jobs: u64,
    total_wait_secs: f64,
}

impl Station {
    fn new() -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(1);
        Self { random, busy: 0, waiting_since: VecDeque::new(), jobs: 0, total_wait_secs: 0.0 }
    }

    fn draw(&mut self, mean_secs: f64) -> f64 {
        let unit: f64 = Exp1.sample(&mut self.random);
        unit * mean_secs
    }

    /// The service time of the job, if it starts.
    fn arrive(&mut self, now: f64) -> Option<f64> {
        self.jobs += 1;
        if self.busy == SERVERS {
            self.waiting_since.push_back(now);
            return None;
        }
        self.busy += 1;
        Some(self.draw(MEAN_SERVICE_SECS))
    }

    /// The service time of the job that takes the free server, if one does.
    fn depart(&mut self, now: f64) -> Option<f64> {
        let Some(since) = self.waiting_since.pop_front() else {
            self.busy -= 1;
            return None;
        };
        self.total_wait_secs += now - since;
        Some(self.draw(MEAN_SERVICE_SECS))
    }

    fn summary(&self) -> Value {
        let mean = self.total_wait_secs / self.jobs as f64;
        json!({"jobs": {"created": self.jobs}, "wait": {"mean": mean}})
    }
}

/// Events of no size cost simcore no allocation.
#[derive(Clone, Serialize)]
struct Arrival;

#[derive(Clone, Serialize)]
struct Departure;

struct Component(Station, SimulationContext);

impl EventHandler for Component {
    fn on(&mut self, event: Event) {
        let Self(station, context) = self;
        let service = if event.data.is::<Arrival>() {
            let gap = station.draw(MEAN_GAP_SECS);
            if event.time + gap < DURATION_SECS {
                // Ordered events bypass simcore's heap.
                context.emit_ordered_self(Arrival, gap);
            }
            station.arrive(event.time)
        } else {
            station.depart(event.time)
        };
        if let Some(service) = service {
            context.emit_self(Departure, service);
        }
    }
}

pub fn on_simcore() -> Value {
    let mut simulation = Simulation::new(1);
    let context = simulation.create_context("station");
    context.emit_ordered_self(Arrival, 0.0);
    let component = Rc::new(RefCell::new(Component(Station::new(), context)));
    simulation.add_handler("station", component.clone());
    simulation.step_until_no_events();
    component.borrow().0.summary()
}

pub fn bare_loop() -> Value {
    // The bits of a positive float sort as the float does.
    let due = |secs: f64| Reverse(secs.to_bits());
    let mut ends = BinaryHeap::<Reverse<u64>>::new();
    let (mut station, mut next_arrival) = (Station::new(), 0.0);
    while next_arrival < DURATION_SECS {
        while let Some(mut first) = ends.peek_mut().filter(|first| **first >= due(next_arrival)) {
            let now = f64::from_bits(first.0);
            match station.depart(now) {
                Some(service) => *first = due(now + service),
                None => _ = PeekMut::pop(first),
            }
        }
        ends.extend(station.arrive(next_arrival).map(|service| due(next_arrival + service)));
        next_arrival += station.draw(MEAN_GAP_SECS);
    }
    station.summary()
}
