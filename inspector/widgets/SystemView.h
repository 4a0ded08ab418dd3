#pragma once

#include "inspector/widgets/SystemsModel.h"

#include <QTreeView>

class QComboBox;

namespace orrery {

/// Rows of systems. Clicking one picks it, dragging reorders them, and the context menu has their actions.
class SystemView : public QTreeView {
    Q_OBJECT

public:
    SystemView(Session& session, SystemsModel& model, const QString& objectName, const QString& accessibleName);

    void showMoment(const Moment& moment, MatchCounts counts = {});

private:
    void showPick();

    Session& m_session;
    SystemsModel& m_model;
    bool m_isShowing = false; // The selection is being set, not clicked.
};

/// The named phases, and room to type a custom one.
QComboBox* makePhaseBox(QWidget* parent);

} // namespace orrery
