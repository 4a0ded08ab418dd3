#include "inspector/panels/messages/MessagesPanel.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"

namespace orrery {

MessagesPanel::MessagesPanel(Session& session)
{
    setObjectName("messages");
    setAccessibleName(tr("Messages"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setPlaceholderText(tr("Warnings about the file, and errors from systems and edits, appear here."));
    connect(&session, &Session::noticed, this, &MessagesPanel::append);
    connect(&session, &Session::worldOpened, this, [this] {
        clear();
        m_count = 0;
    });
}

void MessagesPanel::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange)
        followTheme(*document());
}

void MessagesPanel::append(const Notice& notice)
{
    // A command that fails in every frame would otherwise fill the memory.
    constexpr int mostKept = 10'000;
    if (notice.level == Notice::Level::Info || m_count > mostKept)
        return;
    const bool isError = notice.level == Notice::Level::Error;
    QString line = (isError ? tr("Error: %1") : tr("Warning: %1")).arg(toQt(printable(notice.text.toStdString())));
    if (++m_count > mostKept)
        line = tr("Only the first %1 messages are listed; the status bar still shows the newest.").arg(mostKept);
    QTextCharFormat format;
    format.setForeground(isError ? errorColor() : warningColor());
    setCurrentCharFormat(format);
    appendPlainText(line);
}

} // namespace orrery
