//! What the pen did: its line, its pace and its pressure.

use kurbo::{BezPath, Point};

use super::Touch;
use crate::app::session::Session;
use crate::geom::spline::{distances, steadied, through};
use crate::scene::kinds::Profile;

/// How far the curve may stray from the pen, and how far full steadying reaches, in points of the window.
const TOLERANCE: f64 = 1.5;
const FULL_STEADYING: f64 = 60.0;
/// Pace and pressure are averaged over this fraction of the line on each side.
const SMOOTHING: f64 = 0.08;

#[derive(Default)]
pub struct PenPath(Vec<Touch>);

impl PenPath {
    pub fn add(&mut self, touch: Touch) {
        match &mut self.0[..] {
            // The gesture starts when the pen sets off, however long it rested.
            [first] if first.at != touch.at => first.time = first.time.max(touch.time - 0.02),
            [.., last] if last.at == touch.at => return,
            _ => {}
        }
        self.0.push(touch);
    }

    fn points(&self) -> Vec<Point> {
        self.0.iter().map(|touch| touch.at).collect()
    }

    /// A smooth line, with both ends put through `snap`. One that `may_close` does so if it ends near its start.
    pub fn curves(&self, session: &Session, may_close: bool, snap: impl Fn(Point) -> Point) -> BezPath {
        let zoom = session.viewport.zoom;
        let mut points = steadied(&self.points(), session.tool_settings.steadying * FULL_STEADYING / zoom);
        let length = distances(&points).pop().unwrap_or(0.0);
        let [first, .., last] = &mut points[..] else { return BezPath::new() };
        let closes = may_close && first.distance(*last) < (2.5 * session.grab()).min(0.15 * length);
        (*first, *last) = if closes { (*first, *first) } else { (snap(*first), snap(*last)) };
        let mut curves = through(&points, TOLERANCE / zoom);
        if closes && !curves.is_empty() {
            curves.close_path();
        }
        curves
    }

    pub fn seconds(&self) -> f64 {
        self.0.first().zip(self.0.last()).map_or(0.0, |(first, last)| last.time - first.time)
    }

    /// The pen's speed along the line, over its mean speed.
    pub fn pace(&self) -> Profile {
        let mean = distances(&self.points()).pop().unwrap_or(0.0) / self.seconds().max(1e-3);
        self.profile(|touches, length| {
            let seconds = touches[touches.len() - 1].time - touches[0].time;
            (length / seconds.max(1e-3) / mean).clamp(0.3, 3.0)
        })
    }

    /// Half pressure gives the brush's own width, as does a pen that reports none.
    pub fn pressure(&self) -> Profile {
        self.profile(|touches, _| {
            let total: f32 = touches.iter().map(|touch| touch.pressure.unwrap_or(0.5)).sum();
            0.2 + 1.6 * f64::from(total) / touches.len() as f64
        })
    }

    /// Applies `measure` to the touches around each place on the line, and the length that they cover.
    fn profile(&self, measure: impl Fn(&[Touch], f64) -> f64) -> Profile {
        let along = distances(&self.points());
        let last = along.len() - 1;
        Profile::tracing(|fraction| {
            let after = |fraction: f64| along.partition_point(|&distance| distance < fraction * along[last]);
            let (from, to) = (after(fraction - SMOOTHING).saturating_sub(1), after(fraction + SMOOTHING).min(last));
            measure(&self.0[from..=to], along[to] - along[from])
        })
    }
}
