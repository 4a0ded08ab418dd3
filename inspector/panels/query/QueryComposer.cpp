#include "inspector/panels/query/QueryComposer.h"

#include "ecs/world/EntityNames.h"
#include "inspector/panels/query/ConditionComposer.h"
#include "inspector/panels/query/TermComposer.h"
#include "inspector/sdk/Session.h"
#include "inspector/sdk/ValueText.h"

#include <QScrollBar>
#include <QVBoxLayout>

namespace orrery {
namespace {

/// Owns what its chips point into.
class ComposerSheet final : public QWidget {
public:
    QuerySyntax query;
    SnapshotPtr world;
};

} // namespace

QueryComposer::QueryComposer(const Session& session) : m_session(session)
{
    setObjectName("queryComposer");
    setAccessibleName(tr("Query composer"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
}

void QueryComposer::setQuery(const QuerySyntax& query, SnapshotPtr world)
{
    // One of the old chips may be what is calling.
    if (QWidget* old = widget()) {
        for (const QObject* part : old->children())
            part->disconnect(this);
        takeWidget();
        old->setParent(this);
        old->deleteLater();
    }
    auto* sheet = new ComposerSheet;
    sheet->query = query;
    sheet->world = std::move(world);
    auto* terms = new TermComposer(sheet->query.terms, sheet->world->schema(), [this] { return selectedEntity(); });
    auto* conditions = new ConditionComposer(sheet->query, sheet->world->schema());
    const auto announce = [this, sheet] { Q_EMIT composed(toQt(toText(sheet->query))); };
    connect(terms, &TermComposer::changed, this, announce);
    connect(conditions, &ConditionComposer::changed, this, announce);

    auto* layout = new QVBoxLayout(sheet);
    layout->setContentsMargins(4, 4, 4, 2);
    layout->setSpacing(4);
    layout->addWidget(terms);
    layout->addWidget(conditions);
    setWidget(sheet);
    fitHeight();
}

std::string QueryComposer::selectedEntity() const
{
    const WorldView& world = m_session.world();
    const Entity entity = m_session.current();
    if (!world.isAlive(entity))
        return {};
    try {
        if (std::string path = entityPath(world, entity); findEntity(world, path) == entity)
            return path;
    } catch (const Error&) {
        return '#' + shownId(world, entity); // Several have that name.
    }
    return '#' + shownId(world, entity);
}

void QueryComposer::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    fitHeight();
}

void QueryComposer::fitHeight()
{
    if (!widget())
        return;
    const int tallest = fontMetrics().height() * 13;
    const int narrowest = widget()->minimumSizeHint().width();
    const int scrollBar = narrowest > width() ? horizontalScrollBar()->sizeHint().height() : 0;
    setFixedHeight(std::min(widget()->heightForWidth(std::max(width(), narrowest)) + scrollBar, tallest));
}

} // namespace orrery
