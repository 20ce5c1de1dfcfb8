//! Flames.

use super::Subject;
use crate::look::drawing::Layer;

pub(super) fn draw(_subject: &Subject) -> Vec<Layer> {
    Vec::new()
}
