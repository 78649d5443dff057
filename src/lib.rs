//! A discrete-event simulator of the job scheduler in AWX, Red Hat AAP and Astra Automation.
//!
//! A [`scenario::Source`] resolves to a [`model::Model`], which a [`study::Simulation`] runs. The
//! result is a [`stats::Sample`], or whatever your own [`engine::Observer`] makes of the events.
//!
//! ```
//! use forkcast::engine::{Observer, Record};
//! use forkcast::model::{Figure, Time};
//! use forkcast::scenario::{Override, Source};
//! use forkcast::stats::Detail;
//! use forkcast::study::Simulation;
//!
//! let site = Source::from_text("site", "
//!     instances: [{hostname: exec, capacity: 6}]
//!     job_templates: [{name: deploy, duration: 1m, allow_simultaneous: true}]
//!     launches: [{at: 0, template: deploy}, {at: 0, template: deploy}, {at: 0, template: deploy}]
//! ")?;
//! let two_nodes = site.with(&[Override::new("instances.exec.count", 2)])?;
//! let simulation = Simulation::new(two_nodes.resolve()?.model)?;
//!
//! let sample = simulation.run(Detail::Brief)?;
//! assert_eq!(sample.overall().value(Figure::WaitMean), Some(20.0));
//!
//! struct Waits(Vec<Time>);
//!
//! impl Observer for Waits {
//!     fn finished(&mut self, record: &Record) {
//!         self.0.extend(record.wait());
//!     }
//! }
//!
//! let mut waits = Waits(vec![]);
//! simulation.observe(0, &mut waits)?;
//! assert_eq!(waits.0, [Time::ZERO, Time::ZERO, Time::MINUTE]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The API is what these pages show. Hidden items serve the command line, and may change.

#![warn(missing_docs)]

#[doc(hidden)]
pub mod cli;
pub mod engine;
#[doc(hidden)]
pub mod import;
pub mod model;
#[doc(hidden)]
pub mod report;
pub mod scenario;
pub mod stats;
pub mod study;
pub mod workload;
