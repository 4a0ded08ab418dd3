//! Writes a reflected value as recording-format.md describes.

use std::borrow::Cow;
use std::ops::Range;
use std::time::Duration;

use bevy_ecs::{entity::Entity, name::Name};
use bevy_reflect::{PartialReflect, ReflectRef};

use super::shape::{Number, Shape};
use crate::probe::id_of;

pub fn part_of(value: &dyn PartialReflect, position: usize) -> Option<&dyn PartialReflect> {
    match value.reflect_ref() {
        ReflectRef::Struct(value) => value.field_at(position),
        ReflectRef::TupleStruct(value) => value.field(position),
        ReflectRef::Tuple(value) => value.field(position),
        ReflectRef::List(value) => value.get(position),
        ReflectRef::Array(value) => value.get(position),
        ReflectRef::Enum(value) => value.field_at(position),
        _ => None,
    }
}

pub fn length_of(value: &dyn PartialReflect) -> usize {
    match value.reflect_ref() {
        ReflectRef::List(value) => value.len(),
        ReflectRef::Array(value) => value.len(),
        ReflectRef::Set(value) => value.len(),
        ReflectRef::Map(value) => value.len(),
        _ => 0,
    }
}

pub fn variant_of(value: &dyn PartialReflect) -> Option<usize> {
    value.reflect_ref().as_enum().ok().map(|value| value.variant_index())
}

fn bytes_of<'a>(number: &Number, value: &'a dyn PartialReflect) -> Option<&'a [u8]> {
    let value = value.try_as_reflect()?.as_any();
    // SAFETY: it is that number, which has no padding.
    number.is_type_of(value).then(|| unsafe { std::slice::from_raw_parts((&raw const *value).cast(), number.size) })
}

fn text_of(value: &dyn PartialReflect) -> Option<&str> {
    let owned = || value.try_downcast_ref::<String>().map(String::as_str);
    let named = || value.try_downcast_ref::<Name>().map(Name::as_str);
    let either = || value.try_downcast_ref::<Cow<'static, str>>().map(AsRef::as_ref);
    owned().or_else(named).or_else(either).or_else(|| value.try_downcast_ref::<&'static str>().copied())
}

fn encode_count(mut count: usize, out: &mut Vec<u8>) {
    while count >= 0x80 {
        out.push(count as u8 | 0x80);
        count >>= 7;
    }
    out.push(count as u8);
}

fn encode_text(text: &str, out: &mut Vec<u8>) {
    encode_count(text.len(), out);
    out.extend_from_slice(text.as_bytes());
}

/// `Entity::PLACEHOLDER`, and any other index beyond those of a recording, stands for none.
pub fn encode_entity(entity: Option<Entity>, out: &mut Vec<u8>) {
    let id = entity.filter(|entity| entity.index_u32() < (1 << 26) - 1).map_or(0, |entity| id_of(entity) + 1);
    out.extend_from_slice(&id.to_le_bytes());
}

/// With no value, as for the fields of other variants, it writes zeroes.
pub fn encode(shape: &Shape, value: Option<&dyn PartialReflect>, out: &mut Vec<u8>) {
    let part = |position: usize| part_of(value?, position);
    match shape {
        Shape::Number(number) => {
            out.extend_from_slice(value.and_then(|value| bytes_of(number, value)).unwrap_or(&[0; 8][..number.size]));
        }
        Shape::Entity => encode_entity(value.and_then(|value| value.try_downcast_ref().copied()), out),
        Shape::Text(_) => encode_text(value.and_then(text_of).unwrap_or_default(), out),
        Shape::Duration => {
            let time: Duration = value.and_then(|value| value.try_downcast_ref().copied()).unwrap_or_default();
            out.extend_from_slice(&time.as_secs().to_le_bytes());
            out.extend_from_slice(&time.subsec_nanos().to_le_bytes());
        }
        Shape::Printed => encode_text(&value.map(|value| format!("{value:?}")).unwrap_or_default(), out),
        Shape::Opaque => {}
        Shape::Struct(fields) => {
            for (position, (_, shape)) in fields.list.iter().enumerate() {
                encode(shape, part(position), out);
            }
        }
        Shape::Array(count, element) => (0..*count).for_each(|position| encode(element, part(position), out)),
        Shape::List(element) => {
            let count = value.map_or(0, length_of);
            encode_count(count, out);
            (0..count).for_each(|position| encode(element, part(position), out));
        }
        Shape::Set(element) => {
            encode_count(value.map_or(0, length_of), out);
            for item in value.and_then(|value| value.reflect_ref().as_set().ok()).iter().flat_map(|set| set.iter()) {
                encode(element, Some(item), out);
            }
        }
        Shape::Map(parts) => {
            encode_count(value.map_or(0, length_of), out);
            let map = value.and_then(|value| value.reflect_ref().as_map().ok());
            for (key, item) in map.iter().flat_map(|map| map.iter()) {
                encode(&parts[0], Some(key), out);
                encode(&parts[1], Some(item), out);
            }
        }
        Shape::Enum(_, slots) => {
            let variant = value.and_then(variant_of).unwrap_or(0);
            out.extend_from_slice(&(variant as u32).to_le_bytes());
            for slot in slots {
                encode(&slot.shape, slot.positions.get(variant).copied().flatten().and_then(part), out);
            }
        }
    }
}

/// Where a value's numbers lie in it, if it has nothing else. The probe then copies them, with no reflection.
pub fn plain_stretches(shape: &Shape, value: &dyn PartialReflect) -> Option<Vec<Range<usize>>> {
    let mut stretches = Vec::new();
    add_stretches(shape, value, &mut stretches)?;
    let start = (&raw const *value).addr();
    let within = |stretch: Range<usize>| {
        let stretch = stretch.start.checked_sub(start)?..stretch.end - start;
        (stretch.end <= size_of_val(value)).then_some(stretch)
    };
    stretches.into_iter().map(within).collect()
}

fn add_stretches(shape: &Shape, value: &dyn PartialReflect, stretches: &mut Vec<Range<usize>>) -> Option<()> {
    match shape {
        Shape::Number(number) => {
            let start = bytes_of(number, value)?.as_ptr().addr();
            match stretches.last_mut() {
                Some(last) if last.end == start => last.end += number.size,
                _ => stretches.push(start..start + number.size),
            }
            Some(())
        }
        Shape::Struct(fields) => (fields.list.iter().enumerate())
            .try_for_each(|(position, (_, shape))| add_stretches(shape, part_of(value, position)?, stretches)),
        Shape::Array(count, element) => {
            (0..*count).try_for_each(|position| add_stretches(element, part_of(value, position)?, stretches))
        }
        _ => None,
    }
}
