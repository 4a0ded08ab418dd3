#include "plugins/flecs/DumpUpdater.h"

#include "ecs/runtime/Registry.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/TextEncoding.h"
#include "plugins/flecs/DumpReader.h"
#include "plugins/flecs/DumpWriter.h"
#include "plugins/flecs/RowUpdater.h"
#include "plugins/flecs/ValueWriter.h"

namespace flecs {

using namespace orrery;

namespace {

SnapshotPtr readAgain(const JsonText& text, MendedJson& json, const std::stop_token& stop)
{
    Registry registry;
    WorldHost host;
    host.stop = stop;
    host.onDamage = [](const FileError&) {}; // With it, values that do not fit are kept as they were the first time.
    Reading reading(text, registry, host);
    readRows(reading, json, std::nullopt);
    return registry.capture();
}

void addTextLosses(const MendedJson& json, const JsonEdits& edits, Losses& losses)
{
    if (edits.anyWrites(hasEscapeUnknownToFlecs))
        losses.add(controlCharacterLoss);
    const auto isBeyondAscii = [](std::string_view text) {
        return std::ranges::any_of(text, [](char byte) { return static_cast<unsigned char>(byte) > 0x7FU; });
    };
    if (json.has(Mend::Cause::NotUtf8, spanBetween(0, json.outline().text().size())) && edits.anyWrites(isBeyondAscii))
        losses.add("the names and texts that have changed are written in UTF-8, which others in the file are not");
}

void noteRenamedType(const std::string& old, const std::string& now, const WorldView& world, Losses& losses)
{
    for (const std::string& name : {old, relationshipTypeName(old)}) {
        if (const std::optional<TypeId> type = world.schema().find(name); old != now && type && world.count(*type) != 0)
            losses.add(std::string("the entities that have ")
                           .append(old)
                           .append(" keep it, though its entity is now ")
                           .append(now));
    }
}

} // namespace

std::vector<std::string> updateDump(const Snapshot& world, const SourceText& source, const TextSink& sink,
                                    const std::stop_token& stop)
{
    const JsonText text = decodedText(source.bytes);
    MendedJson json(text);
    const SnapshotPtr original = readAgain(text, json, stop);
    const JsonText& outline = json.outline();
    const JsonParts* results = outline.topLevelList("results");
    if (!results || results->values.size() != original->count(intrinsic::alive))
        return writeDump(world, sink, stop);

    Losses losses(world);
    RowSpeller before(*original, stop);
    RowSpeller after(world, stop);
    JsonEdits edits(text.text());
    RowUpdater updater(json, edits, before, after);
    PartChanges rows;
    // The reader numbers the entities in the order of their rows.
    const auto isKept = [&](Entity entity) {
        return original->isAlive(entity) && world.isAlive(entity) && idText(*original, entity) == idText(world, entity);
    };
    for (EntityIndex position = 0; position < results->values.size(); ++position) {
        if (!isKept({position + 1}))
            rows.removed.insert(position);
    }
    world.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
        const Entity entity = world.entityAt(index);
        const SpelledRow row = after.rowOf(entity);
        const SpelledRow old = isKept(entity) ? before.rowOf(entity) : SpelledRow();
        for (const std::string& loss : row.losses) {
            if (!old.losses.contains(loss))
                losses.add(loss, entity);
        }
        if (isKept(entity) && old.head != row.head)
            noteRenamedType(entityPath(*original, entity), entityPath(world, entity), world, losses);
        if (isKept(entity))
            updater.update(results->values[index - 1], old, row);
        else
            rows.added.emplace(results->values.size(), row.text());
    });
    edits.change(outline.memberOf(outline.root(), "results").value_or(TextSpan()), *results, rows);
    if (edits.size() == 0)
        sink(*source.bytes);
    else
        edits.write(encodingLike(*source.bytes, sink));
    addTextLosses(json, edits, losses);
    after.addWorldLosses(losses);
    return losses.sentences();
}

} // namespace flecs
