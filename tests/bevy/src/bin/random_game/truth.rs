//! The world as the game's own typed code reads it, in the form that tests/probe/Judge.h describes.

use std::io::{self, Write};
use std::{any::type_name, fs::File, sync::Mutex};

use bevy_ecs::{entity_disabling::Disabled, prelude::*, resource::IsResource};
use serde_json::{Map, Value, json};

use crate::diary::{frame, id_text};
use crate::parts::*;

struct Truth {
    file: File,
    last: Value,
    /// It has run, and its state is still to be noted.
    system: Option<&'static str>,
}

static TRUTH: Mutex<Option<Truth>> = Mutex::new(None);

type Reader = Box<dyn Fn(EntityRef) -> Option<Value>>;

fn reader_as<T: Component>(name: &'static str, read: fn(&T) -> Value) -> (&'static str, Reader) {
    (name, Box::new(move |entity| entity.get().map(read)))
}

fn reader<T: Component>(read: fn(&T) -> Value) -> (&'static str, Reader) {
    reader_as(type_name::<T>(), read)
}

fn components() -> Vec<(&'static str, Reader)> {
    vec![
        reader(|position: &Position| json!({"x": position.x, "y": position.y})),
        reader(|health: &Health| json!({"0": health.0})),
        reader(|shield: &Shield| json!({"0": shield.0})),
        reader(|rock: &Rock| json!({"0": rock.0})),
        reader(|bag: &Bag| json!({"items": bag.items})),
        reader(|mood: &Mood| match mood {
            Mood::Calm => json!({"enum": "Calm", "at": null}),
            Mood::Angry { at } => json!({"enum": "Angry", "at": id_text(*at)}),
            Mood::Tired(turns) => json!({"enum": "Tired", "at": null, "0": turns}),
        }),
        reader(|_: &Boss| json!({})),
        reader(|_: &Disabled| json!({})),
        reader(|_: &Secret| Value::Null),
        reader(|children: &Children| json!({"0": Vec::from_iter(children.iter().map(id_text))})),
        reader_as("orrery.Name", |name: &Name| json!({"value": name.as_str()})),
        reader_as("orrery.Parent", |link: &ChildOf| json!({"entity": id_text(link.parent())})),
    ]
}

fn resources() -> Vec<(&'static str, Reader)> {
    vec![
        reader(|score: &Score| json!({"points": score.points, "deaths": score.deaths})),
        reader(|bounty: &Bounty| json!({"0": bounty.0})),
    ]
}

fn read(readers: &[(&str, Reader)], entity: EntityRef) -> Map<String, Value> {
    readers.iter().filter_map(|(name, read)| Some(((*name).to_owned(), read(entity)?))).collect()
}

pub fn state_of(world: &World) -> Value {
    let (components, resources) = (components(), resources());
    // Bevy's own systems spawn some of those that hold resources, at times that no line tells of.
    let entities = world.iter_entities().filter(|entity| !entity.contains::<IsResource>());
    let entities = entities.map(|entity| (id_text(entity.id()), read(&components, entity)));
    let resources = Map::from_iter(world.iter_entities().flat_map(|entity| read(&resources, entity)));
    json!({"entities": Value::from_iter(entities), "resources": resources})
}

pub fn open(path: &str) -> io::Result<()> {
    let names = |readers: Vec<(&'static str, Reader)>| Vec::from_iter(readers.into_iter().map(|(name, _)| name));
    let mut file = File::create(path)?;
    let header = json!({"types": names(components()), "resources": names(resources()), "hasOtherEntities": true});
    writeln!(file, "{header}")?;
    *TRUTH.lock().unwrap() = Some(Truth { file, last: Value::Null, system: None });
    Ok(())
}

pub fn is_wanted() -> bool {
    TRUTH.lock().unwrap().is_some()
}

fn write(world: &World, after: &str, even_unchanged: bool) {
    let Some(truth) = &mut *TRUTH.lock().unwrap() else { return };
    let mut state = state_of(world);
    if even_unchanged || state != truth.last {
        truth.last = state.clone();
        (state["frame"], state["after"]) = (frame().into(), after.into());
        truth.file.write_all(format!("{state}\n").as_bytes()).unwrap();
    }
}

pub fn note(world: &World, after: &str) {
    write(world, after, true);
}

pub fn note_if_changed(world: &World, after: &str) {
    write(world, after, false);
}

pub fn expect(system: &'static str) {
    if let Some(truth) = &mut *TRUTH.lock().unwrap() {
        truth.system = Some(system);
    }
}

/// It only reads, so Bevy applies no commands for it.
pub fn after_system(world: &World) {
    let system = TRUTH.lock().unwrap().as_mut().and_then(|truth| truth.system.take());
    if let Some(system) = system {
        note(world, system);
    }
}
