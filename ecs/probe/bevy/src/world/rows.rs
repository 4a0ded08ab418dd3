//! Reads values where Bevy stores them.

use std::cell::UnsafeCell;
use std::panic::Location;
use std::ptr::null;

use bevy_ecs::storage::{TableId, TableRow};
use bevy_ecs::{archetype::ArchetypeId, component::ComponentId, entity::Entity, world::World};

use crate::probe::id_of;

pub type Place = &'static Location<'static>;

/// A table holds the components of its entities side by side. Those in sparse sets are found by their archetypes.
#[derive(Clone, Copy)]
pub enum Home {
    Table(TableId),
    Archetype(ArchetypeId),
}

/// The entities of one home, as they were at the last mark.
pub struct Group {
    pub home: Home,
    pub entities: Vec<Entity>,
    pub ids: Vec<u64>,
    /// Each is a kind, and the position of one of its columns.
    pub columns: Vec<(usize, usize)>,
}

fn bytes_of(entities: &[Entity]) -> &[u8] {
    // SAFETY: an entity is two `u32`.
    unsafe { std::slice::from_raw_parts(entities.as_ptr().cast(), size_of_val(entities)) }
}

impl Group {
    /// Returns whether it has changed. `replaced` hears of each entity that has left its row, or come to one.
    pub fn refresh(&mut self, world: &World, mut replaced: impl FnMut(&[Entity])) -> bool {
        // Bytes are compared, in pieces, since that is quick in a debug build too.
        const PIECE: usize = 256;
        let gathered: Vec<Entity>;
        let now = match self.home {
            Home::Table(table) => world.storages().tables[table].entities(),
            Home::Archetype(archetype) => {
                gathered = world.archetypes()[archetype].entities().iter().map(|row| row.id()).collect();
                &gathered
            }
        };
        if bytes_of(now) == bytes_of(&self.entities) {
            return false;
        }
        replaced(self.entities.get(now.len()..).unwrap_or_default());
        self.entities.resize(now.len(), Entity::PLACEHOLDER);
        self.ids.resize(now.len(), 0);
        for ((new, old), ids) in now.chunks(PIECE).zip(self.entities.chunks_mut(PIECE)).zip(self.ids.chunks_mut(PIECE))
        {
            if bytes_of(new) != bytes_of(old) {
                replaced(old);
                replaced(new);
                old.copy_from_slice(new);
                ids.iter_mut().zip(new).for_each(|(id, entity)| *id = id_of(*entity));
            }
        }
        true
    }
}

/// One component's values for some entities. They hold while the world is not written to.
pub struct Rows<'a> {
    pub values: *const u8,
    /// `values` then leads to a pointer to each.
    pub is_indirect: bool,
    pub ticks: &'a [u32],
    pub places: &'a [Place],
}

/// Room for values that lie apart.
#[derive(Default)]
pub struct Gathered {
    addresses: Vec<usize>,
    ticks: Vec<u32>,
    places: Vec<Place>,
}

/// # Safety
/// `Plain` has the layout of `Held`, and nobody writes to the cells meanwhile.
unsafe fn plainly<Held, Plain>(cells: Option<&[UnsafeCell<Held>]>) -> &[Plain] {
    const { assert!(size_of::<Held>() == size_of::<Plain>()) };
    // SAFETY: as the caller promises.
    cells.map_or(&[], |cells| unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len()) })
}

impl<'a> Rows<'a> {
    pub const NONE: Self = Self { values: null(), is_indirect: false, ticks: &[], places: &[] };

    pub fn in_table(world: &'a World, table: TableId, component: ComponentId) -> Self {
        let table = &world.storages().tables[table];
        if table.is_empty() {
            return Self::NONE;
        }
        // SAFETY: it has a first row, a tick is a `u32`, and no system runs within a mark.
        unsafe {
            Self {
                values: table
                    .get_component(component, TableRow::new(Default::default()))
                    .map_or(null(), |at| at.as_ptr()),
                is_indirect: false,
                ticks: plainly(table.get_changed_ticks_slice_for(component)),
                places: plainly(table.get_changed_by_slice_for(component).into_option().flatten()),
            }
        }
    }

    pub fn in_sparse_set(world: &World, entities: &[Entity], component: ComponentId, room: &'a mut Gathered) -> Self {
        room.addresses.clear();
        room.ticks.clear();
        room.places.clear();
        let Some(set) = world.storages().sparse_sets.get(component) else { return Self::NONE };
        for (value, ticks) in entities.iter().filter_map(|entity| set.get_with_ticks(*entity)) {
            room.addresses.push(value.as_ptr().expose_provenance());
            // SAFETY: no system runs within a mark.
            unsafe {
                room.ticks.push((*ticks.changed.get()).get());
                room.places.extend(ticks.changed_by.into_option().map(|place| *place.get()));
            }
        }
        Self { values: room.addresses.as_ptr().cast(), is_indirect: true, ticks: &room.ticks, places: &room.places }
    }

    pub fn first(&self) -> Option<*const u8> {
        // SAFETY: there is a row for each tick.
        self.ticks.first().map(|_| if self.is_indirect { unsafe { *self.values.cast() } } else { self.values })
    }
}
