//! The game's world, as the probe sees it. The probe compares; this tells it where to look.

mod callbacks;
mod kind;
mod mirror;
mod names;
mod places;
mod rows;
mod writer;

pub use callbacks::{lend, start, stop, with_mirror};
pub use mirror::{Mirror, Suspect};
pub use names::{has_names, is_engines, short_name};
pub use places::has_places;
