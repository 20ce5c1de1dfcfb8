//! Liquid that is driven up out of a pool: by a rock, another wave, a hull, or from below.
//!
//! These have no moment of first touch, so each is known by the jet that it sends up, and sized by the flow behind that.

use glam::Vec2;

use super::ImpactKind;
use super::choice::{Blow, Supply, WIDEST_VESSEL};
use super::flow::{Flow, Matter};
use super::grid::{Means, flood};
use super::scale::Scale;
use super::solids::Solids;

/// A slower jet is only a wave. It would rise 90 px.
const LEAST_SPEED: f32 = 600.0;
/// The tip of a jet is far faster than the mass behind it. A surge's speed is at most this many times the mass's.
const OUTRUNNING: f32 = 1.35;
/// A jet's foot is where standing liquid fills this much of the square within `ROOT`.
const FOOT: f32 = 0.33;
/// The least acceleration that has driven it, over gravity.
const KICKED: f32 = 1.2;
/// A jet is in the open where liquid and solids fill less than this of the square round it.
const BURIED: f32 = 0.8;
/// Nor may standing liquid fill more than this just over it, as under the lip of a wave.
const OVERHUNG: f32 = 0.15;
/// It comes out of a pool where standing liquid fills more than this of the square within `ROOT` of it.
const ROOTED: f32 = 0.16;
const ROOT: f32 = 70.0;
/// How far off a flow still feeds it.
const FETCH: f32 = 220.0;
/// Its width over the side of a square of liquid that has the flow's energy at the jet's speed: in the open, where it
/// is fed from both sides, and at a solid.
const SPREAD: [f32; 2] = [1.4, 1.8];
/// Ahead of a solid that ploughs along at `LEAST_SPEED`, a jet needs only this fraction of its rise and its drive.
const PLOUGHED: f32 = 0.35;
/// Away from solids, a flow whose mean velocity along the surface is over this fraction of its speed has met nothing.
const RUNNING_ON: f32 = 0.45;
/// A flow of which more than this fraction is churned is what is left of another splash.
const SPENT: f32 = 0.5;
/// Liquid this near to a stroke or a target is being dragged by it.
const WAKE: f32 = 90.0;

fn root(scale: &Scale) -> f32 {
    (ROOT * scale.length).max(2.0 * scale.step)
}

/// The fraction of `LEAST_SPEED` and of `KICKED` that a jet needs at a place.
fn ease(at: Vec2, solids: &Solids, scale: &Scale) -> f32 {
    let is_ploughing = |own: Vec2| own.perp_dot(scale.up).abs() > LEAST_SPEED * scale.speed;
    if solids.velocity_near(at, 2.0 * root(scale)).is_some_and(is_ploughing) { PLOUGHED } else { 1.0 }
}

pub fn find(flow: &Flow, solids: &Solids, scale: &Scale) -> Vec<Blow> {
    let (squares, root) = (&flow.squares, root(scale));
    let out_of_pool = |at: Vec2| if scale.up == Vec2::ZERO { flow.standing.outward(at, root) } else { Some(scale.up) };
    let jet = |index: usize| {
        let (square, all) = (&squares.values[index], squares.values[index].all());
        if all.fill < 0.4 || all.momentum.length_squared() < (LEAST_SPEED * scale.speed * all.fill).powi(2) {
            return None;
        }
        let (at, normal) = (all.centre(), out_of_pool(all.centre())?);
        let (rise, ease) = (all.velocity().dot(normal), ease(at, solids, scale));
        let is_driven = square.impact > ease * KICKED * scale.pull * scale.seconds * all.fill;
        let is_clear = || flow.standing.at(at + normal * root, 0.5 * root) < OVERHUNG;
        let is_jet = is_driven && rise > ease * LEAST_SPEED * scale.speed && flow.standing.at(at, root) > ROOTED;
        (is_jet && is_clear()).then_some((index, rise))
    };
    let mut jets = Vec::from_iter((0..squares.values.len()).filter_map(jet));
    if jets.is_empty() {
        return Vec::new();
    }
    let (mut closed, inside) =
        (squares.map(|square| square.all().fill.min(1.0)), solids.touching(squares.lattice, 0.0));
    closed.values.iter_mut().zip(inside.values).filter(|(_, inside)| *inside).for_each(|(fill, _)| *fill = 1.0);
    let closed = Means::of(&closed, scale.watched);
    jets.retain(|&(index, _)| closed.at(squares.values[index].all().centre(), 2.0 * scale.step) < BURIED);
    jets.sort_by(|one, other| other.1.total_cmp(&one.1));

    let mut is_spent = vec![false; squares.values.len()];
    let blow = |&(index, _): &(usize, f32)| {
        let tip = squares.values[index].all().centre();
        let feed = flood(squares.lattice, [index], |near| {
            let all = squares.values[near].all();
            let belongs = all.fill > 0.3 && all.centre().distance(tip) < FETCH * scale.length;
            belongs && !std::mem::replace(&mut is_spent[near], true)
        });
        let is_deep = |&index: &usize| flow.is_deep(squares.values[index].all().centre(), scale);
        let is_dragged = || flow.near(tip, WAKE * scale.length).any(|square| square.steered > 0.0);
        if !feed.iter().any(is_deep) || is_dragged() || flow.is_sunken(tip, solids, scale) {
            return None;
        }
        let own = solids.velocity_near(tip, 2.0 * root).unwrap_or_default();
        surge(flow, &feed, out_of_pool(tip)?, own, solids, scale)
    };
    jets.iter().filter_map(blow).collect()
}

