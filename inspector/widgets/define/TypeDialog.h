#pragma once

#include "inspector/sdk/BackgroundJob.h"
#include "inspector/widgets/define/DefinitionDialog.h"

class QComboBox;

namespace orrery {

class FieldTree;

/// Creates a type or edits one, and says beforehand what an edit would lose.
class TypeDialog final : public DefinitionDialog {
    Q_OBJECT

public:
    TypeDialog(Session& session, QWidget* parent, Role role, std::optional<TypeId> type = {});

    /// Asks for a new component type. Once the program has it, `then` gets its id there, unless `parent` has gone.
    static void askForComponent(Session& session, QWidget& parent, const std::function<void(TypeId)>& then);

    /// Waits for the losses to be counted, and does nothing if the user has not had the chance to read of them.
    void accept() override;

protected:
    [[nodiscard]] Edit makeEdit() const override;

private:
    void addStorageAndBase();
    void preview();
    [[nodiscard]] Redefinition redefinition() const;

    Role m_role;
    std::optional<TypeId> m_type;
    FieldTree* m_fields;
    QComboBox* m_storage = nullptr;
    QComboBox* m_base = nullptr;
    std::vector<StorageKind> m_storages{vectorStorage(), mapStorage(), markerStorage()};
    bool m_isCounting = false;
    bool m_wasPressedEarly = false;
    bool m_acceptsOnceCounted = false;
    bool m_hasNotes = false;
    BackgroundJob m_job;
};

} // namespace orrery
