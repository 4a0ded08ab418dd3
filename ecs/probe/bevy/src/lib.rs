//! Lets Orrery pause, step, rewind and blame inside a Bevy game. See "A Bevy game" in Orrery's manual.
//!
//! ```no_run
//! # let mut app = bevy_app::App::new();
//! app.add_plugins(orrery_bevy::OrreryPlugin);
//! ```
//!
//! Then start the game with `orrery -- cargo run`.

pub mod draw;

// The C probe cannot be built for the web.
#[cfg(not(target_family = "wasm"))]
mod clock;
#[cfg(not(target_family = "wasm"))]
mod facts;
#[cfg(not(target_family = "wasm"))]
mod pen;
#[cfg(not(target_family = "wasm"))]
mod probe;
#[cfg(not(target_family = "wasm"))]
mod recorder;
#[cfg(not(target_family = "wasm"))]
mod schedules;
#[cfg(not(target_family = "wasm"))]
mod values;
#[cfg(not(target_family = "wasm"))]
mod world;

use bevy_app::{App, Plugin};
#[cfg(not(target_family = "wasm"))]
use recorder::attach;

#[cfg(target_family = "wasm")]
fn attach(_: &mut App) {}

/// Does nothing unless Orrery has started the game, or `ORRERY_RECORD` names a file.
///
/// It adds no resource, entity or system, so ids and change ticks are those of the game without it.
#[derive(Default)]
pub struct OrreryPlugin;

impl Plugin for OrreryPlugin {
    fn build(&self, app: &mut App) {
        attach(app);
    }
}
