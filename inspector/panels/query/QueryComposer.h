#pragma once

#include "ecs/history/Snapshot.h"
#include "ecs/query/QuerySyntax.h"

#include <QScrollArea>

namespace orrery {

/// The visual form of a query. It keeps no state of its own: every change comes out as text, and goes back in.
class QueryComposer final : public QScrollArea {
    Q_OBJECT

public:
    QueryComposer();

    void setQuery(const QuerySyntax& query, SnapshotPtr world);

Q_SIGNALS:
    void composed(const QString& text);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHeight();
};

} // namespace orrery
