//! Works out which columns may have changed since the last mark, so that the others cost nothing.

use std::collections::HashMap;

use bevy_ecs::archetype::{Archetype, ArchetypeId};
use bevy_ecs::component::{ComponentId, StorageType};
use bevy_ecs::query::{FilteredAccess, FilteredAccessSet};
use bevy_ecs::{entity::Entity, resource::IS_RESOURCE, world::World};

use super::kind::{Column, Kind, News, ROWS_A_FRAME};
use super::names::TypeNames;
use super::places::{Places, has_places};
use super::rows::{Gathered, Group, Home};
use crate::probe::{self, Probe, Role, Type};

/// What may have been written.
#[derive(Clone, Copy)]
pub enum Suspect {
    /// Whatever that system has declared.
    System(usize),
    /// The same, where Bevy's ticks say so. Its own systems have write access to much that they seldom write.
    EngineSystem(usize),
    /// What that system is about to get at, and others may have written unseen.
    Before(usize),
    Resources,
    Everything,
    /// The next few columns, whatever their ticks say. That finds writes that have bypassed change detection.
    Sweep,
}

/// What one system can get at.
#[derive(Default)]
struct Reach {
    access: FilteredAccessSet,
    archetypes_seen: usize,
    matched: Vec<ArchetypeId>,
    resources: Vec<usize>,
    columns: Vec<(usize, usize)>,
}

impl Reach {
    /// Each kind and column that it can write.
    fn written(&self) -> impl Iterator<Item = (usize, usize)> {
        self.columns.iter().copied().chain(self.resources.iter().map(|kind| (*kind, 0)))
    }
}

#[derive(Default)]
struct Sweep {
    kind: usize,
    column: usize,
    credit: isize,
}

pub struct Mirror {
    probe: Probe,
    pub names: TypeNames,
    kinds: Vec<Kind>,
    /// A component's own comes first, and then any of Orrery's that follows it.
    kinds_of: HashMap<ComponentId, Vec<usize>>,
    resources: Vec<usize>,
    groups: Vec<Group>,
    group_of_table: HashMap<usize, usize>,
    groups_of_archetype: Vec<Vec<usize>>,
    non_sends_seen: usize,
    reaches: Vec<Reach>,
    suspects: Vec<Suspect>,
    sweep: Sweep,
    /// The world's change tick at the mark before this one, and at this one.
    since: u32,
    now: u32,
    lives: Places,
    room: Gathered,
}

fn matches(query: &FilteredAccess, archetype: &Archetype) -> bool {
    let has = |component| archetype.contains(component);
    query.filter_sets().iter().any(|filter| filter.with().iter().all(has) && !filter.without().iter().any(has))
}

impl Mirror {
    pub const ENTITIES: usize = 0;

    pub fn new(probe: Probe) -> Self {
        Self {
            probe,
            names: TypeNames::default(),
            kinds: vec![Kind::of_entities()],
            kinds_of: HashMap::new(),
            resources: Vec::new(),
            groups: Vec::new(),
            group_of_table: HashMap::new(),
            groups_of_archetype: Vec::new(),
            non_sends_seen: 0,
            reaches: Vec::new(),
            suspects: Vec::new(),
            sweep: Sweep::default(),
            since: 0,
            now: 0,
            lives: Places::default(),
            room: Gathered::default(),
        }
    }

    /// They are declared when they are first asked for.
    fn kinds_of(&mut self, world: &World, component: ComponentId) -> Vec<usize> {
        if let (false, Some(info)) = (self.kinds_of.contains_key(&component), world.components().get_info(component)) {
            let first = self.kinds.len();
            self.kinds.push(Kind::of_component(self.probe, first, world, info, &mut self.names));
            self.kinds.extend(Kind::built_in_for(self.probe, first + 1, info));
            self.resources.extend((self.kinds[first].role == Role::Resource).then_some(first));
            self.kinds_of.insert(component, (first..self.kinds.len()).collect());
        }
        self.kinds_of.get(&component).cloned().unwrap_or_default()
    }

    pub fn kind_of(&mut self, world: &World, component: ComponentId) -> Option<&Kind> {
        self.kinds_of(world, component).first().map(|kind| &self.kinds[*kind])
    }

