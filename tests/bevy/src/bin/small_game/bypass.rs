//! Writes that Bevy's ticks do not tell of, in a large table and on the heap, between systems that could have made them.
//!
//! Each type is a case of its own, since the probe watches a type more closely once it has caught such a write.

use bevy_app::prelude::*;
use bevy_ecs::{component::Mutable, prelude::*};
use bevy_reflect::Reflect;

macro_rules! grains {
    ($($name:ident)*) => { $(
        #[derive(Component, Reflect, Default)]
        struct $name {
            smuggled: u32,
            honest: u32,
        }
    )* };
}
grains!(Still Moved Swapped Hoarded Planted);

#[derive(Component, Reflect)]
struct Sack(Vec<u32>);

#[derive(Component, Reflect)]
struct Chest(Vec<u32>);

#[derive(Component)]
struct Marked;

pub fn plugin(app: &mut App) {
    app.register_type::<(Still, Moved, Swapped, Hoarded, Planted, Sack, Chest)>()
        .add_systems(Update, (before, smuggle, hoard, bystander, after).chain());
    let world = app.world_mut();
    world.spawn((Sack(vec![0]), Name::new("sack")));
    world.spawn((Chest(vec![0]), Name::new("chest")));
    fill::<Planted>(world, "planted");
    fill::<Still>(world, "still");
    fill::<Hoarded>(world, "hoarded");
    fill::<Moved>(world, "moved");
    fill::<Swapped>(world, "swapped");
}

/// The one that will be written lies last in its table.
fn fill<T: Component + Default>(world: &mut World, name: &'static str) {
    world.spawn_batch((0..400).map(|_| (T::default(), Name::new("filler"))));
    world.spawn((T::default(), Name::new(name)));
}

type Grains<'w, 's, T> = Query<'w, 's, (Entity, &'static Name, &'static mut T)>;

fn chosen<'a, T: Component<Mutability = Mutable>>(grains: &'a mut Grains<T>) -> (Entity, Mut<'a, T>) {
    let (entity, _, grain) = grains.iter_mut().find(|(_, name, _)| name.as_str() != "filler").unwrap();
    (entity, grain)
}

fn is_due(frame: &mut u32) -> bool {
    *frame += 1;
    frame.is_multiple_of(10)
}

fn before(_: Grains<Still>, _: Grains<Moved>, _: Grains<Swapped>, _: Query<&mut Sack>) {}

fn smuggle(
    (mut still, mut moved, mut swapped): (Grains<Still>, Grains<Moved>, Grains<Swapped>),
    mut sack: Single<&mut Sack>,
    mut frame: Local<u32>,
) {
    if is_due(&mut frame) {
        chosen(&mut still).1.bypass_change_detection().smuggled += 1;
        chosen(&mut moved).1.bypass_change_detection().smuggled += 1;
        chosen(&mut swapped).1.bypass_change_detection().smuggled += 1;
        sack.bypass_change_detection().0[0] += 1;
    }
}

/// It could write anything, so what it does is found only later.
fn hoard(world: &mut World, mut frame: Local<u32>) {
    if is_due(&mut frame) {
        world.query::<&mut Hoarded>().iter_mut(world).last().unwrap().bypass_change_detection().smuggled += 1;
        world.query::<&mut Planted>().iter_mut(world).last().unwrap().bypass_change_detection().smuggled += 1;
        world.query::<&mut Chest>().single_mut(world).unwrap().bypass_change_detection().0[0] += 1;
    }
}

/// It is the next that could have written these.
fn bystander(_: Grains<Planted>, _: Query<&mut Chest>) {}

/// It writes a neighbour, moves one entity to another table, and has another fill a gap. None of that makes it guilty.
fn after(
    (mut still, mut moved, swapped): (Grains<Still>, Grains<Moved>, Grains<Swapped>),
    _: Query<&mut Sack>,
    mut commands: Commands,
    mut frame: Local<u32>,
) {
    if is_due(&mut frame) {
        still.iter_mut().nth(399).unwrap().2.honest += 1;
        commands.entity(chosen(&mut moved).0).insert(Marked);
        commands.entity(swapped.iter().nth(5 + *frame as usize).unwrap().0).despawn();
    }
}
