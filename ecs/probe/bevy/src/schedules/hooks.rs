//! Gets into a schedule through two doors of Bevy's: a build pass wraps its systems and their conditions whenever it is
//! built, and an executor around Bevy's own tells when it runs.

use std::any::TypeId;
use std::collections::{HashMap, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bevy_app::{FixedMain, FixedMainScheduleOrder, MainScheduleOrder, RunFixedMainLoop};
use bevy_ecs::error::{BevyError, ErrorContext};
use bevy_ecs::prelude::*;
use bevy_ecs::query::FilteredAccessSet;
use bevy_ecs::schedule::graph::{DiGraph, Direction};
use bevy_ecs::schedule::{ConditionWithAccess, FixedBitSet, FlattenedDependencies, MultiThreadedExecutor, NodeId};
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::schedule::{ScheduleBuildError, ScheduleBuildPass, ScheduleGraph, SingleThreadedExecutor};
use bevy_ecs::schedule::{SystemExecutor, SystemKey, SystemSchedule, SystemSetKey, SystemWithAccess, Systems};

use super::catalog::{Catalog, Condition};
use super::watched::{Outcome, Watched, Watcher};
use crate::recorder::{Session, SystemWatcher};

/// How a schedule's own executor works.
#[derive(Default)]
struct Habits {
    is_parallel: AtomicBool,
    applies_commands: AtomicBool,
}

impl Watcher<()> for Arc<Habits> {
    fn run_beside(&self, run: impl FnOnce() -> Outcome<()>) -> Outcome<()> {
        self.is_parallel.store(true, Relaxed);
        run()
    }

    fn run_alone(&self, world: &mut World, run: impl FnOnce(&mut World) -> Outcome<()>) -> Outcome<()> {
        run(world)
    }

    fn apply_commands(&self, _: &mut World, _: impl FnOnce(&mut World)) {
        self.applies_commands.store(true, Relaxed);
    }
}

fn has_been_built(schedule: &Schedule) -> bool {
    let systems = &schedule.graph().systems;
    schedule.systems().is_ok() || systems.iter().count() != systems.len()
}

/// Bevy does not tell, so the executor is given one system to run in a world of its own. The schedule loses it.
fn try_out_executor(schedule: &mut Schedule) -> (bool, bool) {
    let mut trial = Schedule::new(schedule.label());
    if !has_been_built(schedule) {
        std::mem::swap(schedule, &mut trial);
        std::mem::swap(schedule.graph_mut(), trial.graph_mut());
    }
    let (mut world, habits) = (World::new(), Arc::new(Habits::default()));
    let mut system = Box::new(IntoSystem::into_system(|_: Commands| {}));
    let access = system.initialize(&mut world);
    trial.add_systems(Watched { system, access, watcher: habits.clone() }).run(&mut world);
    (habits.is_parallel.load(Relaxed), habits.applies_commands.load(Relaxed))
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct Rebuild;

fn hook(session: &Arc<Session>, catalog: &mut Catalog, schedule: &mut Schedule, habits: (bool, bool)) {
    let (is_parallel, applies_commands) = habits;
    let (number, pass, executor) = catalog.add_schedule(schedule);
    if let Some(token) = pass {
        let session = session.clone();
        schedule.add_build_pass(Pass { session, number, _token: token, conditions: HashMap::new() });
        if has_been_built(schedule) {
            schedule.configure_sets(Rebuild);
        }
    }
    catalog.has_threads |= is_parallel;
    let is_serial = !is_parallel || !session.keeps_threads;
    let mut inner: Box<dyn SystemExecutor> =
        if is_serial { Box::new(SingleThreadedExecutor::new()) } else { Box::new(MultiThreadedExecutor::new()) };
    inner.set_apply_final_deferred(applies_commands);
    schedule.set_executor(Executor {
        session: session.clone(),
        number,
        inner,
        is_serial,
        is_built_anew: true,
        _token: executor,
    });
}

/// The task pool may not be set up yet, so its executor is not tried out. Bevy's `Main` runs on one thread.
pub fn hook_root(session: &Arc<Session>, catalog: &mut Catalog, schedule: &mut Schedule) {
    hook(session, catalog, schedule, (false, true));
}

/// For the list of systems, until their schedules have run.
fn expected_order(world: &World) -> Vec<InternedScheduleLabel> {
    let main = world.get_resource::<MainScheduleOrder>();
    let fixed = world.get_resource::<FixedMainScheduleOrder>().map_or(&[][..], |order| &order.labels);
    let mut order = Vec::new();
    for label in main.iter().flat_map(|order| order.startup_labels.iter().chain(&order.labels)) {
        order.push(*label);
        if *label == RunFixedMainLoop.intern() {
            order.push(FixedMain.intern());
            order.extend(fixed);
        }
    }
    order
}

/// `running` schedules have been taken out of the world.
pub fn hook_new_schedules(session: &Arc<Session>, catalog: &mut Catalog, world: &mut World, running: usize) {
    let Some(schedules) = world.get_resource::<Schedules>() else { return };
    let count = schedules.iter().size_hint().0 + running;
    if !session.has_lost_executor.swap(false, Relaxed) && count == catalog.hooked_count {
        return;
    }
    catalog.hooked_count = count;
    let order = expected_order(world);
    let mut schedules = world.resource_mut::<Schedules>();
    let schedules = schedules.bypass_change_detection();
    let mut new = Vec::from_iter(schedules.iter_mut().map(|(_, one)| one).filter(|one| !catalog.is_hooked(one)));
    let rank = |label| order.iter().position(|known| *known == label).unwrap_or(order.len());
    new.sort_by_cached_key(|schedule| (rank(schedule.label()), format!("{:?}", schedule.label())));
    catalog
        .expect_systems(new.iter().flat_map(|schedule| schedule.graph().systems.iter().map(|(_, system, _)| system)));
    for schedule in new {
        let habits = try_out_executor(schedule);
        hook(session, catalog, schedule, habits);
    }
}

fn address_of<T: ?Sized>(value: &T) -> usize {
    (&raw const *value).addr()
}

struct Executor {
    session: Arc<Session>,
    number: usize,
    inner: Box<dyn SystemExecutor>,
    is_serial: bool,
    is_built_anew: bool,
    _token: Arc<()>,
}

impl SystemExecutor for Executor {
    fn init(&mut self, schedule: &SystemSchedule) {
        self.is_built_anew = true;
        self.inner.init(schedule);
    }

    fn run(
        &mut self,
        schedule: &mut SystemSchedule,
        world: &mut World,
        skipped: Option<&FixedBitSet>,
        on_error: fn(BevyError, ErrorContext),
    ) {
        self.session.record(|recorder| {
            if std::mem::take(&mut self.is_built_anew) {
                // SAFETY: they are only looked at.
                let systems = unsafe { schedule.systems_mut() };
                recorder.catalog.set_order(self.number, systems.iter().map(|system| address_of(&**system.system())));
            }
            recorder.begin_schedule(&self.session, world, self.number, self.is_serial);
        });
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.inner.run(schedule, world, skipped, on_error))) {
            self.session.record(|recorder| recorder.note_panic(&self.session, world, &*panic));
            resume_unwind(panic);
        }
        self.session.record(|recorder| recorder.end_schedule(&self.session, world));
        self.session.tidy_up(world);
    }

    fn set_apply_final_deferred(&mut self, value: bool) {
        self.inner.set_apply_final_deferred(value);
    }
}

