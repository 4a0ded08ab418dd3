#pragma once

#include <QLayout>

#include <memory>

namespace orrery {

/// Places items left to right, and starts a new line when one is full.
class FlowLayout final : public QLayout {
public:
    void setSpacing(int gap) override { m_gap = gap; }
    void addItem(QLayoutItem* item) override { m_items.emplace_back(item); }
    [[nodiscard]] int count() const override { return static_cast<int>(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override;
    QLayoutItem* takeAt(int index) override;

    [[nodiscard]] Qt::Orientations expandingDirections() const override { return {}; }
    [[nodiscard]] bool hasHeightForWidth() const override { return true; }
    [[nodiscard]] int heightForWidth(int width) const override;
    [[nodiscard]] QSize minimumSize() const override;
    [[nodiscard]] QSize sizeHint() const override { return minimumSize(); }
    void setGeometry(const QRect& area) override;

private:
    [[nodiscard]] std::vector<QRect> placesWithin(int width) const;

    std::vector<std::unique_ptr<QLayoutItem>> m_items;
    int m_gap = 4;
};

} // namespace orrery
