//! What the materials would do next, if the gesture in progress ended now.

use std::sync::Arc;

use egui::{Color32, ColorImage, Context, TextureHandle, TextureOptions};

use super::silhouette::silhouette;
use super::survey::Survey;
use crate::app::job::Job;
use crate::app::session::Session;

use crate::app::widgets::theme;
use crate::gas::Role;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;
use crate::take::worker::Worker;

const POSES: usize = 3;
/// How far ahead it looks, in seconds: to the end of the stroke in hand, within these.
const HORIZON: [f64; 2] = [0.4, 2.0];
const LONGEST_SIDE: f64 = 800.0;
/// How far each particle spreads, in particle spacings.
const SPLAT: f32 = 3.0;
/// A flame or a puff shows by itself, nearly to its edge.
const GAS_PEAK: f32 = 12.0;

#[derive(Default)]
pub struct Ghost {
    job: Option<Job<(usize, ColorImage)>>,
    forecast: Option<Arc<Scene>>,
    poses: [Option<TextureHandle>; POSES],
}

impl Ghost {
    /// `proposed` is a scene with the first frame on which its take differs. A forecast is finished before the next
    /// begins, since one that restarted with every move of the pen would never show anything.
    pub fn update(
        &mut self,
        ctx: &Context,
        session: &Session,
        worker: &Worker,
        survey: &Survey,
        proposed: Option<(Arc<Scene>, Frame)>,
    ) {
        let Some((scene, changed)) = proposed else { return *self = Self::default() };
        for (index, image) in Job::collect(&mut self.job).into_iter().flatten() {
            self.poses[index] = Some(ctx.load_texture("ghost", image, TextureOptions::LINEAR));
        }
        if self.job.is_some() || self.forecast.as_ref().is_some_and(|old| Arc::ptr_eq(old, &scene)) {
            return;
        }
        let from = if session.transport.playing { changed } else { session.frame().max(changed - 1) };
        let timings = session.selection.elements.iter().flat_map(|id| survey.timings(id));
        let trip = timings.filter_map(|timing| timing.arrival).max().map_or(0, |arrival| arrival - from);
        let [least, most] = HORIZON.map(|seconds| ((seconds * scene.canvas.fps) as Frame).max(POSES as Frame));
        let (horizon, fork, canvas) =
            (trip.clamp(least, most), worker.fork(scene.clone(), from), scene.canvas.bounds());
        self.forecast = Some(scene);
        self.job = Some(Job::spawn(&session.host.wake, move |outbox| {
            let mut reel = fork.reel(|| outbox.is_cancelled())?;
            for index in 0..POSES {
                let record = reel(from + horizon * (index + 1) as Frame / POSES as Frame)?;
                outbox.send((index, shadow(&record, canvas.size())));
            }
            Ok(())
        }));
    }

    pub fn is_working(&self) -> bool {
        self.job.is_some()
    }

    pub fn poses(&self) -> impl Iterator<Item = (&TextureHandle, Color32)> {
        let tint = |index: usize| theme::GHOST.gamma_multiply((index + 1) as f32 / POSES as f32);
        self.poses.iter().enumerate().filter_map(move |(index, pose)| Some((pose.as_ref()?, tint(index))))
    }
}

/// The particles as overlapping soft spots: far quicker than a drawing, and enough to see where they go.
fn shadow(record: &Record, canvas: kurbo::Size) -> ColorImage {
    let scale = (LONGEST_SIDE / canvas.max_side()).min(1.0) as f32;
    let [width, height] = [canvas.width, canvas.height].map(|side| ((side as f32 * scale) as usize).max(1));
    let liquid = record.liquid.particles.iter().map(|it| (it.drawn_position(), SPLAT * record.liquid.spacing, 1.0));
    let gas = record.gas.markers.iter().filter(|marker| marker.role != Role::Tracer);
    let gas = gas.map(|marker| (marker.position.into(), marker.radius, GAS_PEAK));
    let mut field = vec![0.0; width * height];
    for (at, radius, peak) in liquid.chain(gas) {
        let ([x, y], radius) = (at.map(|along| along * scale), (radius * scale).max(2.0));
        let near =
            |centre: f32, count: usize| (centre - radius) as usize..((centre + radius + 1.0) as usize).min(count);
        for (column, row) in near(y, height).flat_map(|row| near(x, width).map(move |column| (column, row))) {
            let gap_squared = (column as f32 + 0.5 - x).powi(2) + (row as f32 + 0.5 - y).powi(2);
            field[row * width + column] += peak * (1.0 - gap_squared / (radius * radius)).max(0.0);
        }
    }
    // A lone particle peaks at 1, so spray is left out.
    let cover: Vec<u8> = field.into_iter().map(|density: f32| (128.0 * (density - 1.5)) as u8).collect();
    silhouette([width, height], &cover)
}
