//! Four fighters brawl for 300 frames, with no window. The game has a bug: nobody can have more than 100 hit points,
//! yet Cleo ends with more. Find the system that is to blame without reading on:
//!
//! ```text
//! orrery record arena.orrery -- cargo run --example arena
//! orrery blame arena.orrery Cleo Health.points
//! ```
//!
//! Or watch it happen, with `orrery -- cargo run --example arena`.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::{TimePlugin, TimeUpdateStrategy, common_conditions::on_timer};
use orrery_bevy::OrreryPlugin;

const FULL_HEALTH: i32 = 100;

#[derive(Component, Reflect)]
struct Health {
    points: i32,
}

#[derive(Component, Reflect)]
enum Stance {
    Resting,
    Attacking { target: Entity },
}

#[derive(Component, Reflect)]
struct Potion {
    strength: i32,
}

#[derive(Resource, Reflect)]
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1);
        (self.0 >> 33) as usize % limit
    }
}

fn main() {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, OrreryPlugin))
        // A game with Bevy's default features has its types registered for it.
        .register_type::<(Health, Stance, Potion, Dice)>()
        .insert_resource(Dice(1))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)))
        .add_systems(Startup, enter_arena)
        .add_systems(FixedUpdate, (strike, rest).chain())
        .add_systems(Update, (choose_stances, hand_out_potion).chain().run_if(on_timer(Duration::from_secs(1))))
        .add_systems(PostUpdate, (drink_potions, carry_off_fallen).chain());
    for _ in 0..300 {
        app.update();
    }
    let world = app.world_mut();
    for (name, health) in world.query::<(&Name, &Health)>().iter(world) {
        println!("{name} has {} hit points", health.points);
    }
}

fn enter_arena(mut commands: Commands) {
    for name in ["Ada", "Bram", "Cleo", "Dov"] {
        commands.spawn((Name::new(name), Health { points: FULL_HEALTH }, Stance::Resting));
    }
}

fn choose_stances(mut fighters: Query<(Entity, &mut Stance)>, mut dice: ResMut<Dice>) {
    let everyone: Vec<Entity> = fighters.iter().map(|(fighter, _)| fighter).collect();
    for (fighter, mut stance) in &mut fighters {
        let target = everyone[dice.below(everyone.len())];
        *stance = if target == fighter { Stance::Resting } else { Stance::Attacking { target } };
    }
}

fn strike(stances: Query<&Stance>, mut healths: Query<&mut Health>, mut dice: ResMut<Dice>) {
    for stance in &stances {
        if let Stance::Attacking { target } = *stance
            && let Ok(mut health) = healths.get_mut(target)
            && dice.below(30) == 0
        {
            health.points -= 7;
        }
    }
}

fn rest(mut fighters: Query<(&Stance, &mut Health)>, mut dice: ResMut<Dice>) {
    for (stance, mut health) in &mut fighters {
        if matches!(stance, Stance::Resting) && health.points < FULL_HEALTH && dice.below(20) == 0 {
            health.points += 1;
        }
    }
}

fn hand_out_potion(mut commands: Commands, fighters: Query<Entity, With<Health>>, mut dice: ResMut<Dice>) {
    if let Some(fighter) = fighters.iter().nth(dice.below(4)) {
        commands.entity(fighter).insert(Potion { strength: 30 });
    }
}

fn drink_potions(mut commands: Commands, mut fighters: Query<(Entity, &Potion, &mut Health)>) {
    for (fighter, potion, mut health) in &mut fighters {
        if health.points < FULL_HEALTH {
            health.points += potion.strength.min(FULL_HEALTH);
            commands.entity(fighter).remove::<Potion>();
        }
    }
}

fn carry_off_fallen(mut commands: Commands, fighters: Query<(Entity, &Health)>) {
    for (fighter, health) in &fighters {
        if health.points <= 0 {
            commands.entity(fighter).despawn();
        }
    }
}
