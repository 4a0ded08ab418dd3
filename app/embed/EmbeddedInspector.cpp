#include "app/embed/EmbeddedInspector.h"

#include "app/window/BuiltInPanels.h"
#include "app/window/MainWindow.h"
#include "inspector/files/PluginLoader.h"
#include "inspector/session/RegistryDriver.h"

#include <QSettings>

namespace orrery {

struct EmbeddedInspector::Parts {
    Catalog catalog;
    std::unique_ptr<QSettings> ownSettings;
    std::unique_ptr<MainWindow> window;
    Source* source = nullptr; // The window owns it.
};

EmbeddedInspector::EmbeddedInspector(Registry& registry, QSettings* settings) : m_parts(std::make_unique<Parts>())
{
    Catalog& catalog = m_parts->catalog;
    const QStringList pluginProblems = fillCatalog(catalog);
    addBuiltInPanels(catalog);
    if (!settings) {
        m_parts->ownSettings = std::make_unique<QSettings>("Orrery", "In " + QCoreApplication::applicationName());
        settings = m_parts->ownSettings.get();
    }
    const std::shared_ptr<Registry> borrowed(&registry, [](Registry*) {});
    auto source = std::make_unique<Source>(std::make_unique<HostedDriver>(borrowed, Budgets(), &catalog),
                                           Source::Turns::ByTheCaller);
    m_parts->source = source.get();
    m_parts->window = std::make_unique<MainWindow>(catalog, *settings, std::move(source));
    for (const QString& problem : pluginProblems)
        m_parts->window->debugger().notify(Notice::Level::Warning, problem);
}

EmbeddedInspector::~EmbeddedInspector() = default;

QWidget& EmbeddedInspector::window() const
{
    return *m_parts->window;
}

void EmbeddedInspector::runFrame()
{
    m_parts->source->takeTurn();
}

bool EmbeddedInspector::isPlaying() const
{
    return m_parts->source->isPlaying();
}

} // namespace orrery
