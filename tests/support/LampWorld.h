#pragma once

#include "tests/support/Program.h"
#include "tests/support/WindowDriver.h"

namespace orrery::test {

/// In each frame everybody walks by (1, 2), the enemies lose a point of health, and the score rises. The bat dies in
/// frame 5, and a coin appears in frame 6. In frames 7 and 600 the hero's lamp is on for one moment.
inline constexpr const char* lampWorld = R"({"orrery": 1, "plugins": ["lua"],
  "components": [{"name": "Health", "fields": [{"name": "hp", "type": "i64"}]}, {"name": "Enemy"},
                 {"name": "Lamp", "fields": [{"name": "on", "type": "i32"}]},
                 {"name": "Coin", "fields": [{"name": "worth", "type": "i32"}]}],
  "resourceTypes": [{"name": "Score", "fields": [{"name": "points", "type": "i32"}]}],
  "resources": {"Score": {}},
  "queries": [{"name": "Lit", "text": "Lamp where Lamp.on == 1"}],
  "systems": [
    {"name": "Walk", "query": "Position", "writes": ["Position"],
     "lua": "Position.x = Position.x + 1; Position.y = Position.y + 2"},
    {"name": "Hurt", "query": "Health, Enemy", "writes": ["Health"],
     "lua": "Health.hp = Health.hp - 1; if Health.hp == 0 then world:destroy(entity) end"},
    {"name": "Flash", "query": "Lamp", "writes": ["Lamp"], "lua": "if frame == 7 or frame == 600 then Lamp.on = 1 end"},
    {"name": "Dim", "query": "Lamp", "writes": ["Lamp"], "lua": "Lamp.on = 0"},
    {"name": "Count", "writes": ["Score"],
     "lua": "Score.points = Score.points + 1; if frame == 6 then world:spawn{Coin = {worth = 3}} end"}],
  "entities": [
    {"id": 1, "name": "hero", "components": {"Position": {}, "Health": {"hp": 100}, "Lamp": {}}},
    {"id": 2, "name": "orc", "components": {"Position": {}, "Health": {"hp": 1000}, "Enemy": {}}},
    {"id": 3, "name": "bat", "components": {"Position": {}, "Health": {"hp": 5}, "Enemy": {}}}]})";

/// Returns the path.
inline QString recordRun(const QByteArray& world, int frames, const QString& path)
{
    const ProgramResult result = runOrrery(
        {"run", writeFile(path + ".world.json", world), "--frames", QString::number(frames), "--record", path});
    if (result.status != 0)
        throw Error(result.err.toStdString());
    return path;
}

/// Takes a frame's number, or a range.
inline void goToFrames(const WindowDriver& ui, const QString& frames)
{
    ui.press(Qt::Key_G, Qt::ControlModifier);
    ui.type(frames);
    ui.press(Qt::Key_Return);
}

} // namespace orrery::test
