#pragma once

#include "ecs/reflect/Migration.h"
#include "ecs/world/Snapshot.h"

#include <QTreeWidget>

namespace orrery {

/// Edits the fields of a type, and remembers which old field each came from.
class FieldTree final : public QTreeWidget {
    Q_OBJECT

public:
    struct Layout {
        TypePtr type;
        Migration::Sources sources;
        std::vector<std::string> warnings;
    };

    FieldTree(SnapshotPtr world, const std::vector<Field>& fields);

    /// Adds those of a base's fields that are missing, and locks them all. Frees any that were locked before.
    void inherit(const std::vector<Field>& fields);

    /// Throws PathError for a field that is wrong.
    [[nodiscard]] Layout readLayout() const;

Q_SIGNALS:
    void edited();

private:
    QTreeWidgetItem* makeItem(const Field& field);
    void addField(QTreeWidgetItem& parent);
    void moveCurrent(int offset);
    [[nodiscard]] QTreeWidgetItem& parentOf(const QTreeWidgetItem* item) const;
    [[nodiscard]] QString defaultText(const Field& field) const;
    std::vector<Field> readFields(const QTreeWidgetItem& parent, const FieldPath& path, Layout& layout) const;
    Field readField(const QTreeWidgetItem& item, const FieldPath& path, Layout& layout) const;

    SnapshotPtr m_world;
    std::vector<Field> m_originals; // An item that is not new holds its place in here.
};

} // namespace orrery
