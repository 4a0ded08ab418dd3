//! The part of `orrery_probe.h` that this crate calls.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};

use bevy_ecs::entity::Entity;

/// An object of the probe's, which lives as long as the process.
macro_rules! handle {
    ($name:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $name(pub *mut c_void);
        // SAFETY: the probe belongs to no thread, and the recorder's lock lets one call it at a time.
        unsafe impl Send for $name {}
        // SAFETY: as above. The clocks may be read by any thread.
        unsafe impl Sync for $name {}
    };
}
handle!(Probe);
handle!(Type);
handle!(Unit);

pub const SYSTEM_COLOR: u32 = u32::MAX;
pub const FEW_ROWS: usize = 256;
pub const NO_ID: u64 = u32::MAX as u64;
pub const PART_BYTES: c_uint = 14;
pub const PART_WRITTEN: c_uint = 17;

#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub enum Role {
    Component = 0,
    Resource = 1,
    BuiltIn = 3,
}

pub type Scanner = unsafe extern "C" fn(Type, usize);

#[repr(C)]
pub struct Part {
    pub kind: c_uint,
    pub offset: usize,
    pub size: usize,
    pub first_bit: c_uint,
    pub bit_count: c_uint,
    pub write: Option<unsafe extern "C" fn(Probe, *const u8, *const c_void)>,
    pub context: *const c_void,
}

#[repr(C)]
pub struct TypeDesc {
    pub name: *const c_char,
    pub size: usize,
    pub scan: Scanner,
    pub context: usize,
    pub role: Role,
    pub symbol: *const c_char,
    pub vtable: *const c_void,
    pub holder: *const c_char,
    pub layout: *const c_char,
    pub parts: *const Part,
    pub part_count: usize,
    pub extra: *const c_char,
}

#[repr(C)]
pub struct Ticked {
    pub ids: *const u64,
    pub count: usize,
    pub values: *const u8,
    pub ticks: *const u32,
    pub since: u32,
    pub indirect: c_int,
    pub has_same_ids: c_int,
    pub is_flat: c_int,
    pub doubts_ticks: c_int,
    pub doubts_bytes: c_int,
}

#[repr(C)]
pub struct Engine {
    pub id_size: c_uint,
    pub index_bits: c_uint,
    pub version_bits: c_uint,
    pub counts_from_zero: c_int,
    pub scan_entities: Scanner,
    pub context: usize,
    pub handles: *const c_char,
    pub defers: c_int,
    pub discover: unsafe extern "C" fn(Probe, usize),
    pub edited: *const c_void,
    pub assign: unsafe extern "C" fn(Type, u64, *const u8, usize, usize) -> *const c_char,
    pub touches: c_int,
}

#[repr(C)]
pub struct Shape {
    pub kind: crate::draw::Kind,
    pub color: u32,
    pub at: [f64; 3],
    pub extent: [f64; 3],
    pub text: *const c_char,
}

// What is marked safe takes only handles, numbers and texts, and does not look at the world.
unsafe extern "C" {
    pub fn orrery_start(engine: &Engine) -> Probe;
    pub safe fn orrery_stop();
    pub safe fn orrery_problem(probe: Probe) -> *const c_char;
    pub safe fn orrery_now(probe: Probe) -> u64;
    pub safe fn orrery_time_held(probe: Probe) -> u64;
    fn orrery_describe_world(probe: Probe, json: *const c_char);
    fn orrery_function_at(probe: Probe, address: usize) -> *const c_char;

    pub fn orrery_add_type(probe: Probe, desc: &TypeDesc) -> Type;
    pub fn orrery_set_parts(kind: Type, size: usize, parts: *const Part, count: usize);
    pub safe fn orrery_context_of(kind: Type) -> usize;
    pub safe fn orrery_touch(kind: Type);
    pub fn orrery_ticked_rows(kind: Type, rows: &Ticked) -> c_int;
    pub fn orrery_place(kind: Type, place: *const c_char, ids: *const u64, count: usize);
    pub fn orrery_put_bytes(probe: Probe, bytes: *const u8, size: usize);

    fn orrery_unit_named(probe: Probe, name: *const c_char) -> Unit;
    pub safe fn orrery_commands_of(unit: Unit) -> Unit;
    fn orrery_describe_unit(unit: Unit, json: *const c_char);
    pub safe fn orrery_unit_uses(unit: Unit, kind: Type, writes: c_int);
    fn orrery_place_units(probe: Probe, units: *const Unit, count: usize);
    fn orrery_skip(unit: Unit, reason: *const c_char);
    fn orrery_fail_now(probe: Probe, failure: *const c_char);
    fn orrery_fail(probe: Probe, failure: *const c_char);
    pub safe fn orrery_hush(probe: Probe);
    pub safe fn orrery_count_rows(probe: Probe, rows: u64);
    pub safe fn orrery_ran(probe: Probe, unit: Unit, thread: c_uint, start: u64, end: u64);
    pub fn orrery_add_shape(probe: Probe, unit: Unit, shape: &Shape);

    // The marks, which call back. Without a world lent to them, they find no change.
    pub safe fn orrery_open_frame(probe: Probe);
    pub safe fn orrery_begin(probe: Probe, unit: Unit);
    pub safe fn orrery_begin_quietly(probe: Probe, unit: Unit);
    pub safe fn orrery_end(probe: Probe);
    fn orrery_blame(probe: Probe, words: *const c_char);
    pub safe fn orrery_close_frame(probe: Probe);
}

pub fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

/// The members of a JSON object, without its braces.
pub fn members(object: &serde_json::Value) -> CString {
    let text = object.to_string();
    c_text(&text[1..text.len() - 1])
}

/// Bevy keeps the index inverted, which the probe does not take.
pub fn id_of(entity: Entity) -> u64 {
    entity.to_bits() ^ u64::from(u32::MAX)
}

pub fn entity_of(id: u64) -> Option<Entity> {
    Entity::try_from_bits(id ^ u64::from(u32::MAX))
}

// SAFETY, for all of these: each pointer is to a text or a slice that outlives the call.
impl Probe {
    pub fn describe_world(self, world: &serde_json::Value) {
        unsafe { orrery_describe_world(self, c_text(&world.to_string()).as_ptr()) }
    }

    pub fn function_at(self, address: usize) -> String {
        unsafe { CStr::from_ptr(orrery_function_at(self, address)) }.to_string_lossy().into_owned()
    }

    pub fn unit_named(self, name: &str) -> Unit {
        unsafe { orrery_unit_named(self, c_text(name).as_ptr()) }
    }

    pub fn place_units(self, units: &[Unit]) {
        unsafe { orrery_place_units(self, units.as_ptr(), units.len()) }
    }

    pub fn fail(self, failure: &str) {
        unsafe { orrery_fail(self, c_text(failure).as_ptr()) }
    }

    pub fn fail_now(self, failure: &str) {
        unsafe { orrery_fail_now(self, c_text(failure).as_ptr()) }
    }

    pub fn blame(self, words: Option<&CStr>) {
        unsafe { orrery_blame(self, words.map_or(std::ptr::null(), CStr::as_ptr)) }
    }
}

impl Unit {
    pub fn describe(self, entry: &serde_json::Value) {
        unsafe { orrery_describe_unit(self, members(entry).as_ptr()) }
    }

    pub fn skip(self, reason: &str) {
        unsafe { orrery_skip(self, c_text(reason).as_ptr()) }
    }
}
