//! The menus, which give every command its name, its icon and its shortcuts.

use std::sync::LazyLock;

use egui::{Key, KeyboardShortcut, Modifiers};

use super::{Command, Correct, Effect, Entry, Note};
use crate::app::session::tool_settings::{Brush, Figure};
use crate::app::session::workspace::{Sketch, Toolbar};
use crate::app::tool_ui::ToolUi;
use crate::app::tools;
use crate::app::widgets::theme::{self, Icon};
use crate::scene::notes::paint::PaintKind;
use crate::scene::notes::sculpt::SculptKind;
use crate::scene::palette::Ready;

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = CTRL.plus(SHIFT);

const ALT: Modifiers = Modifiers::ALT;

pub struct Menu {
    pub title: &'static str,
    /// A line is drawn between them.
    pub groups: Vec<Vec<Entry>>,
}

macro_rules! group {
    ($($command:ident $(($choice:expr))?, $name:literal, $icon:ident $(, $held:ident + $key:ident)*;)*) => {
        vec![$(Entry {
            command: Command::$command $(($choice))?,
            name: $name,
            icon: Icon::$icon,
            shortcuts: vec![$(KeyboardShortcut::new($held, Key::$key)),*],
        }),*]
    };
}

pub static MENUS: LazyLock<[Menu; 10]> = LazyLock::new(|| {
    [
        ("File", file()),
        ("Edit", edit()),
        ("Tools", drawing()),
        ("Materials", materials()),
        ("Time", time()),
        ("Notes", notes()),
        ("Effects", effects()),
        ("Correct", correcting()),
        ("Sketch", sketch()),
        ("View", view()),
    ]
    .map(|(title, groups)| Menu { title, groups })
});

fn toolbars(toolbars: &[Toolbar]) -> Vec<Entry> {
    let entry = |&ToolUi { tool, icon, shortcut, .. }: &ToolUi| Entry {
        command: Command::Tool(tool),
        name: tool.name,
        icon,
        shortcuts: Vec::from_iter(shortcut),
    };
    toolbars.iter().flat_map(|&toolbar| tools::on(toolbar)).map(entry).collect()
}

fn file() -> Vec<Vec<Entry>> {
    vec![
        group! {
            New, "New scene", FilePlus, CTRL + N;
            NewSprite, "New sprite effect", Sparkles;
            Open, "Open…", FolderOpen, CTRL + O;
        },
        group! {
            Save, "Save", Save, CTRL + S;
            SaveAs, "Save as…", Save, CTRL_SHIFT + S;
        },
        group! {
            ImportSvg, "Import SVG…", PenTool, CTRL + I;
            ChooseReference, "Reference picture…", Image;
            Trace, "Trace the reference into an obstacle", PersonStanding;
            Export, "Export…", Upload, CTRL + E;
        },
        group! { Quit, "Quit", X, CTRL + Q; },
    ]
}

fn edit() -> Vec<Vec<Entry>> {
    vec![
        group! {
            Undo, "Undo", Undo2, CTRL + Z;
            Redo, "Redo", Redo2, CTRL_SHIFT + Z, CTRL + Y;
        },
        group! {
            Cut, "Cut", Scissors, CTRL + X;
            Copy, "Copy", Copy, CTRL + C;
            Paste, "Paste", Clipboard, CTRL + V;
            Duplicate, "Duplicate", CopyPlus, CTRL + D;
            Delete, "Delete", Trash, PLAIN + Delete, PLAIN + Backspace;
        },
        group! {
            SelectAll, "Select all", SquareDashed, CTRL + A;
            Deselect, "Select nothing", SquareDashed, CTRL_SHIFT + A;
        },
        group! {
            Mirror, "Mirror left to right", FlipVertical2;
            Flip, "Mirror top to bottom", FlipHorizontal2;
            Reverse, "Reverse direction", ArrowLeftRight, SHIFT + R;
        },
        group! {
            Rename, "Rename", Pencil, PLAIN + F2;
            Mute, "Mute", EyeOff, SHIFT + M;
            Solo, "Solo", Focus, SHIFT + S;
            Lock, "Lock", Lock, SHIFT + L;
        },
    ]
}

