//! A dot for each particle.

use kurbo::Circle;

use super::{Layer, Mark, Pass, Subject, position};
use crate::scene::look::Points;

pub fn draw(subject: &Subject, settings: &Points) -> Vec<Layer> {
    let radius = 0.5 * subject.spacing() * settings.size.at(subject.frame.into());
    let discs = subject.shown().map(|particle| Circle::new(position(particle), radius)).collect();
    vec![Layer::new("points", Pass::Fill, vec![Mark::Discs { discs, color: settings.color }])]
}
