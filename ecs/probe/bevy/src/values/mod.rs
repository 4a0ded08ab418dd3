//! Reflected values, in the form that a recording has them.

mod edit;
mod encode;
mod shape;

pub use edit::Editor;
pub use encode::{encode, encode_entity, plain_stretches};
pub use shape::Shape;
