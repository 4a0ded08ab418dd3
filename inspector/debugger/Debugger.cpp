#include "inspector/debugger/Debugger.h"

#include "inspector/debugger/LocalSource.h"

namespace orrery {
namespace {

constexpr qint64 refreshIntervalMs = 30;

Source::Ability abilityFor(const Request& request)
{
    if (std::holds_alternative<request::SetPlaying>(request) || std::holds_alternative<request::SetSpeed>(request))
        return Source::Ability::Play;
    if (std::holds_alternative<request::StepFrame>(request) || std::holds_alternative<request::StepSystem>(request))
        return Source::Ability::Step;
    return std::holds_alternative<request::SetThreads>(request) ? Source::Ability::ChooseThreads
                                                                : Source::Ability::Change;
}

} // namespace

Debugger::Debugger(const Catalog& catalog) : m_catalog(catalog)
{
    m_refreshTimer.setSingleShot(true);
    connect(&m_refreshTimer, &QTimer::timeout, this, &Debugger::refresh);
    m_sinceRefresh.start();
    setSource(std::make_unique<LocalSource>(std::make_unique<Registry>()));
}

void Debugger::setSource(std::unique_ptr<Source> source)
{
    if (m_source) {
        m_source->disconnect(this);
        // With no thread of its own, it may be deleted on any.
        m_source->moveToThread(nullptr);
        m_disposal.start([old = m_source.release()] { delete old; });
    }
    m_source = std::move(source);
    connect(m_source.get(), &Source::updateReady, this, &Debugger::scheduleRefresh, Qt::QueuedConnection);
    m_update = m_source->takeUpdate();
    m_submittedRequests = m_update.handledRequests;
    m_whenSettled.clear();
    m_selection.clear();
    m_highlightQuery.clear();
    Q_EMIT worldOpened();
    Q_EMIT momentChanged();
    Q_EMIT statusChanged();
    Q_EMIT selectionChanged();
}

void Debugger::whenSettled(std::function<void()> action)
{
    if (isSettled())
        action();
    else
        m_whenSettled.push_back(std::move(action));
}

void Debugger::setDefinitions(Definitions definitions)
{
    if (std::exchange(m_definitions, definitions) != definitions)
        Q_EMIT momentChanged();
}

void Debugger::submit(Request request)
{
    if (const QString reason = whyNot(abilityFor(request)); !reason.isEmpty()) {
        notify(Notice::Level::Warning, reason);
        return;
    }
    ++m_submittedRequests;
    m_source->submit(std::move(request));
}

void Debugger::select(std::vector<Entity> entities)
{
    if (entities == m_selection)
        return;
    m_selection = std::move(entities);
    Q_EMIT selectionChanged();
}

void Debugger::setHighlightQuery(std::string text)
{
    if (text == m_highlightQuery)
        return;
    m_highlightQuery = std::move(text);
    Q_EMIT highlightChanged();
}

void Debugger::scheduleRefresh()
{
    if (!m_refreshTimer.isActive())
        m_refreshTimer.start(static_cast<int>(std::max<qint64>(refreshIntervalMs - m_sinceRefresh.elapsed(), 0)));
}

void Debugger::refresh()
{
    m_sinceRefresh.restart();
    const SnapshotPtr previous = std::exchange(m_update, m_source->takeUpdate()).moment.world;
    const std::vector<Notice> notices = std::exchange(m_update.notices, {});
    if (m_update.moment.world != previous)
        Q_EMIT momentChanged();
    Q_EMIT statusChanged();
    if (!m_update.created.empty())
        select(std::exchange(m_update.created, {}));
    for (const Notice& notice : notices)
        Q_EMIT noticed(notice);
    if (isSettled()) {
        for (const std::function<void()>& action : std::exchange(m_whenSettled, {}))
            action();
    }
}

} // namespace orrery
