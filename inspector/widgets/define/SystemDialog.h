#pragma once

#include "inspector/widgets/define/DefinitionDialog.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace orrery {

struct SystemKind;

/// Starts a script system, whose code then opens. Given a query, it has that, with a first body.
class SystemDialog final : public DefinitionDialog {
    Q_OBJECT

public:
    SystemDialog(Session& session, QWidget* parent, const SystemKind& kind, std::optional<std::string> query);

protected:
    [[nodiscard]] Edit makeEdit() const override;

private:
    const SystemKind& m_kind;
    std::optional<std::string> m_query;
    QComboBox* m_phase;
    QSpinBox* m_rate;
    QSpinBox* m_batchSize;
    QCheckBox* m_once;
};

/// Opens the dialog for the first script language there is, or says that there is none.
void askForNewSystem(Session& session, QWidget* parent, const std::optional<std::string>& query = {});

} // namespace orrery
