//! What a reflected type is recorded as.

use std::any::TypeId;
use std::borrow::Cow;
use std::time::{Duration, Instant};

use bevy_ecs::{entity::Entity, name::Name};
use bevy_reflect::{NamedField, PartialReflect, TypeInfo, UnnamedField, enums::VariantInfo};
use serde_json::{Value, json};

#[derive(Clone, PartialEq)]
pub enum Shape {
    Number(&'static Number),
    Entity,
    Text(TypeId),
    Duration,
    /// Shown as Rust's `Debug` prints it.
    Printed,
    Opaque,
    Struct(Fields),
    Array(usize, Box<Shape>),
    List(Box<Shape>),
    Set(Box<Shape>),
    Map(Box<[Shape; 2]>),
    Enum(Vec<Variant>, Vec<Slot>),
}

pub struct Number {
    id: TypeId,
    name: &'static str,
    pub size: usize,
    pub from_bytes: fn(&[u8]) -> Option<Box<dyn PartialReflect>>,
}

impl Number {
    pub fn is_type_of(&self, value: &dyn std::any::Any) -> bool {
        value.type_id() == self.id
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

macro_rules! numbers {
    ($($number:ty: $name:expr),*) => {
        [$(Number {
            id: TypeId::of::<$number>(),
            name: $name,
            size: size_of::<$number>(),
            from_bytes: |bytes| Some(Box::new(<$number>::from_le_bytes(bytes.try_into().ok()?))),
        }),*]
    };
}

static NUMBERS: [Number; 12] = numbers!(
    f32: "f32", f64: "f64", i8: "i8", i16: "i16", i32: "i32", i64: "i64", u8: "u8", u16: "u16", u32: "u32", u64: "u64",
    isize: if isize::BITS == 64 { "i64" } else { "i32" }, usize: if usize::BITS == 64 { "u64" } else { "u32" }
);
static BOOL: Number =
    Number { id: TypeId::of::<bool>(), name: "bool", size: 1, from_bytes: |bytes| Some(Box::new(bytes != [0])) };

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Named,
    Numbered,
    Tuple,
    Unit,
}

#[derive(Clone, PartialEq)]
pub struct Fields {
    pub form: Form,
    pub list: Vec<(String, Shape)>,
}

#[derive(Clone, PartialEq)]
pub struct Variant {
    pub name: &'static str,
    pub fields: Fields,
}

/// An enum is recorded as a struct with the fields of all its variants. Those of one name and shape share a slot.
#[derive(Clone, PartialEq)]
pub struct Slot {
    name: String,
    pub shape: Shape,
    /// For each variant, which of its fields this is.
    pub positions: Vec<Option<usize>>,
}

struct Builder {
    /// A recording has no recursive types.
    within: Vec<TypeId>,
    /// Orrery holds a value in at most 64 KiB. No part takes more than 32 bytes of it.
    parts_left: usize,
}

impl Builder {
    const DEEPEST: usize = 24;

    fn shape(&mut self, info: Option<&'static TypeInfo>) -> Shape {
        let parts_left = self.parts_left;
        let Some(info) = info.filter(|info| !self.within.contains(&info.type_id())) else {
            self.parts_left = parts_left.saturating_sub(1);
            return Shape::Printed;
        };
        self.within.push(info.type_id());
        let shape = if self.within.len() > Self::DEEPEST || parts_left == 0 { Shape::Printed } else { self.open(info) };
        self.within.pop();
        self.parts_left = self.parts_left.saturating_sub(1);
        if self.parts_left > 0 {
            return shape;
        }
        // Only the outermost part that is too large gives way, and a long array becomes a list.
        self.parts_left = parts_left.saturating_sub(1);
        match shape {
            Shape::Array(_, element) => Shape::List(element),
            _ => Shape::Printed,
        }
    }

    fn open(&mut self, info: &'static TypeInfo) -> Shape {
        match info {
            _ if info.is::<Name>() => Shape::Text(info.type_id()),
            // It names an entity of another world, so it must not lead to one of this.
            _ if info.type_path() == "bevy_render::sync_world::RenderEntity" => Shape::Printed,
            TypeInfo::Struct(info) => Shape::Struct(self.named(info.iter())),
            TypeInfo::TupleStruct(info) => Shape::Struct(self.numbered(Form::Numbered, info.iter())),
            TypeInfo::Tuple(info) => Shape::Struct(self.numbered(Form::Tuple, info.iter())),
            TypeInfo::List(info) => Shape::List(Box::new(self.shape(info.item_info()))),
            TypeInfo::Array(info) if info.capacity() == 0 => Shape::List(Box::new(self.shape(info.item_info()))),
            TypeInfo::Array(info) => {
                let before = self.parts_left;
                let element = self.shape(info.item_info());
                self.parts_left = before.saturating_sub((before - self.parts_left).saturating_mul(info.capacity()));
                Shape::Array(info.capacity(), Box::new(element))
            }
            // Reflection tells only the id of a set's element type.
            TypeInfo::Set(info) => Shape::Set(Box::new(leaf(info.value_ty().id()))),
            TypeInfo::Map(info) => Shape::Map(Box::new([self.shape(info.key_info()), self.shape(info.value_info())])),
            TypeInfo::Enum(info) if info.variant_len() == 0 => Shape::Opaque,
            TypeInfo::Enum(info) => {
                let variants: Vec<Variant> = info.iter().map(|variant| self.variant(variant)).collect();
                let slots = slots_of(&variants);
                Shape::Enum(variants, slots)
            }
            TypeInfo::Opaque(_) => leaf(info.type_id()),
        }
    }

