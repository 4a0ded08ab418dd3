//! Values of every shape, systems of one name, and entities that become their own ancestors in frame 2.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_reflect::Reflect;

#[derive(Reflect)]
struct Tree {
    branches: Vec<u8>,
}

#[derive(Reflect)]
#[reflect(no_field_bounds)]
struct Chain {
    links: Vec<Chain>,
}

#[derive(Component, Reflect)]
struct Plain {
    small: u8,
    large: i64,
    #[reflect(ignore)]
    _hidden: u16,
    place: Vec3,
    pair: (bool, [i16; 2]),
}

/// Stands for the renderer's, which would take long to build.
#[derive(Component, Reflect)]
#[type_path = "bevy_render::sync_world"]
struct RenderEntity(Entity);

#[derive(Component, Reflect)]
struct Rich {
    wait: Duration,
    maybe: Option<u8>,
    prices: BTreeMap<String, u8>,
    trees: Vec<Tree>,
    nobody: Entity,
    letter: char,
    chain: Chain,
}

#[derive(Component, Reflect)]
struct Unregistered(BTreeSet<u8>);

mod north {
    pub fn patrol() {}
}

mod south {
    pub fn patrol() {}
}

pub fn plugin(app: &mut App) {
    app.register_type::<(Plain, Rich, RenderEntity)>();
    app.add_systems(Update, (north::patrol, south::patrol, twice, tie_ring).chain()).add_systems(Last, twice);
    let plain = Plain { small: 200, large: -5, _hidden: 9, place: Vec3::new(1.0, 2.5, 3.0), pair: (true, [-1, 2]) };
    let rich = Rich {
        wait: Duration::from_millis(1500),
        maybe: Some(4),
        prices: [("ale".to_owned(), 2)].into(),
        trees: vec![Tree { branches: vec![1, 2] }],
        nobody: Entity::PLACEHOLDER,
        letter: 'x',
        chain: Chain { links: vec![Chain { links: vec![] }] },
    };
    let elsewhere = Entity::from_raw_u32(900).unwrap();
    let world = app.world_mut();
    world.spawn((Name::new("sample"), plain, rich, Unregistered([1].into()), RenderEntity(elsewhere)));
    let chick = (Name::new("chick"), children![Name::new("down")]);
    let hen = (Name::new("hen"), children![Name::new("nest"), (Name::new("egg"), children![chick])]);
    world.spawn((Name::new("farm"), children![hen]));
}

fn twice() {}

fn tie_ring(mut commands: Commands, named: Query<(Entity, &Name)>, mut frame: Local<u32>) {
    let find = |wanted: &str| named.iter().find(|(_, name)| name.as_str() == wanted).unwrap().0;
    *frame += 1;
    match *frame {
        2 => _ = commands.entity(find("hen")).insert(ChildOf(find("chick"))),
        // No entity of the ring changes its table for this.
        3 => _ = commands.entity(find("egg")).insert(ChildOf(find("sample"))),
        _ => {}
    }
}
