#pragma once

#include "inspector/session/Document.h"

#include <QStatusBar>

class QLabel;

namespace orrery {

class Workspace;

/// The drawer's buttons, with the console's badge, and the latest notice.
class StatusBar final : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(Session& session, Document& document, Workspace& workspace);

    bool eventFilter(QObject* object, QEvent* event) override;

private:
    using Revisions = std::array<std::uint64_t, 3>;

    [[nodiscard]] Revisions revisions() const;
    void showNotice(const Notice& notice);
    void dropMendedError();
    void showBadge();

    Session& m_session;
    Workspace& m_workspace;
    QLabel* m_notice;
    Notice::Level m_level = Notice::Level::Info;
    Revisions m_noticedAt{};
    std::size_t m_problems = 0;
    std::size_t m_hints = 0;
    // Since Messages was last in sight.
    std::size_t m_unreadErrors = 0;
    std::size_t m_unreadWarnings = 0;
};

} // namespace orrery
