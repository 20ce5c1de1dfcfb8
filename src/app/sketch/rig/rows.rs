//! The settings of bones, goals and skins, and of what carries an element.

use kurbo::{Line, Shape, Vec2};

use crate::app::command::Command;
use crate::app::dialog::Purpose;
use crate::app::document::file_name;
use crate::app::editor::Editor;
use crate::app::inspector::form::Form;
use crate::app::toolbox::Tool;
use crate::geom::ik::{Bend, Solver};
use crate::geom::path::Path;
use crate::scene::Scene;
use crate::scene::attach::Attachment;
use crate::scene::channel::COORDINATE;
use crate::scene::element::{Element, ElementId};
use crate::scene::keys::Keyed;
use crate::scene::kinds::Kind;
use crate::scene::reshape::{pair, rounded};
use crate::scene::rig::{Blend, Bone, Goal, Morph, Paint, Skin};

/// What its channels don't show. `scene` is as it was before this form.
pub fn rows(form: &mut Form, element: &mut Element, scene: &Scene) {
    let was = element.clone();
    match &mut element.kind {
        Kind::Bone(bone) => bone_rows(form, bone, &was, scene),
        Kind::Goal(goal) => goal_rows(form, goal, &was, scene),
        Kind::Skin(skin) => skin_rows(form, skin, &was, scene),
        _ => {}
    }
}

/// Shown only where there is something that could carry it.
pub fn attachment(form: &mut Form, element: &mut Element, scene: &Scene) {
    let mut chosen = element.carrier().cloned();
    let options = choices("Nothing", scene.possible_carriers(element));
    let help = "It goes wherever this goes, from where it is on this frame.";
    if options.len() > 1 && form.choice("Attached to", help, &mut chosen, &options) {
        element.attach_to(chosen.and_then(|id| scene.element(&id)), form.moment.frame);
    }
}

fn choices<'a>(none: &str, elements: impl Iterator<Item = &'a Element>) -> Vec<(Option<ElementId>, String)> {
    let named = elements.map(|element| (Some(element.id.clone()), element.title().into()));
    [(None, none.into())].into_iter().chain(named).collect()
}

fn named<T, const N: usize>(options: [(T, &str); N]) -> [(T, String); N] {
    options.map(|(value, name)| (value, name.into()))
}

fn bone_rows(form: &mut Form, bone: &mut Bone, element: &Element, scene: &Scene) {
    let (mut slides, axis) = (bone.slide.is_some(), bone.axis(form.moment.frame, 0.0));
    let travel = [0.0, axis.p0.distance(axis.p1).round()];
    let help = "A pin turns by the bone's rotation. A slide moves along the bone.";
    if form.choice("Joint", help, &mut slides, &named([(false, "Pin"), (true, "Slide")])) {
        (bone.slide, bone.limits) = (slides.then(Keyed::default), slides.then_some(travel));
    }
    let usual = if slides { travel } else { [-90.0, 90.0] };
    form.optional("Limited", "Neither keys nor goals take it past its limits.", &mut bone.limits, || usual);
    if let Some([least, most]) = &mut bone.limits {
        let help = if slides { "In pixels from where it was drawn." } else { "In degrees from the way it was drawn." };
        form.number("At least", help, least, *COORDINATE.start()..=*most);
        form.number("At most", help, most, *least..=*COORDINATE.end());
    }
    if form.buttons("Whole rig", "To copy, mirror or retime it.", &["Select all of it"]).is_some() {
        form.editor.select(scene.moved_by(&element.id));
    }
    paint_rows(form, &mut bone.solid, &mut bone.visible, &mut bone.paint, scene);
}

