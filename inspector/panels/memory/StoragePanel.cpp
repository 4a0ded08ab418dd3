#include "inspector/panels/memory/StoragePanel.h"

#include "ecs/query/EntityTypes.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/panels/memory/BitView.h"
#include "inspector/sdk/CountText.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/OutlineView.h"

#include <QLabel>
#include <QPushButton>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace orrery {
namespace {

constexpr int columnsTab = 0;
constexpr int costsTab = 1;

std::string storageNameOf(const Snapshot& world, TypeId type)
{
    return world.schema()[type].storage.value_or(vectorStorage()).name;
}

QString sizeText(std::size_t bytes)
{
    return QLocale(QLocale::English).formattedDataSize(static_cast<qint64>(bytes), 1);
}

std::vector<TypeId> heldComponents(const Snapshot& world)
{
    std::vector<TypeId> types;
    std::ranges::copy_if(world.schema().withRole(Role::Component), std::back_inserter(types),
                         [&world](TypeId type) { return world.count(type) != 0; });
    return types;
}

BitRows columnPicture(const SnapshotPtr& world, const std::stop_token& stop)
{
    const auto holdersOf = [&](TypeId type) {
        throwIfStopped(stop);
        RowSet rows;
        for (PageIndex page = 0; page < world->pageCount(); ++page) {
            if (const PageMask* mask = world->presence(type, page))
                rows.append(page, *mask);
        }
        return rows;
    };
    BitRows picture = BitRows::ofLiving(world, holdersOf(intrinsic::alive));
    picture.add({StoragePanel::tr("generation"), holdersOf(intrinsic::generation), BitRow::Style::Generations});
    for (const TypeId type : heldComponents(*world)) {
        const std::string storage = storageNameOf(*world, type);
        const bool hasHoles = storage != mapStorage().name && world->schema()[type].type->size != 0;
        picture.add({toQt(printable(world->schema().displayName(type) + " (" + storage + ')')), holdersOf(type),
                     hasHoles ? BitRow::Style::Places : BitRow::Style::Loose, 0, typeColor(world->schema(), type)});
    }
    return picture;
}

QString componentNames(const Snapshot& world, const std::vector<TypeId>& types)
{
    QStringList names;
    for (const TypeId type : types)
        names << toQt(world.schema().displayName(type));
    return names.isEmpty() ? StoragePanel::tr("no components") : names.join(", ");
}

QString placeInStorage(const Snapshot& world, Entity entity)
{
    QStringList parts{StoragePanel::tr(": page %1, slot %2").arg(pageOf(entity.index)).arg(slotOf(entity.index))};
    if (entity.generation != 0)
        parts << StoragePanel::tr("its index was freed %1").arg(Counts::times(entity.generation));
    return (parts << componentNames(world, world.componentsOf(entity))).join(" · ");
}

OutlineRow costRow(const Snapshot& world, TypeId type, const StoragePanel::Speeds& speeds)
{
    const auto cellsFor = [&](const QString& title, const std::string& storage) {
        const StorageUse use = storageUse(world, type, storage);
        return QStringList{title,
                           toQt(storage),
                           countText(world.count(type)),
                           countText(use.pages),
                           countText(use.holes),
                           sizeText(use.bytes)};
    };
    OutlineRow row{cellsFor(toQt(world.schema().displayName(type)), storageNameOf(world, type))};
    row.icon = namedIcon("swatch", typeColor(world.schema(), type));
    const auto measured = speeds.find(world.schema()[type].name);
    if (measured == speeds.end())
        return row;
    std::vector<OutlineRow> others;
    for (const StorageSpeed& speed : measured->second) {
        OutlineRow& target =
            toQt(speed.storage) == row.cells[1]
                ? row
                : others.emplace_back(
                      OutlineRow{cellsFor(StoragePanel::tr("if it were"), speed.storage), OutlineRow::Tone::Muted});
        for (const double nanoseconds : {speed.loop, speed.lookUp, speed.addAndRemove})
            target.cells << StoragePanel::tr("%1 ns").arg(nanoseconds, 0, 'f', 1);
    }
    return row.withChildren(std::move(others));
}

OutlineRow archetypeRows(const SnapshotPtr& world, Definitions definitions, const std::stop_token& stop)
{
    const auto groups = freedInBackground(groupByComponents(*world, selectRows(*world, {}, definitions, stop)));
    return OutlineRow().withChildren(groups->size(), [world, groups](std::size_t position) {
        const EntityGroup& group = (*groups)[position];
        std::size_t size = sizeof(Entity);
        for (const TypeId type : group.components)
            size += world->schema()[type].type->size;
        return OutlineRow{{componentNames(*world, group.components), countText(group.entities.size()),
                           sizeText(size * group.entities.size())}}
            .withChildren(group.entities.size(), [world, groups, &group](std::size_t row) {
                return OutlineRow{.cells = {referenceText(*world, group.entities[row])}, .entity = group.entities[row]};
            });
    });
}

} // namespace

