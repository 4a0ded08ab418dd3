//! One system returns an error in frame 2, and another panics in frame 4.

use bevy_app::prelude::*;
use bevy_ecs::{error::ignore, prelude::*};

pub fn plugin(app: &mut App) {
    app.set_error_handler(ignore).add_systems(Update, (stumble, explode).chain());
}

fn stumble(mut frame: Local<u32>) -> Result {
    *frame += 1;
    if *frame == 2 { Err("a loose stone".into()) } else { Ok(()) }
}

fn explode(mut frame: Local<u32>) {
    *frame += 1;
    assert!(*frame < 4, "the fuse has burnt down");
}
