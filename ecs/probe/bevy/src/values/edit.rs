//! Gives a reflected value what Orrery has sent for it.

use std::any::TypeId;
use std::borrow::Cow;
use std::time::Duration;

use bevy_ecs::{entity::Entity, name::Name};
use bevy_reflect::enums::{DynamicEnum, DynamicVariant};
use bevy_reflect::{PartialReflect, ReflectFromReflect, ReflectMut, TypeRegistry};
use bevy_reflect::{list::DynamicList, structs::DynamicStruct, tuple::DynamicTuple, tuple_struct::DynamicTupleStruct};

use super::encode::{encode, length_of, part_of, variant_of};
use super::shape::{Fields, Form, Shape, Slot};
use crate::probe::entity_of;

type Outcome<T> = Result<T, &'static str>;
type Boxed = Box<dyn PartialReflect>;

const MISFIT: &str = "the value does not fit the type";
const UNMADE: &str = "Bevy's reflection cannot make a value of that type";

fn take_count(bytes: &mut &[u8]) -> Option<usize> {
    let mut count = 0;
    for shift in (0..28).step_by(7) {
        let byte = *bytes.split_off_first()?;
        count |= usize::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(count);
        }
    }
    None
}

/// The bytes of one value.
fn take<'a>(shape: &Shape, bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let start = *bytes;
    let size = match shape {
        Shape::Number(number) => number.size,
        Shape::Entity => 8,
        Shape::Duration => 12,
        Shape::Text(_) | Shape::Printed => take_count(bytes)?,
        _ => take_parts(shape, bytes).map(|_| 0)?,
    };
    bytes.split_off(..size)?;
    Some(&start[..start.len() - bytes.len()])
}

/// Its parts in order, after an enum's variant.
fn take_parts<'a, 's>(shape: &'s Shape, bytes: &mut &'a [u8]) -> Option<Vec<(&'s Shape, &'a [u8])>> {
    let shapes: Vec<&Shape> = match shape {
        Shape::Struct(fields) => fields.list.iter().map(|(_, shape)| shape).collect(),
        Shape::Array(count, element) => vec![element; *count],
        Shape::List(element) | Shape::Set(element) => vec![element; take_count(bytes)?],
        Shape::Map(parts) => [&parts[0], &parts[1]].repeat(take_count(bytes)?),
        Shape::Enum(_, slots) => bytes.split_off(..4).map(|_| slots.iter().map(|slot| &slot.shape).collect())?,
        _ => Vec::new(),
    };
    shapes.into_iter().map(|shape| Some((shape, take(shape, bytes)?))).collect()
}

fn number_at<const SIZE: usize>(bytes: &[u8], at: usize) -> Outcome<[u8; SIZE]> {
    bytes.get(at..).and_then(|rest| rest.first_chunk().copied()).ok_or(MISFIT)
}

/// Of all an enum's slots, those that the variant has, in its own order.
fn carried<T>(parts: Vec<T>, slots: &[Slot], variant: usize) -> Vec<T> {
    let positions = slots.iter().map(|slot| slot.positions.get(variant).copied().flatten());
    let mut carried: Vec<_> = positions.zip(parts).filter(|(position, _)| position.is_some()).collect();
    carried.sort_by_key(|(position, _)| *position);
    carried.into_iter().map(|(_, part)| part).collect()
}

fn part_of_mut(value: &mut dyn PartialReflect, position: usize) -> Option<&mut dyn PartialReflect> {
    match value.reflect_mut() {
        ReflectMut::Struct(value) => value.field_at_mut(position),
        ReflectMut::TupleStruct(value) => value.field_mut(position),
        ReflectMut::Tuple(value) => value.field_mut(position),
        ReflectMut::List(value) => value.get_mut(position),
        ReflectMut::Array(value) => value.get_mut(position),
        ReflectMut::Enum(value) => value.field_at_mut(position),
        _ => None,
    }
}

fn is_encoded_as(shape: &Shape, value: &dyn PartialReflect, bytes: &[u8]) -> bool {
    let mut own = Vec::new();
    encode(shape, Some(value), &mut own);
    own == bytes
}

pub struct Editor<'a> {
    pub types: &'a TypeRegistry,
    /// Otherwise it only finds out whether all of the edit can be made.
    pub writes: bool,
}

