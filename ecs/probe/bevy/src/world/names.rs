//! What types are called in a recording, and in its queries.

use std::collections::HashMap;

use bevy_utils::{DebugName, prelude::ShortName};

/// Whether Bevy has been built to keep the names of systems and types.
pub fn has_names() -> bool {
    DebugName::type_name::<u8>().to_string() == "u8"
}

/// Without modules. A closure goes by the function that it is in.
pub fn short_name(path: &str) -> String {
    ShortName(&path.replace("::{{closure}}", "")).to_string()
}

/// Bevy's crates that have systems or components, without their `bevy_`. A game's own crate may begin that way too.
const ENGINE_CRATES: &str = "a11y animation anti_alias app asset audio camera camera_controller clipboard color \
    core_pipeline dev_tools diagnostic ecs feathers gilrs gizmos gizmos_render gltf image input input_focus light log \
    material mesh pbr picking post_process remote render scene settings shader solari sprite sprite_render state text \
    time transform ui ui_render ui_widgets window winit world_serialization";

pub fn is_engines(path: &str) -> bool {
    // Such a system as `Pipe(a, b)` goes by its first part.
    let start = path.split("::").next().and_then(|start| start.rsplit(['(', '<', ' ']).next()).unwrap_or_default();
    start.strip_prefix("bevy_").is_some_and(|name| ENGINE_CRATES.split_whitespace().any(|known| known == name))
}

/// `State<game::Level>` counts as the game's.
pub fn is_engines_type(path: &str) -> bool {
    let is_library = |part: &str| ["core::", "alloc::", "std::", "glam::"].iter().any(|start| part.starts_with(start));
    let mut parts = path.split(['<', '(', ' ']).filter(|part| part.contains("::"));
    is_engines(path) && parts.all(|part| is_engines(part) || is_library(part))
}

#[derive(Default)]
pub struct TypeNames {
    full: HashMap<String, usize>,
    short: HashMap<String, usize>,
    /// Rises when a short name stops being unique.
    pub clashes: usize,
}

impl TypeNames {
    /// Two versions of one crate have types of the same path.
    pub fn add(&mut self, path: &str) -> String {
        let namesakes = self.short.entry(short_name(path)).or_default();
        *namesakes += 1;
        self.clashes += usize::from(*namesakes == 2);
        let copies = self.full.entry(path.to_owned()).or_default();
        *copies += 1;
        if *copies == 1 { path.to_owned() } else { format!("{path}_{copies}") }
    }

    pub fn in_query(&self, name: &str) -> String {
        const TAKEN: [&str; 9] = ["and", "or", "not", "xor", "maybe", "where", "name", "parent", "pending"];
        let short = short_name(name);
        let is_word = short.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
        let is_free = self.short.get(&short) == Some(&1) && !TAKEN.contains(&&*short.to_lowercase());
        if is_word && is_free { short } else { format!("`{name}`") }
    }
}
