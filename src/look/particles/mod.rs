//! Draws particles sketches.

use super::Layer;
use crate::assets::Pictures;
use crate::scene::{Frame, Scene};
use crate::take::record::Record;

pub fn draw(_scene: &Scene, _pictures: &Pictures, _frame: Frame, _record: &Record) -> Vec<Layer> {
    Vec::new()
}
