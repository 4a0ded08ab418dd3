//! Records the values that the probe cannot copy by itself.

use std::cell::RefCell;
use std::ffi::c_void;
use std::ptr::{NonNull, null};

use bevy_ecs::{entity::Entity, hierarchy::ChildOf, name::Name, ptr::Ptr, world::World};
use bevy_reflect::{PartialReflect, ReflectFromPtr};

use super::callbacks::with_world;
use crate::probe::{self, Part, Probe};
use crate::values::{Shape, encode, encode_entity, plain_stretches};

pub enum Source {
    Reflected(ReflectFromPtr, Shape),
    Name,
    Parent,
}

pub struct Writer {
    pub source: Source,
    bytes: RefCell<Vec<u8>>,
    /// The parents at which rings have been cut.
    cut_below: RefCell<Vec<Entity>>,
}

impl Writer {
    /// It is boxed, since the probe keeps its address.
    pub fn new(source: Source) -> Box<Self> {
        Box::new(Self { source, bytes: RefCell::default(), cut_below: RefCell::default() })
    }

    /// What it writes for one value then depends on others.
    pub fn has_met_ring(&self) -> bool {
        !self.cut_below.borrow().is_empty()
    }

    /// Of the value that it wrote last.
    pub fn last_size(&self) -> usize {
        self.bytes.borrow().len()
    }

    /// # Safety
    /// `value` is one of its type, and takes `size` bytes.
    pub unsafe fn parts_of(&self, value: Ptr<'_>, size: usize) -> Vec<Part> {
        let part =
            |kind, offset, size| Part { kind, offset, size, first_bit: 0, bit_count: 0, write: None, context: null() };
        if let Source::Reflected(reflector, shape) = &self.source
            // SAFETY: as the caller promises.
            && let Some(stretches) = plain_stretches(shape, unsafe { reflector.as_reflect(value) }.as_partial_reflect())
        {
            return stretches.into_iter().map(|at| part(probe::PART_BYTES, at.start, at.len())).collect();
        }
        vec![Part { write: Some(write), context: (&raw const *self).cast(), ..part(probe::PART_WRITTEN, 0, size) }]
    }
}

/// Bevy lets entities be their own ancestors, and a recording does not. So one link of each such ring is left out.
fn is_left_out(world: &World, link: &ChildOf, cut_below: &mut Vec<Entity>) -> bool {
    let above = || {
        let all = std::iter::successors(Some(link), |link| world.get::<ChildOf>(link.parent()));
        all.skip(1).take(world.entities().len() as usize)
    };
    let Some(others) = above().position(|other| std::ptr::eq(other, link)) else { return false };
    if !above().take(others + 1).any(|other| cut_below.contains(&other.parent())) {
        cut_below.push(link.parent());
    }
    cut_below.contains(&link.parent())
}

unsafe extern "C" fn write(probe: Probe, value: *const u8, writer: *const c_void) {
    // SAFETY: the probe gives back the context of `parts_of`, and a value of the rows that it was given.
    let (writer, value) = unsafe { (&*writer.cast::<Writer>(), Ptr::new(NonNull::new_unchecked(value.cast_mut()))) };
    let bytes = &mut *writer.bytes.borrow_mut();
    bytes.clear();
    // SAFETY, in each arm: a writer is only made for the type that its source names.
    match &writer.source {
        Source::Reflected(reflector, shape) => {
            encode(shape, Some(unsafe { reflector.as_reflect(value) }.as_partial_reflect()), bytes);
        }
        Source::Name => {
            let name: &dyn PartialReflect = unsafe { value.deref::<Name>() };
            encode(&Shape::Text(std::any::TypeId::of::<Name>()), Some(name), bytes);
        }
        Source::Parent => {
            let link = unsafe { value.deref::<ChildOf>() };
            let is_kept = !with_world(|world| is_left_out(world, link, &mut writer.cut_below.borrow_mut()));
            encode_entity(is_kept.then(|| link.parent()), bytes);
        }
    }
    // SAFETY: it copies them.
    unsafe { probe::orrery_put_bytes(probe, bytes.as_ptr(), bytes.len()) };
}
