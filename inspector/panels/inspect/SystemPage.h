#pragma once

#include "inspector/panels/inspect/FactsPage.h"
#include "inspector/widgets/SystemsModel.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace orrery {

/// The picked system: its settings, what it touches and what it waits for.
class SystemPage final : public FactsPage {
    Q_OBJECT

public:
    explicit SystemPage(Session& session);

    void refresh();

private:
    [[nodiscard]] QModelIndex cell(int column) const { return m_model.index(m_model.rowOf(m_system), column); }
    void editWith(QLineEdit& line, int column);
    void showSetting(QLineEdit& line, int column) const;

    Session& m_session;
    SystemsModel m_model; // It spells the settings, and reads what is typed.
    std::string m_system;
    QCheckBox* m_enabled;
    QComboBox* m_phase;
    QLineEdit* m_pace;
    QLineEdit* m_batch;
};

} // namespace orrery
