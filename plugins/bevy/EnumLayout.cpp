#include "plugins/bevy/EnumLayout.h"

#include "ecs/base/Text.h"
#include "ecs/reflect/Variants.h"
#include "plugins/bevy/Ron.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

/// One field of the struct, and the variants that use it.
struct Slot {
    std::string writtenName;
    TypePtr type;
    bool hasReferences = false;
    bool isUniform = true;
    std::vector<std::string> variants = {};
    std::vector<Kind> kinds = {}; ///< Of each variant's value.
};

/// Unlike an `any`, which merely could hold one.
bool hasEntityField(const Type& type)
{
    return type.kind == Kind::Entity || (type.isSequence() && hasEntityField(*type.element)) ||
           std::ranges::any_of(type.fields, [](const Field& field) { return hasEntityField(*field.type); });
}

/// References need a field of their very type, to be followed and checked. The other values of one name share a field.
void assignSlot(std::vector<Slot>& slots, const std::string& variant, const Field& field)
{
    const bool hasReferences = hasEntityField(*field.type);
    auto slot = std::ranges::find_if(slots, [&](const Slot& one) {
        return one.writtenName == field.name && one.hasReferences == hasReferences &&
               (!hasReferences || sameShape(*one.type, *field.type));
    });
    if (slot == slots.end())
        slot = slots.insert(slot, {field.name, field.type, hasReferences});
    slot->isUniform = slot->isUniform && sameShape(*slot->type, *field.type);
    slot->variants.push_back(variant);
    slot->kinds.push_back(field.type->isReal() ? Kind::F64 : field.type->kind); // The width is only a guess.
}

/// An `Option` has both its variants, whichever a file happens to use.
void completeOption(std::vector<Variant>& variants)
{
    if (variants.size() != 1)
        return;
    if (variants.front().name == "None")
        variants.push_back({"Some", structType({{"0", primitiveType(Kind::Any)}})});
    else if (variants.front().name == "Some")
        variants.insert(variants.begin(), {"None", structType({})});
}

Field fieldFor(const Slot& slot, const std::vector<Slot>& slots, std::size_t variantCount)
{
    // What a variant lacks must be null, and not a zero that conditions would match.
    const bool keepsType = slot.hasReferences || (slot.isUniform && slot.variants.size() == variantCount);
    const bool sharesName = slot.hasReferences && std::ranges::count(slots, slot.writtenName, &Slot::writtenName) > 1;
    Field field{sharesName ? slot.variants.front() + '_' + slot.writtenName : slot.writtenName,
                keepsType ? slot.type : primitiveType(Kind::Any)};
    field.provenance.variants = slot.variants;
    field.provenance.writtenName = slot.writtenName;
    for (std::size_t i = 0; !keepsType && i < slot.variants.size(); ++i)
        field.provenance.kinds.emplace_back(slot.variants[i], slot.kinds[i]);
    return field;
}

} // namespace

std::string_view variantOf(const Node& value)
{
    if (value.form == Node::Form::Word)
        return value.text;
    const bool isNamed = value.form == Node::Form::Object && value.count != 0 && value.begin()->key == Node::wordKey &&
                         value.begin()->form == Node::Form::Text;
    return isNamed ? value.begin()->text : std::string_view();
}

TypePtr enumLayout(std::vector<Variant> variants)
{
    completeOption(variants);
    std::vector<Constant> constants;
    std::vector<Slot> slots;
    std::vector<std::string> bracketed;
    for (const auto& [name, carried] : variants) {
        if (carried->kind != Kind::Struct)
            return primitiveType(Kind::Any);
        constants.push_back({name, std::ssize(constants)});
        for (const Field& field : carried->fields) {
            if (field.name == emptyBracketsKey)
                bracketed.emplace_back(name);
            else
                assignSlot(slots, name, field);
        }
    }
    if (slots.empty() && bracketed.empty())
        return nullptr;
    std::vector<Field> fields{{std::string(Node::wordKey), enumType(std::move(constants))}};
    fields.front().provenance.bracketed = std::move(bracketed);
    // Each tuple's parts must stay in their order.
    std::ranges::stable_sort(slots, {}, [](const Slot& slot) {
        return detail::parseExactly<std::size_t>(slot.writtenName).value_or(std::numeric_limits<std::size_t>::max());
    });
    for (const Slot& slot : slots)
        fields.push_back(fieldFor(slot, slots, variants.size()));
    return structType(std::move(fields));
}

void addVariant(const Type& layout, const Node& value, Tree& out, void (*addPart)(const Type&, const Node&, Tree&))
{
    const std::string_view variant = variantOf(value);
    out.open(Node::Form::Object);
    for (const Field& field : layout.fields) {
        out.setKey(field.name);
        if (&field == layout.fields.data()) {
            out.add(Node::Form::Word, 0, variant);
        } else if (const Node* part = isCarriedBy(field, variant) ? value.find(writtenName(field)) : nullptr) {
            addPart(*field.type, *part, out);
        } else if (field.type->kind == Kind::Struct || field.type->isSequence()) {
            out.open(field.type->isSequence() ? Node::Form::List : Node::Form::Object);
            out.close();
        } else {
            out.add(Node::Form::Null);
        }
    }
    out.close();
}

bool hasEmptyBrackets(const Type& layout, const std::string& variant)
{
    return std::ranges::count(layout.fields.front().provenance.bracketed, variant) != 0;
}

} // namespace bevy
