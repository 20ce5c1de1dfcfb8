//! A numbered file for every frame.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use super::draft::Draft;
use super::exposure::Exposure;
use super::output::Output;
use super::{Plan, Report, Result};
use crate::scene::Frame;

pub struct Sequence {
    output: Output,
    files: BTreeMap<Frame, PathBuf>,
}

pub fn file(plan: &Plan, output: &Output, frame: Frame) -> PathBuf {
    output.numbered(plan.scene.export.start_number.map_or(frame, |number| number + frame - plan.frames.first()))
}

impl Sequence {
    pub fn open(plan: &Plan, output: Output) -> Result<Self> {
        // Find out that the folder can't be written to before simulating, not after.
        Draft::create(&file(plan, &output, plan.frames.first()))?;
        Ok(Self { files: plan.frames.iter().map(|frame| (frame, file(plan, &output, frame))).collect(), output })
    }

    pub fn write(&mut self, exposure: &Exposure, bytes: &[u8]) -> Result<()> {
        exposure.frames.iter().try_for_each(|frame| Draft::holding(&self.files[frame], bytes)?.publish().map(drop))
    }

    pub fn finish(self, report: &mut Report) {
        let own: HashSet<&PathBuf> = self.files.values().collect();
        report.leftovers.extend(self.output.on_disk().into_iter().filter(|file| !own.contains(file)));
        report.files.extend(self.files.into_values());
    }
}
