#pragma once

#include "ecs/world/Schema.h"

#include <QToolButton>

class QFrame;
class QLineEdit;
class QTreeWidget;
class QTreeWidgetItem;

namespace orrery {

/// A button that opens a list of components, resources and their fields to tick. With none ticked, all count.
class FieldChooser final : public QToolButton {
    Q_OBJECT

public:
    /// Gives the types to offer, each time that the list opens.
    using Schemas = std::function<std::vector<Schema>()>;

    FieldChooser(const QString& name, Schemas schemas);

    /// Spelled as in a query.
    [[nodiscard]] const std::vector<std::string>& chosen() const { return m_chosen; }
    void setChosen(std::vector<std::string> fields);

    bool eventFilter(QObject* object, QEvent* event) override;

Q_SIGNALS:
    void chosenChanged();

private:
    void open();
    void listTypes();
    void showSought();
    void readTicks();

    Schemas m_schemas;
    std::vector<std::string> m_chosen;
    QFrame* m_popup;
    QLineEdit* m_search;
    QTreeWidget* m_tree;
};

} // namespace orrery
