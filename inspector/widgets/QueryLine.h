#pragma once

#include "ecs/query/TextQuery.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

#include <QCompleter>
#include <QLineEdit>
#include <QStringListModel>

namespace orrery {

/// The text form of a query, with completion as one types and on Ctrl+Space.
class QueryLine final : public QLineEdit {
    Q_OBJECT

public:
    explicit QueryLine(const Session& session);

    void hideCompletions();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class Trigger : std::uint8_t { Typing, Shortcut };

    void offerCompletions(Trigger trigger);
    void showCompletions(const Completions& completions, const std::string& before, Trigger trigger);
    void complete(const QString& word);

    const Session& m_session;
    QStringListModel m_words;
    QCompleter m_completer;
    int m_wordStart = 0;
    BackgroundJob m_nameSearch;
};

} // namespace orrery
