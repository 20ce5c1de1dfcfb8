//! A rope of thick smoke that an eddy has torn off. It is a ribbon that is painted as the puffs are, with scallops on the
//! outside of its curl.

use glam::{FloatExt, Vec2};

use super::brush::Lobe;
use super::figure::Figure;
use super::ribbons::{Sample, sample};
use super::{Dials, Subject};
use crate::gas::Marker;
use crate::geom::ease::smoothstep_between as ease;
use crate::geom::random;

/// It has a scallop for each so many scales of its first length, of between these many of its half-widths.
const PITCH: f32 = 0.8;
const PLUMP: [f32; 2] = [1.15, 2.0];
/// It is shaded as a puff that has worn down to this much of its radius.
const GIRTH: f32 = 0.35;

pub fn streamers(subject: &Subject, dials: &Dials) -> Vec<Figure> {
    let figure = |shape: &[&Marker]| {
        let (marker, samples) = (shape[0], sample(shape, true, dials));
        let widest =
            samples.iter().max_by(|one, other| one.width.total_cmp(&other.width)).filter(|it| it.width > 0.5)?;
        let scallop = |[one, next]: &[Sample; 2]| {
            let index = (next.along / PITCH).floor();
            let t = (index * PITCH - one.along) / (next.along - one.along);
            let (width, normal) = (one.width.lerp(next.width, t), one.normal.lerp(next.normal, t));
            let plump = PLUMP[0].lerp(PLUMP[1], random::unit(marker.shape, index as u64) * ease(1.0, 9.0, index));
            let radius = width * 0.8_f32.lerp(plump, ease(1.0, 0.6, marker.age / marker.life));
            (t > 0.0)
                .then(|| Lobe::round(one.at.lerp(next.at, t) + normal * (one.hand * (radius - 0.9 * width)), radius))
        };
        let at = samples.iter().map(|sample| sample.at).sum::<Vec2>() / samples.len() as f32;
        let mut figure = Figure::plain(marker, at, 1.7 * widest.width / GIRTH, dials);
        figure.lobes = samples.array_windows().filter_map(scallop).collect();
        figure.strokes = vec![samples.iter().map(|sample| (sample.at, sample.width)).collect()];
        (figure.girth, figure.wear) = (GIRTH, 0.5);
        Some(figure)
    };
    subject.shapes().filter_map(figure).collect()
}
