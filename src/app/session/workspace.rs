//! The inspector's open tab and the tool in hand, which go together: a tab decides which toolbar is shown.

use crate::scene::MaterialKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tab {
    Library,
    Element,
    Material,
    Sketch,
    Scene,
    Notes,
    Export,
}

/// The panels of the Sketch tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sketch {
    Particles,
    Cloth,
    Rigs,
}

impl Sketch {
    pub const ALL: [Self; 3] = [Self::Particles, Self::Cloth, Self::Rigs];
}

/// A group of tools. The first and the last are always shown, with one of the others between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Toolbar {
    Editing,
    /// Shown whole with the notes. At other times its first tool stands for it.
    Correcting,
    Material,
    Sketch(Sketch),
    Notes,
    Erasing,
}

/// Which tool it is. What it does and how it is shown are in its `ToolUi`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Tool {
    /// No two tools share one.
    pub name: &'static str,
    pub toolbar: Toolbar,
    /// Whether what it draws is usually there from the start of the shot, as the set is.
    pub draws_from_start: bool,
    /// The kinds of material that it is of use with.
    materials: &'static [MaterialKind],
}

impl Tool {
    // The tools that something other than their own button takes up.
    pub const SELECT: Self = Self::new("Select and move", Toolbar::Editing);
    pub const NODES: Self = Self::new("Edit nodes", Toolbar::Editing);
    pub const PROFILE: Self = Self::new("Width and speed", Toolbar::Editing);
    pub const BEHIND: Self = Self::new("Behind the character", Toolbar::Editing);
    pub const STROKE: Self = Self::new("Stroke", Toolbar::Material);
    pub const BODY: Self = Self::new("Body", Toolbar::Material);
    pub const POSE: Self = Self::new("Pose", Toolbar::Sketch(Sketch::Rigs));
    pub const GRAB: Self = Self::new("Grab", Toolbar::Correcting);
    pub const SHAPE: Self = Self::new("Swell, thin or smooth", Toolbar::Correcting);
    pub const EDGE: Self = Self::new("Redraw an edge", Toolbar::Correcting);
    pub const PAINT: Self = Self::new("Paint", Toolbar::Correcting);
    pub const HIDE: Self = Self::new("Hide a drop", Toolbar::Notes);

    pub const fn new(name: &'static str, toolbar: Toolbar) -> Self {
        Self { name, toolbar, draws_from_start: false, materials: &MaterialKind::ALL }
    }

    /// For a tool that draws part of the set.
    pub const fn drawing_from_start(self) -> Self {
        Self { draws_from_start: true, ..self }
    }

    /// It is on its toolbar only while one of these is in hand.
    pub const fn only_for(self, materials: &'static [MaterialKind]) -> Self {
        Self { materials, ..self }
    }

    pub fn suits(self, kind: MaterialKind) -> bool {
        self.materials.contains(&kind)
    }
}

pub struct Workspace {
    pub tab: Tab,
    pub sketch: Sketch,
    pub tool: Tool,
}

impl Default for Workspace {
    fn default() -> Self {
        Self { tab: Tab::Library, sketch: Sketch::Particles, tool: Tool::STROKE }
    }
}

impl Workspace {
    /// The toolbar that goes with the open tab.
    pub fn toolbar(&self) -> Toolbar {
        match self.tab {
            Tab::Sketch => Toolbar::Sketch(self.sketch),
            Tab::Notes => Toolbar::Notes,
            Tab::Library | Tab::Element | Tab::Material | Tab::Scene | Tab::Export => Toolbar::Material,
        }
    }

    /// Takes up a tool, and opens a tab that shows its toolbar.
    pub(super) fn set_tool(&mut self, tool: Tool) {
        self.tool = tool;
        match tool.toolbar {
            Toolbar::Sketch(sketch) => (self.sketch, self.tab) = (sketch, Tab::Sketch),
            Toolbar::Notes | Toolbar::Correcting => self.tab = Tab::Notes,
            Toolbar::Material if self.toolbar() != Toolbar::Material => self.tab = Tab::Element,
            Toolbar::Material | Toolbar::Editing | Toolbar::Erasing => {}
        }
    }
}
