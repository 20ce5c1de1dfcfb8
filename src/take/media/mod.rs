//! The media: the things that are simulated, each with a solver of its own.
//!
//! Stepping, checkpoints, records, in-betweens, loops, freezing and dumps all come from the one list below.

mod cloth;
mod floats;
mod gas;
mod impacts;
mod liquid;
mod medium;
mod particle_systems;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::TakeError;
use super::between::Tween;
use super::cycle::{Lap, Looper};
use super::impact::Impact;
use super::record::Particle;
use crate::scene::{Frame, Scene};
use crate::stage::Stage;
use crate::stage::evaluator::{StageEvaluator, StepLimits};
pub use liquid::LiquidSnapshot;
pub use medium::{Medium, Snapshot, StepContext, Table};

/// A part of a record whose liquid has other `particles`.
macro_rules! with_particles {
    (liquid, $part:expr, $particles:expr) => {
        $part.with_particles($particles)
    };
    ($other:ident, $part:expr, $particles:expr) => {
        $part.clone()
    };
}

/// A record has a part for each medium, and the impacts that are found in those.
macro_rules! record {
    ($($name:ident: $part:ty,)*) => {
        /// One frame of a take, as the looks and exports read it.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Record {
            pub frame: Frame,
            $(pub $name: $part,)*
        }

        impl Record {
            /// The same frame with other liquid.
            pub fn with_particles(&self, particles: Vec<Particle>) -> Self {
                Self { frame: self.frame, $($name: with_particles!($name, self.$name, particles),)* }
            }
        }

        /// A record as a frozen take stores it.
        #[derive(Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct StoredRecord {
            $(pub $name: <$part as Snapshot>::Stored,)*
        }

        pub struct Loopers {
            $($name: <$part as Snapshot>::Looper,)*
        }

        /// Each of these is the `Snapshot` method of the same name, for every part.
        impl Record {
            pub fn tables() -> impl Iterator<Item = &'static Table> {
                [$(<$part>::TABLES,)*].into_iter().flatten()
            }

            pub(super) fn between(ends: [&Self; 2], span: Tween, scene: &Scene) -> Self {
                Self { frame: ends[0].frame, $($name: Snapshot::between(ends, span, scene),)* }
            }

            pub(super) fn store(&self) -> StoredRecord {
                StoredRecord { $($name: self.$name.store(),)* }
            }

            pub(super) fn restore(frame: Frame, stored: StoredRecord) -> Option<Self> {
                Some(Self { frame, $($name: Snapshot::restore(stored.$name)?,)* })
            }

            pub fn population(&self) -> usize {
                0 $(+ self.$name.population())*
            }

            pub fn bytes(&self) -> usize {
                0 $(+ Snapshot::bytes(&self.$name))*
            }
        }

        /// Each of these is the `Looper` method of the same name, for every part.
        impl Loopers {
            pub fn new(lap: &Lap) -> Self {
                Self { $($name: Looper::new(lap),)* }
            }

            pub fn follow(&mut self, time: usize, record: &Record) {
                $(self.$name.follow(time, record);)*
            }

            pub fn is_pending(&self) -> bool {
                $(self.$name.is_pending())||*
            }

            pub fn size(&self) -> usize {
                0 $(+ self.$name.size())*
            }

            pub fn close(self, lap: &Lap) -> Vec<Record> {
                $(let mut $name = self.$name.close(lap).into_iter();)*
                (lap.first..).map_while(|frame| Some(Record { frame, $($name: $name.next()?,)* })).collect()
            }
        }
    };
}

macro_rules! media {
    ($($name:ident: $medium:ty,)*) => {
        /// Every medium, as it is being simulated.
        pub struct Media {
            $(pub $name: $medium,)*
        }

        /// All that one frame hands to the next. A frozen take stores each under its name.
        #[derive(Clone, Default, Serialize, Deserialize)]
        #[serde(default)]
        pub struct States {
            $(pub $name: Arc<<$medium as Medium>::State>,)*
        }

        /// Each of these is the `Medium` method of the same name, for every medium in turn.
        impl Media {
            pub fn resume(states: &States, evaluator: &StageEvaluator) -> Self {
                Self { $($name: <$medium as Medium>::resume(Clone::clone(&*states.$name), evaluator),)* }
            }

            pub fn states(&self) -> States {
                States { $($name: Arc::new(self.$name.state().clone()),)* }
            }

            pub fn spawn(&mut self, now: &mut StepContext) -> Result<(), TakeError> {
                $(<$medium as Medium>::spawn(self, now)?;)*
                Ok(())
            }

            pub fn holders(&self) -> Vec<u64> {
                [$(self.$name.holders(),)*].concat()
            }

            pub fn begin_frame(&mut self, now: &StepContext) {
                $(self.$name.begin_frame(now);)*
            }

            pub fn sub_steps(&self, limits: &StepLimits, evaluator: &StageEvaluator) -> f64 {
                limits.least_steps$(.max(self.$name.sub_steps(limits, evaluator)))*
            }

            pub fn sub_step(&mut self, stage: &mut Stage, now: &mut StepContext) -> Result<(), TakeError> {
                $(self.$name.enter(stage, now);)*
                $(<$medium as Medium>::sub_step(self, stage, now)?;)*
                Ok(())
            }

            pub fn end_frame(&mut self, stage: &Stage, now: &mut StepContext) -> Result<(), TakeError> {
                $(<$medium as Medium>::end_frame(self, stage, now)?;)*
                Ok(())
            }

            /// It has yet to be completed by an `impact::Finder`.
            pub fn record(&self, frame: Frame, evaluator: &StageEvaluator) -> Record {
                Record { frame, impacts: Vec::new(), $($name: self.$name.snapshot(frame, evaluator),)* }
            }
        }

        impl States {
            pub fn bytes(&self) -> usize {
                0 $(+ <$medium as Medium>::bytes(&self.$name))*
            }
        }

        record! {
            $($name: <$medium as Medium>::Snapshot,)*
            impacts: Vec<Impact>,
        }
    };
}

// In the order in which they spawn and step: each can see what those above it have just done.
media! {
    floats: floats::FloatMedium,
    liquid: liquid::LiquidMedium,
    gas: gas::GasMedium,
    particle_systems: particle_systems::ParticleMedium,
    cloth: cloth::ClothMedium,
}