StoragePanel::StoragePanel(Session& session)
    : Panel(session), m_tabs(new QTabBar), m_caption(makeCaption("storageCaption")),
      m_columns(new BitView(session, *m_caption,
                            tr("Solid is a value, and dotted a hole that takes room. Lines part the pages."))),
      m_costs(new OutlineView(session, "storageCosts", tr("Costs"),
                              {tr("Component"), tr("Storage"), tr("Values"), tr("Pages"), tr("Holes"), tr("Memory"),
                               tr("Loop"), tr("Look-up"), tr("Add, remove")},
                              {QString(12, '0'), "Storage", "000,000", "Pages", "000,000", "000.0 KiB", "00.0 ns",
                               "Look-up", "Add, remove"})),
      m_archetypes(new OutlineView(session, "archetypes", tr("Archetypes"),
                                   {tr("Set of components"), tr("Entities"), tr("As a table")},
                                   {"", "0,000,000", "As a table"})),
      m_job(errorReporter()), m_measuring(errorReporter())
{
    setShareWhilePlaying(m_job, detailShare);
    m_measuring.setTitle(tr("Measuring the storages"));
    m_columns->setObjectName("storageColumns");
    m_columns->setAccessibleName(tr("Columns"));
    m_archetypes->setOpenDepth(0);
    auto* pages = new QStackedWidget;
    for (QWidget* page : std::initializer_list<QWidget*>{m_columns, m_costs, m_archetypes}) {
        m_tabs->addTab(page->accessibleName());
        pages->addWidget(page);
    }
    m_tabs->setDocumentMode(true);
    m_tabs->setExpanding(false);
    auto* measureButton = new QPushButton(tr("Measure"));
    measureButton->setObjectName("measureStorages");
    measureButton->setToolTip(tr("Time each component in each storage on this machine, for one entity"));
    auto* header = new QHBoxLayout;
    header->addWidget(m_tabs, 1);
    header->addWidget(measureButton);
    column().addLayout(header);
    column().addWidget(pages, 1);
    column().addWidget(m_caption);

    connect(measureButton, &QPushButton::clicked, this, &StoragePanel::measure);
    connect(m_tabs, &QTabBar::currentChanged, this, [this, pages](int tab) {
        pages->setCurrentIndex(tab);
        m_caption->setVisible(tab == columnsTab);
        requestRefresh();
    });
    connect(&session, &Session::worldOpened, this, [this] {
        m_job.cancel();
        m_measuring.cancel();
        m_speeds.clear();
    });
}

void StoragePanel::refresh()
{
    m_job.refresh([this, tab = m_tabs->currentIndex(), world = session().moment().world, speeds = m_speeds,
                   definitions = session().definitions()](const std::stop_token& stop) -> BackgroundJob::Finish {
        if (tab == columnsTab)
            return [this, picture = std::make_shared<BitRows>(columnPicture(world, stop))] {
                m_columns->showRows(picture, placeInStorage);
            };
        if (tab != costsTab)
            return [this, rows = archetypeRows(world, definitions, stop)] {
                m_archetypes->showRows(rows, tr("There are no entities."));
            };
        std::vector<OutlineRow> rows;
        for (const TypeId type : heldComponents(*world))
            rows.push_back(costRow(*world, type, speeds));
        return [this, rows] { m_costs->showRows(OutlineRow().withChildren(rows), tr("No entity has a component.")); };
    });
}

void StoragePanel::measure()
{
    m_tabs->setCurrentIndex(costsTab);
    m_measuring.restart([this, world = session().moment().world](const std::stop_token& stop) {
        Speeds speeds;
        const std::vector<TypeId> types = heldComponents(*world);
        for (const TypeId type : types) {
            BackgroundJob::reportProgress(static_cast<double>(speeds.size()) / static_cast<double>(types.size()));
            speeds[world->schema()[type].name] = measureStorages(*world, type, stop);
        }
        return [this, speeds] {
            m_speeds = speeds;
            requestRefresh();
        };
    });
}

} // namespace orrery
