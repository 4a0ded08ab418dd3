//! The schedules and systems that are known, in the order in which they run.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Weak};

use bevy_app::{FixedMain, Main};
use bevy_ecs::query::FilteredAccessSet;
use bevy_ecs::schedule::{InternedScheduleLabel, SystemKey};
use bevy_ecs::{message::message_update_system, prelude::*, system::ScheduleSystem};
use serde_json::{Value, json};

use super::naming::SystemNames;
use super::queries::{describe_query, queries_among};
use super::signature::{filters_in, telling_function};
use crate::probe::{self, Probe, Unit};
use crate::world::{Suspect, has_names, is_engines, short_name, with_mirror};

pub struct Condition {
    /// What a system is told that it has kept from running.
    reason: Arc<str>,
    pub holds: AtomicBool,
}

impl Condition {
    pub fn new(path: &str, set: Option<&str>) -> Self {
        // Bevy's own, such as `in_state`, are closures too, but known by the functions that make them.
        let name = match short_name(path) {
            _ if !has_names() => String::new(),
            name if path.ends_with("{{closure}}") && !is_engines(path) => format!(" (a closure in {name})"),
            name => format!(" {name}"),
        };
        let reason = match set {
            Some(set) => format!("the run condition{name} of its set {set} was false"),
            None => format!("its run condition{name} was false"),
        };
        Self { reason: reason.into(), holds: true.into() }
    }
}

/// How a system's turn went.
#[derive(Clone, PartialEq)]
pub enum Turn {
    Ran,
    Skipped(Arc<str>),
}

pub struct SystemEntry {
    pub unit: Unit,
    pub commands: Unit,
    pub conditions: Vec<Arc<Condition>>,
    /// What it may write.
    pub suspect: Suspect,
    /// Among its schedule's systems.
    pub position: usize,
    /// The run of its schedule in which it last had a turn.
    pub turn_in: u64,
    name: String,
    path: String,
    schedule: usize,
    /// None until its schedule has been built.
    access: Option<FilteredAccessSet>,
    hidden_filters: Option<Vec<Vec<String>>>,
    wrapper: Option<usize>,
    last_turn: Turn,
    /// The schedules that it runs.
    children: Vec<usize>,
}

#[derive(Default)]
pub struct ScheduleEntry {
    name: String,
    pub systems: Vec<usize>,
    keys: HashMap<SystemKey, usize>,
    /// They live as long as the schedule keeps its hooks.
    pass: Weak<()>,
    executor: Weak<()>,
    pub run_count: u64,
    last_frame: Option<u64>,
    is_told_idle: bool,
}

pub struct Catalog {
    probe: Probe,
    pub systems: Vec<SystemEntry>,
    pub schedules: Vec<ScheduleEntry>,
    by_label: HashMap<InternedScheduleLabel, usize>,
    /// The schedules that no system runs.
    roots: Vec<usize>,
    names: SystemNames,
    pub hooked_count: usize,
    pub has_threads: bool,
    has_new_order: bool,
    type_clashes: usize,
}

/// These have the whole world, as they run schedules or tend messages, but write only resources.
fn writes_only_resources(system: TypeId) -> bool {
    [
        IntoSystem::into_system(Main::run_main).system_type(),
        IntoSystem::into_system(FixedMain::run_fixed_main).system_type(),
        IntoSystem::into_system(bevy_time::run_fixed_main_schedule).system_type(),
        IntoSystem::into_system(message_update_system).system_type(),
    ]
    .contains(&system)
}

impl Catalog {
    pub fn new(probe: Probe) -> Self {
        Self {
            probe,
            systems: Vec::new(),
            schedules: Vec::new(),
            by_label: HashMap::new(),
            roots: Vec::new(),
            names: SystemNames::default(),
            hooked_count: 0,
            has_threads: false,
            has_new_order: false,
            type_clashes: 0,
        }
    }

    pub fn is_hooked(&self, schedule: &Schedule) -> bool {
        self.by_label.get(&schedule.label()).is_some_and(|known| self.schedules[*known].executor.strong_count() > 0)
    }

