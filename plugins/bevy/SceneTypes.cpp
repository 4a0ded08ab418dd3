#include "plugins/bevy/SceneTypes.h"

#include "ecs/reflect/Variants.h"
#include "plugins/bevy/EnumLayout.h"
#include "plugins/bevy/KnownTypes.h"

#include <algorithm>

namespace bevy {

using namespace orrery;

namespace {

/// Separates the steps in the name of what a variant carries. It is not UTF-8, so no type's path has it.
constexpr char stepMark = '\xFF';
constexpr std::string_view axisNames = "xyzw";

/// `allAre` for a type whose numbers are known to be entities.
void markReferences(Shape& shape, bool allAre, const SceneTypes::Rules& rules)
{
    if (Shape* index = shape.field("index");
        index && shape.field("generation") && (allAre || rules.referencesHaveAShape)) {
        index->declared = primitiveType(Kind::Entity);
        return;
    }
    if (allAre && shape.isOnly(Node::Form::Integer, Node::Form::Unsigned, Node::Form::Real, Node::Form::Text))
        shape.declared = primitiveType(Kind::Entity);
    if (allAre && shape.element && shape.element->isEmpty())
        shape.element->declared = primitiveType(Kind::Entity);
    for (auto& [name, field] : shape.fields)
        markReferences(field, allAre, rules);
    if (shape.element)
        markReferences(*shape.element, allAre, rules);
}

/// A position in a tuple says nothing, so such a part goes by the name of what it is in.
std::string_view nameOfPart(std::string_view step, std::string_view whole)
{
    return step.find_first_not_of("0123456789") == std::string_view::npos ? whole : step;
}

void nameParts(const Shape& shape, std::string_view name, std::map<const Shape*, std::string_view>& names)
{
    names[&shape] = name;
    for (const auto& [step, part] : shape.fields)
        nameParts(part, nameOfPart(step, name), names);
    if (shape.element)
        nameParts(*shape.element, name, names);
}

bool namesVector(std::string_view field)
{
    constexpr std::array<std::string_view, 6> names = {"translation", "rotation", "scale",
                                                       "position",    "velocity", "direction"};
    return std::ranges::count(names, field) != 0;
}

/// Null unless there are as many parts as a vector or a quaternion has.
TypePtr vectorOf(std::vector<Field> parts)
{
    if (parts.size() < 2 || parts.size() > axisNames.size())
        return nullptr;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i].name = axisNames.substr(i, 1);
        parts[i].provenance.writtenName = std::to_string(i);
    }
    return structType(std::move(parts));
}

/// JSON writes an `Option<Entity>` as the id or null.
bool isOptionalReference(const Shape& shape, std::string_view name, const SceneTypes::Rules& rules)
{
    return shape.has(Node::Form::Null) && shape.isOnly(Node::Form::Null, Node::Form::Integer, Node::Form::Unsigned) &&
           shape.lowest == 0 && rules.isReference(shape, name);
}

void addLaidOut(const Type& type, const Node& value, Tree& out)
{
    if (type.kind == Kind::Struct && !variantOf(value).empty()) {
        addVariant(type, value, out, addLaidOut);
    } else if (value.form < Node::Form::List) {
        out.add(value.form, value.bits, value.text);
    } else {
        const bool isStruct = type.kind == Kind::Struct;
        out.open(isStruct ? Node::Form::Object : value.form);
        std::size_t position = 0;
        for (const Node& part : value) {
            const Field* field = type.field(part.key);
            if (!field && position < type.fields.size())
                field = &type.fields[position];
            ++position;
            const Type& element = type.isSequence() ? *type.element : *primitiveType(Kind::Any);
            out.setKey(field ? field->name : part.key);
            addLaidOut(field ? *field->type : element, part, out);
        }
        out.close();
    }
}

} // namespace

struct SceneTypes::Place {
    const Rules* rules = nullptr;
    bool allAreReferences = false;
    std::string path;
    std::string name;                      ///< Of the nearest field that has one, or else of the type.
    std::optional<std::string> field = {}; ///< Empty for a whole component, and for all that a variant carries.

    [[nodiscard]] Place inner(const std::string& step) const
    {
        return {rules, allAreReferences, path + stepMark + step, std::string(nameOfPart(step, name)), step};
    }
};

void SceneTypes::observe(Role role, std::string_view type, const Node& value)
{
    Importer::Usage& usage = m_importer.usage(type, role);
    if (std::ranges::all_of(std::span(&value, value.span), [](const Node& part) { return variantOf(part).empty(); })) {
        m_importer.observe(usage, value);
        return;
    }
    m_role = role;
    m_path = type;
    if (m_trees.empty())
        m_trees.emplace_back();
    m_trees.front().clear();
    copyWithBareVariants(value, 0);
    m_importer.observe(usage, m_trees.front().root());
}

void SceneTypes::copyWithBareVariants(const Node& value, std::size_t level)
{
    const std::string_view variant = variantOf(value);
    if (variant.empty() && value.form < Node::Form::List) {
        m_trees[level].add(value.form, value.bits, value.text).declared = value.declared;
    } else if (variant.empty()) {
        copyParts(value, level, false);
    } else {
        m_trees[level].add(Node::Form::Word, 0, variant);
        if (m_trees.size() == level + 1)
            m_trees.emplace_back();
        m_trees[level + 1].clear();
        const std::size_t length = m_path.size();
        m_path.append(2, stepMark).append(variant);
        copyParts(value, level + 1, true);
        m_importer.observe(m_importer.usage(m_path, m_role), m_trees[level + 1].root());
        m_path.resize(length);
    }
}

