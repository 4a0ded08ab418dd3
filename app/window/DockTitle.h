#pragma once

#include <QWidget>

class QDockWidget;
class QLabel;

namespace orrery {

/// A dock's title bar, with a button for the glossary. A lesson can mark it as the one to use.
class DockTitle final : public QWidget {
    Q_OBJECT

public:
    explicit DockTitle(QDockWidget& dock);

    void setPointedAt(bool isPointedAt);

Q_SIGNALS:
    void glossaryRequested();

private:
    QString m_title;
    QLabel* m_label;
};

} // namespace orrery
