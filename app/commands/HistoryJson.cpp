#include "app/commands/HistoryJson.h"

namespace orrery::cli {

Value whenAndWho(std::uint64_t frame, std::uint64_t sinceFrame, const Author& author)
{
    Value entry = Value::Object{{"frame", frame}, {"system", {}}};
    if (author.kind == Author::Kind::System || author.kind == Author::Kind::User)
        entry["system"] = author.system.empty() ? "user" : author.system;
    if (author.kind == Author::Kind::Unknown) {
        entry["exact"] = false;
        entry["since"] = sinceFrame;
    }
    if (!author.among.empty())
        entry["among"] = author.among;
    if (author.kind == Author::Kind::Jump)
        entry["jump"] = true;
    if (author.kind == Author::Kind::Sample)
        entry["sample"] = true;
    if (!author.cascadeFrom.isNull())
        entry["cascade"] = author.cascadeFrom;
    if (!author.place.empty())
        entry["place"] = author.place;
    return entry;
}

Value deathJson(const Death& death)
{
    Value entry = whenAndWho(death.moment->frame(), death.last->frame(), death.author());
    if (const std::vector<Entity> taken = death.takenAlong(); !taken.empty())
        entry["took"] = Value::List(taken.begin(), taken.end());
    if (const std::vector<std::string> names = death.candidates(); !names.empty())
        entry["candidates"] = Value::List(names.begin(), names.end());
    return entry;
}

} // namespace orrery::cli
