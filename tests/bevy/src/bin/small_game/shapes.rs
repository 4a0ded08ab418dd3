//! Shapes from a system, its commands, another thread and a run condition.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3};
use orrery_bevy::draw;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (aim, hit.run_if(is_in_reach)).chain());
}

fn aim(mut commands: Commands) {
    draw::line(Vec3::new(1.0, 2.0, 3.0), Vec3::ONE, 0xff8800);
    std::thread::scope(|scope| _ = scope.spawn(|| draw::arrow(Vec2::ZERO, Vec2::X, None)));
    commands.queue(|_: &mut World| draw::cuboid([1.0, 2.0], [3.0, 4.0], 0));
}

fn is_in_reach() -> bool {
    draw::sphere(Vec3::Z, 2.5, None);
    true
}

fn hit() {
    draw::text(Vec2::Y, format_args!("{} points", 7), None);
}
