//! What the probe calls back within a mark. A process has one probe, and so one mirror.

use std::ffi::{CString, c_char};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use bevy_ecs::world::World;

use super::Mirror;
use crate::probe::{self, Engine, Probe, Type, c_text, entity_of};

static MIRROR: Mutex<Option<Mirror>> = Mutex::new(None);
static WORLD: AtomicPtr<World> = AtomicPtr::new(null_mut());

fn mirror() -> MutexGuard<'static, Option<Mirror>> {
    MIRROR.lock().unwrap_or_else(PoisonError::into_inner)
}

/// None if nothing is to be recorded, or another app of this process is.
pub fn start() -> Option<Probe> {
    let mut mirror = mirror();
    if mirror.is_some() {
        return None;
    }
    let engine = Engine {
        id_size: 8,
        index_bits: 32,
        version_bits: 32,
        counts_from_zero: 1,
        scan_entities: scan,
        context: Mirror::ENTITIES,
        handles: null(),
        defers: 1,
        discover,
        edited: null(),
        assign,
        touches: 1,
    };
    // SAFETY: it copies the engine, and the lock keeps any other app from the probe.
    let probe = unsafe { probe::orrery_start(&engine) };
    *mirror = (!probe.0.is_null()).then(|| Mirror::new(probe));
    mirror.is_some().then_some(probe)
}

pub fn stop() {
    let mut mirror = mirror();
    probe::orrery_stop();
    *mirror = None;
}

/// No mark may be set within it.
pub fn with_mirror<T: Default>(work: impl FnOnce(&mut Mirror) -> T) -> T {
    mirror().as_mut().map(work).unwrap_or_default()
}

/// Lets the marks read and edit the world.
pub fn lend(world: &mut World, marks: impl FnOnce()) {
    WORLD.store(world, Relaxed);
    let _taken_back = bevy_utils::OnDrop::new(|| WORLD.store(null_mut(), Relaxed));
    marks();
}

pub(super) fn with_world<T: Default>(work: impl FnOnce(&World) -> T) -> T {
    // SAFETY: `lend` holds it, and only `assign` writes to it, which runs by itself.
    unsafe { WORLD.load(Relaxed).as_ref() }.map(work).unwrap_or_default()
}

extern "C" fn discover(_: Probe, _: usize) {
    with_world(|world| with_mirror(|mirror| mirror.touch_suspected(world)));
}

pub(super) extern "C" fn scan(handle: Type, kind: usize) {
    with_world(|world| with_mirror(|mirror| mirror.scan(world, kind, handle)));
}

unsafe extern "C" fn assign(handle: Type, id: u64, value: *const u8, size: usize, _: usize) -> *const c_char {
    static PROBLEM: Mutex<Option<CString>> = Mutex::new(None);
    // SAFETY: `lend` holds the world, and nothing reads it meanwhile. The probe holds the bytes.
    let (world, value) = unsafe { (WORLD.load(Relaxed).as_mut(), std::slice::from_raw_parts(value, size)) };
    let Some(world) = world else { return c"the game has not come to a mark".as_ptr() };
    let kind = probe::orrery_context_of(handle);
    let Some(problem) = with_mirror(|mirror| mirror.edit(world, kind, entity_of(id), value).err()) else {
        return null();
    };
    PROBLEM.lock().unwrap_or_else(PoisonError::into_inner).insert(c_text(problem)).as_ptr()
}
