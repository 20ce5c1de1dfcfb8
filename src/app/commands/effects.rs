//! The commands for placed effects.

use crate::app::gesture::again;
use crate::app::session::files::FileUse;
use crate::app::session::{Action, Session};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Make,
    PlaceAgain,
    PlaceFile,
    Enter,
    Leave,
    MakeUnique,
    AddToLibrary,
    RemoveUnused,
}

impl Effect {
    pub(super) fn is_possible(self, session: &Session) -> bool {
        let placed = session.selected_placement().and_then(|element| element.original.effect());
        match self {
            Self::Make => {
                let has_any = session.selection.splash.is_some() || !session.unlocked_selection().is_empty();
                has_any && session.document.tasks.running().is_none()
            }
            Self::PlaceAgain => session.can_place_again(),
            Self::PlaceFile => true,
            Self::Enter | Self::AddToLibrary => placed.is_some(),
            Self::Leave => session.is_inside(),
            Self::MakeUnique => placed.is_some_and(|placed| session.whole().placements_of(&placed.of) > 1),
            Self::RemoveUnused => !session.whole().unused_effects().is_empty(),
        }
    }

    pub(super) fn run(self, session: &Session) -> Action {
        let placement = session.selected_placement();
        match self {
            Self::Make => Action::MakeEffect,
            Self::PlaceAgain => again::beside(session),
            Self::PlaceFile => Action::ChooseFile(FileUse::PlaceEffect),
            Self::Enter => Action::all(placement.map(|element| Action::Enter(element.id.clone()))),
            Self::Leave => Action::LeaveTo(session.levels().len().saturating_sub(1)),
            Self::MakeUnique => Action::Edit(session.making_unique()),
            Self::AddToLibrary => {
                Action::all(placement.and_then(|it| it.original.effect()).map(|it| Action::AddToLibrary(it.of.clone())))
            }
            Self::RemoveUnused => Action::Edit(session.removing_effects(session.whole().unused_effects())),
        }
    }
}
