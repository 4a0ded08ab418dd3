//! Random hierarchies that change in every frame: `hierarchies SEED FRAMES FOLDER`.
//!
//! After frame N it saves the scene as `N.local` without GlobalTransform and as `N.whole` with it, and writes Bevy's
//! matrices to `N.json`.

use std::{env, error::Error, fs, iter, path::Path};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec3};
use bevy_transform::prelude::*;
use bevy_world_serialization::DynamicWorldBuilder;
use fastrand::Rng;
use orrery_bevy::OrreryPlugin;
use serde_json::{Map, Value, json};

#[derive(Resource)]
struct Maker {
    random: Rng,
    spawned: usize,
}

impl Maker {
    fn between(&mut self, least: f32, most: f32) -> f32 {
        least + self.random.f32() * (most - least)
    }

    fn transform(&mut self) -> Transform {
        let translation = Vec3::from_array([(); 3].map(|()| self.between(-10.0, 10.0)));
        let rotation = Quat::from_array([(); 4].map(|()| self.between(-1.0, 1.0))).normalize();
        let scale = [(); 3].map(|()| self.between(0.6, 1.5) * if self.random.u8(..4) == 0 { -1.0 } else { 1.0 });
        Transform { translation, rotation, scale: Vec3::from_array(scale) }
    }

    fn spawn(&mut self, world: &mut World, parent: Option<Entity>) -> Entity {
        self.spawned += 1;
        let mut entity = world.spawn((Name::new(format!("e{}", self.spawned)), self.transform()));
        if let Some(parent) = parent {
            entity.insert(ChildOf(parent));
        }
        entity.id()
    }

    fn any(&mut self, world: &World) -> Option<Entity> {
        self.random.choice(named(world))
    }

    fn populate(&mut self, world: &mut World) {
        // Freed indices come back in another order, so a child may come before its parent.
        let gone: Vec<Entity> = (0..300).map(|_| world.spawn_empty().id()).collect();
        for entity in gone {
            world.despawn(entity);
        }
        let mut link = None;
        for _ in 0..self.random.usize(30..60) {
            link = Some(self.spawn(world, link));
        }
        let hub = self.spawn(world, None);
        for _ in 0..self.random.usize(70..140) {
            self.spawn(world, Some(hub));
        }
        for _ in 0..60 {
            let parent = self.any(world).filter(|_| self.random.u8(..8) != 0);
            self.spawn(world, parent);
        }
        let folder = world.spawn(Name::new("folder")).id();
        let inside = self.spawn(world, Some(folder));
        self.spawn(world, Some(inside));
    }

    fn change(&mut self, world: &mut World) {
        let (Some(one), Some(other)) = (self.any(world), self.any(world)) else {
            return;
        };
        match self.random.u8(..20) {
            0..=7 => _ = world.entity_mut(one).insert(self.transform()),
            8..=11 if !lineage(world, other).any(|above| above == one) => {
                world.entity_mut(one).insert(ChildOf(other));
            }
            12 => _ = world.entity_mut(one).remove::<ChildOf>(),
            13 => _ = world.entity_mut(one).remove::<(Transform, GlobalTransform)>(),
            14 => world.entity_mut(one).despawn(),
            15 => {
                world.entity_mut(one).detach_all_children();
                world.despawn(one);
            }
            _ => _ = self.spawn(world, Some(one)),
        }
    }
}

/// Bevy keeps resources and more in entities too. The game's own all have names.
fn named(world: &World) -> Vec<Entity> {
    world.iter_entities().filter(EntityRef::contains::<Name>).map(|entity| entity.id()).collect()
}

/// The entity, its parent, and so on.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    iter::successors(Some(entity), |&child| world.get::<ChildOf>(child).map(ChildOf::parent))
}

fn stir(world: &mut World) {
    world.resource_scope(|world, mut maker: Mut<Maker>| {
        if maker.spawned == 0 {
            maker.populate(world);
        } else {
            for _ in 0..30 {
                maker.change(world);
            }
        }
    });
}

/// Bevy does not go past an ancestor with no Transform: what is below keeps the matrix that it had.
fn matrices(world: &World) -> Value {
    let describe = |entity: Entity| {
        let facts = json!({
            "matrix": world.get::<GlobalTransform>(entity).map(|global| global.to_matrix().to_cols_array()),
            "depth": lineage(world, entity).count() - 1,
            "isCutOff": lineage(world, entity).skip(1).any(|above| world.get::<Transform>(above).is_none()),
        });
        (world.get::<Name>(entity).expect("it is named").to_string(), facts)
    };
    named(world).into_iter().map(describe).collect::<Map<_, _>>().into()
}

fn save(world: &World, stem: &Path) -> Result<(), Box<dyn Error>> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let all = || DynamicWorldBuilder::from_world(world, &registry);
    for (ending, builder) in [("local", all().deny_component::<GlobalTransform>()), ("whole", all())] {
        let scene = builder.extract_entities(named(world).into_iter()).build();
        fs::write(stem.with_extension(ending), scene.serialize(&registry)?)?;
    }
    Ok(fs::write(stem.with_extension("json"), matrices(world).to_string())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [seed, frames, folder] = &arguments[..] else {
        return Err("expected SEED FRAMES FOLDER".into());
    };
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TransformPlugin, OrreryPlugin))
        .register_type::<(Name, ChildOf, Children, Transform, GlobalTransform)>()
        .insert_resource(Maker { random: Rng::with_seed(seed.parse()?), spawned: 0 })
        .add_systems(Update, stir);
    for frame in 1..=frames.parse::<u32>()? {
        app.update();
        save(app.world(), &Path::new(folder).join(frame.to_string()))?;
    }
    Ok(())
}