    fn variant(&mut self, info: &VariantInfo) -> Variant {
        let fields = match info {
            VariantInfo::Struct(info) => self.named(info.iter()),
            VariantInfo::Tuple(info) => self.numbered(Form::Tuple, info.iter()),
            VariantInfo::Unit(_) => Fields { form: Form::Unit, list: Vec::new() },
        };
        Variant { name: info.name(), fields }
    }

    fn named<'a>(&mut self, fields: impl Iterator<Item = &'a NamedField>) -> Fields {
        let list = fields.map(|field| (field.name().to_owned(), self.shape(field.type_info()))).collect();
        Fields { form: Form::Named, list }
    }

    fn numbered<'a>(&mut self, form: Form, fields: impl Iterator<Item = &'a UnnamedField>) -> Fields {
        Fields { form, list: fields.map(|field| (field.index().to_string(), self.shape(field.type_info()))).collect() }
    }
}

fn leaf(id: TypeId) -> Shape {
    let texts = [TypeId::of::<String>(), TypeId::of::<Cow<str>>(), TypeId::of::<&str>()];
    match NUMBERS.iter().chain([&BOOL]).find(|number| number.id == id) {
        Some(number) => Shape::Number(number),
        None if texts.contains(&id) => Shape::Text(id),
        None if id == TypeId::of::<Entity>() => Shape::Entity,
        None if id == TypeId::of::<Duration>() => Shape::Duration,
        None if id == TypeId::of::<Instant>() => Shape::Opaque,
        None => Shape::Printed,
    }
}

fn slots_of(variants: &[Variant]) -> Vec<Slot> {
    let mut slots: Vec<Slot> = Vec::new();
    for (index, variant) in variants.iter().enumerate() {
        for (position, (name, shape)) in variant.fields.list.iter().enumerate() {
            let shared = slots.iter().position(|slot| slot.name == *name && slot.shape == *shape);
            let slot = shared.unwrap_or_else(|| {
                slots.push(Slot { name: name.clone(), shape: shape.clone(), positions: vec![None; variants.len()] });
                slots.len() - 1
            });
            slots[slot].positions[index] = Some(position);
        }
    }
    // Each tuple's parts must stay in their order.
    slots.sort_by_key(|slot| slot.name.parse().unwrap_or(usize::MAX));
    slots
}

fn field(name: &str, mut declaration: Value) -> Value {
    declaration["name"] = name.into();
    declaration
}

fn struct_of(fields: impl IntoIterator<Item = Value>) -> Value {
    json!({"type": "struct", "fields": Vec::from_iter(fields)})
}

impl Shape {
    pub fn of(info: &'static TypeInfo) -> Self {
        Builder { within: Vec::new(), parts_left: 2000 }.shape(Some(info))
    }

    /// As in a world file.
    pub fn declaration(&self) -> Value {
        let plain = |name: &str| json!({"type": name});
        match self {
            Self::Number(number) => plain(number.name),
            Self::Entity => plain("entity"),
            Self::Text(_) | Self::Printed => plain("string"),
            Self::Duration => struct_of([field("secs", plain("u64")), field("nanos", plain("u32"))]),
            Self::Opaque => plain("opaque"),
            Self::Struct(fields) => struct_of(fields.list.iter().map(|(name, part)| field(name, part.declaration()))),
            Self::Array(count, element) => json!({"type": "array", "count": count, "of": element.declaration()}),
            Self::List(element) | Self::Set(element) => json!({"type": "list", "of": element.declaration()}),
            Self::Map(parts) => {
                let entry = struct_of([field("key", parts[0].declaration()), field("value", parts[1].declaration())]);
                struct_of([field("map entries", json!({"type": "list", "of": entry}))])
            }
            Self::Enum(variants, slots) => enum_declaration(variants, slots),
        }
    }
}

fn enum_declaration(variants: &[Variant], slots: &[Slot]) -> Value {
    let names = json!({"type": "enum", "values": Vec::from_iter(variants.iter().map(|variant| variant.name))});
    if slots.is_empty() {
        return names;
    }
    let carried = slots.iter().map(|slot| {
        let users = variants.iter().zip(&slot.positions).filter(|(_, position)| position.is_some());
        let users: Vec<&str> = users.map(|(variant, _)| variant.name).collect();
        let is_shared = slots.iter().filter(|other| other.name == slot.name).count() > 1 || slot.name == "enum";
        let name = if is_shared { format!("{}_{}", users[0], slot.name) } else { slot.name.clone() };
        let mut declaration = field(&name, slot.shape.declaration());
        declaration["imported"] = json!({"variants": users, "written": slot.name});
        declaration
    });
    struct_of([field("enum", names)].into_iter().chain(carried))
}
