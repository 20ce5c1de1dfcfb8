//! Fetches the records of the effects that are on at one moment.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::ends;
use super::moments::{Moment, ends_of, room_left, shown};
use super::playing::{Instant, Placement, Playing};
use crate::evaluated::Evaluated;
use crate::render::corrections::frames;
use crate::render::notes::{Records, close_loop};
use crate::scene::effects::MAX_PLACEMENTS;
use crate::scene::frames::Frames;
use crate::scene::kinds::effect::PlacedEffect;
use crate::scene::{Frame, Scene};
use crate::take::cycle::{self, Cycle, LoopTooLarge};
use crate::take::effects::{EffectTake, EffectTakes};
use crate::take::fork::Stopped;
use crate::take::record::Record;

type Interrupted<'a> = &'a (dyn Fn() -> bool + Sync);

#[derive(Debug, thiserror::Error)]
pub enum EffectError {
    #[error("the simulation was cancelled")]
    Cancelled,
    #[error("in the effect {name:?}, {cause}")]
    Failed { name: String, cause: String },
    #[error(
        "over {MAX_PLACEMENTS} placed effects are on at once, counting each that comes round a loop; that is the limit"
    )]
    TooMany,
}

/// Refuses, without simulating, what [`Player::play`] would find too many at any of `times` in the take of `shot`.
/// `looped` has the frames of its output, if those are closed into a loop.
///
/// Validation counts each placement once, but the laps of loops multiply them.
pub fn check_count(
    shot: &Scene,
    mut times: impl Iterator<Item = f64>,
    looped: Option<&Frames>,
) -> Result<(), EffectError> {
    let lap = looped.map(|frames| ends_of(shot, frames));
    let has_laps = lap.is_some() || shot.effects.values().any(|effect| effect.export.looped);
    match has_laps && times.any(|time| room_left(shot, shot, time, lap, MAX_PLACEMENTS).is_none()) {
        true => Err(EffectError::TooMany),
        false => Ok(()),
    }
}

/// Why an effect stops short, before it is known by name.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    Stopped(#[from] Stopped),
    #[error(transparent)]
    Loop(#[from] LoopTooLarge),
}

impl Failure {
    fn of(self, name: &str) -> EffectError {
        match self {
            Self::Stopped(Stopped::Cancelled) => EffectError::Cancelled,
            Self::Stopped(Stopped::Failed(_)) | Self::Loop(_) => {
                EffectError::Failed { name: name.into(), cause: self.to_string() }
            }
        }
    }
}

/// Plays the effects of one shot.
pub struct Player {
    shot: Arc<Scene>,
    takes: EffectTakes,
    /// By their names and seeds.
    played: Mutex<BTreeMap<(String, u32), Arc<Played>>>,
}

/// An effect with one seed.
pub struct Played {
    pub name: String,
    pub seed: u32,
    /// With the effects that it places. While it lives, its frames share the weights of its skins.
    pub scene: Evaluated,
    take: EffectTake,
    furthest: AtomicI32,
    /// By the first and last frame of its output.
    loops: Mutex<BTreeMap<[Frame; 2], Loop>>,
}

#[derive(Clone)]
struct Loop {
    cycle: Arc<Cycle>,
    /// With its keys eased to close.
    scene: Arc<Scene>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Player {
    pub fn new(shot: Arc<Scene>, takes: &EffectTakes) -> Self {
        Self { shot, takes: takes.clone(), played: Mutex::default() }
    }

    /// What is on at `time` in the take of `holder`, which is the shot or one of its effects. `lap` has the first frame
    /// of its loop, and the one after its last. It simulates on this thread whatever is lacking.
    pub fn play(
        &self,
        holder: &Scene,
        time: f64,
        lap: Option<[Frame; 2]>,
        interrupted: Interrupted,
    ) -> Result<Playing, EffectError> {
        let (mut instants, mut count) = (BTreeMap::new(), 0);
        for (index, placed, moment) in shown(&self.shot, holder, time, lap) {
            // Like copies that are at the same moment share a drawing too.
            let key = (&placed.of, placed.seed, moment.own.to_bits(), moment.looped);
            let (instant, placements) = match instants.entry(key) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert((self.instant(placed, moment, interrupted)?, Vec::new())),
            };
            placements.push(Placement { index, keyed: moment.keyed });
            count += 1 + instant.inner.count;
            if count > MAX_PLACEMENTS {
                return Err(EffectError::TooMany);
            }
        }
        Ok(Playing { instants: instants.into_values().collect(), count })
    }

