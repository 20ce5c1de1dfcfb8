//! A numbered file for every frame.

use std::collections::HashSet;
use std::path::PathBuf;

use super::draft::Draft;
use super::exposure::Exposure;
use super::output::Output;
use super::{Plan, Report, Result};

pub struct Sequence {
    output: Output,
    /// From a frame to the number in its file's name.
    renumber: i32,
    written: Vec<PathBuf>,
}

impl Sequence {
    pub fn open(plan: &Plan, output: Output) -> Result<Self> {
        let first = plan.frames.first();
        let renumber = plan.scene.export.start_number.map_or(0, |number| number - first);
        // Find out that the folder can't be written to before simulating, not after.
        Draft::create(&output.numbered(first + renumber))?;
        Ok(Self { output, renumber, written: Vec::new() })
    }

    pub fn write(&mut self, exposure: &Exposure, bytes: &[u8]) -> Result<()> {
        for frame in &exposure.frames {
            self.written.push(Draft::holding(&self.output.numbered(frame + self.renumber), bytes)?.publish()?);
        }
        Ok(())
    }

    pub fn finish(self, report: &mut Report) {
        let written: HashSet<&PathBuf> = self.written.iter().collect();
        report.leftovers.extend(self.output.on_disk().into_iter().filter(|file| !written.contains(file)));
        report.files.extend(self.written);
    }
}