/// `feed` is the squares whose liquid drives it, from its tip outwards. `own` is the velocity of any solid there.
fn surge(flow: &Flow, feed: &[usize], normal: Vec2, own: Vec2, solids: &Solids, scale: &Scale) -> Option<Blow> {
    let tip = &flow.squares.values[feed[0]];
    let jet =
        flow.near(tip.all().centre(), 1.5 * scale.step).map(|square| square.all()).reduce(|all, one| all.join(one))?;
    // A vessel takes its liquid with it, which throws none. Nor does a floor that is lifted.
    let whole = feed.iter().map(|&index| flow.squares.values[index].all()).fold(Matter::default(), Matter::join);
    let widest = WIDEST_VESSEL * scale.length;
    let is_in_vessel = own != Vec2::ZERO && solids.span(whole.centre(), normal.perp(), widest) < widest;
    let lift = if is_in_vessel { own } else { own.dot(normal).max(0.0) * normal };
    let (way, speed) = (jet.velocity() - lift).normalize_and_length();
    let ease = if is_in_vessel { 1.0 } else { ease(jet.centre(), solids, scale) };
    if way.dot(normal) * speed < 0.85 * ease * LEAST_SPEED * scale.speed {
        return None;
    }
    let (mut energy, mut churned) = (0.0, 0.0);
    for square in feed.iter().map(|&index| &flow.squares.values[index]) {
        energy += square.all().fill * square.all().velocity().distance_squared(lift).min(speed * speed);
        churned += square.churned;
    }
    let mean_speed = (energy / whole.fill).sqrt();
    let speed = speed.min(OUTRUNNING * mean_speed);
    let root = root(scale);
    let back = (0..=(2.0 * root / scale.step) as u32).map(|steps| jet.centre() - way * (steps as f32 * scale.step));
    let back = Vec::from_iter(back.take_while(|&at| !solids.covers(at)));
    let at = *back.iter().find(|&&at| flow.standing.at(at, root) > FOOT).or(back.last())?;
    let is_at_solid =
        ease < 1.0 || [normal.perp(), -normal.perp()].into_iter().any(|side| solids.room(at, side, root) < root);
    let is_running_on = !is_at_solid && whole.velocity().perp_dot(normal).abs() > RUNNING_ON * mean_speed;
    if speed < 0.8 * LEAST_SPEED * scale.speed || is_running_on {
        return None;
    }
    // It leans with its jet, but not into the solid that will turn the jet.
    let leans = [0.5, 2.0, 5.0].map(|upright| (way + upright * normal).normalize());
    Some(Blow {
        kind: ImpactKind::Surge,
        material: tip.material,
        at,
        normal,
        axis: leans.into_iter().find(|&axis| solids.room(at, axis, 2.0 * root) == 2.0 * root).unwrap_or(normal),
        width: SPREAD[usize::from(is_at_solid)] * scale.step * energy.sqrt() / speed,
        speed,
        drift: Vec2::ZERO,
        age: 0.75 * scale.seconds,
        supply: if is_at_solid && churned < SPENT * whole.fill { Supply::Breaker } else { Supply::Stream },
    })
}
