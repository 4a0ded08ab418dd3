#include "ecs/query/Renaming.h"

#include "ecs/base/Text.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/query/detail/ExpressionParser.h"

#include <algorithm>
#include <ranges>
#include <set>

namespace orrery {
namespace {

/// Gathers the stretches of one text that get other names.
class NameChanger {
public:
    NameChanger(const Renaming& renaming, std::string_view text) : m_renaming(renaming), m_text(text) {}

    void addTerm(const TermSyntax& term)
    {
        for (const TermSyntax& operand : term.operands)
            addTerm(operand);
        if (!term.namesType() || term.name.empty())
            return;
        detail::QueryScanner scanner(m_text);
        scanner.rewind(term.offset);
        FieldPath words = scanner.takeWords();
        if (const std::string_view arguments = scanner.takeTemplateArguments(); !words.empty())
            words.back() += arguments;
        if (const std::optional<Named> named = lookUp(words)) {
            m_termTypes.insert(named->type);
            if (changes(*named))
                m_changes[term.offset] = {scanner.offset(), newText(*named, {})};
        }
    }

    void addExpression(const ExpressionSyntax& expression, bool isCompared = false)
    {
        for (const ExpressionSyntax& operand : expression.operands)
            addExpression(operand, expression.op == ExpressionSyntax::Op::Compare);
        const OperandSyntax& operand = expression.operand;
        // A word that is compared, and is no type of the query's, is a constant or an entity.
        const std::optional<Named> named = lookUp(operand.words);
        if (operand.namesEntity ||
            (named && (!isCompared || !named->path.empty() || m_termTypes.contains(named->type))))
            addOperand(operand);
    }

    void addOperand(const OperandSyntax& operand)
    {
        std::span<const std::string> rest(operand.words);
        std::vector<std::string> parts;
        if (operand.namesEntity) {
            std::size_t count = 1;
            while (count < rest.size() && !lookUp(rest.subspan(count)))
                ++count;
            parts.push_back(toText(OperandSyntax{
                .words = {rest.begin(), rest.first(count).end()}, .source = operand.source, .namesEntity = true}));
            rest = rest.subspan(count);
        }
        // Each reference on the way leads to another type.
        bool isChanged = false;
        while (std::optional<Named> named = lookUp(rest)) {
            const std::size_t own = stepsWithin(*named);
            rest = rest.last(named->path.size() - own);
            named->path.resize(own);
            parts.push_back(newText(*named, parts.empty() ? operand.source : ""));
            isChanged = isChanged || changes(*named);
        }
        if (!isChanged || !rest.empty())
            return;
        detail::QueryScanner scanner(m_text);
        scanner.rewind(operand.offset);
        detail::ExpressionParser(scanner).takeOperand();
        m_changes[operand.offset] = {scanner.offset(), detail::joined(parts, ".")};
    }

    [[nodiscard]] std::string result() const
    {
        std::string text(m_text);
        for (const auto& [start, changed] : m_changes | std::views::reverse)
            text.replace(start, changed.first - start, changed.second);
        return text;
    }

private:
    struct Named {
        TypeId type;
        std::string name;
        FieldPath path;
    };

    /// The longest run of leading words that names a type, and the rest.
    [[nodiscard]] std::optional<Named> lookUp(std::span<const std::string> words) const
    {
        for (std::size_t count = words.size(); count != 0; --count) {
            const std::string name = detail::joined(words.first(count), ".");
            for (const Role role : {Role::Component, Role::Resource}) {
                if (const std::vector<TypeId> types = m_renaming.before().candidates(name, role); types.size() == 1)
                    return Named{types.front(), name, {words.subspan(count).begin(), words.subspan(count).end()}};
            }
        }
        return std::nullopt;
    }

    /// How many steps of the path come before it follows a reference.
    [[nodiscard]] std::size_t stepsWithin(const Named& named) const
    {
        const Type* type = m_renaming.before()[named.type].type.get();
        std::size_t count = 0;
        while (count < named.path.size() && (!type || type->kind != Kind::Entity)) {
            type = type ? typeAt(*type, std::span(named.path).subspan(count, 1)) : nullptr;
            ++count;
        }
        return count;
    }

    [[nodiscard]] bool changes(const Named& named) const
    {
        return m_renaming.renames(named.type) || m_renaming.newPath(named.type, named.path) != named.path;
    }

    [[nodiscard]] std::string newText(const Named& named, std::string_view source) const
    {
        return fieldText(m_renaming.renames(named.type) ? m_renaming.newName() : named.name,
                         m_renaming.newPath(named.type, named.path), source);
    }

    const Renaming& m_renaming;
    std::string_view m_text;
    std::set<TypeId> m_termTypes;
    std::map<std::size_t, std::pair<std::size_t, std::string>> m_changes; // The end and the new text, by start.
};

} // namespace

Renaming::Renaming(Schema before, TypeId type, TypeInfo info, const Migration::Sources& sources)
    : m_before(std::move(before)), m_after(m_before), m_type(type)
{
    m_after.replace(type, std::move(info));
    for (const auto& [path, source] : sources) {
        if (path.empty() || source.empty() || source == path.back())
            continue;
        FieldPath old;
        for (auto end = path.begin(); end != path.end(); ++end) {
            const auto above = sources.find({path.begin(), end + 1});
            old.push_back(above == sources.end() ? *end : above->second);
        }
        m_fields[old] = path;
    }
}

Renaming Renaming::undone() const
{
    Renaming back(m_after, m_type, m_before[m_type], {});
    for (const auto& [old, fresh] : m_fields)
        back.m_fields[fresh] = old;
    return back;
}

bool Renaming::renamesField(std::string_view name) const
{
    return std::ranges::any_of(m_fields, [name](const auto& field) { return field.first.back() == name; });
}

FieldPath Renaming::newPath(TypeId type, FieldPath path) const
{
    const Type* part = m_before.isA(type, m_type) ? m_before[m_type].type.get() : nullptr;
    FieldPath old;
    for (auto step = path.begin(); part && step != path.end(); ++step) {
        if (part->isSequence()) {
            part = part->element.get();
            continue;
        }
        part = typeAt(*part, {step, 1});
        old.push_back(*step);
        if (const auto renamed = m_fields.find(old); renamed != m_fields.end())
            *step = renamed->second.back();
    }
    return path;
}

std::string Renaming::inQuery(std::string_view text) const
{
    NameChanger changer(*this, text);
    try {
        const QuerySyntax query = parseQuery(text);
        for (const TermSyntax& term : query.terms)
            changer.addTerm(term);
        for (const ExpressionSyntax& condition : query.conditions)
            changer.addExpression(condition);
        for (const std::vector<ColumnSyntax>* columns : {&query.columns, &query.groups}) {
            for (const ColumnSyntax& column : *columns)
                changer.addExpression(column.value);
        }
    } catch (const QueryError&) {
        return std::string(text);
    }
    return changer.result();
}

std::string Renaming::inField(std::string_view text) const
{
    NameChanger changer(*this, text);
    try {
        changer.addOperand(parseOperand(text));
    } catch (const QueryError&) {
        return std::string(text);
    }
    return changer.result();
}

} // namespace orrery
