#include "inspector/panels/changes/DiffOutline.h"

#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QCoreApplication>

namespace orrery {
namespace {

class DiffRows {
    Q_DECLARE_TR_FUNCTIONS(DiffRows)

public:
    DiffRows(std::shared_ptr<const MomentDiff> source, bool isStep, SelectableSides selects)
        : m_source(std::move(source)), m_isStep(isStep), m_selects(std::move(selects))
    {
    }

    void addEntities(std::vector<OutlineRow>& rows, const QString& title, bool added) const
    {
        const std::vector<Entity>& entities = added ? kept().added() : kept().removed();
        if (!entities.empty()) {
            rows.push_back(OutlineRow::heading(title, entities.size())
                               .withChildren(entities.size(), [*this, &entities, added](std::size_t i) {
                                   return entityRow(entities[i], added ? diff().after() : diff().before());
                               }));
        }
    }

    [[nodiscard]] OutlineRow entryRows(const QString& title, std::span<const Diff::Entry> entries) const
    {
        return OutlineRow::heading(title, entries.size()).withChildren(entries.size(), [*this, entries](std::size_t i) {
            return entryRow(entries[i]);
        });
    }

private:
    [[nodiscard]] const FilteredDiff& kept() const { return m_source->diff; }
    [[nodiscard]] const Diff& diff() const { return kept().whole(); }

    static QString sideText(const WorldView& world, const Ref& value)
    {
        if (!value)
            return "–";
        return value.type->isTag() ? tr("present") : valueSummary(world, value);
    }

    /// Empty where it is plainly the step's own system, at no known place.
    [[nodiscard]] QString authorText(const Subject& subject) const
    {
        const Author author = m_isStep ? authorBetween(*m_source->before, *m_source->after, subject) : Author();
        QStringList parts;
        if (author.queued)
            parts << tr("by %1").arg(author.system.empty() ? tr("the user") : toQt(author.system));
        if (!author.cascadeFrom.isNull())
            parts << tr("with %1").arg(toQt(entityLabel(diff().before(), author.cascadeFrom)));
        if (!author.place.empty())
            parts << tr("at %1").arg(toQt(printable(author.place)));
        return parts.join(", ");
    }

    [[nodiscard]] OutlineRow entityRow(Entity entity, const FrozenView& world) const
    {
        const bool isNew = &world == &diff().after();
        const bool isSelectable = isNew ? m_selects.after : m_selects.before;
        const QString author = authorText({entity, {intrinsic::alive, {}}});
        OutlineRow row{.cells = {referenceText(world, entity) + (author.isEmpty() ? "" : ", " + author)},
                       .entity = isSelectable ? entity : Entity(),
                       .onClick = m_selects.onClick};
        return row.withChildrenOf(kept().chosenComponents(entity, isNew), [*this, &world, entity, isNew](TypeId type) {
            const QString value = sideText(world, world.valueOf(entity, type));
            return OutlineRow{{toQt(world.schema().displayName(type)), isNew ? "–" : value, isNew ? value : "–"}};
        });
    }

    [[nodiscard]] OutlineRow fieldRow(const Diff::Entry& entry, const FieldChange& change) const
    {
        const Entity onOldSide = m_selects.before ? entry.entityBefore : Entity();
        OutlineRow row{.cells = {toQt(diff().fieldName(entry, change.path)), sideText(diff().before(), change.before),
                                 sideText(diff().after(), change.after)},
                       .entity = m_selects.after ? entry.entity : onOldSide,
                       .onClick = m_selects.onClick};
        if (const std::optional<TypeId> type = m_selects.after ? entry.type : entry.typeBefore;
            type && m_selects.blame) {
            row.actions.emplace_back(
                tr("Blame"),
                [blame = m_selects.blame, subject = Subject{row.entity, {*type, change.path}}] { blame(subject); });
        }
        return row;
    }

