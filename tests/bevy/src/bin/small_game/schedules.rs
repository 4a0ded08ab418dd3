//! A game that rebuilds its schedules as it runs. Each system signs a log, so the recording can be held to that.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{ScheduleCleanupPolicy, ScheduleLabel, SingleThreadedExecutor};
use bevy_reflect::Reflect;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Extra;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Lazy;

#[derive(Resource, Reflect, Default)]
struct Log {
    last: String,
    count: u32,
}

impl Log {
    fn sign(&mut self, name: &str) {
        *self = Self { last: name.to_owned(), count: self.count + 1 };
    }
}

macro_rules! signers {
    ($($name:ident)*) => { $(fn $name(mut log: ResMut<Log>) { log.sign(stringify!($name)); })* };
}
signers!(original newcomer replacement added);

pub fn plugin(app: &mut App) {
    app.register_type::<Log>().init_resource::<Log>();
    app.add_systems(First, rebuild).add_systems(Update, original).add_systems(Last, run_own);
    app.edit_schedule(Lazy, |lazy| _ = lazy.add_systems(postpone).set_apply_final_deferred(false));
}

fn schedule_of<M>(systems: impl IntoScheduleConfigs<bevy_ecs::system::ScheduleSystem, M>) -> Schedule {
    let mut schedule = Schedule::new(Extra);
    schedule.add_systems(systems);
    schedule
}

fn rebuild(world: &mut World, mut frame: Local<u32>) {
    *frame += 1;
    match *frame {
        2 => world.add_schedule(schedule_of(newcomer)),
        3 => world.add_schedule(schedule_of(replacement)),
        4 => world.schedule_scope(Update, |_, update| _ = update.set_executor(SingleThreadedExecutor::new())),
        5 => world.schedule_scope(Update, |_, update| _ = update.add_systems(added.after(original))),
        6 => world.schedule_scope(Update, |world, update| {
            update.remove_systems_in_set(original, world, ScheduleCleanupPolicy::RemoveSystemsOnly).unwrap();
        }),
        7 => world.schedule_scope(Lazy, |world, lazy| lazy.apply_deferred(world)),
        _ => {}
    }
}

fn run_own(world: &mut World) {
    _ = world.try_run_schedule(Extra);
    world.run_schedule(Lazy);
}

fn postpone(mut commands: Commands, mut has_run: Local<bool>) {
    if !std::mem::replace(&mut has_run, true) {
        commands.queue(|world: &mut World| world.resource_mut::<Log>().sign("postponed"));
    }
}
