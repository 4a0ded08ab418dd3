#include "inspector/widgets/ValueRoles.h"

#include "ecs/history/NonFinite.h"
#include "inspector/sdk/ValueText.h"
#include "inspector/widgets/Appearance.h"

#include <QGuiApplication>
#include <QPalette>

namespace orrery {
namespace {

QVariant referenceColor(const WorldView& world, Entity entity)
{
    if (world.isAlive(entity))
        return QGuiApplication::palette().color(QPalette::Link);
    return entity.index == 0 ? mutedColor() : warningColor();
}

} // namespace

QVariant valueRole(const WorldView& world, const Ref& value, int role)
{
    if (!value)
        return {};
    switch (role) {
    case Qt::DisplayRole:
        return valueSummary(world, value);
    case Qt::DecorationRole:
        return holdsNonFinite(value) ? namedIcon("warning", errorColor()) : QVariant();
    case Qt::ForegroundRole:
        if (value.type->kind == Kind::Entity)
            return referenceColor(world, *static_cast<const Entity*>(value.data));
        return holdsNonFinite(value) ? errorColor() : QVariant();
    default:
        return {};
    }
}

} // namespace orrery
