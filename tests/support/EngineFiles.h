#pragma once

#include "ecs/history/Diff.h"
#include "ecs/history/Problems.h"
#include "ecs/world/EntityNames.h"
#include "inspector/files/FileIndex.h"
#include "inspector/files/Outputs.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/sdk/ValueText.h"
#include "tests/support/Files.h"
#include "tests/support/Worlds.h"

#include <QTemporaryDir>

namespace orrery::test {

inline QString linesOf(const std::vector<std::string>& sentences)
{
    QStringList lines;
    std::ranges::transform(sentences, std::back_inserter(lines), toQt);
    return lines.join('\n');
}

/// A field, as the command line prints it, of the entity with that id or name.
inline QString shownField(const WorldView& world, std::string_view entity, std::string_view field)
{
    return toQt(valueText(world, resolveField(world.schema(), field).at(world, findEntity(world, entity).index)));
}

inline QString typeNamed(const WorldView& world, std::string_view name)
{
    return toQt(typeText(*world.schema()[world.schema().require(name)].type));
}

/// Opens and saves files through the plugins, in a folder of its own.
class EngineFiles {
public:
    EngineFiles()
    {
        if (!fillCatalog(catalog).isEmpty())
            throw Error("a plugin did not load");
    }

    [[nodiscard]] QString path(const QString& name = "file") const { return m_folder.filePath(name); }

    [[nodiscard]] LoadedWorld open(const QByteArray& contents) const
    {
        return loadWorld(catalog, writeFile(path(), contents), {.makesIndex = true});
    }

    /// Returns what the format could not hold; the file is `path("out")`.
    [[nodiscard]] QString save(Registry& registry, std::string_view format) const
    {
        return linesOf(saveWorld(*registry.capture(), catalog.format(format), path("out")));
    }

    [[nodiscard]] LoadedWorld reopen() const { return loadWorld(catalog, path("out")); }

    /// Whether saving loses nothing, and the file then reads as the same world.
    [[nodiscard]] bool survives(Registry& registry, std::string_view format) const
    {
        const QString losses = save(registry, format);
        const LoadedWorld again = reopen();
        return losses.isEmpty() && again.report->damage.empty() &&
               Diff(*registry.capture(), *again.registry->capture()).empty();
    }

    Catalog catalog;

private:
    QTemporaryDir m_folder;
};

/// One a line: "LINE:COLUMN KIND ID".
inline QString problemsOf(const LoadedWorld& loaded)
{
    const SnapshotPtr world = loaded.registry->capture();
    QStringList lines;
    for (const auto& [problem, place] : placeProblems(findProblems(*world), *world, loaded.index.get())) {
        lines << QString("%1:%2 %3 %4")
                     .arg(place.value_or(TextPlace{0, 0}).line)
                     .arg(place.value_or(TextPlace{0, 0}).column)
                     .arg(toQt(kindName(problem.kind)), toQt(idText(*world, problem.entity)));
    }
    return lines.join('\n');
}

} // namespace orrery::test
