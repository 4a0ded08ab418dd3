//! One type of the recording: a component, a resource, or what Orrery makes of one, such as an entity's name.

use std::any::TypeId;
use std::ptr::{NonNull, null, null_mut};

use bevy_app::{FixedMainScheduleOrder, MainScheduleOrder};
use bevy_ecs::component::{ComponentId, ComponentInfo};
use bevy_ecs::{change_detection::DetectChangesMut, entity::Entity, ptr::Ptr, world::World};
use bevy_ecs::{entity_disabling::Disabled, relationship::RelationshipAccessor, resource::IS_RESOURCE};
use bevy_ecs::{hierarchy::ChildOf, hierarchy::Children, name::Name, reflect::AppTypeRegistry};
use bevy_reflect::{ReflectFromPtr, TypeRegistration};
use serde_json::{Value, json};

use super::callbacks::scan;
use super::names::{TypeNames, has_names, is_engines_type};
use super::places::Places;
use super::rows::{Gathered, Group, Home, Rows};
use super::writer::{Source, Writer};
use crate::probe::{self, Probe, Role, Ticked, Type, TypeDesc, c_text, members};
use crate::values::{Editor, Shape};

/// So many plain rows are cheap to look at in every frame.
pub const ROWS_A_FRAME: usize = 4096;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum News {
    #[default]
    None,
    Values,
    /// Values that Bevy's ticks may not tell of.
    Bytes,
    /// Nor their own bytes, since they own memory.
    Contents,
    Rows,
}

#[derive(Default)]
pub struct Column {
    /// None for a resource's one row.
    pub group: Option<usize>,
    pub news: News,
    pub count: usize,
    /// The last look at it could have missed a write that bypassed change detection.
    pub is_unsure: bool,
}

pub struct Kind {
    pub handle: Type,
    pub name: String,
    pub role: Role,
    /// None for the entities themselves.
    pub component: Option<ComponentId>,
    pub columns: Vec<Column>,
    /// None if only its presence is recorded.
    writer: Option<Box<Writer>>,
    size: usize,
    has_parts: bool,
    /// It owns no memory.
    pub is_flat: bool,
    /// Bevy takes it out of the world while schedules run, which is no news.
    is_lent_out: bool,
}

pub fn is_resource(info: &ComponentInfo) -> bool {
    !info.is_send_and_sync() || info.required_components().iter_ids().any(|required| required == IS_RESOURCE)
}

fn meaning_of(id: TypeId) -> Option<&'static str> {
    let meanings = [
        (TypeId::of::<Name>(), "name"),
        (TypeId::of::<ChildOf>(), "parent"),
        (TypeId::of::<Children>(), "children"),
        (TypeId::of::<Disabled>(), "inactive"),
    ];
    meanings.into_iter().find(|(known, _)| *known == id).map(|(_, meaning)| meaning)
}

/// Bevy's own types for names and the hierarchy need not be registered.
fn registration_of(world: &World, id: TypeId) -> Option<TypeRegistration> {
    let registered = || world.get_resource::<AppTypeRegistry>()?.internal.try_read().ok()?.get(id).cloned();
    let own = || {
        use bevy_reflect::GetTypeRegistration as Own;
        let own =
            [<Name as Own>::get_type_registration, ChildOf::get_type_registration, Children::get_type_registration];
        own.into_iter().map(|register| register()).find(|own| own.type_id() == id)
    };
    registered().or_else(|| meaning_of(id).and_then(|_| own()))
}

impl Kind {
    /// Its handle comes with its first scan.
    pub fn of_entities() -> Self {
        Self::undeclared(String::new(), Role::BuiltIn, None, None)
    }

    fn undeclared(name: String, role: Role, info: Option<&ComponentInfo>, source: Option<Source>) -> Self {
        let size = info.map_or(0, |info| info.layout().size());
        Self {
            handle: Type(null_mut()),
            name,
            role,
            component: info.map(ComponentInfo::id),
            columns: Vec::from_iter((role == Role::Resource).then(Column::default)),
            writer: source.map(Writer::new),
            size,
            has_parts: false,
            is_flat: info.is_none_or(|info| info.drop().is_none()),
            is_lent_out: info.and_then(ComponentInfo::type_id).is_some_and(|id| {
                id == TypeId::of::<MainScheduleOrder>() || id == TypeId::of::<FixedMainScheduleOrder>()
            }),
        }
    }

