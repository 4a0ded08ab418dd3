#include "ecs/record/detail/NestedIds.h"

#include "ecs/reflect/Box.h"

#include <cstring>

namespace orrery::detail {

TypePtr NestedIds::recordedType(const TypePtr& type) const
{
    if (type == idType)
        return primitiveType(Kind::Entity);
    if (type->isSequence()) {
        const TypePtr element = recordedType(type->element);
        if (element == type->element)
            return type;
        return type->kind == Kind::List ? listType(element) : arrayType(element, type->count);
    }
    std::vector<Field> fields;
    bool holdsIds = false;
    for (const Field& field : type->fields) {
        fields.push_back({field.name, recordedType(field.type)});
        holdsIds = holdsIds || fields.back().type != field.type;
    }
    return holdsIds ? structType(std::move(fields)) : type;
}

void NestedIds::convert(const Ref& source, const Type& recorded, void* target) const
{
    if (source.type == idType.get()) {
        *static_cast<Entity*>(target) = read(source.data);
    } else if (source.type == &recorded && recorded.trivial) {
        std::memcpy(target, source.data, recorded.size);
    } else if (source.type == &recorded) {
        Box copy = Box::copyOf(TypePtr(TypePtr(), &recorded), source.data); // Borrows the type.
        destroyValues(recorded, target);
        moveValue(recorded, target, copy.data());
    } else if (recorded.isSequence()) {
        const std::size_t count = source.childCount();
        void* elements = recorded.kind == Kind::List ? recorded.list->reset(recorded, target, count) : target;
        for (std::size_t i = 0; i < count; ++i)
            convert(source.child(i), *recorded.element, offsetBy(elements, i * recorded.element->size));
    } else {
        for (std::size_t i = 0; i < recorded.fields.size(); ++i)
            convert(source.child(i), *recorded.fields[i].type, offsetBy(target, recorded.fields[i].offset));
    }
}

} // namespace orrery::detail
