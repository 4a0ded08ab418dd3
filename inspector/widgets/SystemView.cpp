#include "inspector/widgets/SystemView.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/CellDelegate.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/SystemActions.h"

#include <QComboBox>
#include <QScopedValueRollback>

namespace orrery {
namespace {

class SystemSettingDelegate final : public CellDelegate {
public:
    using CellDelegate::CellDelegate;

    QWidget* createEditor(QWidget* parent, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        if (index.column() != SystemsModel::PhaseColumn)
            return CellDelegate::createEditor(parent, option, index);
        QComboBox* phases = makePhaseBox(parent);
        // Choosing commits. Return does too, by a queued call that must come first.
        connect(phases, &QComboBox::activated, phases, &QWidget::clearFocus, Qt::QueuedConnection);
        return phases;
    }

    /// Fills an editor only once, so that a running world cannot overwrite what is being typed.
    void setEditorData(QWidget* editor, const QModelIndex& index) const override
    {
        if (!editor->property("filled").toBool())
            CellDelegate::setEditorData(editor, index);
        editor->setProperty("filled", true);
    }
};

} // namespace

QComboBox* makePhaseBox(QWidget* parent)
{
    auto* phases = new QComboBox(parent);
    phases->setEditable(true);
    phases->setInsertPolicy(QComboBox::NoInsert);
    phases->setMinimumWidth(columnWidthFor(*phases, "PostUpdate") + 24);
    for (const Phase phase : namedPhases())
        phases->addItem(toQt(phaseName(phase)));
    return phases;
}

SystemView::SystemView(Session& session, SystemsModel& model, const QString& objectName, const QString& accessibleName)
    : m_session(session), m_model(model)
{
    setUpRowView(*this, model, objectName, accessibleName);
    setItemDelegate(new SystemSettingDelegate(this));
    setEditTriggers(DoubleClicked | EditKeyPressed);
    setDragDropMode(DragDrop);
    setDefaultDropAction(Qt::MoveAction);
    new SystemActions(session, *this);
    setContextMenuPolicy(Qt::ActionsContextMenu);

    const auto pickSelected = [this] {
        if (const SystemInfo* system = m_isShowing ? nullptr : m_model.systemAt(selectedIndexes().value(0).row()))
            m_session.pick({Picked::Kind::System, system->name});
    };
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this, pickSelected);
    connect(&session, &Session::pickChanged, this, &SystemView::showPick);
}

void SystemView::showMoment(const Moment& moment, MatchCounts counts)
{
    const QScopedValueRollback showing(m_isShowing, true);
    m_model.setMoment(moment, std::move(counts));
    showPick();
}

void SystemView::showPick()
{
    const QScopedValueRollback showing(m_isShowing, true);
    const int row = m_session.picked().kind == Picked::Kind::System ? m_model.rowOf(m_session.picked().name) : -1;
    if (row < 0)
        clearSelection();
    else if (!selectionModel()->isRowSelected(row))
        setCurrentIndex(m_model.index(row, 0));
}

} // namespace orrery
