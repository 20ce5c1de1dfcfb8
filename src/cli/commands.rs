//! What each command does.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::{Arguments, Dump, Farm, Import, Render, Sprite, Take};
use super::{Outcome, terminal};
use crate::assets::reference::Footage;
use crate::assets::{Pictures, svg};
use crate::disk;
use crate::export::farm::{self, Source};
use crate::export::{self, Job, output};
use crate::format::presets::PRESETS;
use crate::scene::frames::Frames;
use crate::scene::limits::in_range;
use crate::scene::{Scene, sprite};
use crate::take::frozen::FrozenTake;

pub fn render(flags: Render) -> Outcome {
    let (mut scene, file) = (open(&flags.take)?, &flags.take.scene);
    override_settings(&mut scene, &flags)?;
    let pictures = Pictures::load(&scene, folder_of(file))?;
    let output = flags.output.unwrap_or_else(|| usual_output(&scene, file));
    spare_the_scene(file, &output)?;
    let job = Job { scene: Arc::new(scene), pictures: &pictures, folder: folder_of(file) };
    terminal::watch(|watcher| export::run(&job, &output, watcher))
}

fn override_settings(scene: &mut Scene, flags: &Render) -> Outcome {
    for liquid in &mut scene.materials {
        liquid.look.kind = flags.look.unwrap_or(liquid.look.kind);
    }
    let export = &mut scene.export;
    if let Some(frames) = &flags.take.frames {
        export.choose_frames(frames.clone());
    }
    if let Some(step) = flags.step {
        export.step = f64::from(step).into();
    }
    if let Some(passes) = &flags.passes {
        export.passes.clone_from(passes);
    }
    export.start_number = flags.start_number.or(export.start_number);
    export.scale = flags.scale.unwrap_or(export.scale);
    export.crop = flags.crop.or(export.crop);
    export.looped = (export.looped || flags.looped) && !flags.no_loop;
    export.holdouts |= flags.holdouts;
    export.atlas.layout = flags.atlas.unwrap_or(export.atlas.layout);
    // The scene's own settings were valid, and each flag is named after the one that it replaces.
    export.validate().map_err(|fault| format!("--{}: {}", fault.place.replace('_', "-"), fault.cause).into())
}

pub fn dump(flags: Dump) -> Outcome {
    let scene = Arc::new(open(&flags.take)?);
    let frames = flags.take.frames.unwrap_or_else(|| Frames::between(1, scene.canvas.frames));
    terminal::watch(|watcher| export::dump(&scene, &frames, &flags.output, watcher))
}

pub fn check(file: &Path) -> Outcome {
    let scene = Arc::new(Scene::open(file)?);
    Pictures::load(&scene, folder_of(file))?;
    export::check(&scene).map_err(|error| format!("{}: export: {error}", file.display()))?;
    FrozenTake::open(&scene)?.iter().try_for_each(FrozenTake::verify)?;
    terminal::say(format_args!("{} is a valid scene", file.display()));
    if let Some(Err(missing)) = scene.reference.as_ref().map(|reference| Footage::find(reference, folder_of(file))) {
        terminal::note(missing);
    }
    Ok(())
}

pub fn import(flags: Import) -> Outcome {
    if disk::has_extension(&flags.output, &svg::EXTENSIONS) {
        return Err(format!("{}: the output is a scene, so name it NAME.plash", flags.output.display()).into());
    }
    let mut scene = Scene::default();
    let svg::Imported { elements, notices } = svg::import(&flags.art, flags.kind, &scene)?;
    scene.elements = elements;
    save_new(&scene, flags.output, notices)
}

pub fn sprite(flags: Sprite) -> Outcome {
    in_range("--size", flags.size, &sprite::SIDES)?;
    if flags.output.exists() {
        return Err(format!("{} is there already; choose another name", flags.output.display()).into());
    }
    save_new(&Scene::sprite(flags.size), flags.output, Vec::new())
}

fn save_new(scene: &Scene, file: PathBuf, notices: Vec<String>) -> Outcome {
    let folder = folder_of(&file);
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: can't be made: {error}", folder.display()))?;
    scene.save(&file)?;
    terminal::tell(&export::Report::of(vec![file], notices));
    Ok(())
}

pub fn farm(flags: Farm) -> Outcome {
    let (scene, file) = (Scene::open(&flags.scene)?, &flags.scene);
    let output = flags.render_to.unwrap_or_else(|| usual_output(&scene, file));
    let source = file.to_str().filter(|_| !file.is_file()).map_or(Source::File(file), Source::Preset);
    let job = farm::Farm { scene: Arc::new(scene), source, output: &output, frames_a_task: flags.chunk.get() };
    let template = flags.output.unwrap_or_else(|| file.with_extension("job.json"));
    spare_the_scene(file, &template)?;
    terminal::tell(&job.write(&template)?);
    Ok(())
}

pub fn presets() -> Outcome {
    let width = PRESETS.iter().map(|preset| preset.name.len()).max().unwrap_or(0);
    let lines: String = PRESETS.iter().map(|preset| format!("{:width$}  {}\n", preset.name, preset.about)).collect();
    terminal::print(lines.as_bytes())
}

pub fn completions(shell: Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "plash", &mut script);
    terminal::print(&script)
}

/// A scene may be named `shot.json`, as an atlas and a job template are.
fn spare_the_scene(file: &Path, output: &Path) -> Outcome {
    if file.canonicalize().is_ok_and(|file| output.canonicalize().is_ok_and(|output| output == file)) {
        return Err(format!("{} is the scene itself; write under another name", output.display()).into());
    }
    Ok(())
}

/// Opens the scene, and starts the threads that will simulate it.
fn open(take: &Take) -> Result<Scene, Box<dyn Error>> {
    let mut scene = Scene::open(&take.scene)?;
    scene.world.seed = take.seed.unwrap_or(scene.world.seed);
    rayon::ThreadPoolBuilder::new().num_threads(take.threads.unwrap_or(0).into()).build_global()?;
    Ok(scene)
}

/// For a preset's name, the current folder.
fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn usual_output(scene: &Scene, file: &Path) -> PathBuf {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    folder_of(file).join(scene.export.output.clone().unwrap_or_else(|| output::default_path(&name)))
}
