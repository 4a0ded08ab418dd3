#pragma once

#include "inspector/sdk/Session.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace orrery {

/// Asks for number fields, and the range that each is to be spread over.
class SpreadTable final : public QWidget {
    Q_OBJECT

public:
    explicit SpreadTable(SnapshotPtr world);

    /// For a newer program. The rows keep their fields, by name.
    void setWorld(SnapshotPtr world);

    /// Adds rows that scatter the type's fields x, y and z, or takes all of its rows away.
    void setScattered(TypeId type, bool isScattered);

    /// Throws for an end of a range that its field cannot hold.
    [[nodiscard]] std::vector<edit::Spread> spreads() const;

private:
    struct Row {
        QComboBox* field;
        QLineEdit* from;
        QLineEdit* to;
        QCheckBox* random;
    };

    void addRow();
    void listFields(QComboBox& box) const;

    SnapshotPtr m_world;
    std::vector<FieldRef> m_fields;
    QGridLayout* m_grid;
    std::vector<Row> m_rows;
};

} // namespace orrery
