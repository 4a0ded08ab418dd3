#include "app/window/PlotMemory.h"

#include "ecs/base/Named.h"
#include "inspector/files/PlotList.h"
#include "inspector/sdk/ValueText.h"

#include <QCryptographicHash>
#include <QSettings>

namespace orrery {

PlotMemory::PlotMemory(Session& session, const Document& document, QSettings& settings, bool isEmbedded)
    : m_session(session), m_list(PlotList::of(session)), m_document(document), m_settings(settings),
      m_isEmbedded(isEmbedded)
{
    connect(&m_list, &PlotList::edited, this, &PlotMemory::store);
    // The document learns of its files after the session has the world, and again when it is saved under a new name.
    connect(&session, &Session::worldOpened, this, [this] { m_isNewWorld = true; });
    connect(&session, &Session::fileChanged, this, [this] { std::exchange(m_isNewWorld, false) ? recall() : store(); });
    recall();
}

QString PlotMemory::key() const
{
    if (m_document.holdsPlots() || (m_document.path().isEmpty() && !m_isEmbedded))
        return {};
    QString source = m_document.path();
    // A launcher such as cargo starts many games.
    if (const std::optional<GameCommand>& game = m_document.files().game) {
        source = QFileInfo(game->folder.empty() ? "." : toQt(game->folder)).canonicalFilePath();
        for (const std::string& word : game->words)
            source += '\n' + toQt(word);
    }
    return "plots/" + QString::fromLatin1(QCryptographicHash::hash(source.toUtf8(), QCryptographicHash::Sha1).toHex());
}

void PlotMemory::recall()
{
    const QVariantMap stored = key().isEmpty() ? QVariantMap() : m_settings.value(key()).toMap();
    if (stored.isEmpty())
        return;
    std::vector<SavedPlot> plots;
    for (const QVariant& entry : stored["plots"].toList()) {
        QStringList texts = entry.toStringList();
        if (texts.isEmpty())
            continue;
        SavedPlot& plot = plots.emplace_back(SavedPlot{texts.takeFirst().toStdString(), {}});
        std::ranges::transform(texts, std::back_inserter(plot.queries), &QString::toStdString);
    }
    // The file may have gained some since.
    for (const SavedPlot& own : m_session.world().info().plots) {
        if (!stored["seen"].toStringList().contains(toQt(own.name)) && !detail::findNamed(plots, own.name))
            plots.push_back(own);
    }
    m_list.edit(std::move(plots));
}

void PlotMemory::store()
{
    if (key().isEmpty())
        return;
    const std::vector<SavedPlot>& own = m_session.world().info().plots;
    if (m_list.plots() == own) {
        m_settings.remove(key());
        return;
    }
    QVariantList plots;
    for (const SavedPlot& plot : m_list.plots()) {
        QStringList texts{toQt(plot.name)};
        std::ranges::transform(plot.queries, std::back_inserter(texts), toQt);
        plots << QVariant(texts);
    }
    QStringList seen;
    std::ranges::transform(own, std::back_inserter(seen), toQt, &SavedPlot::name);
    m_settings.setValue(key(), QVariantMap{{"plots", plots}, {"seen", seen}});
}

} // namespace orrery
