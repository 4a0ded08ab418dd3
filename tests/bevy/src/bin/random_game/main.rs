//! A seeded game that uses as much of Bevy's ECS as it can: `random_game SEED FRAMES bare|plugin DIARY [TRUTH]`.
//!
//! It writes down what its systems did in the diary. With a last argument, further systems note its state after each.

mod diary;
mod dice;
mod parts;
mod systems;
mod truth;

use std::{env, error::Error, fs, time::Duration};

use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, schedule::ScheduleConfigs, system::ScheduleSystem};
use bevy_state::{app::StatesPlugin, prelude::*};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use orrery_bevy::OrreryPlugin;

use dice::{chance, roll};
use parts::*;
use systems::*;

type Systems = ScheduleConfigs<ScheduleSystem>;

macro_rules! list {
    ($($system:expr),* $(,)?) => { vec![$($system.into_configs()),*] };
}

/// In a random order, and with commands applied at random points, so that several systems may share one.
fn shuffled(mut systems: Vec<Systems>) -> Systems {
    let mut chain = Vec::new();
    while !systems.is_empty() {
        chain.push(systems.swap_remove(roll(systems.len() as i32) as usize));
        chain.extend(truth::is_wanted().then(|| truth::after_system.into_configs()));
        chain.extend(chance(50).then(|| ApplyDeferred.into_configs()));
    }
    chain.into_iter().reduce(|first, second| (first, second).chain_ignore_deferred()).expect("it has systems")
}

fn add_game(app: &mut App) {
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, StatesPlugin))
        .register_type::<(Position, Health, Shield, Mood, Bag, Rock, Boss, Score, Bounty)>()
        .insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(10)))
        .init_resource::<Score>()
        .init_state::<Weather>()
        .add_message::<Hit>()
        .add_observer(reward_shield)
        .add_observer(hear_shout)
        .configure_sets(Update, Nightly.run_if(is_night))
        .add_systems(Startup, shuffled(list![populate]))
        .add_systems(OnEnter(Weather::Storm), shuffled(list![begin_storm]))
        .add_systems(OnExit(Weather::Storm), shuffled(list![end_storm]))
        .add_systems(FixedUpdate, shuffled(list![drift, erode, breed]))
        .add_systems(Duel, shuffled(list![parry, disarm]))
        .add_systems(PostUpdate, shuffled(list![count_changed, count_added, count_removed, count_moved]))
        .add_systems(
            Update,
            shuffled(list![
                cull,
                equip,
                adopt,
                toggle,
                attack,
                suffer,
                trade,
                meddle,
                sneak,
                rename,
                direct,
                post_bounty,
                claim_bounty,
                taunt,
                turn_weather,
                brood.run_if(is_lucky),
                pack.in_set(Nightly),
                soak.run_if(in_state(Weather::Storm)),
            ]),
        );
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [seed, frames, mode, diary_file, truth_file @ ..] = &arguments[..] else {
        return Err("too few arguments".into());
    };
    let seed = seed.parse()?;
    dice::seed(seed);
    if let [path] = truth_file {
        truth::open(path)?;
    }

    // The plugin may come anywhere in the set-up.
    let mut app = App::new();
    if mode == "plugin" && seed % 2 == 0 {
        app.add_plugins(OrreryPlugin);
    }
    add_game(&mut app);
    if mode == "plugin" && seed % 2 == 1 {
        app.add_plugins(OrreryPlugin);
    }

    for _ in 0..frames.parse()? {
        diary::begin_frame();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(roll(31) as u64)));
        if diary::frame() > 1 && chance(30) {
            app.world_mut().spawn(Position { x: roll(9), y: 0.5 });
        }
        truth::note(app.world(), "");
        app.update();
        truth::note(app.world(), "(end)");
    }
    Ok(fs::write(diary_file, diary::close(app.world()))?)
}
