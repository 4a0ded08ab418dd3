#include "ecs/reflect/References.h"

#include <algorithm>

namespace orrery {

namespace {

void visitReferences(const Ref& value, FieldPath& path, const std::function<void(const FieldPath&, Entity)>& visit)
{
    if (value.type->kind == Kind::Entity) {
        visit(path, *static_cast<const Entity*>(value.data));
    } else if (holdsReferences(*value.type)) {
        for (std::size_t i = 0; i < value.childCount(); ++i) {
            path.push_back(value.childName(i));
            visitReferences(value.child(i), path, visit);
            path.pop_back();
        }
    }
}

} // namespace

bool holdsReferences(const Type& type)
{
    return type.kind == Kind::Entity || (type.isSequence() && holdsReferences(*type.element)) ||
           std::ranges::any_of(type.fields, [](const Field& field) { return holdsReferences(*field.type); });
}

void forEachReference(const Ref& value, const std::function<void(const FieldPath&, Entity)>& visit)
{
    if (FieldPath path; value)
        visitReferences(value, path, visit);
}

std::vector<Entity> referencesIn(const Ref& value)
{
    std::vector<Entity> found;
    forEachReference(value, [&found](const FieldPath&, Entity entity) { found.push_back(entity); });
    return found;
}

} // namespace orrery