fn goal_rows(form: &mut Form, goal: &mut Goal, element: &Element, scene: &Scene) {
    let (frame, bones) = (form.moment.frame, scene.elements.iter().filter(|it| matches!(it.kind, Kind::Bone(_))));
    form.choice("Reached by", "The bone whose tip goes to it.", &mut goal.bone, &choices("No bone", bones));
    let (mut follows, here) = (goal.path.is_some(), goal.point(frame, 0.0));
    if form.switch("Follows a path", "Draw one with the path tool, and key how far along it is.", &mut follows) {
        let line = Path::rounded(&Line::new(here, here + Vec2::new(200.0, 0.0)).to_path(0.1));
        (goal.at, goal.path) =
            if follows { (None, Some(line.into())) } else { (Some(pair(here.to_vec2()).into()), None) };
        goal.along = Keyed::default();
    }
    let turned = goal.bone.as_ref().and_then(|id| scene.element(id)).map_or(0.0, |bone| bone.rotation(frame, 0.0));
    let help = "The last bone keeps an angle of its own, as a hand keeps a cup level.";
    form.optional("Aims its bone", help, &mut goal.aim, || rounded(turned - element.rotation(frame, 0.0)).into());
    form.optional("Own length", "Otherwise it moves every bone back to a fork or the root.", &mut goal.chain, || 2);
    if let Some(chain) = &mut goal.chain {
        form.number("Bones it moves", "Counting back from the one that reaches.", chain, Goal::CHAINS);
    }
    let solvers = named([
        (None, "Automatic"),
        (Some(Solver::TwoLink), "Two-link, exact"),
        (Some(Solver::DampedLeastSquares), "Damped least squares"),
        (Some(Solver::Ccd), "CCD"),
        (Some(Solver::Fabrik), "FABRIK"),
    ]);
    let help = "Least squares spreads the bend, CCD curls the tip, and FABRIK drags the chain like a rope.";
    form.choice("Solver", help, &mut goal.solver, &solvers);
    let bends = named([
        (None, "As it is bent"),
        (Some(Bend::Clockwise), "Clockwise"),
        (Some(Bend::Anticlockwise), "Anticlockwise"),
    ]);
    form.choice("Bend", "The way that its elbows turn, going from the root to the tip.", &mut goal.bend, &bends);
}

fn skin_rows(form: &mut Form, skin: &mut Skin, element: &Element, scene: &Scene) {
    let blends =
        named([(Blend::DualQuaternion, "Dual quaternions"), (Blend::Linear, "Linear"), (Blend::Rigid, "Rigid")]);
    let help = "Dual quaternions keep a bent joint's girth, and a linear blend pinches it. A rigid skin doesn't bend.";
    form.choice("Blend", help, &mut skin.blend, &blends);
    form.number("Softness", "How far along the limb each joint's bend is spread.", &mut skin.softness, 0.0..=1.0);
    let chosen = skin.picture.as_deref().map_or("Choose…".into(), file_name);
    let buttons = &[chosen.as_str(), "Remove"][..1 + usize::from(skin.picture.is_some())];
    match form.buttons("Picture", "It is stretched over the shape's bounds, and cut to the shape.", buttons) {
        Some(0) => form.editor.browse(Purpose::SkinPicture),
        Some(_) => {
            skin.picture = None;
            form.touch("Picture");
        }
        None => {}
    }
    if form.buttons("Blend shapes", "A copy of the shape, whose nodes you then move.", &["Add a blend shape"]).is_some()
    {
        let mut morph = Element::new(ElementId::Number(0), Kind::Morph(Morph::new(skin.path.first().clone())));
        morph.common.attach = Some(Attachment::new(element.id.clone()));
        let added = form.editor.apply("Add a blend shape", |scene| scene.add(morph));
        form.editor.select(added);
        Command::Tool(Tool::Nodes).run(form.editor);
    }
    paint_rows(form, &mut skin.solid, &mut skin.visible, &mut skin.paint, scene);
}

pub fn use_picture(editor: &mut Editor, file: &std::path::Path) {
    editor.propose_for_selection("Picture", |element, _| {
        if let Kind::Skin(skin) = &mut element.kind {
            skin.picture = Some(file.into());
        }
    });
}

fn paint_rows(form: &mut Form, solid: &mut bool, visible: &mut bool, paint: &mut Paint, scene: &Scene) {
    form.switch("Pushes liquid", "Like an obstacle.", solid);
    form.switch("In the picture", "Paint it into exports.", visible);
    if *visible {
        let style = &scene.materials[0].look.cel;
        form.color("Colour", "", &mut paint.color);
        form.number("Shading", "The depth of its shadow and its lit rim.", &mut paint.shading, 0.0..=1.0);
        form.optional("Own line", "Otherwise the first liquid's.", &mut paint.line, || *style.line.first());
        paint.line.iter_mut().for_each(|line| _ = form.number("Line", "In canvas pixels.", line, Paint::LINES));
        form.optional("Own ink", "Otherwise the first liquid's.", &mut paint.ink, || style.ink);
        paint.ink.iter_mut().for_each(|ink| form.color("Ink", "", ink));
        form.switch("In front", "Over the liquid and the obstacles.", &mut paint.front);
    }
}