impl Editor<'_> {
    /// Only the parts that differ are written, so what a recording does not hold of the rest stays.
    pub fn edit(&self, shape: &Shape, value: &mut dyn PartialReflect, mut bytes: &[u8]) -> Outcome<()> {
        let whole = take(shape, &mut bytes).filter(|_| bytes.is_empty()).ok_or(MISFIT)?;
        self.assign(shape, value, whole)
    }

    fn assign(&self, shape: &Shape, value: &mut dyn PartialReflect, bytes: &[u8]) -> Outcome<()> {
        if is_encoded_as(shape, value, bytes) {
            return Ok(());
        }
        let parts = take_parts(shape, &mut &*bytes).ok_or(MISFIT)?;
        let parts = match shape {
            Shape::Struct(_) | Shape::Array(..) => parts,
            Shape::List(_) if parts.len() == length_of(value) => parts,
            Shape::Enum(_, slots) if variant_of(value) == Some(variant_in(bytes)?) => {
                let parts = carried(parts, slots, variant_in(bytes)?);
                let is_same = |(position, (shape, bytes)): (usize, &(&Shape, &[u8]))| {
                    part_of(value, position).is_some_and(|part| is_encoded_as(shape, part, bytes))
                };
                if parts.iter().enumerate().all(is_same) {
                    return Err("that field belongs to another variant");
                }
                parts
            }
            Shape::Map(_) => return self.assign_entries(value, &parts),
            _ => return self.replace(value, make(shape, bytes)?),
        };
        parts.into_iter().enumerate().try_for_each(|(position, (shape, bytes))| {
            self.assign(shape, part_of_mut(value, position).ok_or(MISFIT)?, bytes)
        })
    }

    fn assign_entries(&self, value: &mut dyn PartialReflect, parts: &[(&Shape, &[u8])]) -> Outcome<()> {
        let map = value.reflect_mut().as_map().map_err(|_| MISFIT)?;
        let has_same_keys = map.len() * 2 == parts.len()
            && map.iter().zip(parts.chunks(2)).all(|((key, _), entry)| is_encoded_as(entry[0].0, key, entry[0].1));
        if !has_same_keys {
            return Err("only the values of a map can be edited, and not its keys");
        }
        let keys: Result<Vec<_>, _> = map.iter().map(|(key, _)| key.reflect_clone()).collect();
        keys.map_err(|_| UNMADE)?.iter().zip(parts.chunks(2)).try_for_each(|(key, entry)| {
            self.assign(entry[1].0, map.get_mut(key.as_partial_reflect()).ok_or(MISFIT)?, entry[1].1)
        })
    }

    fn replace(&self, value: &mut dyn PartialReflect, made: Boxed) -> Outcome<()> {
        let value = value.try_as_reflect_mut().ok_or(UNMADE)?;
        let made = match made.try_into_reflect() {
            Ok(made) => made,
            Err(sketch) => (self.types.get_type_data::<ReflectFromReflect>(value.as_any().type_id()))
                .and_then(|maker| maker.from_reflect(&*sketch))
                .ok_or(UNMADE)?,
        };
        if self.writes { value.set(made).map_err(|_| MISFIT) } else { Ok(()) }
    }
}

fn variant_in(bytes: &[u8]) -> Outcome<usize> {
    Ok(u32::from_le_bytes(number_at(bytes, 0)?) as usize)
}

/// A leaf itself, or else a sketch that `FromReflect` makes the value of.
fn make(shape: &Shape, bytes: &[u8]) -> Outcome<Boxed> {
    let parts = take_parts(shape, &mut &*bytes).ok_or(MISFIT)?;
    let make_all = |parts: Vec<(&Shape, &[u8])>| -> Outcome<Vec<Boxed>> {
        parts.into_iter().map(|(shape, bytes)| make(shape, bytes)).collect()
    };
    Ok(match shape {
        Shape::Number(number) => (number.from_bytes)(bytes).ok_or(MISFIT)?,
        Shape::Entity => {
            let id = u64::from_le_bytes(number_at(bytes, 0)?);
            Box::new(id.checked_sub(1).and_then(entity_of).unwrap_or(Entity::PLACEHOLDER))
        }
        Shape::Text(id) => make_text(*id, bytes)?,
        Shape::Duration => {
            let nanos = Duration::from_nanos(u32::from_le_bytes(number_at(bytes, 8)?).into());
            Box::new(Duration::from_secs(u64::from_le_bytes(number_at(bytes, 0)?)).saturating_add(nanos))
        }
        Shape::Struct(fields) if fields.form == Form::Named => Box::new(named(fields, make_all(parts)?)),
        Shape::Struct(fields) if fields.form == Form::Tuple => Box::new(DynamicTuple::from_iter(make_all(parts)?)),
        Shape::Struct(_) => Box::new(DynamicTupleStruct::from_iter(make_all(parts)?)),
        Shape::Array(..) => Box::new(bevy_reflect::array::DynamicArray::new(make_all(parts)?.into())),
        Shape::List(_) => Box::new(DynamicList::from_iter(make_all(parts)?)),
        Shape::Enum(variants, slots) => {
            let index = variant_in(bytes)?;
            let variant = variants.get(index).ok_or("the enum has no such variant")?;
            let parts = make_all(carried(parts, slots, index))?;
            let carried = match variant.fields.form {
                Form::Named => DynamicVariant::Struct(named(&variant.fields, parts)),
                Form::Unit => DynamicVariant::Unit,
                _ => DynamicVariant::Tuple(DynamicTuple::from_iter(parts)),
            };
            Box::new(DynamicEnum::new_with_index(index, variant.name, carried))
        }
        Shape::Set(_) | Shape::Map(_) => return Err("only the game can make a set or a map"),
        Shape::Printed | Shape::Opaque => return Err("Bevy's reflection can print that part, but not set it"),
    })
}

fn named(fields: &Fields, parts: Vec<Boxed>) -> DynamicStruct {
    fields.list.iter().map(|(name, _)| name.as_str()).zip(parts).collect()
}

fn make_text(id: TypeId, mut bytes: &[u8]) -> Outcome<Boxed> {
    take_count(&mut bytes).ok_or(MISFIT)?;
    let text = str::from_utf8(bytes).map_err(|_| "the text is not UTF-8")?.to_owned();
    Ok(match id {
        _ if id == TypeId::of::<String>() => Box::new(text),
        _ if id == TypeId::of::<Name>() => Box::new(Name::new(text)),
        _ if id == TypeId::of::<Cow<str>>() => Box::new(Cow::<str>::Owned(text)),
        _ => Box::new(&*text.leak()),
    })
}
