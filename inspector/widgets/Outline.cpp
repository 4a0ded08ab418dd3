#include "inspector/widgets/Outline.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QFont>
#include <QFontMetrics>

namespace orrery {
namespace {

QVariant toneColor(OutlineRow::Tone tone)
{
    switch (tone) {
    case OutlineRow::Tone::Muted:
        return mutedColor();
    case OutlineRow::Tone::Good:
        return goodColor();
    case OutlineRow::Tone::Warning:
        return warningColor();
    case OutlineRow::Tone::Bad:
        return errorColor();
    default:
        return {};
    }
}

} // namespace

std::size_t OutlineRow::groupSizeFor(std::size_t count)
{
    constexpr std::size_t mostInOneList = 1000;
    std::size_t groupSize = 1;
    while (count > groupSize * mostInOneList)
        groupSize *= mostInOneList;
    return groupSize;
}

OutlineRow& OutlineRow::withChildren(std::size_t count, std::function<OutlineRow(std::size_t)> make, std::size_t before)
{
    const std::size_t groupSize = groupSizeFor(count);
    childCount = (count + groupSize - 1) / groupSize;
    if (groupSize == 1) {
        childAt = std::move(make);
        return *this;
    }
    childAt = [count, groupSize, before, make = std::move(make)](std::size_t group) {
        const std::size_t first = group * groupSize;
        const std::size_t size = std::min(groupSize, count - first);
        return OutlineRow{{OutlineModel::tr("%1 to %2").arg(before + first + 1).arg(before + first + size)},
                          Tone::Muted}
            .withChildren(size, [first, make](std::size_t i) { return make(first + i); }, before + first);
    };
    return *this;
}

OutlineRow& OutlineRow::withChildren(std::vector<OutlineRow> rows)
{
    return withChildrenOf(std::move(rows), std::identity());
}

OutlineRow OutlineRow::heading(const QString& title, std::size_t count)
{
    return {{QString("%1 (%2)").arg(title).arg(count)}, count == 0 ? Tone::Muted : Tone::Heading};
}

void OutlineModel::show(OutlineRow root)
{
    rebind(m_root, std::move(root));
}

QModelIndex OutlineModel::index(int row, int column, const QModelIndex& parent) const
{
    if (!hasIndex(row, column, parent))
        return {};
    const Node& owner = nodeAt(parent);
    std::unique_ptr<Node>& child = owner.children[row];
    if (!child) {
        child = std::make_unique<Node>(&owner, row, owner.content.childAt(static_cast<std::size_t>(row)));
        child->childCount = static_cast<int>(child->content.childCount);
    }
    return createIndex(row, column, child.get());
}

QModelIndex OutlineModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOfNode(*nodeAt(child).parent) : QModelIndex();
}

int OutlineModel::rowCount(const QModelIndex& parent) const
{
    return parent.column() > 0 ? 0 : nodeAt(parent).childCount;
}

QVariant OutlineModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const OutlineRow& row = rowAt(index);
    switch (role) {
    case Qt::DisplayRole:
        return toQt(printable(row.cells.value(index.column()).toStdString()));
    case Qt::ToolTipRole:
        return plainToolTip(row.cells.value(row.cells.size() == 1 ? 0 : index.column()));
    case Qt::SizeHintRole:
        return QSize(0, QFontMetrics(QFont()).height() + 4);
    case Qt::ForegroundRole:
        return toneColor(row.tone);
    case Qt::DecorationRole:
        return index.column() == 0 && !row.icon.isNull() ? row.icon : QVariant();
    case Qt::FontRole: {
        QFont font;
        font.setBold(row.tone == OutlineRow::Tone::Heading && index.column() == 0);
        return font;
    }
    default:
        return {};
    }
}

bool OutlineModel::setHeaderData(int section, Qt::Orientation orientation, const QVariant& value, int role)
{
    if (orientation != Qt::Horizontal || role != Qt::EditRole || section < 0 || section >= m_headings.size())
        return false;
    if (std::exchange(m_headings[section], value.toString()) != value.toString())
        Q_EMIT headerDataChanged(orientation, section, section);
    return true;
}

QVariant OutlineModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    return orientation == Qt::Horizontal && role == Qt::DisplayRole ? m_headings.value(section) : QVariant();
}

const OutlineModel::Node& OutlineModel::nodeAt(const QModelIndex& index) const
{
    return index.isValid() ? *static_cast<const Node*>(index.internalPointer()) : m_root;
}

QModelIndex OutlineModel::indexOfNode(const Node& node) const
{
    return &node == &m_root ? QModelIndex() : createIndex(node.row, 0, &node);
}

bool OutlineModel::rebind(Node& node, OutlineRow content)
{
    const bool looksOther = content.cells != node.content.cells || content.tone != node.content.tone ||
                            content.icon.cacheKey() != node.content.icon.cacheKey() ||
                            content.childCount != node.content.childCount;
    const QModelIndex place = indexOfNode(node);
    const auto count = static_cast<int>(content.childCount);
    if (count < node.childCount) {
        beginRemoveRows(place, count, node.childCount - 1);
        node.children.erase(node.children.lower_bound(count), node.children.end());
        node.childCount = count;
        endRemoveRows();
    }
    node.content = std::move(content);
    bool childrenLookOther = false;
    for (const auto& [row, child] : node.children)
        childrenLookOther |= rebind(*child, node.content.childAt(static_cast<std::size_t>(row)));
    // Naming a row makes it, and its first and last children would be made next time, and so on without end.
    if (childrenLookOther)
        Q_EMIT dataChanged(index(node.children.begin()->first, 0, place),
                           index(node.children.rbegin()->first, columnCount({}) - 1, place));
    if (count > node.childCount) {
        beginInsertRows(place, node.childCount, count - 1);
        node.childCount = count;
        endInsertRows();
    }
    return looksOther;
}

} // namespace orrery
