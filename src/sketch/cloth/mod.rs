//! Ropes, hair and sheets.

use serde::{Deserialize, Serialize};

use super::Surroundings;
use crate::stage::poser::Poser;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct State {}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Record {}

impl State {
    pub fn appear(&mut self, _around: &mut Surroundings) -> Result<(), String> {
        Ok(())
    }

    pub fn advance(&mut self, around: &mut Surroundings) -> Result<(), String> {
        let current = super::current::Current::of(around.liquid, &around.poser.space);
        _ = (around.frame, current.at(glam::Vec2::ZERO));
        Ok(())
    }

    pub fn record(&self, _poser: &Poser) -> Record {
        Record {}
    }

    pub fn bytes(&self) -> usize {
        0
    }
}

impl Record {
    pub fn bytes(&self) -> usize {
        0
    }
}
