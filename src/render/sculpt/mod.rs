//! Sculpts: corrections that displace what is drawn, with no new simulation.
//!
//! On its own frame a sculpt gives each thing that it holds a motion, which that thing carries through the frames either
//! side. `cast` lists what can be held, `stack` applies the sculpts in order, and `track` eases and blends their motions.
//! `liquid` and `splash` then tell the looks, which find outlines, tones and highlights afresh. Smoke and fire have
//! their own way, in `gas`.
//!
//! `shapes` lists what the pen can point at, and `picking` makes a sculpt of a gesture.

mod cast;
mod edge;
mod gas;
mod grab;
mod holding;
mod horn;
pub(super) mod lines;
mod liquid;
mod picking;
mod poses;
mod push;
mod redrawing;
mod shapes;
mod splash;
mod stack;
mod stale;
mod strain;
mod track;

use std::borrow::Cow;
use std::sync::Arc;

use kurbo::Point;

use super::Records;
use super::corrections::sculpts_on;
use super::splashes::Instant;
use crate::look::corrected::{LiquidWarp, Sculpted, SplashWarp};
use crate::look::corrected_gas::Bends;
use crate::scene::notes::sculpt::{Holds, Sculpt, SculptKind};
use crate::scene::{Frame, Material, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;
use cast::{Keys, narrow, widen};
use gas::Gases;
pub(super) use gas::in_front;
use grab::Grab;
pub use shapes::Shapes;
use stack::Stack;
pub use stale::is_stale;

/// Every sculpt that acts on the scene's drawings, in order. Those that finish its poses come first.
pub fn all(scene: &Scene) -> Vec<Cow<'_, Sculpt>> {
    poses::edges(scene).into_iter().map(Cow::Owned).chain(scene.notes.sculpts.iter().map(Cow::Borrowed)).collect()
}

/// Where a grab puts the point that it took hold of. For any other sculpt, the middle of its line.
pub fn handle(sculpt: &Sculpt) -> Point {
    let point = sculpt.place();
    Grab::of(sculpt).map_or(point, |grab| point + grab.moved(point, 1.0, 1.0).by)
}

/// What the looks need to draw the sculpts at `instant`. The markers, particles and cloth of `now` are moved where they are.
pub(super) fn apply(scene: &Scene, instant: Instant, records: &Records, now: &mut Arc<Record>) -> Sculpted {
    let sculpts = sculpts_on(scene, instant, &[]);
    if sculpts.is_empty() {
        return Sculpted::default();
    }
    let (keys, splashes) = (Keys::new(scene, instant), splashes(scene, &sculpts, records, instant.time, now));
    let own = in_the_take(sculpts);
    if own.iter().all(|sculpt| sculpt.correction.weight(instant.time) == 0.0) {
        return Sculpted { splashes, ..Sculpted::default() };
    }
    let mut bends = Bends::default();
    if scene.materials.iter().any(Material::is_gas) {
        (Arc::make_mut(now).gas.markers, bends) = Gases::new(scene, records, instant, now, &own).finish();
    }
    let stack = Stack::new(scene, records, instant, now, own, &[]);
    if now.particle_systems.count() > 0 || !now.cloth.drapes.is_empty() {
        move_sketches(&stack, keys, instant.time, Arc::make_mut(now));
    }
    let liquid = liquid::Liquid::new(stack, keys, now, scene.materials.len());
    Sculpted { liquid: liquid.map(|liquid| Arc::new(liquid) as Arc<dyn LiquidWarp>), splashes, gas: bends }
}

fn splashes(
    scene: &Scene,
    sculpts: &[(Sculpt, Frame)],
    records: &Records,
    time: f64,
    now: &Record,
) -> Vec<(Impact, Arc<dyn SplashWarp>)> {
    let warp = |index: usize| {
        let splash = splash::Splash::new(scene, sculpts, records, time, &now.impacts, index)?;
        Some((now.impacts[index], Arc::new(splash) as Arc<dyn SplashWarp>))
    };
    (0..now.impacts.len()).filter_map(warp).collect()
}

/// Those that hold what is simulated. An edge eases no further than the frame of an earlier one in the same place, which
/// must keep its line.
fn in_the_take(sculpts: Vec<(Sculpt, Frame)>) -> Vec<Sculpt> {
    let mut own: Vec<Sculpt> = Vec::new();
    let area = |sculpt: &Sculpt| {
        sculpt.path.as_ref().filter(|_| sculpt.kind == SculptKind::Edge).map(|path| path.bounds().inset(sculpt.radius))
    };
    for (mut sculpt, _) in sculpts.into_iter().filter(|it| !matches!(it.0.holds, Holds::Splash(_))) {
        for earlier in &own {
            let gap = earlier.correction.frame - sculpt.correction.frame;
            if gap != 0 && area(earlier).zip(area(&sculpt)).is_some_and(|(one, other)| one.overlaps(other)) {
                let ease = if gap < 0 { &mut sculpt.correction.before } else { &mut sculpt.correction.after };
                *ease = (*ease).min(gap.abs() - 1);
            }
        }
        own.push(sculpt);
    }
    own
}

fn move_sketches(stack: &Stack, keys: Keys, time: f64, now: &mut Record) {
    for speck in now.particle_systems.swarms.iter_mut().flat_map(|swarm| &mut swarm.particles) {
        let Some(moved) = stack.moved(keys.speck(speck.id, speck.age), time) else { continue };
        let turned = |vector| narrow(moved.turned(widen(vector).to_vec2()).to_point());
        (speck.position, speck.radius) = (narrow(widen(speck.position) + moved.by), speck.radius * moved.size() as f32);
        (speck.velocity, speck.facing) = (turned(speck.velocity), turned(speck.facing));
    }
    for drape in &mut now.cloth.drapes {
        for index in 0..drape.points.len() {
            let Some(moved) = stack.moved(Keys::cloth(drape, index), time) else { continue };
            drape.points[index] += glam::Vec4::new(moved.by.x as f32, moved.by.y as f32, 0.0, 0.0);
        }
    }
}
