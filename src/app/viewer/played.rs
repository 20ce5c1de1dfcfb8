//! The scenes that the canvas plays, worked out once for each change to the session's.

use std::sync::Arc;

use crate::app::session::Session;
use crate::app::session::preview::Preview;
use crate::evaluated::invalidation::first_invalidated;
use crate::scene::{Frame, Scene};

pub struct Played {
    /// The session's settled and proposed scenes, and its preview, that these were made from.
    sources: [Arc<Scene>; 2],
    preview: Preview,
    /// The take waits for a gesture to end, so that Esc costs nothing.
    pub simulated: Arc<Scene>,
    /// With the gesture in progress, if that changes only the picture.
    pub drawn: Arc<Scene>,
    /// The proposed scene and the first frame that it changes, if it has another take.
    pub forecast: Option<(Arc<Scene>, Frame)>,
}

impl Played {
    pub fn of(session: &Session) -> Self {
        Self::with(session, session.preview.of(session.settled()))
    }

    fn with(session: &Session, simulated: Arc<Scene>) -> Self {
        let proposed = session.has_proposal().then(|| session.preview.of(session.scene()));
        let forecast = proposed.clone().and_then(|scene| Some((scene.clone(), first_invalidated(&simulated, &scene)?)));
        Self {
            sources: [session.settled().clone(), session.scene().clone()],
            preview: session.preview.clone(),
            drawn: proposed.filter(|_| forecast.is_none()).unwrap_or_else(|| simulated.clone()),
            simulated,
            forecast,
        }
    }

    pub fn follow(&mut self, session: &Session) {
        if !Arc::ptr_eq(&self.sources[0], session.settled()) || self.preview != session.preview {
            *self = Self::of(session);
        } else if !Arc::ptr_eq(&self.sources[1], session.scene()) {
            *self = Self::with(session, self.simulated.clone());
        }
    }
}