fn drawing() -> Vec<Vec<Entry>> {
    vec![
        toolbars(&[Toolbar::Editing]),
        toolbars(&[Toolbar::Material, Toolbar::Erasing]),
        group! {
            Brush(Brush::Nudge), "Nudge brush", Wind, PLAIN + Num1;
            Brush(Brush::Carry), "Carry brush", Route, PLAIN + Num2;
            Brush(Brush::Pour), "Pour brush", Droplets, PLAIN + Num3;
            Smaller, "Smaller brush", Minus, PLAIN + OpenBracket;
            Bigger, "Bigger brush", Plus, PLAIN + CloseBracket;
        },
        group! {
            Figure(Figure::Freehand), "Freehand", Signature, PLAIN + Num4;
            Figure(Figure::Line), "Line", Slash, PLAIN + Num5;
            Figure(Figure::Rectangle), "Rectangle", Square, PLAIN + Num6;
            Figure(Figure::Ellipse), "Ellipse", Circle, PLAIN + Num7;
        },
    ]
}

fn materials() -> Vec<Vec<Entry>> {
    let keys = [("water", Key::Num8), ("fire", Key::Num9), ("smoke", Key::Num0)];
    let entry = |ready: &Ready| Entry {
        command: Command::Material(ready.name),
        name: format!("Draw with {}", ready.name).leak(),
        icon: theme::material_icon(ready.material.kind),
        shortcuts: keys.iter().filter(|it| it.0 == ready.name).map(|it| KeyboardShortcut::new(PLAIN, it.1)).collect(),
    };
    let kinds = Ready::all().chunk_by(|one, next| one.material.kind == next.material.kind);
    let others = group! {
        NextMaterial, "Next material", ChevronDown, PLAIN + PageDown;
        PreviousMaterial, "Previous material", ChevronUp, PLAIN + PageUp;
        MaterialSettings, "Settings of the material", SwatchBook;
    };
    kinds.map(|alike| alike.iter().map(entry).collect()).chain([others]).collect()
}

fn time() -> Vec<Vec<Entry>> {
    vec![
        group! {
            Play, "Play or pause", Play, PLAIN + Space;
            Back, "Previous frame", ChevronLeft, PLAIN + Comma, PLAIN + ArrowLeft;
            Forward, "Next frame", ChevronRight, PLAIN + Period, PLAIN + ArrowRight;
            First, "First frame", SkipBack, PLAIN + Home;
            Last, "Last frame", SkipForward, PLAIN + End;
            PreviousKey, "Previous key or marker", StepBack, PLAIN + ArrowDown;
            NextKey, "Next key or marker", StepForward, PLAIN + ArrowUp;
            Looping, "Loop playback", Repeat;
        },
        group! {
            RangeStart, "Start the play range here", ArrowRightFromLine, PLAIN + I;
            RangeEnd, "End the play range here", ArrowRightToLine, SHIFT + I;
            WholeRange, "Play the whole shot", MoveHorizontal;
            AddMarker, "Add a marker", Flag, PLAIN + M;
        },
        group! {
            KeyPlacement, "Key the selection's place", DiamondPlus, PLAIN + K;
            AutoKey, "Auto-key", CircleDot, SHIFT + K;
        },
        group! {
            Freeze, "Freeze through this frame", Snowflake, CTRL_SHIFT + F;
            Unfreeze, "Unfreeze the take", Sun;
        },
    ]
}

