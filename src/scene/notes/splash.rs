//! Notes on single splashes.

/// How one splash differs from what its impact would throw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SplashShape {
    /// Factors on its size.
    pub height: f64,
    pub width: f64,
    /// From -1, a whole sheet, to 1, lace.
    pub tear: f64,
    /// Degrees clockwise.
    pub lean: f64,
    /// Another number gives another splash of the same size.
    pub seed: u32,
}

impl Default for SplashShape {
    fn default() -> Self {
        Self { height: 1.0, width: 1.0, tear: 0.0, lean: 0.0, seed: 0 }
    }
}
