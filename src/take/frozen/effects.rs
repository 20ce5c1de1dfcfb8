//! The takes of a shot's effects, which are frozen in the same file as its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{FrozenError, FrozenTake, blame};
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::effects::Timing;
use crate::scene::frozen::Frozen;
use crate::scene::{Frame, Scene};

/// Each with the scene that it was made from. They are found by what is simulated, so an effect may be renamed, placed
/// anew or given notes. One that is changed within its frozen frames is simulated, like a new one.
#[derive(Default)]
pub struct FrozenEffects(Vec<(Scene, Arc<FrozenTake>)>);

impl FrozenEffects {
    /// The shot's own, and that of each scene that was frozen before it became one of its effects.
    pub fn stores(shot: &Scene) -> impl Iterator<Item = &Frozen> {
        shot.frozen.iter().chain(shot.effects.values().flat_map(|effect| &effect.frozen))
    }

    pub fn open(shot: &Scene) -> Result<Self, FrozenError> {
        let mut all = Vec::new();
        for frozen in Self::stores(shot) {
            match FrozenTake::effects_in(frozen) {
                Ok(effects) => all.extend(effects),
                Err(flaw) if shot.frozen.as_ref() == Some(frozen) => return Err(blame(frozen, flaw)),
                // It is of no concern until its effect is played, and is reported then.
                Err(_) => {}
            }
        }
        Ok(Self(all))
    }

    /// The one that was frozen with the shot, or else the effect's own.
    pub fn take_of(&self, effect: &Scene) -> Result<Option<Arc<FrozenTake>>, FrozenError> {
        let fitting = self.0.iter().filter(|(approved, take)| fits(approved, effect, take.through()));
        match fitting.max_by_key(|(_, take)| take.through()) {
            Some((_, take)) => Ok(Some(take.clone())),
            None => FrozenTake::open(effect),
        }
    }

    pub fn takes(&self) -> impl Iterator<Item = &Arc<FrozenTake>> {
        self.0.iter().map(|(_, take)| take)
    }
}

fn fits(approved: &Scene, effect: &Scene, through: Frame) -> bool {
    approved.world.seed == effect.world.seed && first_invalidated(approved, effect).is_none_or(|first| first > through)
}

/// The take of an effect, and the last of its frames that is ever shown.
pub(super) struct Reach {
    pub name: String,
    pub effect: Arc<Scene>,
    pub last: Frame,
}

/// Each take that is played by an effect which has begun by `through`.
pub(super) fn played(shot: &Scene, through: Frame) -> Vec<Reach> {
    let (mut reaches, mut takes) = (BTreeMap::new(), Vec::<Reach>::new());
    add_reaches(shot, shot, through, &mut reaches);
    for reach in reaches.into_values() {
        let is_same = |known: &Scene| known.frozen == reach.effect.frozen && fits(known, &reach.effect, Frame::MAX);
        match takes.iter_mut().find(|known| is_same(&known.effect)) {
            Some(known) => known.last = known.last.max(reach.last),
            None => takes.push(reach),
        }
    }
    takes
}

/// By an effect's name and the seed that it is placed with.
type Reaches = BTreeMap<(String, u32), Reach>;

fn add_reaches(shot: &Scene, holder: &Scene, through: Frame, reaches: &mut Reaches) {
    for element in holder.elements.iter().filter(|element| !element.common.muted) {
        let Some((placed, effect)) = element.effect().and_then(|it| Some((it, shot.effects.get(&it.of)?))) else {
            continue;
        };
        let timing = Timing::new(element, effect, holder.canvas.fps);
        let Some(timing) = timing.filter(|timing| timing.span[0] <= through) else { continue };
        // What runs over the end of a loop comes round.
        let end = if holder.export.looped { timing.span[1] } else { timing.span[1].min(holder.canvas.frames) };
        let shown = match timing.cycles || timing.retime.is_some() {
            true => timing.frames[1],
            false => timing.within_frames(timing.run_on(f64::from(end + 1))).ceil() as Frame,
        };
        let (effect, last) = (effect.reseeded(placed.seed), *effect.take_span([1, shown]).end());
        add_reaches(shot, &effect, last, reaches);
        let name = placed.of.clone();
        let reach = reaches.entry((name.clone(), placed.seed)).or_insert(Reach { name, effect, last });
        reach.last = reach.last.max(last);
    }
}
