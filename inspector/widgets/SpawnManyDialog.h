#pragma once

#include "inspector/sdk/Session.h"

#include <QDialog>

class QLabel;
class QListWidget;
class QSpinBox;

namespace orrery {

class SpreadTable;

/// Asks how many entities to spawn, with which components, and over which ranges to scatter their fields.
class SpawnManyDialog final : public QDialog {
    Q_OBJECT

public:
    SpawnManyDialog(Session& session, QWidget* parent);

    void accept() override;

private:
    void addComponent(TypeId type, bool isChosen);

    Session& m_session;
    SnapshotPtr m_world;
    QSpinBox* m_count;
    QListWidget* m_components;
    SpreadTable* m_spreads;
    QLabel* m_problem;
};

} // namespace orrery
