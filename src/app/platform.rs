//! What the window needs done differently on each system.

use eframe::{EventLoopBuilder, UserEvent};

/// As in winit, a variable that is empty counts as not set.
fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos")) || ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

/// The Quit item of winit's menu takes Cmd+Q and ends the process, with no request to close that could be refused.
/// Without that menu the keys reach the window, whose own Quit asks about unsaved work.
#[cfg(target_os = "macos")]
pub fn configure(event_loop: &mut EventLoopBuilder<UserEvent>) {
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(event_loop, false);
}

/// winit prefers Wayland, but reports dropped files only on X11. Wayland desktops offer that through XWayland.
#[cfg(all(unix, not(target_os = "macos")))]
pub fn configure(event_loop: &mut EventLoopBuilder<UserEvent>) {
    if is_set("DISPLAY") {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(event_loop);
    }
}

#[cfg(windows)]
pub fn configure(_: &mut EventLoopBuilder<UserEvent>) {}