    fn declared(mut self, probe: Probe, number: usize, declaration: &Value) -> Self {
        let (name, layout) = (c_text(&self.name), members(declaration));
        let desc = TypeDesc {
            name: name.as_ptr(),
            size: 0,
            scan,
            context: number,
            role: self.role,
            symbol: null(),
            vtable: null(),
            holder: null(),
            layout: layout.as_ptr(),
            parts: null(),
            part_count: 0,
            extra: null(),
        };
        // SAFETY: it copies the texts.
        self.handle = unsafe { probe::orrery_add_type(probe, &desc) };
        self
    }

    pub fn of_component(
        probe: Probe,
        number: usize,
        world: &World,
        info: &ComponentInfo,
        names: &mut TypeNames,
    ) -> Self {
        let registration = info.type_id().filter(|_| info.is_send_and_sync()).and_then(|id| registration_of(world, id));
        let path = match &registration {
            Some(registration) => registration.type_info().type_path().to_owned(),
            None if has_names() => info.name().to_string(),
            None => format!("Type_{}", info.id().index()),
        };
        let reflected = registration.and_then(|registration| {
            Some((registration.data::<ReflectFromPtr>()?.clone(), Shape::of(registration.type_info())))
        });
        let is_tag = info.layout().size() == 0;
        let mut declaration = match &reflected {
            _ if is_tag => json!({"fields": []}),
            Some((_, shape)) => shape.declaration(),
            None => json!({"type": "opaque"}),
        };
        if let Some(meaning) = info.type_id().and_then(meaning_of) {
            declaration["imported"]["meaning"] = meaning.into();
        }
        declaration["imported"]["builtIn"] = is_engines_type(&path).into();
        let source = reflected.filter(|_| !is_tag).map(|(reflector, shape)| Source::Reflected(reflector, shape));
        let role = if is_resource(info) { Role::Resource } else { Role::Component };
        Self::undeclared(names.add(&path), role, Some(info), source).declared(probe, number, &declaration)
    }

    /// What Orrery has a type of its own for, if anything. The entities that hold resources are hidden as definitions.
    pub fn built_in_for(probe: Probe, number: usize, info: &ComponentInfo) -> Option<Self> {
        let (name, source) = match info.type_id().and_then(meaning_of) {
            Some("name") => ("orrery.Name", Some(Source::Name)),
            Some("parent") => ("orrery.Parent", Some(Source::Parent)),
            _ if info.id() == IS_RESOURCE => ("orrery.Definition", None),
            _ => return None,
        };
        Some(Self::undeclared(name.to_owned(), Role::BuiltIn, Some(info), source).declared(probe, number, &json!({})))
    }

    pub fn has_values(&self) -> bool {
        self.writer.is_some()
    }

    /// Of reading all that a column holds, roughly, in units of one plain row.
    pub fn cost_of(&self, column: usize) -> usize {
        let size = self.writer.as_ref().filter(|_| !self.is_flat).map_or(0, |writer| writer.last_size());
        self.columns[column].count * (1 + size)
    }

    /// For a system that may have bypassed change detection. Much owned memory is too slow to read each time.
    pub fn doubt(&mut self, column: usize) {
        self.note(column, if self.cost_of(column) <= ROWS_A_FRAME { News::Contents } else { News::Bytes });
    }

    pub fn note(&mut self, column: usize, news: News) {
        let known = &mut self.columns[column].news;
        if news > *known {
            *known = news;
            if !self.handle.0.is_null() {
                probe::orrery_touch(self.handle);
            }
        }
    }

    pub fn note_resource(&mut self, world: &World) {
        let storages = world.storages();
        let Some(id) = self.component else { return };
        let count = match storages.sparse_sets.get(id) {
            Some(set) => set.len().min(1),
            None => usize::from(storages.non_sends.get(id).is_some_and(|data| data.is_present())),
        };
        let count = if self.is_lent_out { count.max(self.columns[0].count) } else { count };
        if count != std::mem::replace(&mut self.columns[0].count, count) {
            self.note(0, News::Rows);
        } else if self.has_values() {
            self.note(0, News::Values);
        }
    }

    fn rows<'a>(&self, world: &'a World, group: Option<&Group>, room: &'a mut Gathered) -> Rows<'a> {
        let Some(id) = self.component.filter(|_| self.has_values()) else { return Rows::NONE };
        match group {
            Some(Group { home: Home::Table(table), .. }) => Rows::in_table(world, *table, id),
            Some(group) => Rows::in_sparse_set(world, &group.entities, id, room),
            None => Rows::in_sparse_set(world, world.resource_entities().get(id).as_slice(), id, room),
        }
    }