    fn add_group(&mut self, home: Home, kinds: Vec<usize>) -> usize {
        let group = self.groups.len();
        let add_column = |kind: usize| {
            self.kinds[kind].columns.push(Column { group: Some(group), ..Column::default() });
            (kind, self.kinds[kind].columns.len() - 1)
        };
        let columns = kinds.into_iter().map(add_column).collect();
        self.groups.push(Group { home, entities: Vec::new(), ids: Vec::new(), columns });
        group
    }

    /// Of its components in that storage, without the resources.
    fn kinds_in(&mut self, world: &World, archetype: &Archetype, storage: StorageType) -> Vec<usize> {
        let stored = archetype.iter_components().filter(|id| archetype.get_storage_type(*id) == Some(storage));
        let mut kinds: Vec<usize> = stored.flat_map(|id| self.kinds_of(world, id)).collect();
        kinds.retain(|kind| self.kinds[*kind].role != Role::Resource);
        kinds
    }

    fn find_new_storage(&mut self, world: &World) {
        for index in self.groups_of_archetype.len()..world.archetypes().len() {
            let archetype = &world.archetypes()[ArchetypeId::new(index)];
            let table = archetype.table_id();
            if !self.group_of_table.contains_key(&table.as_usize()) {
                let kinds = [vec![Self::ENTITIES], self.kinds_in(world, archetype, StorageType::Table)].concat();
                let group = self.add_group(Home::Table(table), kinds);
                self.group_of_table.insert(table.as_usize(), group);
            }
            let mut groups = vec![self.group_of_table[&table.as_usize()]];
            let sparse = self.kinds_in(world, archetype, StorageType::SparseSet);
            if !sparse.is_empty() {
                groups.push(self.add_group(Home::Archetype(archetype.id()), sparse));
            }
            self.groups_of_archetype.push(groups);
        }
        let non_sends = &world.storages().non_sends;
        if std::mem::replace(&mut self.non_sends_seen, non_sends.len()) != non_sends.len() {
            non_sends.iter().for_each(|(id, _)| drop(self.kinds_of(world, id)));
        }
    }

    pub fn set_access(&mut self, world: &World, system: usize, access: &FilteredAccessSet) {
        let written = access.combined_access().try_writes().into_iter().flatten();
        let mut resources: Vec<usize> = written.flat_map(|id| self.kinds_of(world, id)).collect();
        resources.retain(|kind| self.kinds[*kind].role == Role::Resource && self.kinds[*kind].has_values());
        self.reaches.resize_with(self.reaches.len().max(system + 1), Reach::default);
        self.reaches[system] = Reach { access: access.clone(), resources, ..Reach::default() };
    }

    fn extend_reach(&mut self, world: &World, system: usize) {
        let reach = &mut self.reaches[system];
        for index in reach.archetypes_seen..self.groups_of_archetype.len() {
            let archetype = &world.archetypes()[ArchetypeId::new(index)];
            let queries =
                Vec::from_iter(reach.access.filtered_accesses().iter().filter(|query| matches(query, archetype)));
            if !queries.is_empty() && !archetype.contains(IS_RESOURCE) {
                reach.matched.push(archetype.id());
            }
            for &(kind, column) in self.groups_of_archetype[index].iter().flat_map(|group| &self.groups[*group].columns)
            {
                let is_written = |id| queries.iter().any(|query| query.access().has_write(id));
                if self.kinds[kind].has_values() && self.kinds[kind].component.is_some_and(is_written) {
                    reach.columns.push((kind, column));
                }
            }
        }
        reach.archetypes_seen = self.groups_of_archetype.len();
    }

    /// How many entities its queries match.
    pub fn rows_of(&mut self, world: &World, system: usize) -> u64 {
        self.extend_reach(world, system);
        self.reaches[system].matched.iter().map(|archetype| u64::from(world.archetypes()[*archetype].len())).sum()
    }

    /// It is looked at within the next mark, so that no system's time includes that.
    pub fn suspect(&mut self, suspect: Suspect) {
        self.suspects.push(suspect);
    }

