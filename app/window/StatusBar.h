#pragma once

#include "inspector/session/Document.h"

#include <QStatusBar>

class QLabel;
class QToolButton;

namespace orrery {

/// The latest notice, how many problems there have been, and any opening or saving in progress.
class StatusBar final : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Session& session, Document& document);

private:
    void showNotice(const Notice& notice);

    QLabel* m_notice;
    QToolButton* m_problems;
    std::size_t m_problemCount = 0;
};

} // namespace orrery
