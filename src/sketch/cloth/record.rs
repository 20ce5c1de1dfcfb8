//! Cloth on one frame, as the look reads it.

use std::sync::Arc;

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::weave::Weave;
use crate::scene::element::ElementId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub drapes: Vec<Drape>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drape {
    pub id: ElementId,
    /// Shared with the frames round it, until it tears.
    pub weave: Arc<Weave>,
    /// For each of the weave's points: its place on the canvas, its depth, and how wet it is from 0 to 1.
    pub points: Vec<Vec4>,
}

impl Record {
    pub fn drape(&self, id: &ElementId) -> Option<&Drape> {
        self.drapes.iter().find(|drape| drape.id == *id)
    }

    /// The cloth `t` of the way to a `later` frame. What tears in between opens gradually.
    pub fn blend(&self, later: &Self, t: f32) -> Self {
        let blend = |drape: &Drape| {
            let Some(next) = later.drape(&drape.id) else { return drape.clone() };
            let earlier = |mut index: usize| {
                while index >= drape.points.len() && next.weave.parents[index] as usize != index {
                    index = next.weave.parents[index] as usize;
                }
                drape.points.get(index)
            };
            let point = |(index, &to): (usize, &Vec4)| earlier(index).map_or(to, |from| from.lerp(to, t));
            let points = next.points.iter().enumerate().map(point).collect();
            Drape { id: next.id.clone(), weave: next.weave.clone(), points }
        };
        Self { drapes: self.drapes.iter().map(blend).collect() }
    }

    pub fn bytes(&self) -> usize {
        self.drapes.iter().map(|drape| size_of_val(&drape.points[..]) + drape.weave.bytes()).sum()
    }
}
