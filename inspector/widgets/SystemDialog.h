#pragma once

#include "inspector/widgets/DefinitionDialog.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace orrery {

/// Starts a script system. Its code is then written in the Script panel.
class SystemDialog final : public DefinitionDialog {
    Q_OBJECT

public:
    SystemDialog(Session& session, QWidget* parent, std::string language);

protected:
    [[nodiscard]] Edit makeEdit() const override;

private:
    std::string m_language;
    QComboBox* m_phase;
    QSpinBox* m_rate;
    QSpinBox* m_batchSize;
    QCheckBox* m_once;
};

/// Opens the dialog for the first script language there is, or says that there is none.
void askForNewSystem(Session& session, QWidget* parent);

} // namespace orrery
