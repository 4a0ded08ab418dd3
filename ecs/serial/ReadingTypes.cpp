// The part of Reading that declares lists of types.

#include "ecs/base/Text.h"
#include "ecs/runtime/Registry.h"
#include "ecs/serial/Reading.h"
#include "ecs/world/detail/TypeDeclarations.h"

#include <algorithm>

namespace orrery {

namespace {

using detail::Declaration;

/// The declared type, with the fields of its bases that it does not list itself in front.
TypePtr withInheritedFields(const Declaration& own, const std::vector<Declaration>& all, const Schema& schema)
{
    TypePtr type = own.info.type;
    const Declaration* below = &own;
    for (std::size_t depth = 0; below && below->base && type->kind == Kind::Struct; ++depth) {
        if (depth > all.size())
            throw Error("a type cannot be its own ancestor");
        const auto declared =
            std::ranges::find(all, *below->base, [](const Declaration& one) { return one.info.name; });
        const std::optional<TypeId> builtIn = schema.find(*below->base, own.info.role);
        if (declared == all.end() && !builtIn)
            break;
        below = declared == all.end() ? nullptr : &*declared;
        const Type& base = below ? *below->info.type : *schema[builtIn.value_or(TypeId())].type;
        if (std::ranges::all_of(base.fields,
                                [&type](const Field& field) { return type->field(field.name) != nullptr; }))
            continue;
        // Those that it repeats, to change their defaults, keep the base's order.
        std::vector<Field> fields;
        fields.reserve(base.fields.size() + type->fields.size());
        for (const Field& field : base.fields)
            fields.push_back(type->field(field.name) ? *type->field(field.name) : field);
        std::ranges::copy_if(type->fields, std::back_inserter(fields),
                             [&base](const Field& field) { return !base.field(field.name); });
        type = structType(std::move(fields));
    }
    return type;
}

} // namespace

void Reading::declareAll(ObjectReader& file, std::string_view key, Role role)
{
    const detail::DeclarationHooks forTypes{[&](std::size_t bytes) { spend(bytes); },
                                            [&](const std::string& message) { warn(message); },
                                            std::bind_front(&Reading::keep, this)};
    std::vector<Declaration> all;
    std::vector<std::size_t> positions; // One that cannot be read may be left out.
    std::size_t position = 0;
    file.eachElement(key, [&](Value declaration) {
        ++position;
        all.push_back(detail::readTypeDeclaration(std::move(declaration), role, forTypes));
        positions.push_back(position - 1);
    });
    const auto forEach = [&](const std::function<void(std::size_t)>& work) {
        for (std::size_t i = 0; i < all.size(); ++i)
            underPath(key, [&] { underPath(std::to_string(positions[i]), [&] { work(i); }); });
    };
    std::vector<TypeId> types;
    forEach([&](std::size_t i) {
        TypeInfo info = all[i].info;
        info.type = underPath("base", [&] { return withInheritedFields(all[i], all, m_registry.schema()); });
        types.push_back(declare(std::move(info)));
    });
    forEach([&](std::size_t i) {
        if (const std::optional<std::string>& name = all[i].base) {
            underPath("base", [&] {
                const std::optional<TypeId> exact = m_registry.schema().find(*name, role);
                if (!exact) {
                    std::vector<std::string> names;
                    for (const TypeId type : m_registry.schema().withRole(role))
                        names.push_back(m_registry.schema()[type].name);
                    throw Error("no " + roleName(role) + " is declared as " + detail::inQuotes(*name) +
                                detail::suggestion(*name, names));
                }
                m_registry.setBase(types[i], *exact);
            });
        }
    });
}

} // namespace orrery
