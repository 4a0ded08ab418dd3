//! Shapes for Orrery's viewport, in the coordinates of the world. They belong to the system that draws them.
//!
//! Any thread may call these, and they do nothing unless the game is being recorded. A point is a `Vec2`, a `Vec3` or
//! an array. A colour is `0xRRGGBB`, or `None` for that of the system.
//!
//! ```
//! use orrery_bevy::draw;
//! draw::arrow([0.0, 0.0], [3.0, 4.0], 0xff8800);
//! draw::text([3.0, 4.0], format_args!("hit for {}", 7), None);
//! ```

use std::fmt::Display;

#[cfg(not(target_family = "wasm"))]
use crate::pen::draw;

#[cfg(target_family = "wasm")]
fn draw(_: Kind, _: [f64; 3], _: [f64; 3], _: Option<&dyn Display>, _: Option<u32>) {}

/// As `orrery_shape_kind`.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) enum Kind {
    Line,
    Arrow,
    Box,
    Sphere,
    Text,
}

fn point<const N: usize>(given: impl Into<[f32; N]>) -> [f64; 3] {
    const { assert!(N == 2 || N == 3, "a point has two or three coordinates") };
    let given = given.into();
    std::array::from_fn(|axis| given.get(axis).copied().map_or(0.0, f64::from))
}

pub fn line<const N: usize>(from: impl Into<[f32; N]>, to: impl Into<[f32; N]>, color: impl Into<Option<u32>>) {
    draw(Kind::Line, point(from), point(to), None, color.into());
}

pub fn arrow<const N: usize>(from: impl Into<[f32; N]>, to: impl Into<[f32; N]>, color: impl Into<Option<u32>>) {
    draw(Kind::Arrow, point(from), point(to), None, color.into());
}

/// A box along the axes, of that whole size.
pub fn cuboid<const N: usize>(centre: impl Into<[f32; N]>, size: impl Into<[f32; N]>, color: impl Into<Option<u32>>) {
    draw(Kind::Box, point(centre), point(size), None, color.into());
}

pub fn sphere<const N: usize>(centre: impl Into<[f32; N]>, radius: f32, color: impl Into<Option<u32>>) {
    draw(Kind::Sphere, point(centre), [radius.into(), 0.0, 0.0], None, color.into());
}

/// It is formatted only while the game is being recorded, and cut at 1,023 bytes.
pub fn text<const N: usize>(at: impl Into<[f32; N]>, text: impl Display, color: impl Into<Option<u32>>) {
    draw(Kind::Text, point(at), [0.0; 3], Some(&text), color.into());
}
