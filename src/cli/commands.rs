//! What each command does.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::CommandFactory;
use clap_complete::Shell;

use super::arguments::{Arguments, DumpFlags, FarmFlags, ImportFlags, RenderFlags, SpriteFlags, TakeFlags};
use super::{Outcome, terminal};
use crate::assets::svg;
use crate::disk;
use crate::export::farm::{self, SceneSource};
use crate::export::{self, ExportError};
use crate::format::presets::PRESETS;
use crate::render::{PictureCache, Renderer};
use crate::scene::frames::Frames;
use crate::scene::limits::in_range;
use crate::scene::{Scene, sprite};
use crate::take::frozen::{FrozenEffects, FrozenError, FrozenTake};

pub fn render(flags: RenderFlags) -> Outcome {
    let (mut scene, file) = (open(&flags.take)?, &flags.take.scene);
    override_settings(&mut scene, &flags)?;
    let output = flags.output.unwrap_or_else(|| usual_output(&scene, file));
    let renderer = renderer(scene, file);
    terminal::watch(|watcher| export::run(&renderer, &output, watcher))
}

fn override_settings(scene: &mut Scene, flags: &RenderFlags) -> Outcome {
    for material in scene.materials.iter_mut().chain(scene.effects.values_mut().flat_map(|it| &mut it.materials)) {
        material.look.kind = flags.look.unwrap_or(material.look.kind);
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

pub fn dump(flags: DumpFlags) -> Outcome {
    let scene = Arc::new(open(&flags.take)?);
    let frames = flags.take.frames.unwrap_or_else(|| Frames::between(1, scene.canvas.frames));
    terminal::watch(|watcher| export::dump(&scene, folder_of(&flags.take.scene), &frames, &flags.output, watcher))
}

pub fn check(file: &Path) -> Outcome {
    let renderer = renderer(Scene::open(file)?, file);
    let mut notices = export::check(&renderer).map_err(|error| match error {
        ExportError::Missing(missing) => missing.to_string(),
        error => format!("{}: export: {error}", file.display()),
    })?;
    verify_frozen_takes(renderer.scene())?;
    terminal::say(format_args!("{} is a valid scene", file.display()));
    // The canvas shows the reference even where the export doesn't.
    let gaps = renderer.gaps().filter(|gaps| !notices.contains(gaps));
    notices.extend(renderer.missing().map(ToString::to_string).chain(gaps));
    notices.iter().for_each(terminal::note);
    Ok(())
}

/// The shot's own, those of its effects that are stored with it, and any that an effect brought with it.
fn verify_frozen_takes(scene: &Scene) -> Result<(), FrozenError> {
    let (own, effects) = (FrozenTake::open(scene)?, FrozenEffects::open(scene)?);
    let mut takes = Vec::from_iter(own.into_iter().chain(effects.takes().cloned()));
    for effect in scene.effects_within(scene).values().filter(|effect| effect.frozen.is_some()) {
        takes.extend(effects.take_of(effect)?);
    }
    takes.iter().try_for_each(|take| take.verify())
}

pub fn import(flags: ImportFlags) -> Outcome {
    if disk::has_extension(&flags.output, &svg::EXTENSIONS) {
        return Err(format!("{}: the output is a scene, so name it NAME.plash", flags.output.display()).into());
    }
    create_scene(flags.output, || {
        let mut scene = Scene::default();
        let svg::Imported { elements, notices } = svg::import(&flags.art, flags.kind, &scene)?;
        scene.elements = elements;
        Ok((scene, notices))
    })
}

pub fn sprite(flags: SpriteFlags) -> Outcome {
    in_range("--size", flags.size, &sprite::SIDES)?;
    create_scene(flags.output, || Ok((Scene::sprite(flags.size), Vec::new())))
}

/// Saves the scene that `make` returns, and prints its notices. A new scene never replaces a file.
fn create_scene(file: PathBuf, make: impl FnOnce() -> Outcome<(Scene, Vec<String>)>) -> Outcome {
    let check_unused = || match file.exists() {
        true => Err(format!("{} is there already; choose another name", file.display())),
        false => Ok(()),
    };
    check_unused()?;
    let (scene, notices) = make()?;
    // An import can take a while.
    check_unused()?;
    let folder = disk::folder_of(&file);
    std::fs::create_dir_all(folder).map_err(|error| format!("{}: can't be made: {error}", folder.display()))?;
    scene.save(&file)?;
    terminal::tell(&export::Report::of(vec![file], notices));
    Ok(())
}

pub fn farm(flags: FarmFlags) -> Outcome {
    let (scene, file) = (Scene::open(&flags.scene)?, &flags.scene);
    let output = flags.render_to.unwrap_or_else(|| usual_output(&scene, file));
    let source = file.to_str().filter(|_| !file.is_file()).map_or(SceneSource::File(file), SceneSource::Preset);
    let job =
        farm::FarmJob { renderer: &renderer(scene, file), source, output: &output, frames_per_task: flags.chunk.get() };
    terminal::tell(&job.write(&flags.output.unwrap_or_else(|| file.with_extension("job.json")))?);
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

fn renderer(scene: Scene, file: &Path) -> Renderer {
    Renderer::new(Arc::new(scene), folder_of(file), &PictureCache::default())
}

/// Opens the scene, and starts the threads that will simulate it.
fn open(take: &TakeFlags) -> Outcome<Scene> {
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
    scene.export.path(folder_of(file), &file.file_stem().unwrap_or_default().to_string_lossy())
}
