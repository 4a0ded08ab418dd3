//! The Bevy game of the probe's benchmark: `bevy_workload MOVING IDLE`. It has two apps that do the same, of which only
//! the second has the plugin, and prints the median milliseconds of a frame of each.

use std::time::{Duration, Instant};

use bevy_app::{App, TaskPoolPlugin, Update};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;
use bevy_time::TimePlugin;
use bevy_transform::components::Transform;
use orrery_bevy::OrreryPlugin;

const FRAMES: usize = 150;

#[derive(Component, Reflect)]
struct Velocity(Vec3);

#[derive(Component, Reflect)]
struct Health(u32);

fn travel(mut movers: Query<(&mut Transform, &Velocity)>) {
    for (mut transform, velocity) in &mut movers {
        transform.translation += velocity.0 / 60.0;
    }
}

/// Its commands could change anything, so the plugin must look at the whole world after them.
fn respawn_one(mut commands: Commands, movers: Query<(Entity, &Transform, &Velocity)>) {
    if let Some((entity, transform, velocity)) = movers.iter().next() {
        commands.entity(entity).despawn();
        commands.spawn((*transform, Velocity(-velocity.0), Health(100)));
    }
}

fn game(moving: u32, idle: u32) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin)).add_systems(Update, (travel, respawn_one).chain());
    app.register_type::<Transform>().register_type::<Velocity>().register_type::<Health>();
    let place = |number: u32| Transform::from_xyz(number as f32, 0.0, 0.0);
    let velocity = |number: u32| Velocity(Vec3::new(1.0, number as f32 / 100.0, 0.5));
    app.world_mut().spawn_batch((0..moving).map(|number| (place(number), velocity(number), Health(100))));
    app.world_mut().spawn_batch((0..idle).map(|number| (place(number), Health(number))));
    app
}

fn places_in(app: &mut App) -> Vec<Transform> {
    app.world_mut().query::<&Transform>().iter(app.world()).copied().collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let counts = std::env::args().skip(1).map(|count| count.parse()).collect::<Result<Vec<u32>, _>>()?;
    let [moving, idle] = counts[..] else { return Err("expected MOVING IDLE".into()) };
    let mut apps = [game(moving, idle), game(moving, idle)];
    apps[1].add_plugins(OrreryPlugin);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..FRAMES {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            std::thread::sleep(Duration::from_millis(16));
            let start = Instant::now();
            app.update();
            times.push(start.elapsed().as_secs_f64() * 1e3);
        }
    }
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    println!("workload {} {}", times[0][FRAMES / 2], times[1][FRAMES / 2]);
    if places_in(&mut apps[0]) == places_in(&mut apps[1]) { Ok(()) } else { Err("the two games differ".into()) }
}
