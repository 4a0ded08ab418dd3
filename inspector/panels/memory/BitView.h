#pragma once

#include "inspector/panels/memory/BitRows.h"
#include "inspector/sdk/Session.h"

#include <QAbstractScrollArea>

class QLabel;

namespace orrery {

/// Rows of bits over the entity indices. Where indices are too many for a cell each, a bar shows the share that is set.
/// The wheel zooms, a click selects, and the arrow keys go from entity to entity.
class BitView final : public QAbstractScrollArea {
    Q_OBJECT

public:
    /// Says what there is to say of a living entity.
    using Describe = std::function<QString(const Snapshot&, Entity)>;

    /// `caption` tells of the column under the pointer, or else of the current entity, or else gives the legend.
    BitView(Session& session, QLabel& caption, QString legend);

    void showRows(std::shared_ptr<const BitRows> picture, Describe describe);

    [[nodiscard]] const BitRows& picture() const { return *m_picture; }

    /// In the viewport. For an index that shares its column, that column.
    [[nodiscard]] QRect cellOf(std::size_t row, EntityIndex index) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// How indices map to columns: one column has `span` of them, and is `width` pixels wide.
    struct Scale {
        EntityIndex span = 1;
        int width = 1;
    };

    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 3; }
    [[nodiscard]] int labelWidth() const;
    [[nodiscard]] Scale scaleAt(int level) const;
    [[nodiscard]] int fittingLevel() const;

    /// The first index of the column at that place.
    [[nodiscard]] std::optional<EntityIndex> indexAt(int x) const;

    void zoom(int levels, int x);
    void layOut();
    void updateCaption();
    void paintHeading(QPainter& painter) const;
    void paintRow(QPainter& painter, std::size_t position) const;
    void paintCell(QPainter& painter, const BitRow& row, EntityIndex index, const QRect& cell) const;

    Session& m_session;
    QLabel& m_caption;
    QString m_legend;
    std::shared_ptr<const BitRows> m_picture = std::make_shared<BitRows>();
    Describe m_describe;
    std::optional<int> m_level; // 0 is the closest. Empty to keep all in view.
    Scale m_scale;
    std::optional<EntityIndex> m_hovered;
    int m_left = 0;      // Where the columns begin.
    int m_wheelRest = 0; // Of a wheel that turns in small steps.
};

} // namespace orrery
