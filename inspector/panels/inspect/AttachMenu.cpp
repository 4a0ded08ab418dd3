#include "inspector/panels/inspect/AttachMenu.h"

#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"
#include "inspector/widgets/Controls.h"
#include "inspector/widgets/define/TypeDialog.h"

#include <QLineEdit>

namespace orrery {

AttachMenu::AttachMenu(Session& session, QWidget* parent)
    : QMenu(parent), m_session(session), m_search(new QLineEdit),
      m_create(new QAction(namedIcon("add"), tr("New Component…"), this))
{
    setStyleSheet("QMenu { menu-scrollable: 1; }");
    m_search->setObjectName("attachSearch");
    m_search->setPlaceholderText(tr("Search"));
    m_search->setAccessibleName(tr("Search the components"));
    addAction(widgetAction(*this, m_search));
    addAction(m_create);
    addSeparator();
    connect(m_create, &QAction::triggered, this, [this] {
        TypeDialog::askForComponent(m_session, *parentWidget(),
                                    [this, entities = m_session.livingSelection()](TypeId type) {
                                        attach(m_session.moment().program(), type, entities);
                                    });
    });
    connect(this, &QMenu::aboutToShow, this, &AttachMenu::listComponents);
    connect(m_search, &QLineEdit::textChanged, this, &AttachMenu::showMatches);
    connect(m_search, &QLineEdit::returnPressed, this, [this] {
        const auto first = std::ranges::find_if(m_components, &QAction::isVisible);
        close();
        (first == m_components.end() ? m_create : *first)->trigger();
    });
}

void AttachMenu::listComponents()
{
    qDeleteAll(std::exchange(m_components, {}));
    const Snapshot& world = m_session.world();
    const SnapshotPtr program = m_session.moment().program();
    const auto entities = std::make_shared<const std::vector<Entity>>(m_session.livingSelection());
    std::map<std::pair<bool, std::string>, TypeId> byName; // Relationships come last.
    for (const TypeId type : offeredTypes(*program, Role::Component)) {
        const std::string name = program->schema().displayName(type);
        const std::optional<TypeId> shown = world.schema().find(program->schema()[type].name);
        if (!shown || !std::ranges::all_of(*entities, [&](Entity entity) { return world.hasType(entity, *shown); }))
            byName.emplace(std::pair(!relationshipIn(name).empty(), name), type);
    }
    for (const auto& [key, type] : byName) {
        m_components << addAction(namedIcon("swatch", typeColor(program->schema(), type)), plainMenuText(key.second),
                                  this,
                                  [this, program, entities, chosen = type] { attach(program, chosen, *entities); });
    }
    enableUnless(*m_create, m_session.whyNot(Ability::Restructure));
    m_search->clear();
    m_search->setFocus();
}

void AttachMenu::showMatches()
{
    for (QAction* action : std::as_const(m_components))
        action->setVisible(action->text().contains(m_search->text().trimmed(), Qt::CaseInsensitive));
}

void AttachMenu::attach(const SnapshotPtr& program, TypeId type, std::vector<Entity> entities)
{
    const Snapshot& world = m_session.world();
    const std::optional<TypeId> shown = world.schema().find(program->schema()[type].name);
    std::erase_if(entities,
                  [&](Entity entity) { return !world.isAlive(entity) || (shown && world.hasType(entity, *shown)); });
    if (entities.empty()) {
        m_session.notify(Notice::Level::Warning, tr("No selected entity is left to attach it to."));
        return;
    }
    const Entity last = entities.back();
    entities.pop_back();
    m_session.applyWithTypesOf(program, edit::Attach{last, type, std::move(entities)});
}

} // namespace orrery
