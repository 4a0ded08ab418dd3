#include "inspector/panels/query/TermComposer.h"

#include "inspector/panels/query/Chips.h"
#include "inspector/panels/query/FlowLayout.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QBoxLayout>
#include <QFrame>
#include <QMenu>
#include <QToolButton>

namespace orrery {
namespace {

QColor modifierColor(TermSyntax::Op modifier)
{
    constexpr std::array<std::size_t, 5> colors = {10, 7, 0, 2, 4};
    return categoryColor(colors[static_cast<std::size_t>(modifier) - static_cast<std::size_t>(TermSyntax::Op::Maybe)]);
}

bool mentions(const std::vector<TermSyntax>& terms, const TermSyntax& component)
{
    return std::ranges::any_of(terms, [&](const TermSyntax& term) {
        return term.name == component.name || mentions(term.operands, component);
    });
}

void collectVariables(const std::vector<TermSyntax>& terms, std::vector<EntitySyntax>& variables)
{
    for (const TermSyntax& term : terms) {
        if (term.target.kind == EntitySyntax::Kind::Variable && !term.target.isMatch() &&
            std::ranges::count(variables, term.target.name, &EntitySyntax::name) == 0)
            variables.push_back({EntitySyntax::Kind::Variable, term.target.name});
        collectVariables(term.operands, variables);
    }
}

} // namespace

TermComposer::TermComposer(std::vector<TermSyntax>& terms, const Schema& schema,
                           std::function<std::string()> selectedEntity)
    : m_terms(terms), m_selectedEntity(std::move(selectedEntity))
{
    for (const TypeId type : schema.withRole(Role::Component))
        m_colors[toText(m_components.emplace_back(TermSyntax::component(schema.displayName(type))))] =
            typeColor(schema, type);
    std::ranges::sort(m_components, {}, [](const TermSyntax& term) { return std::tie(term.op, term.name); });

    auto* flow = new FlowLayout;
    flow->setContentsMargins(0, 0, 0, 0);
    setLayout(flow);
    for (TermSyntax& term : terms)
        flow->addWidget(widgetFor({&term, nullptr}));
    flow->addWidget(
        makeAddChip("addTerm", tr("Term"), tr("Add a term"), [this](QMenu& menu) { fillAddMenu(menu, m_terms); }));
}

QWidget* TermComposer::widgetFor(Place place)
{
    TermSyntax& term = *place.term;
    const auto fill = [this, place](QMenu& menu) { fillTermMenu(menu, place); };
    if (!term.isModifier()) {
        QToolButton* chip = makeChip("term", plainMenuText(toText(term)), fill);
        if (const auto color = m_colors.find(toText(TermSyntax{term.op, term.name})); color != m_colors.end()) {
            chip->setIcon(namedIcon("swatch", color->second));
            chip->setIconSize(QSize(12, 12) * presentationScale());
            chip->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
        return chip;
    }
    QToolButton* keyword = makeChip("term", toQt(toText(term.op)), fill);
    keyword->setAutoRaise(true);
    auto* row = new QHBoxLayout;
    row->addWidget(keyword);
    for (TermSyntax& operand : term.operands)
        row->addWidget(widgetFor({&operand, &term}));
    if (term.takesManyOperands())
        row->addWidget(makeAddChip("addOperand", {}, tr("Add an operand"),
                                   [this, &term](QMenu& menu) { fillAddMenu(menu, term.operands); }));
    return makeGroupFrame(row, modifierColor(term.op));
}

void TermComposer::fillAddMenu(QMenu& menu, std::vector<TermSyntax>& terms)
{
    for (const TermSyntax::Op modifier : termModifiers) {
        addComponentChoices(*menu.addMenu(toQt(toText(modifier))), [this, &terms, modifier](TermSyntax component) {
            wrap(terms.emplace_back(std::move(component)), modifier);
        });
    }
    menu.addSeparator();
    addComponentChoices(menu, [&terms](TermSyntax component) { terms.push_back(std::move(component)); });
}

void TermComposer::fillTermMenu(QMenu& menu, Place place)
{
    TermSyntax& term = *place.term;
    QMenu* wrappers = menu.addMenu(tr("Wrap In"));
    for (const TermSyntax::Op modifier : termModifiers)
        addChange(*wrappers, toQt(toText(modifier)), [this, &term, modifier] { wrap(term, modifier); });
    if (term.isModifier() && !term.takesManyOperands())
        addChange(menu, tr("Unwrap"), [&term] { term = TermSyntax(term.operands.front()); });
    addChange(menu, tr("Remove"), [this, place] { remove(place); });
    menu.addSeparator();
    if (!term.isModifier()) {
        if (term.namesType())
            addSourceChoices(*menu.addMenu(tr("Held By")), term);
        if (term.op == TermSyntax::Op::Relationship)
            addTargetChoices(*menu.addMenu(tr("Target")), term);
        menu.addSeparator();
        addComponentChoices(menu, [&term](TermSyntax component) {
            component.source = term.namesType() ? term.source : SourceSyntax();
            term = std::move(component);
        });
        return;
    }
    for (const TermSyntax::Op modifier : termModifiers) {
        if (modifier != term.op && TermSyntax{modifier}.takesManyOperands() == term.takesManyOperands())
            addChange(menu, toQt(toText(modifier)), [&term, modifier] { term.op = modifier; });
    }
}

void TermComposer::addComponentChoices(QMenu& menu, const std::function<void(TermSyntax)>& choose)
{
    for (const TermSyntax& component : m_components)
        addChange(menu, plainMenuText(toText(component)), [choose, &component] { choose(component); });
}

void TermComposer::addSourceChoices(QMenu& menu, TermSyntax& term)
{
    std::vector<std::pair<QString, SourceSyntax>> choices{
        {tr("The entity, as its engine decides"), {}},
        {tr("The entity itself"), {.self = true}},
        {tr("An ancestor"), {.up = true}},
        {tr("The entity or an ancestor"), {.self = true, .up = true}},
        {tr("An ancestor, parents first"), {.up = true, .cascade = true}}};
    for (const TermSyntax& component : m_components) {
        if (component.op == TermSyntax::Op::Relationship)
            choices.push_back(
                {tr("An ancestor by %1").arg(plainMenuText(component.name)), {.up = true, .along = component.name}});
    }
    for (const EntitySyntax& entity : entityChoices())
        choices.push_back(
            {entity.kind == EntitySyntax::Kind::Variable ? tr("A target") : tr("The selected entity"), {entity}});
    for (const auto& [title, source] : choices) {
        addChange(menu, title + '\t' + plainMenuText(toText(source)),
                  [&term, chosen = source] { term.source = chosen; });
        menu.actions().back()->setCheckable(true);
        menu.actions().back()->setChecked(toText(source) == toText(term.source));
    }
}

void TermComposer::addTargetChoices(QMenu& menu, TermSyntax& term)
{
    std::vector<EntitySyntax> targets = entityChoices();
    EntitySyntax fresh{EntitySyntax::Kind::Variable, "target"};
    for (int number = 2; std::ranges::count(targets, fresh.name, &EntitySyntax::name) != 0; ++number)
        fresh.name = "target" + std::to_string(number);
    targets.insert(targets.begin(), {EntitySyntax(), fresh});
    for (const EntitySyntax& target : targets)
        addChange(menu, plainMenuText(toText(target)), [&term, target] { term.target = target; });
}

std::vector<EntitySyntax> TermComposer::entityChoices() const
{
    std::vector<EntitySyntax> choices;
    collectVariables(m_terms, choices);
    if (std::string selected = m_selectedEntity(); !selected.empty())
        choices.push_back({EntitySyntax::Kind::Named, std::move(selected)});
    return choices;
}

void TermComposer::wrap(TermSyntax& term, TermSyntax::Op modifier) const
{
    TermSyntax wrapped = TermSyntax::modifier(modifier, {term});
    if (wrapped.takesManyOperands()) {
        // It needs two operands to be valid, so it starts with one that the user can then change.
        const auto unused = std::ranges::find_if(
            m_components, [this](const TermSyntax& component) { return !mentions(m_terms, component); });
        wrapped.operands.push_back(unused == m_components.end() ? term : *unused);
    }
    term = std::move(wrapped);
}

void TermComposer::remove(Place place)
{
    std::vector<TermSyntax>& siblings = place.owner ? place.owner->operands : m_terms;
    siblings.erase(siblings.begin() + (place.term - siblings.data()));
    // A modifier that is left with too few operands goes too.
    const auto prune = [](const auto& self, std::vector<TermSyntax>& terms) -> void {
        for (TermSyntax& term : terms) {
            self(self, term.operands);
            if (term.takesManyOperands() && term.operands.size() == 1)
                term = TermSyntax(term.operands.front());
        }
        std::erase_if(terms, [](const TermSyntax& term) { return term.isModifier() && term.operands.empty(); });
    };
    prune(prune, m_terms);
}

} // namespace orrery
