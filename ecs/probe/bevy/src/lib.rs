//! Lets Orrery pause, step, rewind and blame inside a Bevy game. See "A Bevy game" in Orrery's manual.
//!
//! ```no_run
//! # let mut app = bevy_app::App::new();
//! app.add_plugins(orrery_bevy::OrreryPlugin);
//! ```
//!
//! Then start the game with `orrery -- cargo run`.

use bevy_app::{App, Plugin};

core::cfg_select! {
    target_family = "wasm" => {
        fn attach(_: &mut App) {}
    }
    _ => {
        mod clock;
        mod facts;
        mod probe;
        mod recorder;
        mod schedules;
        mod values;
        mod world;

        use recorder::attach;
    }
}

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
