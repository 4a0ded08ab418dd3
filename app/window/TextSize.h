#pragma once

#include <QFont>
#include <QObject>

class QMainWindow;
class QMenu;
class QSettings;

namespace orrery {

/// Makes all text, marks and lines larger or smaller, as for a projector, and remembers that.
class TextSize final : public QObject {
    Q_OBJECT

public:
    TextSize(QMainWindow& window, QSettings& settings);
    Q_DISABLE_COPY_MOVE(TextSize)
    ~TextSize() override;

    void addTo(QMenu& menu);

    /// Call once the window's widgets are there.
    void restore();

private:
    void setPercent(int percent);

    QMainWindow& m_window;
    QSettings& m_settings;
    QFont m_usual;
    int m_percent = 100;
};

} // namespace orrery
