//! The types of a small game, and random worlds of them.

use std::collections::BTreeMap;

use bevy_app::App;
use bevy_ecs::{entity_disabling::Disabled, prelude::*};
use bevy_math::{Quat, Vec2, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::prelude::*;
use fastrand::Rng;

#[derive(Resource, Reflect)]
#[reflect(Resource)]
pub struct Score(pub u64);

#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Health {
    pub now: i32,
    pub regain: f32,
    pub shield: Option<u8>,
    pub heading: Vec2,
    pub bag: BTreeMap<String, u32>,
}

#[derive(Component, Reflect, Debug)]
#[reflect(Component)]
pub enum Mode {
    Idle,
    Walk(f32),
    Jump(f32, u8),
    Say(String),
}

#[derive(Component, Reflect)]
#[reflect(Component)]
pub struct Hunter {
    #[entities]
    pub prey: Option<Entity>,
    #[entities]
    pub pack: Vec<Entity>,
}

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TransformPlugin)
        .register_type::<(Name, ChildOf, Children, Disabled)>()
        .register_type::<(Transform, GlobalTransform)>()
        .register_type::<(Score, Health, Mode, Hunter)>();
    app
}

/// Bevy keeps resources and more in entities too. The game's own all have names.
pub fn entities(world: &World) -> Vec<Entity> {
    world.iter_entities().filter(EntityRef::contains::<Name>).map(|entity| entity.id()).collect()
}

fn transform(random: &mut Rng) -> Transform {
    Transform {
        translation: Vec3::new(random.f32(), random.f32(), random.f32()) * 20.0 - 10.0,
        rotation: Quat::from_rotation_y(random.f32() * 6.0),
        scale: Vec3::splat(0.5 + random.f32()),
    }
}

fn health(random: &mut Rng) -> Health {
    Health {
        now: random.i32(-5..100),
        regain: random.f32(),
        shield: random.bool().then(|| random.u8(..)),
        heading: Vec2::new(random.f32(), 1.0),
        bag: (0..random.u32(..3)).map(|slot| (format!("slot {slot}"), random.u32(..9))).collect(),
    }
}

fn mode(random: &mut Rng, number: usize) -> Mode {
    match number % 4 {
        0 => Mode::Idle,
        1 => Mode::Walk(f32::from(random.u8(..)) / 4.0),
        2 => Mode::Jump(1.5, random.u8(..)),
        _ => Mode::Say("a \"word\", (or two)".into()),
    }
}

/// Every third world has no hierarchy, so that its scene lacks those types.
pub fn populate(world: &mut World, seed: u64) {
    let random = &mut Rng::with_seed(seed);
    world.insert_resource(Score(random.u64(..1000)));
    // Freed indices come back in a later generation.
    let gone: Vec<Entity> = (0..300).map(|_| world.spawn_empty().id()).collect();
    for &entity in &gone {
        world.despawn(entity);
    }
    let mut all = Vec::new();
    for number in 0..random.usize(8..20) {
        let name = Name::new(format!("e{number}"));
        let mut entity = world.spawn((name, transform(random), health(random)));
        entity.insert(mode(random, number));
        if !all.is_empty() {
            entity.insert(Hunter {
                prey: random.bool().then(|| all[random.usize(..all.len())]),
                pack: all.iter().copied().filter(|_| random.u8(..4) == 0).collect(),
            });
            if !seed.is_multiple_of(3) && random.bool() {
                entity.insert(ChildOf(all[random.usize(..all.len())]));
            }
        }
        all.push(entity.id());
    }
    let stale = Hunter { prey: gone.last().copied(), pack: Vec::new() };
    world.spawn((Name::new("asleep"), health(random), stale, Disabled));
}