    pub fn expect_systems<'a>(&mut self, systems: impl Iterator<Item = &'a ScheduleSystem>) {
        systems.for_each(|system| self.names.expect(&system.name()));
    }

    /// Returns its number, and the tokens that its hooks must hold: one for a pass, unless it has that, and an executor's.
    pub fn add_schedule(&mut self, schedule: &Schedule) -> (usize, Option<Arc<()>>, Arc<()>) {
        let number = *self.by_label.entry(schedule.label()).or_insert(self.schedules.len());
        self.schedules.resize_with(self.schedules.len().max(number + 1), ScheduleEntry::default);
        let (pass, executor) = (Arc::new(()), Arc::new(()));
        let entry = &mut self.schedules[number];
        entry.executor = Arc::downgrade(&executor);
        if entry.pass.strong_count() > 0 {
            return (number, None, executor);
        }
        entry.name = format!("{:?}", schedule.label());
        entry.pass = Arc::downgrade(&pass);
        entry.is_told_idle = false;
        // The game may have put another schedule in the place of one with this label.
        entry.keys.drain().for_each(|(_, system)| self.names.release(&self.systems[system].name));
        let listed = schedule.graph().systems.iter().filter(|one| one.1.system_type() != TypeId::of::<ApplyDeferred>());
        let systems = listed.map(|(key, system, _)| self.number_of(number, key, system)).collect();
        self.schedules[number].systems = systems;
        self.has_new_order = true;
        (number, Some(pass), executor)
    }

    pub fn number_of(&mut self, schedule: usize, key: SystemKey, system: &ScheduleSystem) -> usize {
        let entry = &mut self.schedules[schedule];
        let number = *entry.keys.entry(key).or_insert(self.systems.len());
        if number < self.systems.len() {
            return number;
        }
        let path = if has_names() { system.name().to_string() } else { format!("{}_{}", entry.name, entry.keys.len()) };
        let name = self.names.take(&path, &entry.name);
        let unit = self.probe.unit_named(&name);
        self.systems.push(SystemEntry {
            unit,
            commands: probe::orrery_commands_of(unit),
            conditions: Vec::new(),
            suspect: Suspect::Everything,
            position: 0,
            turn_in: 0,
            name,
            path,
            schedule,
            access: None,
            hidden_filters: None,
            wrapper: None,
            last_turn: Turn::Ran,
            children: Vec::new(),
        });
        unit.describe(&self.entry_of(number, Vec::new()));
        number
    }

    pub fn is_wrapped(&self, system: usize) -> bool {
        self.systems[system].wrapper.is_some()
    }

    pub fn note_wrapper(&mut self, system: usize, address: usize) {
        self.systems[system].wrapper = Some(address);
    }

    fn entry_of(&self, number: usize, queries: Vec<Value>) -> Value {
        let system = &self.systems[number];
        let is_bounded = |access: &FilteredAccessSet| access.combined_access().try_writes().is_ok();
        json!({
            "schedule": self.schedules[system.schedule].name,
            "path": system.path,
            "builtIn": is_engines(&system.path),
            "exclusive": !system.access.as_ref().is_some_and(is_bounded),
            "queries": queries,
        })
    }

    pub fn describe(&mut self, world: &World, number: usize, system: &ScheduleSystem, access: &FilteredAccessSet) {
        let entry = &mut self.systems[number];
        with_mirror(|mirror| mirror.set_access(world, number, access));
        if system.is_exclusive() {
            if writes_only_resources(system.system_type()) {
                entry.suspect = Suspect::Resources;
            }
            return;
        }
        entry.suspect = if is_engines(&entry.path) { Suspect::EngineSystem(number) } else { Suspect::System(number) };
        entry.access = Some(access.clone());
        let query_count = queries_among(world, access).len();
        if query_count > 0 {
            let filters = filters_in(&self.probe.function_at(telling_function(&**system)));
            entry.hidden_filters = filters.filter(|filters| filters.len() == query_count);
        }
        self.describe_access(world, number);
    }

    fn describe_access(&self, world: &World, number: usize) {
        let system = &self.systems[number];
        let Some(access) = &system.access else { return };
        let queries = with_mirror(|mirror| {
            for one in access.filtered_accesses().iter().map(|one| one.access()) {
                for id in one.try_reads_and_writes().into_iter().flatten() {
                    let uses = |kind: &_| probe::orrery_unit_uses(system.unit, *kind, one.has_write(id).into());
                    mirror.kind_of(world, id).map(|kind| kind.handle).inspect(uses);
                }
            }
            let hidden = |position: usize| system.hidden_filters.as_ref().map(|filters| &filters[position]);
            let queries = queries_among(world, access).into_iter().enumerate();
            queries.map(|(position, query)| describe_query(mirror, world, query, hidden(position))).collect()
        });
        system.unit.describe(&self.entry_of(number, queries));
    }

    /// A query's text has short names, and a later type may have taken one.
    pub fn respell_queries(&mut self, world: &World) {
        let clashes = with_mirror(|mirror| mirror.names.clashes);
        if std::mem::replace(&mut self.type_clashes, clashes) != clashes {
            (0..self.systems.len()).for_each(|system| self.describe_access(world, system));
        }
    }

    /// Takes the addresses of a built schedule's systems.
    pub fn set_order(&mut self, schedule: usize, addresses: impl Iterator<Item = usize>) {
        let entry = &mut self.schedules[schedule];
        // A system that has been removed may have left its address to a later one.
        let mut known = Vec::from_iter(entry.keys.values().copied());
        known.sort_unstable();
        let wrapped: HashMap<_, _> = known.into_iter().map(|system| (self.systems[system].wrapper, system)).collect();
        entry.systems = addresses.filter_map(|address| wrapped.get(&Some(address)).copied()).collect();
        for (position, system) in entry.systems.iter().enumerate() {
            self.systems[*system].position = position;
        }
        self.has_new_order = true;
    }

    /// `before` is the schedule that the same run of that system has run last.
    pub fn note_run(&mut self, schedule: usize, frame: u64, parent: Option<usize>, before: Option<usize>) {
        let entry = &mut self.schedules[schedule];
        entry.run_count += 1;
        entry.last_frame = Some(frame);
        entry.is_told_idle = false;
        let siblings = parent.map_or(&mut self.roots, |parent| &mut self.systems[parent].children);
        let position_of = |siblings: &[usize], wanted| siblings.iter().position(|sibling| Some(*sibling) == wanted);
        let known = position_of(siblings, Some(schedule));
        if known.is_none() || known < position_of(siblings, before) {
            siblings.retain(|sibling| *sibling != schedule);
            siblings.insert(position_of(siblings, before).map_or(0, |before| before + 1), schedule);
            self.has_new_order = true;
        }
    }

    fn add_units(&self, schedule: usize, is_listed: &mut [bool], units: &mut Vec<Unit>) {
        if std::mem::replace(&mut is_listed[schedule], true) {
            return;
        }
        for system in self.schedules[schedule].systems.iter().map(|system| &self.systems[*system]) {
            units.push(system.unit);
            system.children.iter().for_each(|child| self.add_units(*child, is_listed, units));
        }
    }

    /// Schedules that have never run come last.
    pub fn list_systems(&mut self) {
        if std::mem::take(&mut self.has_new_order) {
            let (mut is_listed, mut units) = (vec![false; self.schedules.len()], Vec::new());
            for schedule in self.roots.iter().copied().chain(0..self.schedules.len()) {
                self.add_units(schedule, &mut is_listed, &mut units);
            }
            self.probe.place_units(&units);
        }
    }

    pub fn note_turn(&mut self, system: usize, turn: Turn) {
        let entry = &mut self.systems[system];
        entry.turn_in = self.schedules[entry.schedule].run_count;
        if turn != entry.last_turn {
            entry.unit.skip(if let Turn::Skipped(reason) = &turn { reason } else { "" });
            entry.last_turn = turn;
        }
    }

    /// Of a running schedule's systems at those positions, the ones that have not had their turn have been skipped.
    pub fn note_skipped(&mut self, schedule: usize, positions: std::ops::Range<usize>) {
        for position in positions {
            let system = self.schedules[schedule].systems[position];
            let entry = &self.systems[system];
            if entry.turn_in != self.schedules[schedule].run_count {
                let unmet = entry.conditions.iter().find(|condition| !condition.holds.load(Relaxed));
                let reason = unmet.map_or_else(|| "Bevy's stepping passed it by".into(), |unmet| unmet.reason.clone());
                self.note_turn(system, Turn::Skipped(reason));
            }
        }
    }

    pub fn note_idle_schedules(&mut self, frame: u64) {
        for schedule in 0..self.schedules.len() {
            let entry = &mut self.schedules[schedule];
            if entry.last_frame == Some(frame) || std::mem::replace(&mut entry.is_told_idle, true) {
                continue;
            }
            let when = if entry.last_frame.is_some() { "did not run in that frame" } else { "has never run" };
            let reason: Arc<str> = format!("its schedule, {}, {when}", entry.name).into();
            entry.systems.clone().into_iter().for_each(|system| self.note_turn(system, Turn::Skipped(reason.clone())));
        }
    }
}
