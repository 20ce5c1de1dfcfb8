//! The outlines of all that is drawn on one frame, with its sculpts. The pen points at these.

use std::sync::Arc;

use kurbo::{Circle, Point};
use rayon::prelude::*;

use super::cast::{Cast, Sample};
use super::gas::Gases;
use super::stack::Stack;
use super::{in_the_take, lines, splash, splashes};
use crate::geom::polyline::Polyline;
use crate::look;
use crate::look::corrected::{Corrected, Sculpted};
use crate::look::corrected_gas::in_order;
use crate::render::Records;
use crate::render::corrections::sculpts_on;
use crate::render::splashes::{self as shown, Instant};
use crate::scene::keys::rounded;
use crate::scene::notes::sculpt::{HeldSplash, Holds, SplashPart};
use crate::scene::{Frame, Scene};
use crate::take::impact::Impact;
use crate::take::record::Record;

/// Finding them costs about as much as a drawing, and asking them next to nothing, so a gesture keeps one.
pub struct Shapes {
    pub(super) scene: Arc<Scene>,
    pub(super) frame: Frame,
    pub(super) placed: Vec<Sample>,
    pub(super) impacts: Vec<Impact>,
    /// What has been done to the splashes.
    pub(super) sculpted: Sculpted,
    /// From the front to the back.
    pub(super) things: Vec<Thing>,
    /// Between the points of an outline.
    pub(super) step: f64,
}

/// The liquid or the gas of one material, a comma, or a part of a splash.
pub struct Thing {
    pub holds: Holds,
    pub material: u8,
    pub outlines: Vec<Polyline>,
    /// That of a drop or a comma.
    pub head: Option<Circle>,
}

impl Thing {
    /// 0 inside it.
    pub fn gap(&self, at: Point) -> f64 {
        lines::gap(&self.outlines, at)
    }
}

impl Shapes {
    /// `records` are those that `frame` is drawn from. `None` without its own.
    pub fn of(scene: &Arc<Scene>, frame: Frame, records: &Records) -> Option<Self> {
        let (instant, step) = (Instant { time: frame.into(), lap: records.lap() }, splash::step(scene));
        let mut now = Arc::unwrap_or_clone(records.shown(scene, frame)?);
        now.impacts = shown::shown(scene, instant, &now);
        let sculpts = sculpts_on(scene, instant, &[]);
        let sculpted =
            Sculpted { splashes: splashes(scene, &sculpts, records, instant.time, &now), ..Sculpted::default() };
        let corrected = Corrected::default().with(sculpted);
        let of_splash = |impact: &Impact| {
            let parts = look::splash_parts(scene, frame, &now, &corrected, impact).into_iter();
            Vec::from_iter(parts.map(|(part, outlines, head)| Thing {
                holds: Holds::Splash(held(scene, frame, impact, part)),
                material: impact.material,
                outlines: outlines.iter().map(|line| lines::evenly(line, step)).collect(),
                head,
            }))
        };
        let of_liquid = || {
            let stack = Stack::new(scene, records, instant, &Record::default(), in_the_take(sculpts), &[frame]);
            let gases = Gases::new(scene, records, instant, &now, &stack.sculpts);
            let gas =
                |material| Thing { holds: Holds::Piece, material, outlines: gases.outlines(material), head: None };
            let cast = stack.cast(frame)?;
            let placed = stack.placed(cast);
            let things =
                liquid(&stack, cast, &placed, step).into_iter().chain(in_order(scene).into_iter().rev().map(gas));
            Some((Vec::from_iter(things), placed))
        };
        let (liquid, mut things): (_, Vec<Thing>) =
            rayon::join(of_liquid, || now.impacts.par_iter().flat_map_iter(of_splash).collect());
        let (liquid, placed) = liquid?;
        things.extend(liquid);
        things.sort_by_key(|thing| match thing.holds {
            Holds::Splash(_) if thing.head.is_some() => 0,
            Holds::Splash(HeldSplash { part: SplashPart::Far, .. }) => 3,
            Holds::Splash(_) => 1,
            _ if scene.materials[usize::from(thing.material)].is_gas() => 4,
            Holds::All | Holds::Piece => 2,
        });
        let (scene, impacts, sculpted) = (scene.clone(), now.impacts, corrected.sculpted);
        Some(Self { scene, frame, placed, impacts, sculpted, things, step })
    }

    /// The impact of the splash that is `held`.
    pub(super) fn impact(&self, held: &HeldSplash) -> Option<&Impact> {
        splash::meant(&self.scene, held, 0, self.frame.into(), &self.impacts).map(|index| &self.impacts[index])
    }
}

/// The bulk of each material, from the front, and then the commas.
fn liquid(stack: &Stack, cast: &Cast, placed: &[Sample], step: f64) -> Vec<Thing> {
    let bulk = (0..cast.blurs.len() as u8).rev().map(|material| {
        let outlines = stack.outlines(cast, placed, material, stack.area);
        let outlines = outlines.iter().map(|line| lines::evenly(line, step)).collect();
        Thing { holds: Holds::Piece, material, outlines, head: None }
    });
    let commas = cast.commas.iter().filter_map(|(key, outline)| {
        let plain = cast.get(*key)?;
        let (moved, head) = (stack.moved(*key, cast.time).unwrap_or_default(), stack.sculpted(cast, plain));
        let outlines = vec![Polyline::new(outline.iter().map(|&at| moved.about(plain.at) * at).collect(), true)];
        let (material, head) = (plain.material?, Circle::new(head.at, head.radius.into()));
        (head.radius > 0.0).then_some(Thing { holds: Holds::Piece, material, outlines, head: Some(head) })
    });
    bulk.chain(commas).collect()
}

fn held(scene: &Scene, frame: Frame, impact: &Impact, part: SplashPart) -> HeldSplash {
    let struck = rounded(f64::from(frame) - impact.age * scene.canvas.fps);
    HeldSplash { frame: struck, at: impact.at.map(rounded), size: rounded(impact.width).max(0.01), part }
}
