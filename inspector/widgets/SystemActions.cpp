#include "inspector/widgets/SystemActions.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QMenu>

namespace orrery {

const SystemInfo* pickedSystem(const Session& session)
{
    const Picked& picked = session.picked();
    return picked.kind == Picked::Kind::System ? session.world().schedule().find(picked.name) : nullptr;
}

SystemActions::SystemActions(Session& session, QWidget& scope)
    : QObject(&scope), m_session(session),
      m_run(makeAction(scope, "run-one", tr("Run This System Once"), Qt::CTRL | Qt::Key_R,
                       [&session] { session.apply(edit::RunSystem{session.picked().name}); })),
      m_earlier(makeAction(scope, "up", tr("Run Earlier"), Qt::CTRL | Qt::Key_Up,
                           [this] { m_session.apply(edit::MoveSystem{m_session.picked().name, position() - 1}); })),
      m_later(makeAction(scope, "down", tr("Run Later"), Qt::CTRL | Qt::Key_Down,
                         [this] { m_session.apply(edit::MoveSystem{m_session.picked().name, position() + 1}); })),
      m_showQuery(makeAction(scope, "search", tr("Show Its Query"), {}, [this, &scope] { showQuery(scope); })),
      m_explain(makeAction(scope, "why", tr("Explain It for the Selected Entity"), {},
                           [&session] { session.show({.panel = "explain", .system = toQt(session.picked().name)}); })),
      m_order(makeAction(scope, "swap", tr("Does Order Matter?"), {},
                         [&session] { session.show({.panel = "order", .system = toQt(session.picked().name)}); })),
      m_break(makeAction(scope, "breakpoint", tr("Break Before It"), Qt::Key_F9, [this] { toggleBreakpoint(); })),
      m_sync(makeAction(scope, "sync", tr("Add a Sync Point After It"), {},
                        [this] { m_session.apply(edit::AddSync{position() + 1}); })),
      m_remove(makeAction(scope, "trash", tr("Remove This System"), QKeySequence::Delete,
                          [&session] { session.apply(edit::RemoveSystem{session.picked().name}); }))
{
    connect(&session, &Session::pickChanged, this, &SystemActions::updateEnabled);
    connect(&session, &Session::statusChanged, this, &SystemActions::updateEnabled);
    updateEnabled();
}

std::size_t SystemActions::position() const
{
    return static_cast<std::size_t>(pickedSystem(m_session) - m_session.world().schedule().systems.data());
}

/// Where several are equal, the user chooses.
void SystemActions::showQuery(QWidget& scope)
{
    const std::span queries = pickedSystem(m_session)->mainQueries(m_session.world().info().provenance.queries);
    if (queries.size() == 1) {
        m_session.show({"query", toQt(queries.front().text)});
        return;
    }
    auto* menu = new QMenu(&scope);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const PublishedQuery& query : queries) {
        menu->addAction(query.text.empty() ? tr("Any entity") : plainMenuText(query.text), this,
                        [this, text = toQt(query.text)] { m_session.show({"query", text}); });
    }
    menu->popup(QCursor::pos());
}

void SystemActions::toggleBreakpoint()
{
    const Breakpoint before{Breakpoint::Kind::BeforeSystem, m_session.picked().name};
    if (std::vector<Breakpoint> all = m_session.breakpoints(); std::erase(all, before) != 0)
        m_session.setBreakpoints(std::move(all));
    else
        m_session.addBreakpoint(before);
}

void SystemActions::updateEnabled()
{
    const SystemInfo* system = pickedSystem(m_session);
    const QString obstacle = m_session.whyNot(Ability::Restructure);
    enableUnless(*m_run, obstacle, system && system->problem.empty());
    enableUnless(*m_earlier, obstacle, system && position() != 0);
    enableUnless(*m_later, obstacle, system && system != &m_session.world().schedule().systems.back());
    enableUnless(*m_remove, obstacle, system != nullptr);
    enableUnless(*m_sync, obstacle, system != nullptr);
    enableUnless(*m_break, m_session.whyNot(Ability::Step), system != nullptr);
    m_explain->setEnabled(system != nullptr);
    m_order->setEnabled(system != nullptr);
    m_showQuery->setEnabled(system && !system->queries.empty());
}

} // namespace orrery
