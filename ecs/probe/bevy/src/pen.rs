//! Hands shapes to the probe. Its marks tell which system drew one, unless systems run side by side.

use std::cell::Cell;
use std::ffi::c_void;
use std::fmt::Display;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::draw::Kind;
use crate::probe::{self, Probe, Shape, Unit};

static PROBE: AtomicPtr<c_void> = AtomicPtr::new(null_mut());
static RUNNING: Mutex<Vec<Unit>> = Mutex::new(Vec::new());
thread_local!(static ON_THIS_THREAD: Cell<Option<Unit>> = const { Cell::new(None) });

fn running() -> MutexGuard<'static, Vec<Unit>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn draw_into(probe: Option<Probe>) {
    PROBE.store(probe.map_or(null_mut(), |probe| probe.0), Ordering::Release);
}

/// Runs a system that others may be running beside.
pub fn as_system<T>(unit: Unit, run: impl FnOnce() -> T) -> T {
    // A thread that waits within one system may run another meanwhile.
    let outer = ON_THIS_THREAD.replace(Some(unit));
    running().push(unit);
    let _ended = bevy_utils::OnDrop::new(|| {
        running().retain(|other| other.0 != unit.0);
        ON_THIS_THREAD.set(outer);
    });
    run()
}

/// A thread of `par_iter` does not know whom it works for, so it has an answer only while one system runs.
fn drawing_system() -> Option<Unit> {
    ON_THIS_THREAD.get().or_else(|| if let [only] = running()[..] { Some(only) } else { None })
}

pub fn draw(kind: Kind, at: [f64; 3], extent: [f64; 3], text: Option<&dyn Display>, color: Option<u32>) {
    let probe = Probe(PROBE.load(Ordering::Acquire));
    if probe.0.is_null() {
        return;
    }
    let text = text.map(|text| probe::c_text(&text.to_string()));
    let color = color.map_or(probe::SYSTEM_COLOR, |color| color & 0xff_ffff);
    let shape = Shape { kind, color, at, extent, text: text.as_ref().map_or(null(), |text| text.as_ptr()) };
    // SAFETY: any thread may call it, and the text outlives the call.
    unsafe { probe::orrery_add_shape(probe, drawing_system().unwrap_or(Unit(null_mut())), &shape) }
}