impl Drop for Executor {
    fn drop(&mut self) {
        self.session.has_lost_executor.store(true, Relaxed);
    }
}

impl Watcher<bool> for Arc<Condition> {
    fn run_beside(&self, run: impl FnOnce() -> Outcome<bool>) -> Outcome<bool> {
        let outcome = run();
        self.holds.store(matches!(outcome, Ok(true)), Relaxed);
        outcome
    }
}

struct Pass {
    session: Arc<Session>,
    number: usize,
    _token: Arc<()>,
    /// By the addresses of their wrappers.
    conditions: HashMap<usize, Arc<Condition>>,
}

impl std::fmt::Debug for Pass {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str("OrreryPlugin")
    }
}

impl Pass {
    /// Wraps those that are new.
    fn watch(&mut self, conditions: &mut Vec<ConditionWithAccess>, set: Option<&str>) -> Vec<Arc<Condition>> {
        let mut watchers = Vec::new();
        for ConditionWithAccess { mut condition, access } in std::mem::take(conditions) {
            let watcher = match self.conditions.get(&address_of(&*condition)) {
                Some(known) => known.clone(),
                None => {
                    let watcher = Arc::new(Condition::new(&condition.name(), set));
                    condition =
                        Box::new(Watched { system: condition, access: access.clone(), watcher: watcher.clone() });
                    watcher
                }
            };
            self.conditions.insert(address_of(&*condition), watcher.clone());
            watchers.push(watcher);
            conditions.push(ConditionWithAccess { condition, access });
        }
        watchers
    }

