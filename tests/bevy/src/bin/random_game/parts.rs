//! The game's types.

use bevy_ecs::{lifecycle::HookContext, prelude::*, schedule::ScheduleLabel, world::DeferredWorld};
use bevy_reflect::Reflect;
use bevy_state::prelude::*;

use crate::diary::put;

/// Rust puts `y` first or last as it likes.
#[derive(Component, Reflect)]
pub struct Position {
    pub x: i32,
    pub y: f64,
}

#[derive(Component, Reflect)]
#[component(on_remove = mourn)]
pub struct Health(pub i32);

#[derive(Component, Reflect)]
#[component(storage = "SparseSet")]
pub struct Shield(pub i32);

#[derive(Component, Reflect)]
pub enum Mood {
    Calm,
    Angry { at: Entity },
    Tired(i32),
}

#[derive(Component, Reflect)]
pub struct Bag {
    pub items: Vec<i32>,
}

/// There are enough of these for the probe to go by ticks, and not by bytes.
#[derive(Component, Reflect)]
pub struct Rock(pub i32);

#[derive(Component, Reflect)]
#[component(storage = "SparseSet")]
pub struct Boss;

/// It is not reflected.
#[derive(Component)]
pub struct Secret(pub i32);

#[derive(Resource, Reflect, Default)]
pub struct Score {
    pub points: i32,
    pub deaths: i32,
}

/// It comes and goes.
#[derive(Resource, Reflect)]
pub struct Bounty(pub i32);

#[derive(Message)]
pub struct Hit(pub Entity);

#[derive(EntityEvent)]
pub struct Shout(pub Entity);

#[derive(States, Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Weather {
    #[default]
    Fair,
    Storm,
}

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Duel;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Nightly;

fn mourn(mut world: DeferredWorld, _: HookContext) {
    put::<Score, _>(None, &mut world.resource_mut::<Score>()).deaths += 1;
}
