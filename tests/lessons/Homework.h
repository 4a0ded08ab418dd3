#pragma once

#include "tests/support/Files.h"

#include <QDir>

namespace orrery::test {

/// A teacher's folder: a prediction, and three tasks of 2, 3 and 0.5 points. The second has a further check, and the
/// third has no other.
inline QString writeHomework(const QString& folder)
{
    QDir().mkpath(folder);
    writeFile(folder + "/lesson.md", R"md(# Fuel *and* [more]

## Who burns?

Which ship has Fuel? ![A ship](ship.png)

- [ ] Both
- [x] Only the tug
- [ ] Neither

### Answer

SECRET: see the tug.

## Fuel the barge

Give the barge Fuel, in [Entities](panel:entities) and the [Selection](panel:inspector).

### Solution

SECRET: Attach. ![Solved](solved.png)

## Burn it

Write a system that burns 1 in each frame.

### Answer

SECRET: subtract.

## Ask

Write a [query](panel:query) for those with Fuel.
)md");
    writeFile(folder + "/checks.json", R"json({"lesson": 1, "id": "homework-1", "tasks": [
  {"step": "Fuel the barge", "points": 2,
   "checks": [{"query": "Fuel", "is": ["tug", "barge"], "hint": "Only {found} has Fuel."}],
   "solution": [{"attach": "Fuel", "to": "barge"}]},
  {"step": "Burn it", "points": 3,
   "checks": [
     {"frames": 2, "entities": "start", "field": "Fuel.left", "of": "tug", "is": 3, "hint": "The tug has {found}."},
     // SECRET: most forget to stop.
     {"frames": 9, "entities": "start", "field": "Fuel.left", "of": "tug", "is": 0, "teacherOnly": true,
      "hint": "SECRET: it goes on to {found}."}],
   "solution": [{"script": "Burn", "query": "Fuel", "writes": ["Fuel"],
                 "lua": "Fuel.left = math.max(Fuel.left - 1, 0) -- SECRET"}]},
  {"step": "Ask", "points": 0.5, "savesQueryAs": "Fuelled",
   "checks": [{"savedQuery": "Fuelled", "atLeast": 1, "teacherOnly": true, "hint": "SECRET: it matches {found}."}],
   "solution": [{"saveQuery": "Fuelled", "text": "Fuel"}]}
]})json");
    writeFile(folder + "/start.world.json", R"json({"orrery": 1, "plugins": ["lua"], // SECRET
  "components": [{"name": "Fuel", "fields": [{"name": "left", "type": "i32"}]}],
  "entities": [{"id": 1, "name": "tug", "components": {"Fuel": {"left": 5}}}, {"id": 2, "name": "barge"}]})json");
    writeFile(folder + "/ship.png", contentsOf(ORRERY_SOURCE_DIR "/resources/pictures/drag.png"));
    writeFile(folder + "/solved.png", "SECRET");
    writeFile(folder + "/solved.world.json", "SECRET");
    return folder;
}

} // namespace orrery::test
