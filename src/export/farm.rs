//! A job template for render farms, in the Open Job Description format (2023-09).

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::draft::Draft;
use super::output::Output;
use super::{ExportError, Plan, Report, Result};
use crate::scene::frames::Frames;
use crate::scene::{Frame, Scene};
use crate::take::TakeError;
use crate::take::frozen::FrozenTake;

/// The format's limit on a list of task values.
const MAX_TASKS: usize = 1024;

pub struct Farm<'a> {
    pub scene: Arc<Scene>,
    pub source: Source<'a>,
    /// What the tasks export to.
    pub output: &'a Path,
    pub frames_a_task: usize,
}

/// Where the tasks find the scene.
pub enum Source<'a> {
    File(&'a Path),
    Preset(&'a str),
}

impl Farm<'_> {
    /// Writes the template. The notices name the parameters that have no default.
    pub fn write(&self, template: &Path) -> Result<Report> {
        let plan = Plan::new(self.scene.clone())?;
        FrozenTake::open(&self.scene).map_err(TakeError::from)?;
        let output = Output::new(self.output, &plan.frames)?;
        let (draft, mut report) = (Draft::create(template)?.0, Report::default());
        let home = draft.hidden().parent().unwrap_or(Path::new(""));
        let mut path_parameter = |name: &str, path: &Path, kind: &str, flow: &str| {
            let mut parameter = json!({ "name": name, "type": "PATH", "objectType": kind, "dataFlow": flow });
            match beneath(home, path) {
                Some(relative) => parameter["default"] = relative.into(),
                None => report.notices.push(format!(
                    "a job's default paths must lie in its template's folder, so set the parameter {name} to {}",
                    path.display()
                )),
            }
            parameter
        };
        // The user's text goes only into defaults, which are never read as the format's `{{...}}` expressions.
        let text_parameter = |name: &str, default: &str| json!({ "name": name, "type": "STRING", "default": default });
        let pattern = output.path();
        let mut parameters = vec![
            text_parameter("Plash", "plash"),
            match self.source {
                Source::File(file) => path_parameter("Scene", file, "FILE", "IN"),
                Source::Preset(name) => text_parameter("Scene", name),
            },
            path_parameter(
                "OutputFolder",
                &Path::new(".").join(pattern.parent().unwrap_or(&pattern)),
                "DIRECTORY",
                "OUT",
            ),
            text_parameter("OutputName", &pattern.file_name().unwrap_or_default().to_string_lossy()),
        ];
        // The tasks find it through the scene. It is named so that a farm which copies a job's inputs takes it along.
        parameters
            .extend(self.scene.frozen.iter().map(|frozen| path_parameter("FrozenTake", &frozen.file, "FILE", "IN")));
        let ranges = self.ranges(&plan.frames, output.format.is_sequence())?;
        report
            .files
            .push(Draft::holding(template, format!("{:#}\n", job(&parameters, &ranges)).as_bytes())?.publish()?);
        Ok(report)
    }

    fn ranges(&self, frames: &Frames, is_sequence: bool) -> Result<Vec<String>> {
        let frames: Vec<Frame> = frames.iter().collect();
        // A loop is closed over all its frames at once, and a single file has a single writer.
        let share = if is_sequence && !self.scene.export.looped { self.frames_a_task } else { frames.len() };
        let least = frames.len().div_ceil(MAX_TASKS);
        if share < least {
            let cause = format!("a job may have {MAX_TASKS} tasks at most; give each at least {least} frames");
            return Err(ExportError::Refused(cause));
        }
        Ok(frames.chunks(share).filter_map(|chunk| Frames::of(chunk.iter().copied())).map(String::from).collect())
    }
}

fn job(parameters: &[Value], ranges: &[String]) -> Value {
    let output = "--output={{Param.OutputFolder}}/{{Param.OutputName}}";
    let arguments = ["render", "--frames={{Task.Param.Frames}}", output, "--", "{{Param.Scene}}"];
    json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": "Plash render",
        "parameterDefinitions": parameters,
        "steps": [{
            "name": "Render",
            "parameterSpace": { "taskParameterDefinitions": [{ "name": "Frames", "type": "STRING", "range": ranges }] },
            "script": { "actions": { "onRun": { "command": "{{Param.Plash}}", "args": arguments } } },
        }],
    })
}

/// `path` as seen from the absolute `folder`, with forward slashes, if it lies inside.
fn beneath(folder: &Path, path: &Path) -> Option<String> {
    let inside: PathBuf = std::path::absolute(path).ok()?.strip_prefix(folder).ok()?.into();
    let parts: Vec<&str> =
        inside.iter().map(|part| part.to_str().filter(|&part| part != "..")).collect::<Option<_>>()?;
    Some(if parts.is_empty() { ".".into() } else { parts.join("/") })
}
