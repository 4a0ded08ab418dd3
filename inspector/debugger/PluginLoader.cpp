#include "inspector/debugger/PluginLoader.h"

#include "inspector/debugger/WorldFiles.h"
#include "inspector/sdk/Plugin.h"

#include <QCoreApplication>
#include <QDir>
#include <QJsonObject>
#include <QLibrary>
#include <QPluginLoader>

namespace orrery {
namespace {

void loadPlugin(Catalog& catalog, const QString& path)
{
    // Metadata is read from the file without running any of its code.
    QPluginLoader loader(path);
    const QJsonObject metaData = loader.metaData();
    if (metaData.isEmpty())
        throw Error(loader.errorString().toStdString());
    if (const QString interface = metaData["IID"].toString(); interface != ORRERY_PLUGIN_IID)
        throw Error("it implements " + interface.toStdString() + ", not " ORRERY_PLUGIN_IID);
    const std::string id = metaData["MetaData"]["id"].toString().toStdString();
    if (id.empty())
        throw Error("its metadata has no \"id\"");
    if (catalog.plugins.contains(id))
        throw Error("another plugin already has the id " + id);
    const auto* plugin = qobject_cast<Plugin*>(loader.instance());
    if (!plugin)
        throw Error(loader.errorString().toStdString());
    plugin->extend(catalog);
    catalog.plugins[id] = plugin;
}

} // namespace

QStringList pluginFolders()
{
    QStringList folders = qEnvironmentVariable("ORRERY_PLUGIN_PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    return folders << QDir::cleanPath(QCoreApplication::applicationDirPath() + "/../lib/orrery/plugins");
}

QStringList fillCatalog(Catalog& catalog, const QStringList& folders)
{
    catalog.formats.push_back(makeOrreryFormat());
    catalog.formats.push_back(makeRecordingFormat());
    QStringList problems;
    for (const QString& folder : folders) {
        for (const QFileInfo& file : QDir(folder).entryInfoList(QDir::Files, QDir::Name)) {
            try {
                if (QLibrary::isLibrary(file.fileName()))
                    loadPlugin(catalog, file.absoluteFilePath());
            } catch (const std::exception& error) {
                problems << QString("The plugin %1 was not loaded: %2")
                                .arg(file.filePath(), QString::fromUtf8(error.what()));
            }
        }
    }
    return problems;
}

} // namespace orrery
