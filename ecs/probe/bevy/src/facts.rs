//! What Orrery is told of the world as a whole: Bevy's rules, and what this build of the game keeps from it.

use bevy_ecs::world::World;
use serde_json::{Value, json};

use crate::schedules::disabling_components;
use crate::world::{has_names, has_places, with_mirror};

fn hint_on_threads(has_threads: bool, keeps_threads: bool) -> Option<&'static str> {
    match (has_threads, keeps_threads) {
        (true, false) => Some(
            "Systems run one at a time, so that blame is exact. To keep Bevy's threads, run the game with Timings \
             only, or --timings-only.",
        ),
        (true, true) => Some("Timings only: systems keep Bevy's threads, so blame and steps take several at once."),
        (false, true) => Some("This game runs on one thread. Bevy's Cargo feature multi_threaded gives it more."),
        (false, false) => None,
    }
}

pub fn world_facts(world: &World, has_threads: bool, keeps_threads: bool) -> Value {
    let names = "Systems and types have no names in this build. Turn on Bevy's Cargo feature debug.";
    let places = "For the file and line of each change, turn on Bevy's Cargo feature track_location.";
    let hints = [
        ("threads", hint_on_threads(has_threads, keeps_threads)),
        ("names", Some(names).filter(|_| !has_names())),
        ("places", Some(places).filter(|_| !has_places())),
        (
            "fields",
            Some(
                "Not reflected. It needs #[derive(Reflect)], and a generic type such as State<T> also app.register_type.",
            ),
        ),
    ];
    let hints = Value::from_iter(hints.into_iter().filter_map(|(topic, hint)| Some((topic, hint?))));
    let skip = |id| {
        let name = with_mirror(|mirror| mirror.kind_of(world, id).map(|kind| kind.name.clone()))?;
        Some(json!({"type": name, "reason": "it is disabled", "needsOwnTerm": true}))
    };
    let skips = Vec::from_iter(disabling_components(world).into_iter().filter_map(skip));
    json!({
        "defaultComponents": [],
        "imported": {
            "countsFromZero": true,
            "idPacking": "inverted index",
            "queries": {"skips": skips, "hasNoMainQuery": true},
            "hints": hints,
        },
    })
}