    /// Those that have been on so far, in the order of their names.
    pub fn played(&self) -> Vec<Arc<Played>> {
        lock(&self.played).values().cloned().collect()
    }

    fn instant(&self, placed: &PlacedEffect, moment: Moment, interrupted: Interrupted) -> Result<Instant, EffectError> {
        let effect = self.effect(placed).map_err(|failure| failure.of(&placed.of))?;
        let time = effect.scene.take_time_at(moment.own);
        let fetched = effect.records(time, moment.looped, interrupted);
        let (scene, records) = fetched.map_err(|failure| failure.of(&placed.of))?;
        let inner = self.play(&scene, time, records.lap(), interrupted)?;
        Ok(Instant { scene, time, records, inner })
    }

    fn effect(&self, PlacedEffect { of, seed, .. }: &PlacedEffect) -> Result<Arc<Played>, Failure> {
        let key = (of.clone(), *seed);
        if let Some(known) = lock(&self.played).get(&key) {
            return Ok(known.clone());
        }
        let effect = self.shot.effects.get(of).expect("one that has a timing is in the shot").reseeded(*seed);
        let take = self.takes.take_of(&self.shot, &effect).map_err(|error| Stopped::Failed(error.into()))?;
        let scene = Scene { effects: self.shot.effects_within(&effect), ..Scene::clone(&effect) };
        let (name, scene, furthest) = (of.clone(), Evaluated::new(scene), AtomicI32::new(Frame::MIN));
        let played = Played { name, seed: *seed, scene, take, furthest, loops: Mutex::default() };
        Ok(lock(&self.played).entry(key).or_insert(Arc::new(played)).clone())
    }
}

impl Played {
    pub fn is_frozen(&self) -> bool {
        self.take.is_frozen()
    }

    /// The last frame of its take that has been shown.
    pub fn furthest(&self) -> Frame {
        self.furthest.load(Ordering::Relaxed)
    }

    /// As it was simulated.
    pub fn record(&self, frame: Frame, interrupted: Interrupted) -> Result<Arc<Record>, EffectError> {
        self.take.record(frame, interrupted).map_err(|stopped| Failure::from(stopped).of(&self.name))
    }

    /// The ends of each loop that has been made of its take.
    pub fn laps(&self) -> Vec<[Frame; 2]> {
        lock(&self.loops).values().map(|closed| closed.cycle.ends()).collect()
    }

    /// The scene and the records that `time` in its take is drawn from.
    fn records(
        &self,
        time: f64,
        looped: Option<[Frame; 2]>,
        interrupted: Interrupted,
    ) -> Result<(Arc<Scene>, Records), Failure> {
        self.furthest.fetch_max(time.ceil() as Frame, Ordering::Relaxed);
        let closed = looped.map(|frames| self.closed(frames, interrupted)).transpose()?;
        let (scene, mut records) = match closed {
            Some(Loop { cycle, scene }) => (scene, Records::looped(&cycle)),
            None => {
                let records = frames(&self.scene, time).into_iter().map(|frame| self.take.record(frame, interrupted));
                (self.scene.original().clone(), Records::Take(records.collect::<Result<_, _>>()?))
            }
        };
        ends::wear(&mut records, &scene, time);
        Ok((scene, records))
    }

    fn closed(&self, frames @ [first, last]: [Frame; 2], interrupted: Interrupted) -> Result<Loop, Failure> {
        if let Some(known) = lock(&self.loops).get(&frames) {
            return Ok(known.clone());
        }
        let (scene, output) = (self.scene.original(), &Frames::between(first, last));
        let record = |frame| Ok::<_, Failure>(self.take.record(frame, interrupted)?);
        let cycle = self.take.cycle(scene.lap(output), || close_loop(scene, output, record))?;
        let scene = cycle::eased(scene, cycle.ends()).map_or_else(|| scene.clone(), Arc::new);
        Ok(lock(&self.loops).entry(frames).or_insert(Loop { cycle, scene }).clone())
    }
}
