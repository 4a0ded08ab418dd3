//! Gives each system the shortest name that is its alone.

use std::collections::{HashMap, HashSet};

use crate::world::{is_engines, short_name};

#[derive(Default)]
pub struct SystemNames {
    taken: HashSet<String>,
    /// The paths that end in each short name.
    paths: HashMap<String, HashSet<String>>,
}

fn with_module(path: &str) -> String {
    let short = short_name(path);
    let modules = path.split(short.split(['<', ':']).next().unwrap_or_default()).next().unwrap_or_default();
    match modules.strip_suffix("::").and_then(|modules| modules.rsplit("::").next()) {
        Some(module) => format!("{module}::{short}"),
        None => short,
    }
}

impl SystemNames {
    pub fn expect(&mut self, path: &str) {
        self.paths.entry(short_name(path)).or_default().insert(path.to_owned());
    }

    /// The game's own system keeps its short name beside a namesake of Bevy's.
    pub fn take(&mut self, path: &str, schedule: &str) -> String {
        self.expect(path);
        let short = short_name(path);
        let is_rival = |other: &String| other != path && (is_engines(path) || !is_engines(other));
        let name = if self.paths[&short].iter().any(is_rival) { with_module(path) } else { short };
        let name = if path.ends_with("{{closure}}") { format!("closure in {name}") } else { name };
        let numbered = (2..).map(|copy| format!("{name} in {schedule} ({copy})"));
        let mut candidates = [name.clone(), format!("{name} in {schedule}")].into_iter().chain(numbered);
        candidates.find(|candidate| self.taken.insert(candidate.clone())).unwrap_or(name.clone())
    }

    pub fn release(&mut self, name: &str) {
        self.taken.remove(name);
    }
}

#[cfg(test)]
mod tests {
    use super::{SystemNames, is_engines};

    fn names_of(paths: &[&str]) -> Vec<String> {
        let mut names = SystemNames::default();
        paths.iter().for_each(|path| names.expect(path));
        paths.iter().map(|path| names.take(path, "Update")).collect()
    }

    #[test]
    fn a_games_crate_may_begin_as_bevys_do() {
        assert!(is_engines("bevy_time::time_system") && is_engines("Pipe(bevy_ui::a, game::b)"));
        assert!(!is_engines("bevy_timer::tick") && !is_engines("game::sync<bevy_time::Time>"));
    }

    #[test]
    fn the_games_system_keeps_its_name_beside_bevys() {
        assert_eq!(names_of(&["bevy_ui::focus::update", "game::update"]), ["focus::update", "update"]);
    }

    #[test]
    fn every_system_gets_a_name_of_its_own() {
        assert_eq!(names_of(&["game::a::f"; 3]), ["f", "f in Update", "f in Update (2)"]);
        assert_eq!(names_of(&["game::a::f<x::T>", "game::b::f<x::T>"]), ["a::f<T>", "b::f<T>"]);
        assert_eq!(names_of(&["game::main::{{closure}}"; 2]), ["closure in main", "closure in main in Update"]);
    }
}
