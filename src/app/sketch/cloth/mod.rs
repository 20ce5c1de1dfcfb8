//! The panel and tools of cloth sketches.

mod settings;

use std::path::PathBuf;

use kurbo::{Circle, Shape};

use crate::app::canvas::draw::{Draw, Maker, closed};
use crate::app::canvas::ink::Ink;
use crate::app::canvas::outlines::ARROW_SECONDS;
use crate::app::command::{Entry, group};
use crate::app::editor::Editor;
use crate::app::inspector::element;
use crate::app::inspector::form::Form;
use crate::app::pad::{Started, Touch};
use crate::app::theme;
use crate::app::toolbox::Tool;
use crate::app::viewer::Viewer;
use crate::geom::path::Path;
use crate::scene::Scene;
use crate::scene::cloth::{Cloth, Finish, Hold, Pin, Sort};
use crate::scene::color::Color;
use crate::scene::kinds::Kind;
use crate::scene::reshape::vector;
use crate::sketch::cloth::held_places;
pub use settings::settings;

/// The radius of a pin that is only clicked, as a share of the toolbox's size.
const PIN_HEAD: f64 = 0.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pen {
    Sheet,
    Rope,
    Hair,
    Pin,
}

pub const TOOLS: &[Entry] = group! {
    Tool(Tool::Cloth(Pen::Sheet)), "Sheet", Flag;
    Tool(Tool::Cloth(Pen::Rope)), "Rope", Lasso;
    Tool(Tool::Cloth(Pen::Hair)), "Hair", Feather;
    Tool(Tool::Cloth(Pen::Pin)), "Pin", Pin;
};

pub fn icon(sort: Sort) -> theme::Icon {
    match sort {
        Sort::Sheet => theme::Icon::Flag,
        Sort::Rope => theme::Icon::Lasso,
        Sort::Hair => theme::Icon::Feather,
    }
}

impl Pen {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Sheet => "Draw any outline. It hangs from its upper corners until you hold it otherwise.",
            Self::Rope => "Draw a rope from the end that it hangs by.",
            Self::Hair => "Draw a tuft from its root to its tip. It springs back to that curve.",
            Self::Pin => "Click on cloth, or draw along it or round a part. Key the pin to move what it holds.",
        }
    }

    pub fn start(self, editor: &mut Editor, _: Touch) -> Started {
        let make: Maker = match self {
            Self::Sheet => sheet,
            Self::Rope => rope,
            Self::Hair => hair,
            Self::Pin => pin,
        };
        Some(Box::new(Draw::making(editor, make)))
    }
}

fn sheet(_: &Editor, _: Touch, path: Path) -> Option<Kind> {
    let plain = Cloth::new(Sort::Sheet, Path::exact(closed(path.curves().clone())));
    Some(Kind::Cloth(Box::new(Cloth { hold: Hold::Corners, gather: 0.12, ..plain })))
}

fn rope(editor: &Editor, touch: Touch, path: Path) -> Option<Kind> {
    let (width, look) = ((0.2 * editor.toolbox.size).ceil().into(), dyed([0xdfb36bff, 0xb98a4aff, 0x4a2a1aff]));
    touch.is_drag.then(|| Kind::Cloth(Box::new(Cloth { width, look, ..Cloth::new(Sort::Rope, path) })))
}

fn hair(editor: &Editor, touch: Touch, path: Path) -> Option<Kind> {
    let size = editor.toolbox.size;
    let tuft = Cloth {
        width: (0.45 * size).ceil().into(),
        spread: (1.6 * size).round(),
        bend_stiffness: 6.0.into(),
        damping: 3.0.into(),
        detail: 16,
        look: dyed([0xf59a3cff, 0xd96f2eff, 0x5a2416ff]),
        ..Cloth::new(Sort::Hair, path)
    };
    touch.is_drag.then(|| Kind::Cloth(tuft.into()))
}

fn pin(editor: &Editor, touch: Touch, path: Path) -> Option<Kind> {
    let head = || Path::rounded(&Circle::new(touch.from, PIN_HEAD * editor.toolbox.size).to_path(0.1));
    Some(Kind::Pin(Pin { path: if touch.is_drag { path } else { head() }.into() }))
}

fn dyed(colors: [u32; 3]) -> Finish {
    let [fill, back, ink] = colors.map(|rgba| Color(rgba.to_be_bytes()));
    Finish { fill, back, ink, ..Finish::default() }
}

/// Puts a picture on the selected cloth.
pub fn print(editor: &mut Editor, file: PathBuf) {
    editor.propose_for_selection("Picture", |element, _| {
        if let Kind::Cloth(cloth) = &mut element.kind {
            cloth.look.picture = Some(file.clone());
        }
    });
}

pub fn panel(form: &mut Form, scene: &mut Scene, viewer: &Viewer) {
    if form.editor.selection.is_empty() {
        form.note(
            "Draw a sheet, a rope or a tuft of hair with the tools on the left, and pin it where it should hang.",
        );
    } else {
        element::show(form, scene, viewer);
    }
}

/// Shows where the selected cloth is held and how its wind blows, while it stands still.
pub fn paint(ink: &Ink, editor: &Editor, _: &Viewer) {
    if editor.transport.playing || !editor.preferences.outlines {
        return;
    }
    let (scene, frame) = (editor.scene(), editor.transport.frame);
    for element in editor.selection.iter().filter_map(|id| scene.element(id)) {
        let Kind::Cloth(cloth) = &element.kind else { continue };
        let (color, first) = (theme::badge(&element.kind).1, element.span(scene.start())[0]);
        let placement = element.canvas_from_drawn(frame, 0.0);
        let held = held_places(element, cloth, first, scene.world.seed);
        held.into_iter().for_each(|place| ink.round_handle(placement * place, color));
        let (from, wind) = (element.anchor(frame), vector(cloth.wind.within(frame, 0.0)));
        if wind.length() > 0.0 {
            ink.arrow(from, from + wind * ARROW_SECONDS, (1.5, color));
        }
    }
}
