#pragma once

#include <QWidget>

#include <functional>

class QMenu;

namespace orrery {

/// A part of the composer that changes a query in place, and is out of date once it has.
class ComposerPart : public QWidget {
    Q_OBJECT

Q_SIGNALS:
    void changed();

protected:
    /// Adds a menu item that makes the change and announces it.
    void addChange(QMenu& menu, const QString& text, const std::function<void()>& change);
};

} // namespace orrery
