#include "inspector/panels/query/ResultView.h"

#include "inspector/widgets/Controls.h"
#include "inspector/widgets/EntityActions.h"
#include "inspector/widgets/SelectionLink.h"
#include "inspector/widgets/ValueDelegate.h"

#include <QTimer>

namespace orrery {

ResultView::ResultView(Session& session, const QString& objectName, const QString& accessibleName, bool isTinted)
    : ResultTable(session, objectName, accessibleName, isTinted)
{
    setEditTriggers(DoubleClicked | EditKeyPressed);
    auto* delegate = new ValueDelegate(session.catalog(), resultModel(), this);
    setItemDelegate(delegate);
    connect(delegate, &ValueDelegate::feedback, this, [&session](const Notice& notice) {
        if (!notice.text.isEmpty())
            session.notify(notice.level, notice.text);
    });
    connect(this, &QAbstractItemView::doubleClicked, this, [this](const QModelIndex& index) {
        if (const Ref value = resultModel().refAt(index); value && value.type->kind == Kind::Bool)
            resultModel().setValue(index, !*static_cast<const bool*>(value.data));
        else
            attachAt(index);
    });
    m_link = new SelectionLink(session, *this, resultModel());
    const QList<QAction*> onCell{
        makeAction(*this, "add", tr("Attach This Component"), {}, [this] { attachAt(currentIndex()); }),
        makeAction(*this, "close", tr("Remove This Component"), {}, [this] { removeAt(currentIndex()); })};
    connect(this, &QWidget::customContextMenuRequested, this, [this, onCell] {
        const bool isField = resultModel().fieldAt(currentIndex().column()) != nullptr;
        const QString obstacle = this->session().whyNot(Ability::Change);
        enableUnless(*onCell[0], obstacle, isField && !resultModel().ownFieldAt(currentIndex()));
        enableUnless(*onCell[1], obstacle, isField && resultModel().ownFieldAt(currentIndex()));
    });
    (new EntityActions(session, *this))->serveContextMenu(*this, cellActions() + onCell);
}

void ResultView::attachAt(const QModelIndex& index)
{
    const QueryField* field = resultModel().fieldAt(index.column());
    if (!field || !field->fetch.source.empty() ||
        field->fetch.at(resultModel().world(), resultModel().entityAt(index).index))
        return;
    edit::Attach attach{resultModel().entityAt(index), field->fetch.type};
    if (session().sharedSelection()->contains(attach.entity))
        attach.others = session().livingSelection();
    std::erase_if(attach.others, [&](Entity other) {
        return other == attach.entity || session().world().hasType(other, attach.type);
    });
    session().applyWithTypesOf(result().world, attach);
}

void ResultView::removeAt(const QModelIndex& index)
{
    if (const std::optional<FieldRef> field = resultModel().ownFieldAt(index)) {
        const Entity entity = resultModel().entityAt(index);
        session().apply(edit::Detach{entity, field->type, session().selectedWith(entity, field->type)});
    }
}

void ResultView::clear()
{
    m_waiting.reset();
    m_link->updateModel([this] { resultModel().clear(); });
}

void ResultView::closeEditor(QWidget* editor, QAbstractItemDelegate::EndEditHint hint)
{
    QTableView::closeEditor(editor, hint);
    // Later, as the click or key that closed the editor still holds an index of the rows on show.
    QTimer::singleShot(0, this, [this] {
        if (m_waiting)
            showResult(std::exchange(m_waiting, {}));
    });
}

void ResultView::showResult(const std::shared_ptr<QueryResult>& result)
{
    m_waiting.reset();
    if (state() == EditingState) {
        m_waiting = result;
        return;
    }
    m_link->updateModel([&] { swapResult(*result); });
}

} // namespace orrery