    /// Says whether a mark is needed before the system, lest it take the blame for what its bytes show of others.
    pub fn suspect_before(&mut self, world: &World, system: usize) -> bool {
        self.extend_reach(world, system);
        let is_needed = self.suspects.is_empty()
            && self.reaches[system].written().any(|(kind, column)| self.kinds[kind].columns[column].is_unsure);
        self.suspects.extend(is_needed.then_some(Suspect::Before(system)));
        is_needed
    }

    pub(super) fn touch_suspected(&mut self, world: &World) {
        self.since = std::mem::replace(&mut self.now, world.read_change_tick().get());
        self.find_new_storage(world);
        while let Some(suspect) = self.suspects.pop() {
            match suspect {
                Suspect::System(system) => self.touch_written_by(world, system, Kind::doubt),
                Suspect::EngineSystem(system) => {
                    self.touch_written_by(world, system, |kind, column| kind.note(column, News::Values));
                }
                Suspect::Before(system) => {
                    for (kind, column) in self.reaches[system].written() {
                        if self.kinds[kind].columns[column].is_unsure {
                            self.kinds[kind].doubt(column);
                        }
                    }
                }
                Suspect::Resources => self.touch_resources(world),
                Suspect::Everything => self.touch_everything(world),
                Suspect::Sweep => self.touch_next_columns(),
            }
        }
    }

    fn touch_written_by(&mut self, world: &World, system: usize, note: fn(&mut Kind, usize)) {
        self.extend_reach(world, system);
        let reach = &self.reaches[system];
        reach.written().for_each(|(kind, column)| note(&mut self.kinds[kind], column));
        if reach.access.combined_access().try_writes().is_err() {
            self.touch_resources(world);
        }
    }

    fn touch_resources(&mut self, world: &World) {
        self.resources.iter().for_each(|kind| self.kinds[*kind].note_resource(world));
    }

    fn touch_everything(&mut self, world: &World) {
        self.touch_resources(world);
        for group in &mut self.groups {
            let tells_lives = has_places() && matches!(group.home, Home::Table(_));
            let has_changed = group.refresh(world, |entities: &[Entity]| {
                if tells_lives {
                    self.lives.add_lives(world, entities, self.since);
                }
            });
            if !has_changed && group.ids.is_empty() {
                continue;
            }
            for &(kind, column) in &group.columns {
                let kind = &mut self.kinds[kind];
                kind.columns[column].count = group.ids.len();
                if has_changed || kind.has_values() {
                    kind.note(column, if has_changed { News::Rows } else { News::Values });
                }
            }
        }
    }

    /// A column that is too large for one frame is a debt, which later frames pay off.
    fn touch_next_columns(&mut self) {
        let sweep = &mut self.sweep;
        sweep.credit = sweep.credit.min(0) + ROWS_A_FRAME.cast_signed();
        for _ in 0..=self.kinds.len() {
            let kind = &mut self.kinds[sweep.kind];
            while kind.has_values() && sweep.column < kind.columns.len() {
                if sweep.credit <= 0 {
                    return;
                }
                // The bytes of a few rows are compared anyway.
                let count = kind.columns[sweep.column].count;
                if count > if kind.is_flat { probe::FEW_ROWS } else { 0 } {
                    kind.note(sweep.column, News::Contents);
                    sweep.credit -= kind.cost_of(sweep.column).cast_signed();
                }
                sweep.column += 1;
            }
            (sweep.kind, sweep.column) = ((sweep.kind + 1) % self.kinds.len(), 0);
        }
    }

    pub(super) fn scan(&mut self, world: &World, kind: usize, handle: Type) {
        let places = if kind == Self::ENTITIES { std::mem::take(&mut self.lives) } else { Places::default() };
        self.kinds[kind].handle = handle;
        self.kinds[kind].scan(world, &self.groups, self.since, &mut self.room, places);
    }

    pub(super) fn edit(
        &mut self,
        world: &mut World,
        kind: usize,
        entity: Option<Entity>,
        value: &[u8],
    ) -> Result<(), &'static str> {
        self.kinds[kind].edit(world, entity, value)?;
        self.suspect(Suspect::Everything);
        Ok(())
    }
}
