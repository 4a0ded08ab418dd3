#include "ecs/query/detail/TermParser.h"

#include "ecs/base/Text.h"

#include <algorithm>
#include <utility>

namespace orrery::detail {

TermSyntax TermParser::take()
{
    if (m_scanner.sees("$"))
        return takeComparison();
    TermSyntax term = takeType();
    if (m_scanner.seesNewLine() || !m_scanner.take("("))
        return term;
    if (m_scanner.sees(")"))
        term.source.entity = {EntitySyntax::Kind::None};
    else
        term.source = takeSource();
    if (m_scanner.take(","))
        return takeTargets(std::move(term));
    m_scanner.expect(")");
    return term;
}

std::optional<TermSyntax> TermParser::takePairOrPrefixed()
{
    const std::size_t start = m_scanner.position();
    for (const char* prefix : {"and", "or", "not"}) {
        if (m_scanner.takeExactWord(prefix) && takeBar()) {
            TermSyntax term = take();
            if (term.op != TermSyntax::Op::Component)
                throw QueryError(start, std::string(prefix) + "| takes the name of an entity");
            term.prefix = prefix;
            return term;
        }
        m_scanner.rewind(start);
    }
    // A flag on a component is held as a pair of the two.
    for (const char* flag : {"toggle", "auto_override"}) {
        if (m_scanner.takeExactWord(flag) && takeBar() && !m_scanner.seesKeyword("self")) {
            TermSyntax term = take();
            term.target = {EntitySyntax::Kind::Named, std::exchange(term.name, flag), false, term.offset};
            term.op = TermSyntax::Op::Relationship;
            return term;
        }
        m_scanner.rewind(start);
    }
    return takePair();
}

std::optional<TermSyntax> TermParser::takePair()
{
    const std::size_t start = m_scanner.position();
    std::optional<TermSyntax> pair;
    try {
        if (m_scanner.take("("))
            pair = takeType();
    } catch (const QueryError&) {
        pair.reset(); // A group begins with any term.
    }
    if (pair && m_scanner.take(","))
        return takeTargets(std::move(*pair));
    m_scanner.rewind(start);
    return std::nullopt;
}

TermSyntax TermParser::takeComparison()
{
    TermSyntax term{.offset = m_scanner.position()};
    term.source.entity = takeEntity("a variable");
    for (const TermSyntax::Op op : {TermSyntax::Op::Is, TermSyntax::Op::IsNot, TermSyntax::Op::NameHas}) {
        if (!m_scanner.take(toText(op)))
            continue;
        term.op = op;
        const std::size_t offset = m_scanner.position();
        const bool isQuoted = m_scanner.sees("\"") || m_scanner.sees("'") || m_scanner.sees("“");
        const Value text = isQuoted ? m_scanner.takeConstant().value_or(Value()) : Value();
        if (const auto* name = text.as<std::string>())
            term.target = {EntitySyntax::Kind::Text, *name, false, offset};
        else if (op == TermSyntax::Op::NameHas)
            m_scanner.failExpecting("a part of a name, in quotes");
        else
            term.target = takeEntity("an entity");
        return term;
    }
    m_scanner.failExpecting("==, != or ~= after a variable");
}

TermSyntax TermParser::takeType()
{
    TermSyntax term{.offset = m_scanner.position()};
    if (m_scanner.sees("$"))
        throw QueryError(term.offset, "a variable cannot stand for a type; write * for any type");
    if (m_scanner.takeExactWord("_"))
        term.isExact = true;
    else if (!m_scanner.take("*"))
        term.name = takeName("a component");
    term.isExact = takeExactness() || term.isExact;
    return term;
}

/// `A(x, y, z)` is `A(x, y), A(y, z)`, and `A(x, y || z)` is `A(x, y) || A(x, z)`.
TermSyntax TermParser::takeTargets(TermSyntax pair)
{
    pair.op = TermSyntax::Op::Relationship;
    std::vector<TermSyntax> pairs;
    std::optional<TermSyntax::Op> joint;
    while (true) {
        pair.target = takeEntity("an entity or *");
        pair.target.isExact = takeExactness();
        pairs.push_back(pair);
        if (joint != TermSyntax::Op::And && m_scanner.take("||")) {
            joint = TermSyntax::Op::Or;
        } else if (joint != TermSyntax::Op::Or && m_scanner.take(",")) {
            joint = TermSyntax::Op::And;
            pair.target.isExact = false;
            pair.source = {pair.target};
        } else {
            break;
        }
    }
    m_scanner.expect(")");
    return joint ? TermSyntax::modifier(*joint, std::move(pairs)) : pair;
}

SourceSyntax TermParser::takeSource()
{
    SourceSyntax source;
    const std::size_t offset = m_scanner.position();
    if (!takeReach(source))
        source.entity = takeEntity("self, up, cascade, an entity or a variable");
    while (takeBar()) {
        if (!takeReach(source))
            m_scanner.failExpecting("self, up, cascade or desc");
    }
    if (source.desc && !source.cascade)
        throw QueryError(offset, "desc goes with cascade");
    if (source.up && !m_scanner.sees(",") && !m_scanner.sees(")"))
        source.along = takeName("a relationship or \")\"");
    return source;
}

EntitySyntax TermParser::takeEntity(std::string_view expected)
{
    EntitySyntax entity{.offset = m_scanner.position()};
    if (m_scanner.takeExactWord("_")) {
        entity.kind = EntitySyntax::Kind::AnyOne;
    } else if (m_scanner.take("$")) {
        entity.kind = EntitySyntax::Kind::Variable;
        const FieldPath words = m_scanner.takeWords();
        entity.name = joined(words, ".");
        if (!std::ranges::all_of(words,
                                 [](const std::string& word) { return std::ranges::all_of(word, isWordCharacter); }))
            throw QueryError(entity.offset, "a variable's name is one word");
    } else if (!m_scanner.take("*")) {
        const bool isBare = !m_scanner.sees("`");
        entity.name = takeName(expected);
        entity.kind = isBare && entity.name == "#0" ? EntitySyntax::Kind::None : EntitySyntax::Kind::Named;
    }
    return entity;
}

std::string TermParser::takeName(std::string_view expected)
{
    std::string name(m_scanner.takeId());
    if (!name.empty())
        return name;
    for (const char* mark : {"#", "@"}) {
        if (name.empty() && m_scanner.take(mark))
            name = mark;
    }
    while (true) {
        const FieldPath words = m_scanner.takeWords();
        if (words.empty())
            m_scanner.failExpecting(name == "#" ? "an id" : expected);
        name.append(joined(words, ".")).append(m_scanner.takeTemplateArguments());
        if (!m_scanner.touches("."))
            return name;
        m_scanner.expect(".");
        name += '.';
    }
}

bool TermParser::takeReach(SourceSyntax& source)
{
    if (m_scanner.takeExactWord("self"))
        source.self = true;
    else if (m_scanner.takeExactWord("up"))
        source.up = true;
    else if (m_scanner.takeExactWord("cascade"))
        source.up = source.cascade = true;
    else if (m_scanner.takeExactWord("desc"))
        source.desc = true;
    else
        return false;
    return true;
}

bool TermParser::takeBar()
{
    return !m_scanner.sees("||") && m_scanner.take("|");
}

bool TermParser::takeExactness()
{
    if (!takeBar())
        return false;
    if (!m_scanner.takeExactWord("self"))
        m_scanner.failExpecting("self, or a second \"|\"");
    return true;
}

} // namespace orrery::detail
