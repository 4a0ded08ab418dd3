//! A system that behaves as the one inside it does, and lets a watcher see it run.

use std::any::TypeId;

use bevy_ecs::change_detection::{CheckChangeTicks, Tick};
use bevy_ecs::system::{ReadOnlySystem, RunSystemError, System, SystemStateFlags};
use bevy_ecs::world::{DeferredWorld, World, unsafe_world_cell::UnsafeWorldCell};
use bevy_ecs::{query::FilteredAccessSet, schedule::InternedSystemSet};
use bevy_utils::DebugName;

pub type Outcome<Out> = Result<Out, RunSystemError>;

pub trait Watcher<Out>: Send + Sync + 'static {
    /// Other systems may be running.
    fn run_beside(&self, run: impl FnOnce() -> Outcome<Out>) -> Outcome<Out>;

    fn run_alone(&self, world: &mut World, run: impl FnOnce(&mut World) -> Outcome<Out>) -> Outcome<Out> {
        self.run_beside(|| run(world))
    }

    fn apply_commands(&self, world: &mut World, apply: impl FnOnce(&mut World)) {
        apply(world);
    }
}

pub struct Watched<S: ?Sized, W> {
    pub system: Box<S>,
    /// Of the system, which has been initialised already.
    pub access: FilteredAccessSet,
    pub watcher: W,
}

impl<S: System<In = ()> + ?Sized, W: Watcher<S::Out>> System for Watched<S, W> {
    type In = ();
    type Out = S::Out;

    unsafe fn run_unsafe(&mut self, _: (), world: UnsafeWorldCell) -> Outcome<S::Out> {
        // SAFETY: it has the same access as this one.
        self.watcher.run_beside(|| unsafe { self.system.run_unsafe((), world) })
    }

    fn run_without_applying_deferred(&mut self, _: (), world: &mut World) -> Outcome<S::Out> {
        self.watcher.run_alone(world, |world| self.system.run_without_applying_deferred((), world))
    }

    fn apply_deferred(&mut self, world: &mut World) {
        if self.system.has_deferred() {
            self.watcher.apply_commands(world, |world| self.system.apply_deferred(world));
        } else {
            self.system.apply_deferred(world);
        }
    }

    fn initialize(&mut self, _: &mut World) -> FilteredAccessSet {
        self.access.clone()
    }

    fn name(&self) -> DebugName {
        self.system.name()
    }

    fn system_type(&self) -> TypeId {
        self.system.system_type()
    }

    fn flags(&self) -> SystemStateFlags {
        self.system.flags()
    }

    #[cfg(feature = "hotpatching")]
    fn refresh_hotpatch(&mut self) {
        self.system.refresh_hotpatch();
    }

    fn queue_deferred(&mut self, world: DeferredWorld) {
        self.system.queue_deferred(world);
    }

    fn check_change_tick(&mut self, check: CheckChangeTicks) {
        self.system.check_change_tick(check);
    }

    fn default_system_sets(&self) -> Vec<InternedSystemSet> {
        self.system.default_system_sets()
    }

    fn get_last_run(&self) -> Tick {
        self.system.get_last_run()
    }

    fn set_last_run(&mut self, last_run: Tick) {
        self.system.set_last_run(last_run);
    }
}

// SAFETY: only the watchers of conditions are put around read-only systems, and they do not write to the world.
unsafe impl<S: ReadOnlySystem<In = ()> + ?Sized, W: Watcher<S::Out>> ReadOnlySystem for Watched<S, W> {}
