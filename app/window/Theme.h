#pragma once

#include <QCoreApplication>
#include <QPalette>

class QMenu;
class QSettings;
class QWidget;

namespace orrery {

/// The choice between the desktop's colours and Orrery's own light and dark ones. It holds for the whole application.
class Theme {
    Q_DECLARE_TR_FUNCTIONS(Theme)

public:
    /// Applies the choice in the settings. Make it before the window's widgets.
    Theme(QWidget& window, QSettings& settings);
    Q_DISABLE_COPY_MOVE(Theme)
    ~Theme();

    void addTo(QMenu& menu);

private:
    void apply(const QString& name);

    QWidget& m_window;
    QSettings& m_settings;
    QString m_desktopStyle;
    QString m_name;
};

} // namespace orrery