    [[nodiscard]] OutlineRow entryRow(const Diff::Entry& entry) const
    {
        std::vector<FieldChange> fields = kept().fieldsOf(entry);
        const bool isOne = fields.size() == 1;
        const auto whole = [](const FrozenView& world, std::optional<TypeId> type, Entity entity) {
            return type ? Ref{world.schema()[*type].type.get(), world.valueAt(*type, entity.index)} : Ref();
        };
        OutlineRow row =
            fieldRow(entry, isOne ? fields.front()
                                  : FieldChange{{},
                                                whole(diff().before(), entry.typeBefore, entry.entityBefore),
                                                whole(diff().after(), entry.type, entry.entity)});
        if (!entry.entity.isNull())
            row.cells.front().prepend(toQt(entityLabel(diff().after(), entry.entity)) + "  ");
        const TypeId type = entry.type.value_or(entry.typeBefore.value_or(TypeId()));
        const auto suffixOf = [*this, &entry, type](const FieldChange& change) {
            const QString author = authorText({entry.entity, {type, change.path}});
            return author.isEmpty() ? author : ", " + author;
        };
        const bool hasOneAuthor = std::ranges::adjacent_find(fields, std::not_equal_to(), suffixOf) == fields.end();
        if (hasOneAuthor)
            row.cells.front() += suffixOf(fields.empty() ? FieldChange() : fields.front());
        if (!isOne) {
            row.withChildrenOf(std::move(fields), [*this, &entry, suffixOf, hasOneAuthor](const FieldChange& change) {
                OutlineRow child = fieldRow(entry, change);
                child.cells.front() += hasOneAuthor ? QString() : suffixOf(change);
                return child;
            });
        }
        return row;
    }

    std::shared_ptr<const MomentDiff> m_source;
    bool m_isStep;
    SelectableSides m_selects;
};

Diff orderedDiff(const RecordedMoment& before, const RecordedMoment& after, const MomentDiff::Question& question,
                 const std::stop_token& stop)
{
    Diff diff(before, after, question.rules, stop);
    if (question.order == MomentDiff::Order::ByEntity)
        diff.sortByEntity();
    return diff;
}

} // namespace

MomentDiff::MomentDiff(MomentPtr from, MomentPtr to, const Question& question, const std::stop_token& stop)
    : before(std::move(from)), after(std::move(to)),
      diff(orderedDiff(*before, *after, question, stop), question.filter,
           {question.pasts.before.from(before->frame()), question.pasts.after.from(after->frame())}, stop),
      hiddenCount(diff.countHidden(Definitions::Shown, stop))
{
}

MomentDiff::MomentDiff(DiffAtPlace made, const std::stop_token& stop)
    : before(made.moments[0]), after(made.moments[1]), diff(std::move(made.diff)),
      hiddenCount(diff.countHidden(Definitions::Shown, stop))
{
}

std::vector<OutlineRow> stepRows(const std::shared_ptr<const MomentDiff>& step)
{
    const DiffRows maker(step, true, {true, true});
    std::vector<OutlineRow> rows;
    maker.addEntities(rows, DiffRows::tr("Spawned"), true);
    maker.addEntities(rows, DiffRows::tr("Destroyed"), false);
    for (std::span rest(step->diff.changed()); !rest.empty();) {
        const auto end = std::ranges::partition_point(rest, [first = rest.front()](const Diff::Entry& entry) {
            return entry.type == first.type && entry.typeBefore == first.typeBefore;
        });
        rows.push_back(maker.entryRows(toQt(step->diff.whole().fieldName(rest.front())), {rest.begin(), end}));
        if (const std::optional<TypeId> type = rest.front().type)
            rows.back().icon = namedIcon("swatch", typeColor(step->diff.after().schema(), *type));
        rest = {end, rest.end()};
    }
    return rows;
}

std::vector<OutlineRow> differenceRows(const std::shared_ptr<const MomentDiff>& difference, SelectableSides selects)
{
    const DiffRows maker(difference, false, std::move(selects));
    std::vector<OutlineRow> rows;
    maker.addEntities(rows, DiffRows::tr("Added"), true);
    maker.addEntities(rows, DiffRows::tr("Removed"), false);
    if (!difference->diff.changed().empty())
        rows.push_back(maker.entryRows(DiffRows::tr("Changed"), difference->diff.changed()));
    return rows;
}

} // namespace orrery
