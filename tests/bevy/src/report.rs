//! What Bevy says of a world. Entities go by name, since loading gives them new ids.

use bevy_ecs::prelude::*;
use bevy_transform::prelude::*;
use serde_json::{Map, Value, json};

use crate::game::{self, Health, Hunter, Mode, Score};

fn name(world: &World, entity: Entity) -> &str {
    world.get::<Name>(entity).map_or("gone", Name::as_str)
}

fn names(world: &World, entities: &[Entity]) -> String {
    let all: Vec<&str> = entities.iter().map(|&one| name(world, one)).collect();
    all.join(",")
}

/// Each as Rust prints it, by the field's name in Orrery.
fn values(world: &World, entity: EntityRef) -> Map<String, Value> {
    let mut values = Map::new();
    let mut add = |field: &str, text: String| values.insert(field.into(), text.into());
    if let Some(health) = entity.get::<Health>() {
        add("Health.now", health.now.to_string());
        add("Health.regain", health.regain.to_string());
        add("Health.shield", format!("{:?}", health.shield));
        add("Health.heading.x", health.heading.x.to_string());
    }
    if let Some(mode) = entity.get::<Mode>() {
        add("Mode", format!("{mode:?}"));
    }
    if let Some(hunter) = entity.get::<Hunter>() {
        add("Hunter.prey", names(world, hunter.prey.as_slice()));
        add("Hunter.pack", names(world, &hunter.pack));
    }
    if let Some(transform) = entity.get::<Transform>() {
        add("Transform.translation.x", transform.translation.x.to_string());
        add("Transform.rotation.w", transform.rotation.w.to_string());
    }
    values
}

pub fn of(world: &mut World) -> Value {
    let matches = world.query::<&Health>().iter(world).count();
    let describe = |id: Entity| {
        let entity = world.entity(id);
        let facts = json!({
            "id": id.to_string(),
            "key": id.to_bits().to_string(),
            "parent": entity.get::<ChildOf>().map_or("", |link| name(world, link.parent())),
            "children": entity.get::<Children>().map(|children| names(world, children)),
            "position": entity.get::<GlobalTransform>().map(|global| global.translation().to_array()),
            "values": values(world, entity),
        });
        (name(world, id).to_owned(), facts)
    };
    json!({
        "entities": game::entities(world).into_iter().map(describe).collect::<Map<_, _>>(),
        "score": world.resource::<Score>().0,
        "matches of Health": matches,
    })
}
