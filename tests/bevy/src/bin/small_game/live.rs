//! A world to be edited. `watch` writes down what the game itself sees of that, through Bevy's change detection.

use std::collections::BTreeMap;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_reflect::Reflect;
use bevy_time::{Real, Time};

#[derive(Reflect, Debug)]
enum Order {
    Wait,
    March { miles: u8 },
}

#[derive(Component, Reflect, Debug)]
struct Hero {
    level: i32,
    title: String,
    order: Order,
    loot: Vec<u16>,
    skills: BTreeMap<String, u8>,
    rune: char,
}

#[derive(Component, Reflect)]
struct Friend(Entity);

#[derive(Component, Reflect)]
#[component(immutable)]
struct Rank(u8);

#[derive(Resource, Reflect, Default)]
struct Gold(u32);

#[derive(Resource, Reflect, Default)]
struct Clock {
    frame: u32,
    delta: f64,
}

/// In the last frame.
#[derive(Resource, Reflect, Default)]
struct Seen(String);

#[derive(Resource, Default)]
struct Heard(Vec<String>);

pub fn plugin(app: &mut App) {
    app.register_type::<(Hero, Friend, Rank, Gold, Clock, Seen)>();
    app.init_resource::<Gold>().init_resource::<Clock>().init_resource::<Seen>().init_resource::<Heard>();
    app.add_systems(Update, (tick, watch).chain());
    let world = app.world_mut();
    let [camp, _] = ["camp", "fort"].map(|name| world.spawn(Name::new(name)).id());
    let skills = [("bow".to_owned(), 1)].into();
    let hero = Hero { level: 1, title: "page".to_owned(), order: Order::Wait, loot: vec![1], skills, rune: 'a' };
    world.spawn((Name::new("hero"), hero, Friend(camp), Rank(1), ChildOf(camp)));
    world.add_observer(|inserted: On<Insert, Rank>, ranks: Query<&Rank>, mut heard: ResMut<Heard>| {
        heard.0.push(format!("rank {}", ranks.get(inserted.entity).unwrap().0));
    });
}

fn tick(mut clock: ResMut<Clock>, time: Res<Time<Real>>) {
    *clock = Clock { frame: clock.frame + 1, delta: time.delta_secs_f64() };
}

fn watch(
    heroes: Query<&Hero, Changed<Hero>>,
    friends: Query<&Friend, Changed<Friend>>,
    parents: Query<&Name, Changed<Children>>,
    names: Query<&Name>,
    gold: Res<Gold>,
    mut heard: ResMut<Heard>,
    mut seen: ResMut<Seen>,
) {
    let mut news = std::mem::take(&mut heard.0);
    news.extend(heroes.iter().map(|hero| format!("{hero:?}").replace('"', "'")));
    news.extend(friends.iter().map(|friend| format!("friend {}", names.get(friend.0).unwrap())));
    news.extend(parents.iter().map(|name| format!("children of {name}")));
    news.extend(gold.is_changed().then(|| format!("gold {}", gold.0)));
    seen.0 = news.join("; ");
}
