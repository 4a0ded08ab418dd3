#pragma once

#include <QWidget>

#include <functional>

class QMenu;

namespace orrery {

/// A part of the composer that changes a query in place, and is out of date once it has.
class ComposerPart : public QWidget {
    Q_OBJECT

public:
    /// Adds a menu item that makes the change and announces it.
    void addChange(QMenu& menu, const QString& text, const std::function<void()>& change);

Q_SIGNALS:
    void changed();
    /// What was typed cannot stand there, so nothing has changed.
    void refused(const QString& reason);

protected:
    /// Passes on the signals of a part within it.
    void follow(const ComposerPart& inner) const;
};

} // namespace orrery
