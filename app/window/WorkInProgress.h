#pragma once

#include "inspector/session/Document.h"

#include <QTimer>
#include <QWidget>

class QProgressBar;
class QToolButton;

namespace orrery {

/// Shows what is being opened or saved, or else any other work that takes long, with a button to give it up.
class WorkInProgress final : public QWidget {
    Q_OBJECT

public:
    explicit WorkInProgress(Document& document);

private:
    void showState();

    Document& m_document;
    QProgressBar* m_bar;
    QToolButton* m_cancel;
    QTimer m_poll;
};

} // namespace orrery
