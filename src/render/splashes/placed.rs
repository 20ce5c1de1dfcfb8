//! The impact that a splash element stands for, and the element that stands for an impact.

use kurbo::{Affine, Vec2};

use super::Instant;
use crate::evaluated::Posed;
use crate::geom::{random, similar};
use crate::look::Launch;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::{Keyed, vector};
use crate::scene::kinds::Kind;
use crate::scene::kinds::splash::{Blow, SIZE, Splash, SplashSort};
use crate::scene::limits::MAX_FRAMES;
use crate::scene::{Depth, Frame, Scene};
use crate::take::impact::{Impact, ImpactKind};

/// Speed² over gravity times size, which throws a sheet about 2.4 times as high as its foot is wide.
const FROUDE: f64 = 5.1;
/// The bits of an impact's id.
const ID_BITS: u32 = 53;

/// The id of the element's impact.
fn id(element: Posed) -> u64 {
    element.id.key() >> (u64::BITS - ID_BITS)
}

/// The frame on which a splash element is first seen. It may be one before the take begins.
fn first_frame(element: Posed) -> Frame {
    element.common.active.map_or(element.scene.start(), |[first, _]| first)
}

/// The element's impact as it stands at `time`, if it is a splash. Its age is negative until it strikes.
pub fn impact(element: Posed, time: f64) -> Option<Impact> {
    let Kind::Splash(splash) = &element.kind else { return None };
    let (scene, frame, fraction) = (element.scene, time.floor() as Frame, time - time.floor());
    let (at, first) = (vector(splash.at.within(frame, fraction)).to_point(), first_frame(element));
    let width = splash.size.within(frame, fraction) * element.scale(frame, fraction);
    let plain = Blow { impact: id(element), froude: FROUDE, slope: 0.0, slant: 0.0, late: 0.0 };
    let (blow, turn) = (splash.blow.unwrap_or(plain), element.rotation(frame, fraction));
    let turned = |degrees: f64| Affine::rotate((turn + degrees).to_radians()) * upwards(scene, first).to_point();
    let [normal, axis] = [blow.slope, blow.slant].map(turned);
    let foot = element.canvas_from_drawn(frame, fraction) * at;
    Some(Impact {
        is_placed: true,
        is_copy: splash.blow.is_some(),
        id: blow.impact,
        material: splash.material.as_deref().and_then(|name| scene.material_index(name)).unwrap_or(0) as u8,
        kind: match splash.sort {
            SplashSort::Crown => ImpactKind::Plunge,
            SplashSort::Splat => ImpactKind::Splat,
            SplashSort::Fan => ImpactKind::Surge,
        },
        at: [foot.x, foot.y],
        depth: splash.depth.at(random::unit(id(element), splash.seed.into()).into()),
        normal: [normal.x, normal.y],
        axis: [axis.x, axis.y],
        width,
        speed: (blow.froude * Launch::pull(scene, frame) * width).sqrt(),
        // It strikes on the frame before its first, so that its first drawing is not empty.
        age: (time - f64::from(first - 1) - blow.late) / scene.canvas.fps,
        shape: splash.shape(frame, fraction),
        ..Impact::default()
    })
}

/// Its impact, while that lasts. A loop shows one that begins within the lap once for each lap that it lasts.
pub fn alive(element: Posed, Instant { time, lap }: Instant) -> Vec<Impact> {
    let Some(impact) = impact(element, time) else { return Vec::new() };
    let ages = match lap {
        None => vec![impact.age],
        Some([first, end]) if (first..end).contains(&first_frame(element)) => {
            let (frames, fps) = (f64::from(end - first), element.scene.canvas.fps);
            let late = if let Kind::Splash(Splash { blow: Some(blow), .. }) = &element.kind { blow.late } else { 0.0 };
            let youngest = (time - f64::from(first_frame(element) - 1) - late).rem_euclid(frames);
            let ages = (0..).map(|laps| (youngest + f64::from(laps) * frames) / fps);
            ages.take_while(|&age| age < Impact::LONGEST_LIFE).collect()
        }
        Some(_) => Vec::new(),
    };
    ages.into_iter()
        .filter(|&age| age > 0.0 && age < Impact::LONGEST_LIFE)
        .map(|age| Impact { age, ..impact })
        .collect()
}

/// The element that draws the same splash as `impact`, one of the take's, which struck at the time `struck`.
pub fn copy_of(impact: &Impact, scene: &Scene, struck: f64) -> Element {
    let (first, shape) = (struck.floor() as Frame + 1, impact.shape);
    let degrees = |way: [f64; 2]| similar::angle(upwards(scene, first), vector(way)).to_degrees();
    // A crown stands upright on a plane, whatever the slope of the wave that it struck.
    let is_on_plane = impact.kind == ImpactKind::Plunge && scene.canvas.tilt > 0.0;
    let righted = if is_on_plane { degrees(impact.normal) } else { 0.0 };
    let size = impact.width.clamp(*SIZE.range.start(), *SIZE.range.end());
    let blow = Blow {
        impact: impact.id,
        froude: (impact.speed.powi(2) / (Launch::pull(scene, first) * size)).min(*Blow::FROUDES.end()),
        slope: degrees(impact.normal) - righted,
        slant: degrees(impact.axis) - righted,
        late: struck - struck.floor(),
    };
    let [height, width, tear, lean] = [shape.height, shape.width, shape.tear, shape.lean].map(Keyed::from);
    let splash = Splash {
        depth: Depth::At(impact.depth),
        sort: match impact.kind {
            ImpactKind::Plunge => SplashSort::Crown,
            ImpactKind::Splat => SplashSort::Splat,
            ImpactKind::Surge => SplashSort::Fan,
        },
        seed: shape.seed,
        hidden_drops: shape.hidden_drops,
        material: scene.materials.get(usize::from(impact.material)).map(|material| material.name.clone()),
        blow: Some(blow),
        ..Splash { height, width, tear, lean, ..Splash::new(impact.at, size) }
    };
    let mut element = Element::new(ElementId::Number(0), Kind::Splash(splash));
    element.common.active = Some([first, MAX_FRAMES]);
    element
}

/// Against gravity, or where there is none, up the page.
fn upwards(scene: &Scene, frame: Frame) -> Vec2 {
    let gravity = vector(scene.world.gravity.within(frame, 0.0));
    if gravity.hypot() > 0.0 { -gravity.normalize() } else { Vec2::new(0.0, -1.0) }
}
