//! What gravity, air and liquid do to each point.

use glam::{DVec2, DVec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::ClothStep;
use super::contact::on_grid;
use super::piece::Point;
use super::weave::Weave;
use crate::geom::random;
use crate::scene::kinds::cloth::Sort;

/// The distances, in pixels, over which drag takes most of the speed of a cloth of weight 1: across it and along it.
const SHEET_IN_AIR: [f64; 2] = [25.0, 200.0];
const STRAND_IN_AIR: [f64; 2] = [330.0, 1500.0];
const IN_LIQUID: [f64; 2] = [20.0, 60.0];
/// Liquid drags even at rest, as if it flowed this fast, in px/s.
const CREEP: f64 = 150.0;
/// The fraction of the wind's speed at which its waves travel.
const WAVE_PACE: f64 = 0.55;
/// The length of the eddies in running liquid, in pixels.
const EDDY: f64 = 260.0;
/// How firmly a sheet is drawn back to the picture's plane, per second squared.
const PLANE_PULL: f64 = 8.0;
const SECONDS_TO_SOAK: f64 = 0.08;
const SECONDS_TO_DRY: f64 = 6.0;
/// The waves of a gust, along the wind, across it and in depth. Each is an amplitude, then its waves to a ripple's
/// length downwind and sideways, then its phase in turns.
const SURGE: [[f64; 4]; 2] = [[0.4, 0.17, 0.0, 0.0], [0.2, 0.43, 0.3, 0.0]];
const SWAY: [[f64; 4]; 2] = [[0.5, 0.61, 0.0, 0.25], [0.3, 0.23, -0.2, 0.0]];
const RIPPLE: [[f64; 4]; 2] = [[1.8, 1.0, -0.3, 0.0], [0.6, 1.62, -0.25, 0.0]];
/// How fast running liquid tosses a sheet in depth, over its own speed.
const TOSS: f64 = 0.3;
/// The two waves of that: the turns for each eddy across and down, and for each second.
const TOSS_WAVES: [[f64; 3]; 2] = [[0.4, 1.0, -2.3], [1.3, -0.3, 1.1]];

#[derive(Clone, Copy)]
pub struct Load {
    acceleration: DVec3,
    /// The velocity that drag tends to.
    flow: DVec3,
    /// A sheet's normal, or a strand's tangent.
    axis: DVec3,
    /// The rates of drag along `axis` and square to it, per second.
    rates: [f64; 2],
}

impl Load {
    /// What `dt` of it does to a velocity. The drag is implicit, so it never overshoots.
    pub fn kick(&self, dt: f64) -> impl Fn(DVec3) -> DVec3 + use<> {
        let ([on_axis, off_axis], Self { flow, axis, .. }) = (self.rates.map(|rate| 1.0 / (1.0 + rate * dt)), *self);
        let shift = self.acceleration * dt - flow;
        move |velocity| {
            let slip = velocity + shift;
            flow + slip * off_axis + axis * (axis.dot(slip) * (on_axis - off_axis))
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wind {
    /// How far its waves have come. Summing it keeps them from racing when the wind is keyed.
    travelled: f64,
}

impl Wind {
    pub(super) fn blow(&mut self, step: &ClothStep) {
        self.travelled += WAVE_PACE * DVec2::from(step.value(&step.cloth.wind)).length() * step.seconds();
    }
}

/// It also soaks or dries each point.
pub(super) fn loads(step: &ClothStep, weave: &Weave, wind: &Wind, points: &mut [Point]) -> Vec<Load> {
    let (cloth, seconds) = (step.cloth, step.seconds());
    let (gravity, breeze) = (DVec2::from(step.value(&step.scene.world.gravity)), DVec2::from(step.value(&cloth.wind)));
    let (weight, gusts, damping) = (step.value(&cloth.weight), step.value(&cloth.gusts), step.value(&cloth.damping));
    let [drag_in_air, drag_in_liquid] =
        [&cloth.drag_in_air, &cloth.drag_in_liquid].map(|drag| step.value(drag) / weight);
    let is_sheet = cloth.sort == Sort::Sheet;
    let by_axis = |[across, along]: [f64; 2]| if is_sheet { [across, along] } else { [along, across] };
    let (in_air, in_liquid) = (by_axis(if is_sheet { SHEET_IN_AIR } else { STRAND_IN_AIR }), by_axis(IN_LIQUID));
    let mask = DVec3::new(1.0, 1.0, f64::from(is_sheet && !cloth.flat));
    let phase = f64::from(random::unit(step.scene.world.seed, 0)) * 100.0;
    let time = (f64::from(step.frame) + step.span[0]) / step.scene.canvas.fps;
    let axes = axes(weave, points);
    let load = |(point, axis): (&mut Point, DVec3)| {
        let mut air =
            gusting(breeze, gusts, point.at.xy() / cloth.ripple, phase - wind.travelled / cloth.ripple) * mask;
        if !step.air.is_still() {
            let draught = step.air.draught(on_grid(step.space, point.at)).0.as_dvec2() * step.space.cell;
            air += churning(draught, point.at.xy() / EDDY, time) * mask;
        }
        let (stream, fill) = step.current.at(on_grid(step.space, point.at));
        let (stream, fill) = (stream.as_dvec2() * step.space.cell, f64::from(fill.min(1.0)));
        let liquid = if fill > 0.0 { churning(stream, point.at.xy() / EDDY, time) * mask } else { DVec3::ZERO };
        point.wet +=
            (seconds * (fill * f64::from(1.0 - point.wet) / SECONDS_TO_SOAK)).min(f64::from(1.0 - point.wet)) as f32;
        point.wet *= 1.0 - (seconds / SECONDS_TO_DRY) as f32;
        let by_air = drag_in_air * (1.0 - fill) * air.distance(point.velocity);
        let by_liquid = drag_in_liquid * fill * (CREEP + liquid.distance(point.velocity));
        let rates = [0, 1].map(|i| [by_air / in_air[i], by_liquid / in_liquid[i]]);
        // Each way has its own mix of the three: air, liquid, and the stillness that damping tends to.
        let [on_axis, off_axis] = rates.map(|[a, b]| (air * a + liquid * b) / (a + b + damping).max(1e-9));
        Load {
            acceleration: (gravity * (1.0 - fill / weight)).extend(-PLANE_PULL * point.at.z),
            flow: off_axis + axis * axis.dot(on_axis - off_axis),
            axis,
            rates: rates.map(|[by_air, by_liquid]| by_air + by_liquid + damping),
        }
    };
    points.iter_mut().zip(axes).map(load).collect()
}

fn axes(weave: &Weave, points: &[Point]) -> Vec<DVec3> {
    let (mut axes, at) = (vec![DVec3::ZERO; points.len()], |index: u32| points[index as usize].at);
    for &[a, b, c] in &weave.triangles {
        let normal = (at(b) - at(a)).cross(at(c) - at(a));
        [a, b, c].into_iter().for_each(|corner| axes[corner as usize] += normal);
    }
    for &[a, b] in weave.strands.iter().flat_map(|strand| strand.array_windows()) {
        [a, b].into_iter().for_each(|end| axes[end as usize] += at(b) - at(a));
    }
    axes.into_iter().map(DVec3::normalize_or_zero).collect()
}

/// The wind at a place, given in wavelengths. Waves run down it, aslant; they are what makes a flag flutter.
fn gusting(breeze: DVec2, gusts: f64, at: DVec2, phase: f64) -> DVec3 {
    let Some(heading) = breeze.try_normalize() else { return DVec3::ZERO };
    let (along, aside) = (heading.dot(at) + phase, heading.perp_dot(at));
    let one = |[amplitude, downwind, sideways, phase]: [f64; 4]| {
        amplitude * wave(downwind * along + sideways * aside + phase)
    };
    let [surge, sway, ripple] = [SURGE, SWAY, RIPPLE].map(|[first, second]| one(first) + one(second));
    (breeze + (breeze * surge + breeze.perp() * sway) * gusts).extend(breeze.length() * gusts * ripple)
}

/// Liquid and gas are flat, but a sheet in them would be tossed in depth too.
fn churning(stream: DVec2, at: DVec2, time: f64) -> DVec3 {
    let [first, second] = TOSS_WAVES.map(|[across, down, rate]| wave(across * at.x + down * at.y + rate * time));
    stream.extend(TOSS * stream.length() * (first + second))
}

/// Much like the sine of `turns` turns, but cheap.
#[inline]
fn wave(turns: f64) -> f64 {
    let x = 2.0 * (turns - turns.floor()) - 1.0;
    4.0 * x * (x.abs() - 1.0)
}
