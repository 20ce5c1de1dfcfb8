//! One frame as flat vector marks, in canvas pixels.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Circle, Point, Rect, Shape};

use super::warp::Warp;
use crate::assets::picture::Picture;
use crate::scene::color::Color;
use crate::scene::element::ElementId;
pub use crate::scene::pass::Pass;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    /// From the back to the front.
    pub layers: Vec<Layer>,
    /// The shape of every active obstacle, visible or not, for holdouts.
    pub solids: Vec<BezPath>,
    /// What is drawn inside this shape lies behind the character.
    pub behind: Option<Arc<BezPath>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// Such as "water shadow". Two layers may share a name.
    pub name: String,
    pub pass: Pass,
    /// Its marks show only inside this shape.
    pub clip: Option<Arc<BezPath>>,
    /// Painted with no antialiasing.
    pub crisp: bool,
    /// It lies between the solids and the viewer, as the near half of a splash does, so holdouts don't cut it.
    pub before_solids: bool,
    pub tier: Tier,
    /// The placed effect that drew it, if any. Of effects inside one another, it is the outermost.
    pub effect: Option<Arc<Origin>>,
    pub marks: Vec<Mark>,
}

/// The runs of layers that a placed effect can go between, from the back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Planes,
    /// With cloth.
    Rigs,
    Liquid,
    /// And all that is in front of them.
    Solids,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub element: ElementId,
    /// The effect's.
    pub name: String,
    /// `None` if it is on both sides of the character, as [`Drawing::behind`] tells.
    pub side: Option<Side>,
}

/// Of the character.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Back,
    Front,
}

impl Layer {
    pub fn new(name: &str, pass: Pass, marks: Vec<Mark>) -> Self {
        Self {
            name: name.into(),
            pass,
            clip: None,
            crisp: false,
            before_solids: false,
            tier: Tier::Liquid,
            effect: None,
            marks,
        }
    }

    /// A box round all that it paints, unless that takes more than a look at its paths.
    pub fn bounds(&self) -> Option<Rect> {
        let each = self.marks.iter().map(|mark| match mark {
            Mark::Fill { shape, .. } | Mark::Shaded { shape, .. } => Some(shape.control_box()),
            Mark::Stroke { path, width, .. } => Some(path.control_box().inset(*width)),
            Mark::Discs { .. } | Mark::Sprites { .. } | Mark::Stamps { .. } | Mark::Warped(_) => None,
        });
        each.reduce(|all, one| Some(all?.union(one?)))?
    }

    pub fn inside(self, shape: &Arc<BezPath>) -> Self {
        Self { clip: Some(shape.clone()), ..self }
    }
}

/// Shapes are filled by the non-zero rule.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    Fill {
        shape: Arc<BezPath>,
        color: Color,
    },
    /// With round caps and joins.
    Stroke {
        path: Arc<BezPath>,
        width: f64,
        color: Color,
    },
    Discs {
        discs: Vec<Circle>,
        color: Color,
    },
    /// Copies of a picture, each `width` wide and centred on its point.
    Sprites {
        picture: Picture,
        width: f64,
        centres: Vec<Point>,
    },
    /// Copies of a picture, each taken from its own pixels to the canvas.
    Stamps {
        picture: Picture,
        places: Vec<Affine>,
    },
    /// A shape painted with a picture that is stretched smoothly over `place`.
    Shaded {
        shape: Arc<BezPath>,
        picture: Picture,
        place: Rect,
        /// Where the picture is taken from there.
        moved: Affine,
    },
    /// A picture bent over a mesh.
    Warped(Warp),
}

impl Mark {
    pub fn fill(shape: impl Into<Arc<BezPath>>, color: Color) -> Self {
        Self::Fill { shape: shape.into(), color }
    }

    /// Whether it is a whole picture, as the soft look and a glow are, and so has no outline.
    pub fn is_haze(&self) -> bool {
        matches!(self, Self::Shaded { shape, place, .. } if **shape == place.to_path(0.0))
    }
}
