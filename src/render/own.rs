//! A scene's own drawing, without the effects that it places.

use super::notes::{self, Records};
use crate::assets::Pictures;
use crate::look::{self, Drawing};
use crate::scene::{Frame, Scene};

/// The drawing of any instant of the take, on a frame or between two. `records` are those of [`super::window`].
/// If they are a loop's, `scene` has its keys eased to close it.
pub fn draw(scene: &Scene, pictures: &Pictures, time: f64, records: &Records) -> Drawing {
    let (scene, records, corrected) = notes::apply(scene, time, records);
    look::draw_corrected(&scene, pictures, time.floor() as Frame, &records, &corrected)
}
