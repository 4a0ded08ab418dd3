//! What the systems say of their own runs: their order, the entities that they visited, and the lines that wrote.

use std::collections::{BTreeMap, BTreeSet};
use std::{any::type_name, panic::Location, sync::Mutex};

use bevy_ecs::prelude::*;
use serde_json::{Value, json};

use crate::truth;

#[derive(Default)]
struct Run {
    frame: u32,
    system: &'static str,
    visited: BTreeSet<String>,
    /// By "ID TYPE", each as "FILE:LINE:". The system's own come first, and then those of its commands.
    places: [BTreeMap<String, String>; 2],
}

struct Diary {
    frame: u32,
    runs: Vec<Run>,
    /// The run that is writing, and whether through its commands.
    writer: (usize, bool),
}

static DIARY: Mutex<Diary> = Mutex::new(Diary { frame: 0, runs: Vec::new(), writer: (0, false) });

pub fn id_text(entity: Entity) -> String {
    entity.to_string()
}

pub fn begin_frame() {
    DIARY.lock().unwrap().frame += 1;
}

pub fn frame() -> u32 {
    DIARY.lock().unwrap().frame
}

/// Each system calls this first.
pub fn begin(system: &'static str) {
    let diary = &mut *DIARY.lock().unwrap();
    diary.writer = (diary.runs.len(), false);
    diary.runs.push(Run { frame: diary.frame, system, ..Run::default() });
    truth::expect(system);
}

/// As `begin`, for a system whose body queues commands.
pub fn with_commands(system: &'static str, commands: &mut Commands, body: impl FnOnce(&mut Commands)) {
    begin(system);
    let run = DIARY.lock().unwrap().writer.0;
    commands.queue(move |_: &mut World| DIARY.lock().unwrap().writer = (run, true));
    body(commands);
    commands.queue(move |world: &mut World| truth::note_if_changed(world, &format!("commands of {system}")));
}

pub fn visit(entity: Entity) {
    DIARY.lock().unwrap().runs.last_mut().unwrap().visited.insert(id_text(entity));
}

fn note_place(key: String, place: &Location) {
    let diary = &mut *DIARY.lock().unwrap();
    let (run, is_queued) = diary.writer;
    diary.runs[run].places[usize::from(is_queued)].insert(key, format!("{}:{}:", place.file(), place.line()));
}

/// Notes that the caller's line writes a `T`, and gives back what it is given. A resource has no entity.
#[track_caller]
pub fn put<T, V>(entity: impl Into<Option<Entity>>, value: V) -> V {
    note_place(format!("{} {}", entity.into().map(id_text).unwrap_or_default(), type_name::<T>()), Location::caller());
    value
}

/// As `put`, for a component that a command on the caller's line inserts.
#[track_caller]
pub fn queued<T: Component>(entity: Entity, value: T) -> T {
    note_queued(format!("{} {}", id_text(entity), type_name::<T>()));
    value
}

/// Notes that a command on the caller's line spawns it.
#[track_caller]
pub fn born(entity: Entity) -> Entity {
    note_queued(id_text(entity));
    entity
}

#[track_caller]
fn note_queued(key: String) {
    let writer = DIARY.lock().unwrap().writer;
    DIARY.lock().unwrap().writer.1 = true;
    note_place(key, Location::caller());
    DIARY.lock().unwrap().writer = writer;
}

/// All that the plugin could have disturbed, down to the ticks of components that the game does not know.
fn ticks_of(world: &World) -> Value {
    let of_entity = |entity: EntityRef| {
        let ticks = entity.archetype().iter_components().map(|id| {
            let ticks = entity.get_change_ticks_by_id(id).expect("it has the component");
            (world.components().get_name(id).unwrap().to_string(), json!([ticks.added.get(), ticks.changed.get()]))
        });
        (id_text(entity.id()), Value::from_iter(ticks))
    };
    json!({"world": world.read_change_tick().get(), "entities": Value::from_iter(world.iter_entities().map(of_entity))})
}

pub fn close(world: &World) -> String {
    let runs = &DIARY.lock().unwrap().runs;
    let runs = runs.iter().map(|run| {
        let [own, queued] = &run.places;
        json!({"frame": run.frame, "system": run.system, "visited": run.visited, "places": own, "queued": queued})
    });
    format!("{:#}", json!({"runs": Value::from_iter(runs), "state": truth::state_of(world), "ticks": ticks_of(world)}))
}