    /// Hands all its columns to the probe, which looks only at those with news.
    pub fn scan(&mut self, world: &World, groups: &[Group], since: u32, room: &mut Gathered, mut places: Places) {
        let rewrites_all = self.writer.as_ref().is_some_and(|writer| writer.has_met_ring());
        for position in 0..self.columns.len() {
            let news = std::mem::take(&mut self.columns[position].news);
            let group = self.columns[position].group.map(|group| &groups[group]);
            let rows = if news == News::None { Rows::NONE } else { self.rows(world, group, room) };
            let mut ids = group.map_or(&[0][..self.columns[position].count.min(1)], |group| &group.ids);
            if news != News::None && self.has_values() {
                ids = &ids[..rows.ticks.len().min(ids.len())];
            }
            if let (false, Some(writer), Some(first)) = (self.has_parts, &self.writer, rows.first()) {
                self.has_parts = true;
                // SAFETY: that is a value of the component, and the writer outlives the probe's use of it.
                unsafe {
                    let parts = writer.parts_of(Ptr::new(NonNull::new_unchecked(first.cast_mut())), self.size);
                    probe::orrery_set_parts(self.handle, self.size, parts.as_ptr(), parts.len());
                }
            }
            if news != News::None {
                let has_bytes_compared = news == News::Bytes || ids.len() <= probe::FEW_ROWS;
                self.columns[position].is_unsure = news != News::Contents && !(self.is_flat && has_bytes_compared);
            }
            let ticked = Ticked {
                ids: ids.as_ptr(),
                count: ids.len(),
                values: rows.values,
                ticks: if rows.ticks.is_empty() { null() } else { rows.ticks.as_ptr() },
                since,
                indirect: rows.is_indirect.into(),
                has_same_ids: (news != News::Rows && (group.is_some() || news == News::None)).into(),
                is_flat: (self.is_flat && !rewrites_all).into(),
                doubts_ticks: (rewrites_all || matches!(news, News::Bytes | News::Contents)).into(),
                doubts_bytes: (rewrites_all || news == News::Contents).into(),
            };
            // SAFETY: there are values and ticks for all the ids.
            let has_changed = unsafe { probe::orrery_ticked_rows(self.handle, &ticked) } != 0;
            if has_changed && self.role != Role::BuiltIn {
                places.add_written(&rows, if group.is_some() { ids } else { &[probe::NO_ID] }, since);
            }
        }
        places.send(self.handle);
    }

    /// As a system would, so Bevy takes it for a change. Of an immutable component, as an insertion would.
    pub fn edit(&self, world: &mut World, entity: Option<Entity>, bytes: &[u8]) -> Result<(), &'static str> {
        const GONE: &str = "the game no longer has that value";
        let (Some(id), Some(Source::Reflected(reflector, shape))) =
            (self.component, self.writer.as_ref().map(|writer| &writer.source))
        else {
            return Err("the type is not reflected");
        };
        let info = world.components().get_info(id).ok_or(GONE)?;
        if let Some(RelationshipAccessor::RelationshipTarget { .. }) = info.relationship_accessor() {
            return Err("Bevy keeps this side of a relationship itself; edit the other");
        }
        let is_mutable = info.mutable();
        let entity =
            if self.role == Role::Resource { world.resource_entities().get(id) } else { entity }.ok_or(GONE)?;
        let types = world.get_resource::<AppTypeRegistry>().cloned().unwrap_or_default();
        let edit = |value: bevy_ecs::ptr::PtrMut<'_>, writes| {
            let types = types.internal.try_read().map_err(|_| "the game is changing its type registry")?;
            // SAFETY: the reflector is that of the component's type.
            let value = unsafe { reflector.as_reflect_mut(value) };
            Editor { types: &types, writes }.edit(shape, value.as_partial_reflect_mut(), bytes)
        };
        let holder = world.as_unsafe_world_cell().get_entity(entity).map_err(|_| GONE)?;
        // SAFETY: the whole world is borrowed, and an immutable component is not written through this.
        let mut value = unsafe { holder.get_mut_assume_mutable_by_id(id) }.map_err(|_| GONE)?;
        edit(value.bypass_change_detection().reborrow(), false)?;
        if is_mutable {
            return edit(value.as_mut(), true);
        }
        let outcome = world.modify_component_by_id(entity, id, |mut value| edit(value.as_mut(), true));
        outcome.ok().flatten().unwrap_or(Err(GONE))
    }
}
