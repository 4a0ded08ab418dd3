#include "plugins/flecs/TextGuesses.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "plugins/flecs/BuiltInModules.h"
#include "plugins/flecs/ValueWriter.h"

#include <QRegularExpression>

namespace flecs {

using namespace orrery;

namespace {

constexpr std::string_view numbersFact = "numberTexts";
constexpr std::string_view referencesFact = "namesAsReferences";
constexpr std::string_view textsFact = "namesAsTexts";

bool soundsLikeReference(const std::string& type, const std::string& field)
{
    static const QRegularExpression forText("text|label|name|title|caption|message|string|desc",
                                            QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression forEntity(
        "^(e|ent|to|from|at|by|of|who)$|entit|target|owner|parent|child|ref|link|source|leader|follow|friend|enem|"
        "member|next|prev|other",
        QRegularExpression::CaseInsensitiveOption);
    const QString fieldName = QString::fromStdString(field);
    return !fieldName.contains(forText) &&
           (fieldName.contains(forEntity) || QString::fromStdString(lastNameIn(type)).contains(forEntity));
}

template <class Visit>
void forEachKeptText(const Value& kept, const Visit& visit)
{
    const auto membersOf = [](const Value& value) {
        return value.as<Value::Object>() ? *value.as<Value::Object>() : Value::Object();
    };
    for (const auto& [type, fields] : membersOf(kept)) {
        for (const auto& [field, texts] : membersOf(fields)) {
            for (const Value& text :
                 texts.template as<Value::List>() ? *texts.template as<Value::List>() : Value::List()) {
                if (const auto* spelled = text.as<std::string>())
                    visit(std::string(type).append(field.empty() ? "" : ".").append(field), *spelled);
            }
        }
    }
}

} // namespace

std::set<const Shape*> TextGuesses::findReferences(const std::string& type, Shape& shape, const References& references)
{
    std::set<const Shape*> found;
    if (type != "flecs.core.Identifier" && type != "flecs.doc.Description")
        visit(type, {}, shape, references, found);
    return found;
}

void TextGuesses::visit(const std::string& type, const std::string& field, Shape& shape, const References& references,
                        std::set<const Shape*>& found)
{
    for (auto& [name, part] : shape.fields)
        visit(type, name, part, references, found);
    if (shape.element)
        visit(type, field, *shape.element, references, found);
    if (shape.declared || shape.someTexts.empty())
        return;
    const Value::List texts(shape.someTexts.begin(), shape.someTexts.end());
    const References::Evidence evidence = references.evidenceIn(shape);
    if (evidence == References::Evidence::None) {
        if (shape.isOnly(Node::Form::Text) && shape.allTextsAreNumbers)
            m_numbers[type][field] = texts;
    } else if (evidence == References::Evidence::Paths || isBuiltIn(type)) {
        found.insert(&shape);
    } else {
        shape.verdicts.namesEntities = true;
        const bool isReference = soundsLikeReference(type, field);
        if (isReference)
            found.insert(&shape);
        Value::List names = texts;
        std::erase_if(names, [&](const Value& text) { return !references.leadsToEntity(*text.as<std::string>()); });
        (isReference ? m_namesAsReferences : m_namesAsTexts)[type][field] = std::move(names);
    }
}

void TextGuesses::keepIn(Importer& importer) const
{
    for (const auto& [fact, kept] :
         {std::pair(numbersFact, &m_numbers), std::pair(referencesFact, &m_namesAsReferences),
          std::pair(textsFact, &m_namesAsTexts)}) {
        if (!kept->isNull())
            importer.keep(fact, *kept);
    }
}

Value numberTextsOf(const WorldView& world)
{
    return world.info().provenance.fromPlugin(numbersFact);
}

std::optional<std::string> textOfNumber(const Value& numberTexts, std::string_view type, std::string_view field,
                                        const Value& number)
{
    const Value* fields = numberTexts.find(type);
    const Value* texts = fields ? fields->find(field) : nullptr;
    if (!texts || !texts->as<Value::List>())
        return std::nullopt;
    for (const Value& text : *texts->as<Value::List>()) {
        const std::optional<Value> given = text.as<std::string>() ? parseNumber(*text.as<std::string>()) : std::nullopt;
        if (given && isSameNumber(*given, number))
            return *text.as<std::string>();
    }
    return std::nullopt;
}

std::vector<std::string> doubtsAboutNames(const WorldView& world)
{
    const Value references = world.info().provenance.fromPlugin(referencesFact);
    const Value texts = world.info().provenance.fromPlugin(textsFact);
    if (references.isNull() && texts.isNull())
        return {};
    std::set<std::string, std::less<>> roots;
    world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
        if (!world.hasAt(intrinsic::parent, index))
            roots.insert(childPath({}, world.nameOf(world.entityAt(index))));
    });
    std::vector<std::string> sentences;
    forEachKeptText(references, [&](const std::string& field, const std::string& text) {
        if (!roots.contains(text))
            sentences.push_back(field + " is guessed to be a reference, so " + detail::inQuotes(text) +
                                " in it changes with the entity that had that name");
    });
    forEachKeptText(texts, [&](const std::string& field, const std::string& text) {
        if (!roots.contains(text))
            sentences.push_back(field + " is guessed to be text, so " + detail::inQuotes(text) +
                                " in it does not change with the entity that had that name");
    });
    return sentences;
}

} // namespace flecs
