#pragma once

#include "inspector/analysis/ChangeFilter.h"
#include "inspector/panels/changes/FieldChooser.h"
#include "inspector/sdk/BackgroundJob.h"

class QBoxLayout;
class QLabel;

namespace orrery {

class QueryLine;
class Session;

/// A query and a choice of fields, for the row of a panel's title.
class ChangeFilterBar final : public QWidget {
    Q_OBJECT

public:
    /// `name` begins the names of its parts. What needs a line of its own goes into `messages`.
    ChangeFilterBar(Session& session, const QString& name, QBoxLayout& messages, FieldChooser::Schemas schemas);

    [[nodiscard]] ChangeFilter filter() const;

    void showOutcome(std::size_t hiddenCount, const std::string& note);
    /// For when nothing was compared.
    void clearOutcome(const std::string& note = {});

    /// Makes work that shows its QueryError here, and then calls `onError`.
    [[nodiscard]] BackgroundJob::Work showingErrors(BackgroundJob::Work work, std::function<void()> onError);

    [[nodiscard]] QSize sizeHint() const override;

Q_SIGNALS:
    void changed();

private:
    void showError(const QueryError& error);

    const Session& m_session;
    QLabel* m_hidden;
    QueryLine* m_line;
    FieldChooser* m_fields;
    QLabel* m_error;
    QLabel* m_note;
};

} // namespace orrery
