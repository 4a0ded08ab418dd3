#pragma once

#include "inspector/sdk/Session.h"

#include <QPlainTextEdit>

namespace orrery {

/// The warnings and errors since the world was opened.
class MessagesPanel final : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit MessagesPanel(Session& session);

protected:
    void changeEvent(QEvent* event) override;

private:
    void append(const Notice& notice);

    int m_count = 0;
};

} // namespace orrery
