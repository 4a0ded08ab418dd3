#include "inspector/files/PluginLoader.h"

#include "ecs/base/Text.h"
#include "inspector/files/HandInFormat.h"
#include "inspector/files/RecordingFormat.h"
#include "inspector/files/WorldFiles.h"
#include "inspector/sdk/Plugin.h"
#include "inspector/sdk/ValueText.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonObject>
#include <QLibrary>
#include <QPluginLoader>
#include <QStandardPaths>

#ifdef Q_OS_UNIX
#include <dlfcn.h>
#endif

namespace orrery {
namespace {

struct PluginWords {
    Q_DECLARE_TR_FUNCTIONS(PluginLoader)
};

/// Moves what one plugin has added into the catalog, and names it.
QStringList adoptAdditions(Catalog& catalog, Catalog& added)
{
    QStringList names;
    const auto adopt = [&names](auto& into, auto& from, const auto& nameOf) {
        for (auto& part : from) {
            names << nameOf(part);
            into.push_back(std::move(part));
        }
    };
    adopt(catalog.formats, added.formats,
          [](const auto& format) { return PluginWords::tr("the format %1").arg(toQt(format->name())); });
    adopt(catalog.gameLinks, added.gameLinks,
          [](const GameLink& link) { return PluginWords::tr("attaching to %1 games").arg(toQt(link.format)); });
    adopt(catalog.systemKinds, added.systemKinds,
          [](const SystemKind& kind) { return PluginWords::tr("%1 systems").arg(toQt(kind.key)); });
    adopt(catalog.panels, added.panels,
          [](const PanelKind& panel) { return PluginWords::tr("the panel %1").arg(panel.title); });
    adopt(catalog.placements, added.placements, [](const Placement& placement) {
        return PluginWords::tr("places from %1").arg(toQt(detail::joined(placement.position, ", ")));
    });
    adopt(catalog.fieldEditors, added.fieldEditors, [](const auto&) { return PluginWords::tr("a field editor"); });
    return names;
}

void loadPlugin(Catalog& catalog, PluginReport& report)
{
    // Metadata is read from the file without running any of its code.
    QPluginLoader loader(report.path);
    const QJsonObject metaData = loader.metaData();
    if (metaData.isEmpty())
        throw Error(loader.errorString().toStdString());
    report.id = metaData["MetaData"]["id"].toString();
    report.description = metaData["MetaData"]["description"].toString();
    if (const QString interface = metaData["IID"].toString(); interface != ORRERY_PLUGIN_IID)
        throw Error("it was built for " + interface.toStdString() + ", and this Orrery needs " ORRERY_PLUGIN_IID);
    const std::string id = report.id.toStdString();
    if (id.empty())
        throw Error("its metadata has no \"id\"");
    if (catalog.plugins.contains(id))
        throw Error("another plugin already has the id " + id);
    const QObject* root = loader.instance();
    const auto* plugin = qobject_cast<const Plugin*>(root);
    if (!plugin)
        throw Error(root ? "its class lacks Q_INTERFACES(orrery::Plugin)" : loader.errorString().toStdString());
    Catalog added; // So that a plugin that fails halfway leaves nothing behind.
    plugin->extend(added);
    report.additions = adoptAdditions(catalog, added);
    catalog.plugins[id] = plugin;
}

} // namespace

QString libraryFolder()
{
#ifdef Q_OS_UNIX
    static constexpr char inThisLibrary = 0;
    if (Dl_info library{}; dladdr(&inThisLibrary, &library) != 0)
        return QFileInfo(QFile::decodeName(library.dli_fname)).canonicalPath();
#endif
    return QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../lib");
}

QStringList pluginFolders()
{
    QStringList folders = qEnvironmentVariable("ORRERY_PLUGIN_PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    return folders << QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/orrery/plugins"
                   << libraryFolder() + "/orrery/plugins";
}

QStringList fillCatalog(Catalog& catalog, const QStringList& folders)
{
    catalog.formats.push_back(makeOrreryFormat());
    catalog.formats.push_back(makeRecordingFormat());
    catalog.formats.push_back(makeHandInFormat());
    catalog.pluginFolders = folders;
    catalog.pluginFolders.removeDuplicates();
    QStringList problems;
    for (const QString& folder : std::as_const(catalog.pluginFolders)) {
        for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
            if (!QLibrary::isLibrary(file.fileName()))
                continue;
            PluginReport& report = catalog.pluginReports.emplace_back(PluginReport{file.absoluteFilePath()});
            try {
                loadPlugin(catalog, report);
            } catch (const std::exception& error) {
                report.problem = toQt(error.what());
                problems << PluginWords::tr("The plugin %1 was not loaded: %2").arg(report.path, report.problem);
            }
        }
    }
    return problems;
}

} // namespace orrery
