#pragma once

#include "inspector/sdk/Session.h"
#include "inspector/widgets/Outline.h"

#include <QTreeView>

namespace orrery {

/// Shows an outline, and carries out what its rows offer.
class OutlineView final : public QTreeView {
    Q_OBJECT

public:
    /// `widths` are sample texts for the columns; an empty one takes the room that is left.
    OutlineView(Session& session, const QString& name, const QString& title, const QStringList& headings,
                const QStringList& widths);

    /// `whenEmpty` is shown in place of no rows.
    void showRows(OutlineRow root, const QString& whenEmpty = {});

    /// New rows this near the top open by themselves. At first only the top level does.
    void setOpenDepth(int depth) { m_openDepth = depth; }

    /// Scrolls to one of the rows that `withChildren` made, by its number among them, whatever groups it lies in.
    /// `first` is the top-level row at which they or their groups begin.
    void revealChild(int first, std::size_t number, std::size_t count);

protected:
    void paintEvent(QPaintEvent* event) override;
    void drawRow(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void open(const QModelIndex& index, int depth);
    void follow(const QModelIndex& index);

    Session& m_session;
    OutlineModel m_model;
    QString m_whenEmpty;
    int m_openDepth = 1;
    std::vector<QPersistentModelIndex> m_gainedRows;
};

} // namespace orrery