    /// Its own, and those of the sets that it is in.
    fn conditions_of(&mut self, graph: &mut ScheduleGraph, system: SystemKey) -> Vec<Arc<Condition>> {
        let mut all = Vec::new();
        let (mut nodes, mut seen) = (vec![NodeId::System(system)], HashSet::new());
        while let Some(node) = nodes.pop() {
            nodes.extend(
                graph.hierarchy().neighbors_directed(node, Direction::Incoming).filter(|set| seen.insert(*set)),
            );
            let set = node.as_set().and_then(|set| graph.system_sets.get(set)).filter(|set| !set.is_anonymous());
            let set = set.map(|set| format!("{set:?}"));
            let conditions = match node {
                NodeId::System(system) => graph.systems.get_conditions_mut(system),
                NodeId::Set(set) => graph.system_sets.get_conditions_mut(set),
            };
            all.extend(conditions.into_iter().flat_map(|conditions| self.watch(conditions, set.as_deref())));
        }
        all
    }

    fn wrap(&self, catalog: &mut Catalog, world: &mut World, slot: &mut SystemWithAccess, number: usize) {
        let mut system = std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
        // Bevy keeps a system's access to itself, and tells it only at initialisation. A second one keeps the state of
        // all but an exclusive system, which has no access to tell.
        let last_run = system.get_last_run();
        let access = if system.is_exclusive() { FilteredAccessSet::new() } else { system.initialize(world) };
        system.set_last_run(last_run);
        catalog.describe(world, number, system.system(), &access);

        let watcher = SystemWatcher { session: self.session.clone(), number, unit: catalog.systems[number].unit };
        let wrapper = Box::new(Watched { system: Box::new(system), access, watcher });
        catalog.note_wrapper(number, address_of(&*wrapper));
        // Only this gives the slot its access back, which the parallel executor goes by.
        let mut systems = Systems::default();
        let key = systems.insert(wrapper, Vec::new());
        systems.initialize(world);
        std::mem::swap(slot, &mut systems[key]);
    }
}

impl ScheduleBuildPass for Pass {
    type EdgeOptions = ();

    fn add_dependency(&mut self, _: NodeId, _: NodeId, _: Option<&()>) {}

    fn collapse_set(
        &mut self,
        _: SystemSetKey,
        _: &indexmap::IndexSet<SystemKey, bevy_platform::hash::FixedHasher>,
        _: &DiGraph<NodeId>,
    ) -> impl Iterator<Item = (NodeId, NodeId)> {
        std::iter::empty()
    }

    fn build(
        &mut self,
        world: &mut World,
        graph: &mut ScheduleGraph,
        _: FlattenedDependencies,
    ) -> Result<(), ScheduleBuildError> {
        self.session.clone().record(|recorder| {
            let is_own = |system: &dyn System<In = (), Out = ()>| system.system_type() != TypeId::of::<ApplyDeferred>();
            let keys =
                Vec::from_iter(graph.systems.iter().filter(|(_, system, _)| is_own(&***system)).map(|one| one.0));
            for key in keys {
                let number = recorder.catalog.number_of(self.number, key, graph.systems[key].system());
                if !recorder.catalog.is_wrapped(number) {
                    self.wrap(&mut recorder.catalog, world, &mut graph.systems[key], number);
                }
                recorder.catalog.systems[number].conditions = self.conditions_of(graph, key);
            }
            recorder.note_initialisation();
        });
        Ok(())
    }
}
