#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/Snapshot.h"

#include <QScrollArea>

namespace orrery {

class Session;

/// The visual form of a query. It keeps no state of its own: every change comes out as text, and goes back in.
class QueryComposer final : public QScrollArea {
    Q_OBJECT

public:
    explicit QueryComposer(const Session& session);

    void setQuery(const QuerySyntax& query, SnapshotPtr world);

    [[nodiscard]] QSize sizeHint() const override;
    [[nodiscard]] QSize minimumSizeHint() const override;

Q_SIGNALS:
    void composed(const QString& text);
    void refused(const QString& reason);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void fitHeight();
    [[nodiscard]] std::string selectedEntity() const;

    const Session& m_session;
};

} // namespace orrery
