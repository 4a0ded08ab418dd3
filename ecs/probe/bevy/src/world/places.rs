//! The lines of source that wrote a moment's changes, where Bevy tracks them.

use bevy_ecs::{change_detection::MaybeLocation, entity::Entity, world::World};

use super::rows::{Place, Rows};
use crate::probe::{self, Type, c_text, id_of};

pub fn has_places() -> bool {
    MaybeLocation::caller().into_option().is_some()
}

fn is_recent(tick: u32, since: u32) -> bool {
    tick.wrapping_sub(since).cast_signed() >= 0
}

/// One in a published crate begins with that crate's name and version, and not with the folder that Cargo keeps it in.
fn text_of(place: Place) -> String {
    let text = place.to_string().replace('\\', "/");
    let in_crate = text.split_once("/registry/src/").and_then(|(_, in_registry)| in_registry.split_once('/'));
    in_crate.map_or(&*text, |(_, in_crate)| in_crate).to_owned()
}

/// Of one type.
#[derive(Default)]
pub struct Places {
    /// A system writes a type in few places.
    rows: Vec<(Place, Vec<u64>)>,
    /// Some row may have changed without Bevy's knowing where.
    has_gaps: bool,
}

impl Places {
    fn add(&mut self, place: Place, ids: &[u64]) {
        match self.rows.iter_mut().find(|(known, _)| *known == place) {
            Some((_, known)) => known.extend_from_slice(ids),
            None => self.rows.push((place, ids.to_vec())),
        }
    }

    pub fn add_written(&mut self, rows: &Rows, ids: &[u64], since: u32) {
        let mut row = 0;
        while row < rows.places.len() {
            let (first, place, is_written) = (row, rows.places[row], is_recent(rows.ticks[row], since));
            while row < rows.places.len()
                && std::ptr::eq(rows.places[row], place)
                && is_recent(rows.ticks[row], since) == is_written
            {
                row += 1;
            }
            self.has_gaps |= !is_written;
            if is_written {
                self.add(place, &ids[first..row]);
            }
        }
    }

    /// Of these, the entities that were spawned or despawned since then.
    pub fn add_lives(&mut self, world: &World, entities: &[Entity], since: u32) {
        let all = world.entities();
        self.has_gaps = true;
        for &entity in entities {
            if all.entity_get_spawn_or_despawn_tick(entity).is_some_and(|tick| is_recent(tick.get(), since))
                && let Some(place) = all.entity_get_spawned_or_despawned_by(entity).into_option().flatten()
            {
                self.add(place, &[id_of(entity)]);
            }
        }
    }

    pub fn send(self, kind: Type) {
        let holds_for_all = self.rows.len() == 1 && !self.has_gaps;
        for (place, ids) in self.rows {
            let count = if holds_for_all { 0 } else { ids.len() };
            // SAFETY: it copies the text and the ids.
            unsafe { probe::orrery_place(kind, c_text(&text_of(place)).as_ptr(), ids.as_ptr(), count) };
        }
    }
}