fn notes() -> Vec<Vec<Entry>> {
    vec![
        group! { Note(Note::Show), "All notes", Clapperboard; },
        group! {
            Note(Note::HoldLonger), "Hold this drawing longer", CirclePlus, SHIFT + H;
            Note(Note::HoldShorter), "Hold this drawing less", CircleMinus, ALT + H;
            Note(Note::Faster), "20% faster", Rabbit;
            Note(Note::Slower), "20% slower", Snail;
            Note(Note::Reverse), "Play backwards", Rewind;
            Note(Note::Pick), "Pick this drawing", Pin, PLAIN + J;
            Note(Note::SwitchClock), "Show the take as simulated", Clock, SHIFT + J;
            Note(Note::ResetTiming), "Reset the timing", TimerReset;
        },
        group! {
            Note(Note::EndOnNothing), "End on nothing", Sparkles;
            Note(Note::GrowOn), "Grow on from nothing", Sprout;
        },
        group! { Note(Note::Reseed), "Reseed the splash", Dices, SHIFT + P; },
        toolbars(&[Toolbar::Notes]),
    ]
}

fn effects() -> Vec<Vec<Entry>> {
    vec![
        group! {
            Library, "Library of effects and presets", LibraryBig, CTRL + L;
            Effect(Effect::PlaceFile), "Place a scene as an effect…", FileInput;
        },
        group! {
            Effect(Effect::Make), "Make an effect", Component, CTRL + G;
            Effect(Effect::PlaceAgain), "Place again", Stamp, CTRL_SHIFT + D;
        },
        group! {
            Effect(Effect::Enter), "Edit the effect in place", Pencil, CTRL + Enter;
            Effect(Effect::Leave), "Leave the effect", ArrowLeft, CTRL_SHIFT + Enter;
            Effect(Effect::MakeUnique), "Make this copy unique", Unlink;
        },
        group! {
            Effect(Effect::AddToLibrary), "Add the effect to my library", BookmarkPlus;
            Effect(Effect::RemoveUnused), "Remove unused effects", Trash;
        },
    ]
}

fn correcting() -> Vec<Vec<Entry>> {
    vec![
        toolbars(&[Toolbar::Correcting]),
        group! {
            Correct(Correct::Shape(SculptKind::Swell)), "Swell brush", Expand;
            Correct(Correct::Shape(SculptKind::Thin)), "Thin brush", Shrink;
            Correct(Correct::Shape(SculptKind::Smooth)), "Smooth brush", Spline;
        },
        group! {
            Correct(Correct::Paint(PaintKind::Drops)), "Paint drops", Droplets;
            Correct(Correct::Paint(PaintKind::Foam)), "Paint foam", Cloud;
            Correct(Correct::Paint(PaintKind::Highlights)), "Paint highlights", Sparkle;
            Correct(Correct::Paint(PaintKind::Holes)), "Paint holes", Donut;
            Correct(Correct::Paint(PaintKind::FlowLines)), "Paint flow lines", Wind;
            Correct(Correct::RubOut), "Rub out", Eraser, SHIFT + Y;
        },
    ]
}

fn view() -> Vec<Vec<Entry>> {
    vec![
        group! {
            Fit, "Fit the canvas", Maximize, PLAIN + F;
            ZoomIn, "Zoom in", ZoomIn, PLAIN + Plus, PLAIN + Equals;
            ZoomOut, "Zoom out", ZoomOut, PLAIN + Minus;
        },
        group! {
            Outlines, "Outlines of elements", Shapes, PLAIN + H;
            Onion, "Onion skin", Layers, PLAIN + N;
            Ghost, "Ghost while dragging", Ghost, PLAIN + G;
            Velocity, "Velocity arrows", MoveUpRight, SHIFT + V;
            Draft, "Draft quality", Zap, PLAIN + Q;
        },
        group! { Search, "Commands and shortcuts…", Search, CTRL + K, PLAIN + F1, PLAIN + F3; },
    ]
}

fn sketch() -> Vec<Vec<Entry>> {
    Sketch::ALL.map(|sketch| toolbars(&[Toolbar::Sketch(sketch)])).into()
}
