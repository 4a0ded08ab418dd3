//! The game's schedules and systems: how they are watched, and what Orrery is told of them.

mod catalog;
mod hooks;
mod naming;
mod queries;
mod signature;
mod watched;

pub use catalog::{Catalog, Turn};
pub use hooks::{hook_new_schedules, hook_root};
pub use queries::disabling_components;
pub use watched::{Outcome, Watcher};
