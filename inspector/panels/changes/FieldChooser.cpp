#include "inspector/panels/changes/FieldChooser.h"

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Controls.h"

#include <QBoxLayout>
#include <QFrame>
#include <QKeyEvent>
#include <QLineEdit>
#include <QPushButton>
#include <QScreen>
#include <QTreeWidget>

#include <algorithm>
#include <map>
#include <set>

namespace orrery {
namespace {

constexpr int fieldSpellingRole = Qt::UserRole;

/// `unlisted` loses the chosen fields that get an item.
QTreeWidgetItem* makeFieldItem(const std::string& typeName, const FieldPath& path, const Type* type, bool isInChosen,
                               std::set<std::string>& unlisted)
{
    constexpr std::size_t deepest = 4;
    const std::string spelling = fieldText(typeName, path);
    const bool isChosen = unlisted.erase(spelling) != 0 || isInChosen;
    auto* item = new QTreeWidgetItem({toQt(printable(path.empty() ? typeName : path.back()))});
    item->setData(0, fieldSpellingRole, QByteArray::fromStdString(spelling));
    item->setCheckState(0, isChosen ? Qt::Checked : Qt::Unchecked);
    if (type && type->kind == Kind::Struct && path.size() < deepest) {
        for (const Field& field : type->fields) {
            FieldPath longer = path;
            longer.push_back(field.name);
            item->addChild(makeFieldItem(typeName, longer, field.type.get(), isChosen, unlisted));
        }
    }
    item->setFlags(item->flags() | Qt::ItemIsAutoTristate);
    return item;
}

void gatherTicked(const QTreeWidgetItem& parent, std::vector<std::string>& fields)
{
    for (int row = 0; row < parent.childCount(); ++row) {
        const QTreeWidgetItem& item = *parent.child(row);
        if (item.checkState(0) == Qt::Checked)
            fields.push_back(item.data(0, fieldSpellingRole).toByteArray().toStdString());
        else if (item.checkState(0) == Qt::PartiallyChecked)
            gatherTicked(item, fields);
    }
}

/// Returns whether the item stays in sight.
bool showIfSought(QTreeWidgetItem& item, const QString& sought)
{
    const bool isSought =
        QString::fromUtf8(item.data(0, fieldSpellingRole).toByteArray()).contains(sought, Qt::CaseInsensitive);
    bool holdsSought = false;
    for (int row = 0; row < item.childCount(); ++row)
        holdsSought = showIfSought(*item.child(row), sought) || holdsSought;
    item.setHidden(!isSought && !holdsSought);
    item.setExpanded((holdsSought && !isSought) || item.checkState(0) == Qt::PartiallyChecked);
    return isSought || holdsSought;
}

} // namespace

FieldChooser::FieldChooser(const QString& name, Schemas schemas)
    : m_schemas(std::move(schemas)), m_popup(new QFrame(this, Qt::Popup)), m_search(new QLineEdit),
      m_tree(new QTreeWidget)
{
    setObjectName(name);
    setAccessibleName(tr("Fields to show"));
    m_search->setObjectName(name + "Search");
    m_search->setPlaceholderText(tr("Find a component or field"));
    m_search->setAccessibleName(m_search->placeholderText());
    m_search->installEventFilter(this);
    m_tree->setObjectName(name + "List");
    m_tree->setAccessibleName(tr("Components, resources and their fields"));
    m_tree->setHeaderHidden(true);
    m_tree->setUniformRowHeights(true);
    auto* all = new QPushButton(tr("Show All Fields"));
    all->setObjectName(name + "All");
    m_popup->setFrameShape(QFrame::StyledPanel);
    auto* column = new QVBoxLayout(m_popup);
    column->setContentsMargins(4, 4, 4, 4);
    column->setSpacing(4);
    column->addWidget(m_search);
    column->addWidget(m_tree);
    column->addWidget(all);
    setChosen({});

    connect(this, &QToolButton::clicked, this, &FieldChooser::open);
    connect(m_search, &QLineEdit::textChanged, this, &FieldChooser::showSought);
    connect(m_tree, &QTreeWidget::itemChanged, this, &FieldChooser::readTicks);
    connect(all, &QPushButton::clicked, this, [this] {
        m_popup->hide();
        setChosen({});
    });
}

void FieldChooser::setChosen(std::vector<std::string> fields)
{
    QStringList names;
    for (const std::string& field : fields)
        names << toQt(printable(field));
    const QString first = fontMetrics().elidedText(names.value(0), Qt::ElideMiddle, fontMetrics().height() * 9);
    if (names.isEmpty())
        setText(tr("All Fields"));
    else
        setText(plainMenuText(first.toStdString()) + (names.size() > 1 ? QString(" +%1").arg(names.size() - 1) : ""));
    setToolTip(names.isEmpty() ? tr("Choose the components, resources and fields whose changes are shown")
                               : plainToolTip(names.join('\n')));
    if (fields != m_chosen) {
        m_chosen = std::move(fields);
        Q_EMIT chosenChanged();
    }
}

bool FieldChooser::eventFilter(QObject* object, QEvent* event)
{
    if (event->type() != QEvent::KeyPress || dynamic_cast<QKeyEvent&>(*event).key() != Qt::Key_Down)
        return QToolButton::eventFilter(object, event);
    m_tree->setCurrentIndex(m_tree->indexAt({0, 0}));
    m_tree->setFocus();
    return true;
}

void FieldChooser::open()
{
    listTypes();
    m_search->clear();
    showSought();
    m_popup->resize(QSize(18, 20) * fontMetrics().height());
    const QRect room = screen()->availableGeometry();
    QPoint corner = mapToGlobal(QPoint(width() - m_popup->width(), height()));
    if (corner.y() + m_popup->height() > room.bottom())
        corner.ry() -= height() + m_popup->height();
    m_popup->move(std::max(corner.x(), room.left()), std::max(corner.y(), room.top()));
    m_popup->show();
    m_search->setFocus();
}

void FieldChooser::listTypes()
{
    const std::vector<Schema> schemas = m_schemas();
    std::map<std::string, const Type*> types;
    for (const Schema& schema : schemas) {
        for (const TypeId type : {intrinsic::name, intrinsic::parent})
            types.try_emplace(schema.displayName(type), nullptr);
        for (const Role role : {Role::Component, Role::Resource}) {
            for (const TypeId type : schema.withRole(role))
                types[schema.displayName(type)] = schema[type].type.get();
        }
    }
    std::set<std::string> unlisted(m_chosen.begin(), m_chosen.end());
    QList<QTreeWidgetItem*> items;
    for (const auto& [name, type] : types)
        items << makeFieldItem(name, {}, type, false, unlisted);
    // Those of another moment or file, which could otherwise not be taken back.
    for (const std::string& field : unlisted) {
        items.prepend(new QTreeWidgetItem({toQt(printable(field))}));
        items.front()->setData(0, fieldSpellingRole, QByteArray::fromStdString(field));
        items.front()->setCheckState(0, Qt::Checked);
    }
    m_tree->clear();
    m_tree->addTopLevelItems(items);
}

void FieldChooser::showSought()
{
    for (int row = 0; row < m_tree->topLevelItemCount(); ++row)
        showIfSought(*m_tree->topLevelItem(row), m_search->text().trimmed());
}

void FieldChooser::readTicks()
{
    std::vector<std::string> fields;
    gatherTicked(*m_tree->invisibleRootItem(), fields);
    setChosen(std::move(fields));
}

} // namespace orrery
