//! A job template for render farms, in the Open Job Description format (2023-09).

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::guard::{self, Guard, Inputs};
use super::output::Output;
use super::{ExportError, Plan, Report, Result};
use crate::disk::{self, WriteError};
use crate::render::Renderer;
use crate::scene::Frame;
use crate::scene::frames::Frames;
use crate::take::TakeError;
use crate::take::frozen::FrozenTake;

const JOB_NAME: &str = "Plash render";
/// The format's limits: on a list of task values, and on the characters in one value or in a parameter's default.
const MAX_TASKS: usize = 1024;
const MAX_VALUE_LENGTH: usize = 1024;

pub struct FarmJob<'a> {
    pub renderer: &'a Renderer,
    pub source: SceneSource<'a>,
    /// What the tasks export to.
    pub output: &'a Path,
    pub frames_per_task: usize,
}

/// Where the tasks find the scene.
pub enum SceneSource<'a> {
    File(&'a Path),
    Preset(&'a str),
}

impl FarmJob<'_> {
    /// Writes the template. Its notices name the parameters that have no default.
    pub fn write(&self, template: &Path) -> Result<Report> {
        let (scene, plan) = (self.renderer.scene(), Plan::new(self.renderer)?);
        FrozenTake::open(scene).map_err(TakeError::from)?;
        let output = Output::new(self.output, &plan.frames)?;
        output.format.check(&plan)?;
        let ranges = self.ranges(&plan.frames, output.format.is_sequence())?;
        let inputs = Inputs::of(scene, self.renderer.folder());
        inputs.protect(template)?;
        guard::protect_unless(|file| guard::json(file)["name"] == JOB_NAME, template)?;
        let (guard, mut report) =
            (Guard::new(inputs, &[template.into()])?, Report { notices: plan.notices(), ..Report::default() });
        let home = &std::path::absolute(disk::folder_of(template)).map_err(WriteError::at(template))?;
        let mut path_parameter = |name: &str, path: &Path, kind: &str, flow: &str| {
            let mut parameter = json!({ "name": name, "type": "PATH", "objectType": kind, "dataFlow": flow });
            match beneath(home, path).filter(|relative| relative.chars().count() <= MAX_VALUE_LENGTH) {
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
                SceneSource::File(file) => path_parameter("Scene", file, "FILE", "IN"),
                SceneSource::Preset(name) => text_parameter("Scene", name),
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
        parameters.extend(scene.frozen.iter().map(|frozen| path_parameter("FrozenTake", &frozen.file, "FILE", "IN")));
        let text = format!("{:#}\n", job(&parameters, ranges));
        report.files.push(guard.draft_of(template, text.as_bytes())?.finish()?.publish()?);
        Ok(report)
    }

    /// Each task's frames. `None` stands for one task whose list is too long to write: it exports what the scene asks.
    fn ranges(&self, frames: &Frames, is_sequence: bool) -> Result<Option<Vec<String>>> {
        // A loop is closed over all its frames at once, and a single file has a single writer.
        if !is_sequence || self.renderer.scene().export.looped {
            return Ok(Some(frames.to_string()).filter(|list| list.len() <= MAX_VALUE_LENGTH).map(|list| vec![list]));
        }
        let frames: Vec<Frame> = frames.iter().collect();
        let ranges = Vec::from_iter(frames.chunks(self.frames_per_task).flat_map(short_lists));
        if ranges.len() > MAX_TASKS {
            let least = frames.len().div_ceil(MAX_TASKS);
            let cause = format!("a job may have {MAX_TASKS} tasks at most; give each at least {least} frames");
            return Err(ExportError::Refused(cause));
        }
        Ok(Some(ranges))
    }
}

/// The frames as one list or, where that would be too long, halved until each part fits.
fn short_lists(frames: &[Frame]) -> Vec<String> {
    match Frames::of(frames.iter().copied()).map(String::from) {
        Some(list) if list.len() > MAX_VALUE_LENGTH => {
            frames.chunks(frames.len().div_ceil(2)).flat_map(short_lists).collect()
        }
        list => Vec::from_iter(list),
    }
}

fn job(parameters: &[Value], ranges: Option<Vec<String>>) -> Value {
    let mut arguments = vec!["render", "--output={{Param.OutputFolder}}/{{Param.OutputName}}", "--", "{{Param.Scene}}"];
    let mut step = json!({ "name": "Render" });
    if let Some(ranges) = ranges {
        arguments.insert(1, "--frames={{Task.Param.Frames}}");
        let frames = json!({ "name": "Frames", "type": "STRING", "range": ranges });
        step["parameterSpace"] = json!({ "taskParameterDefinitions": [frames] });
    }
    step["script"] = json!({ "actions": { "onRun": { "command": "{{Param.Plash}}", "args": arguments } } });
    json!({
        "specificationVersion": "jobtemplate-2023-09",
        "name": JOB_NAME,
        "parameterDefinitions": parameters,
        "steps": [step],
    })
}

/// `path` as seen from the absolute `folder`, with forward slashes, if it lies inside.
fn beneath(folder: &Path, path: &Path) -> Option<String> {
    let inside: PathBuf = std::path::absolute(path).ok()?.strip_prefix(folder).ok()?.into();
    let parts: Vec<&str> =
        inside.iter().map(|part| part.to_str().filter(|&part| part != "..")).collect::<Option<_>>()?;
    Some(if parts.is_empty() { ".".into() } else { parts.join("/") })
}
