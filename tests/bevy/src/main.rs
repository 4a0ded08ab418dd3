//! Real Bevy, without a window, as the judge of how Orrery reads and writes scenes.
//!
//! `write SEED FILE` saves a random world, as JSON if the file's name ends so. `load FILE` spawns a scene.
//! Each then prints what Bevy says of every entity, as JSON.

mod game;
mod report;

use std::{any::TypeId, env, error::Error, fs};

use bevy_asset::{AssetPath, LoadFromPath, UntypedHandle};
use bevy_ecs::{entity::EntityHashMap, prelude::*};
use bevy_world_serialization::{
    DynamicWorldBuilder,
    serde::{DynamicWorldSerializer, WorldDeserializer},
};
use serde::de::DeserializeSeed;

struct NoAssets;

impl LoadFromPath for NoAssets {
    fn load_from_path_erased(&mut self, _: TypeId, path: AssetPath<'static>) -> UntypedHandle {
        panic!("the game has no assets, but the scene asks for {path}")
    }
}

fn write(world: &World, path: &str) -> Result<(), Box<dyn Error>> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let scene = DynamicWorldBuilder::from_world(world, &registry)
        .deny_all_resources()
        .allow_resource::<game::Score>()
        .extract_entities(game::entities(world).into_iter())
        .extract_resources()
        .build();
    let text = if path.ends_with(".json") {
        serde_json::to_string_pretty(&DynamicWorldSerializer::new(&scene, &registry))?
    } else {
        scene.serialize(&registry)?
    };
    Ok(fs::write(path, text)?)
}

fn load(world: &mut World, path: &str) -> Result<(), Box<dyn Error>> {
    let text = fs::read_to_string(path)?;
    let registry = world.resource::<AppTypeRegistry>().clone();
    let scene = WorldDeserializer { type_registry: &registry.read(), load_from_path: &mut NoAssets }
        .deserialize(&mut ron::Deserializer::from_str(&text)?)?;
    Ok(scene.write_to_world(world, &mut EntityHashMap::default())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let mut app = game::app();
    match &arguments[..] {
        [verb, seed, path] if verb == "write" => {
            game::populate(app.world_mut(), seed.parse()?);
            app.update();
            write(app.world(), path)?;
        }
        [verb, path] if verb == "load" => {
            load(app.world_mut(), path)?;
            app.update();
        }
        _ => return Err("expected `write SEED FILE` or `load FILE`".into()),
    }
    println!("{}", report::of(app.world_mut()));
    Ok(())
}
