#include "inspector/widgets/QueryLine.h"

#include "ecs/query/TextQuery.h"
#include "inspector/sdk/ValueText.h"

#include <QAbstractItemView>
#include <QFontDatabase>
#include <QKeyEvent>

namespace orrery {

QueryLine::QueryLine(const Session& session) : m_session(session)
{
    setObjectName("queryText");
    setAccessibleName(tr("Query text"));
    setPlaceholderText("Position, Not(Rotation) where Position.x > 0");
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setMaxLength(std::numeric_limits<int>::max());
    setClearButtonEnabled(true);
    m_completer.setModel(&m_words);
    m_completer.setWidget(this);
    m_completer.setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    connect(this, &QLineEdit::textEdited, this, [this] { offerCompletions(Trigger::Typing); });
    connect(&m_completer, qOverload<const QString&>(&QCompleter::activated), this, &QueryLine::complete);
}

void QueryLine::keyPressEvent(QKeyEvent* event)
{
    const bool accepts = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Tab;
    if (accepts && m_completer.popup()->isVisible())
        event->ignore(); // Leaves the key to the completer.
    else if (event->key() == Qt::Key_Space && event->modifiers().testFlag(Qt::ControlModifier))
        offerCompletions(Trigger::Shortcut);
    else
        QLineEdit::keyPressEvent(event);
}

void QueryLine::offerCompletions(Trigger trigger)
{
    const std::string before = text().left(cursorPosition()).toStdString();
    const Completions completions = completeQuery(m_session.world().schema(), before);
    const std::string_view typed = std::string_view(before).substr(completions.start);
    const bool finished = std::ranges::count(completions.candidates, typed) != 0;
    if (completions.candidates.empty() || (trigger == Trigger::Typing && (typed.empty() || finished))) {
        m_completer.popup()->hide();
        return;
    }
    QStringList words;
    for (const std::string& candidate : completions.candidates)
        words << toQt(candidate);
    m_words.setStringList(words);
    m_wordStart = cursorPosition() - static_cast<int>(toQt(typed).size());
    m_completer.complete();
    m_completer.popup()->setCurrentIndex(m_completer.completionModel()->index(0, 0));
}

void QueryLine::complete(const QString& word)
{
    setSelection(m_wordStart, cursorPosition() - m_wordStart);
    insert(word);
}

} // namespace orrery