void SceneTypes::copyParts(const Node& value, std::size_t level, bool isVariant)
{
    const std::size_t length = m_path.size();
    m_trees[level].open(isVariant ? Node::Form::Object : value.form);
    for (const Node& part : value) {
        if (isVariant && &part == &*value.begin())
            continue;
        m_path.append(1, stepMark).append(part.key);
        m_trees[level].setKey(part.key);
        copyWithBareVariants(part, level);
        m_path.resize(length);
    }
    m_trees[level].close();
}

std::vector<std::string> SceneTypes::paths() const
{
    std::vector<std::string> found;
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const auto& [name, usage] : m_importer.usages(role)) {
            if (name.find(stepMark) == std::string::npos)
                found.push_back(name);
        }
    }
    return found;
}

void SceneTypes::declareAll(const Rules& rules)
{
    for (const Role role : {Role::Component, Role::Resource}) {
        m_role = role;
        for (const auto& [name, usage] : m_importer.usages(role)) {
            if (name.find(stepMark) != std::string::npos)
                continue;
            const Meaning meaning = role == Role::Component ? meaningOfType(name) : Meaning::None;
            const Place place{&rules, meaning == Meaning::Parent || meaning == Meaning::Children, name,
                              shortName(name)};
            TypeGuess guess = plainGuess(usage->shape, place);
            const TypePtr plain = std::exchange(guess.type, refined(guess.type, &usage->shape, place));
            if (guess.declared)
                guess.declared = refined(guess.declared, &usage->shape, place);
            m_importer.declare(name, role, *usage, guess, meaning);
            if (guess.type != plain)
                m_refined[usage->type] = guess.type;
        }
    }
}

TypeGuess SceneTypes::plainGuess(Shape& shape, const Place& place)
{
    markReferences(shape, place.allAreReferences, *place.rules);
    std::map<const Shape*, std::string_view> names;
    nameParts(shape, place.name, names);
    return guessType(shape, {{.quoting = NumberStyle::Quoting::Never},
                             [&](const Shape& part) { return place.rules->isReference(part, names[&part]); }});
}

/// The very type that was given, if nothing in it changes. The shape is null for a part that only another file has.
TypePtr SceneTypes::refined(const TypePtr& type, Shape* shape, const Place& place)
{
    try {
        if (type->kind == Kind::Struct)
            return refinedStruct(type, shape, place);
        if (type->kind == Kind::Enum)
            return refinedEnum(type, place);
        if (type->kind == Kind::Any && shape && isOptionalReference(*shape, place.name, *place.rules))
            return primitiveType(Kind::Entity);
        if (type->kind != Kind::List)
            return type;
        // JSON has no tuples, so only its name tells a vector from a short list.
        if (place.rules->tuplesAreLists && namesVector(place.field.value_or("")) && type->element->isNumber() &&
            shape && shape->shortest == shape->longest && shape->longest <= axisNames.size()) {
            if (TypePtr vector = vectorOf(std::vector(shape->longest, Field{"", type->element})))
                return vector;
        }
        const TypePtr element = refined(type->element, shape ? shape->element.get() : nullptr, place.inner(""));
        return element == type->element ? type : listType(element);
    } catch (const PlacedError&) {
        throw;
    } catch (const Error&) {
        // Too large for a struct, so it is held as it comes.
        return primitiveType(Kind::Any);
    }
}

TypePtr SceneTypes::refinedStruct(const TypePtr& type, Shape* shape, const Place& place)
{
    std::vector<Field> fields = type->fields;
    bool hasChanged = false;
    bool isVector = place.field && !fields.empty() && fields.front().name == "0";
    for (Field& field : fields) {
        const TypePtr plain = field.type;
        field.type = refined(plain, shape ? shape->field(field.name) : nullptr, place.inner(field.name));
        hasChanged = hasChanged || field.type != plain;
        isVector = isVector && (plain->isReal() || (plain->isNumber() && namesVector(place.field.value_or(""))));
    }
    if (TypePtr vector = isVector ? vectorOf(fields) : nullptr)
        return vector;
    return hasChanged ? structType(std::move(fields)) : type;
}

TypePtr SceneTypes::refinedEnum(const TypePtr& type, const Place& place)
{
    std::vector<Variant> variants;
    for (const Constant& constant : type->constants) {
        const Place inside{place.rules, place.allAreReferences, place.path + stepMark + stepMark + constant.name,
                           place.name};
        Shape& carried = m_importer.usage(inside.path, m_role).shape;
        variants.push_back({constant.name, refined(plainGuess(carried, inside).type, &carried, inside)});
    }
    const TypePtr layout = enumLayout(std::move(variants));
    return layout ? layout : type;
}

const Node& SceneTypes::laidOut(const Importer::Usage& usage, const Node& value)
{
    const auto found = m_refined.find(usage.type);
    if (found == m_refined.end())
        return value; // NOLINT(bugprone-return-const-ref-from-parameter): nodes lie in trees, never in temporaries.
    m_laidOut.clear();
    addLaidOut(*found->second, value, m_laidOut);
    return m_laidOut.root();
}

} // namespace bevy
