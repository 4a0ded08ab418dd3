#include "inspector/panels/query/TablePanel.h"

#include "inspector/panels/query/ResultView.h"

#include <QVBoxLayout>

namespace orrery {

TablePanel::TablePanel(Session& session)
    : Panel(session), m_table(new ResultView(session, "entityTable", tr("Entities against components"), true)),
      m_job(errorReporter())
{
    setShareWhilePlaying(m_job, listShare);
    column().addWidget(m_table);
    setFocusProxy(m_table);
    connect(m_table, &ResultView::orderChanged, this, [this] {
        m_job.cancel();
        requestRefresh();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_seen.clear();
    });
}

void TablePanel::refresh()
{
    const Moment& moment = session().moment();
    const Schema& schema = moment.world->schema();
    TextQuery query = compileQuery(*moment.world, "");
    for (const TypeId type : offeredTypes(*moment.world, Role::Component)) {
        if (moment.world->count(type) != 0 ||
            (schema[type].origin == Origin::Declared && !moment.world->info().provenance.isForeign()))
            m_seen.insert(schema[type].name);
        if (m_seen.contains(schema[type].name))
            query.fetches.push_back({.type = type});
    }
    m_job.refresh([this, world = moment.world, query, order = m_table->order(), before = moment.atSince,
                   definitions = session().definitions()](const std::stop_token& stop) {
        constexpr std::size_t mostColumns = 10;
        const auto result = freedInBackground(QueryResult::build(world, query, order, definitions, stop, mostColumns));
        result->before = before;
        return [this, result] { m_table->showResult(result); };
    });
}

} // namespace orrery
