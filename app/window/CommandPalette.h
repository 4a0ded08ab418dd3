#pragma once

#include <QDialog>
#include <QPointer>

class QLineEdit;
class QMenu;
class QMenuBar;
class QTreeWidget;

namespace orrery {

/// Finds any item of the menus by a few typed words, and runs it. It deletes itself when closed.
class CommandPalette final : public QDialog {
    Q_OBJECT

public:
    CommandPalette(const QMenuBar& menus, QWidget* parent);

protected:
    bool eventFilter(QObject* object, QEvent* event) override;

private:
    struct Command {
        QPointer<QAction> action;
        QString place; ///< "View › Theme".
    };

    void collect(QMenu& menu, const QString& place);
    void showMatches();
    void runCurrent();

    std::vector<Command> m_commands;
    QLineEdit* m_search;
    QTreeWidget* m_list;
};

} // namespace orrery
