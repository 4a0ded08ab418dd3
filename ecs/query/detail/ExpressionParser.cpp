#include "ecs/query/detail/ExpressionParser.h"

#include "ecs/base/Text.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace orrery::detail {
namespace {

std::optional<Comparison> takeComparisonSymbol(QueryScanner& scanner)
{
    // Longer symbols come first, so that "<=" is not read as "<".
    constexpr std::array<std::pair<std::string_view, Comparison>, 8> spellings = {{{"==", Comparison::Equal},
                                                                                   {"!=", Comparison::NotEqual},
                                                                                   {"<>", Comparison::NotEqual},
                                                                                   {"<=", Comparison::LessOrEqual},
                                                                                   {">=", Comparison::GreaterOrEqual},
                                                                                   {"<", Comparison::Less},
                                                                                   {">", Comparison::Greater},
                                                                                   {"=", Comparison::Equal}}};
    for (const auto& [symbol, meaning] : spellings) {
        if (scanner.take(symbol))
            return meaning;
    }
    return std::nullopt;
}

/// Of numbers, and of sums and products of them. NaN for anything else.
double foldedNumber(const ExpressionSyntax& expression)
{
    using Op = ExpressionSyntax::Op;
    if (expression.op != Op::Add && expression.op != Op::Multiply)
        return expression.operand.constant.toDouble().value_or(NAN);
    const double left = foldedNumber(expression.operands[0]);
    const double right = foldedNumber(expression.operands[1]);
    return expression.op == Op::Add ? left + right : left * right;
}

} // namespace

ExpressionSyntax ExpressionParser::take()
{
    return takeJoined(Op::Or, "||", "or", &ExpressionParser::takeAll);
}

ExpressionSyntax ExpressionParser::takeAll()
{
    return takeJoined(Op::And, "&&", "and", &ExpressionParser::takeCondition);
}

ExpressionSyntax ExpressionParser::takeJoined(Op op, std::string_view symbol, std::string_view keyword, Next next)
{
    std::vector<ExpressionSyntax> operands;
    do {
        operands.push_back((this->*next)());
    } while (m_scanner.take(symbol) || m_scanner.takeKeyword(keyword));
    return operands.size() == 1 ? std::move(operands.front()) : ExpressionSyntax::of(op, std::move(operands));
}

ExpressionSyntax ExpressionParser::takeCondition()
{
    QueryScanner::Nesting nesting(m_scanner);
    nesting.deepen();
    const std::size_t offset = m_scanner.position();
    if (m_openConditions++ == 0)
        m_conditionStart = offset;
    ExpressionSyntax result;
    if (m_scanner.takeKeyword("not") || m_scanner.take("!")) {
        result.operands.push_back(takeCondition());
        result.op = Op::Not;
        result.offset = offset;
    } else {
        result = takeSum();
        if (const std::optional<Comparison> comparison = takeComparisonSymbol(m_scanner))
            result = ExpressionSyntax::comparing(std::move(result), *comparison, takeSum());
    }
    --m_openConditions;
    return result;
}

ExpressionSyntax ExpressionParser::takeInTurn(std::span<const std::pair<std::string_view, Op>> operators, Next next)
{
    ExpressionSyntax left = (this->*next)();
    for (QueryScanner::Nesting nesting(m_scanner);;) {
        const auto found =
            std::ranges::find_if(operators, [this](const auto& one) { return m_scanner.take(one.first); });
        if (found == operators.end())
            return left;
        nesting.deepen();
        std::vector<ExpressionSyntax> operands;
        operands.push_back(std::move(left));
        operands.push_back((this->*next)());
        left = ExpressionSyntax::of(found->second, std::move(operands));
    }
}

ExpressionSyntax ExpressionParser::takeSum()
{
    constexpr std::array<std::pair<std::string_view, Op>, 2> operators{{{"+", Op::Add}, {"-", Op::Subtract}}};
    return takeInTurn(operators, &ExpressionParser::takeProduct);
}

ExpressionSyntax ExpressionParser::takeProduct()
{
    constexpr std::array<std::pair<std::string_view, Op>, 3> operators{
        {{"*", Op::Multiply}, {"/", Op::Divide}, {"%", Op::Remainder}}};
    return takeInTurn(operators, &ExpressionParser::takeFactor);
}

ExpressionSyntax ExpressionParser::takeFactor()
{
    const std::size_t offset = m_scanner.position();
    if (std::optional<Value> constant = m_scanner.takeConstant())
        return ExpressionSyntax::of({.constant = std::move(*constant), .offset = offset});
    ExpressionSyntax result;
    result.offset = offset;
    if (m_scanner.take("-")) {
        QueryScanner::Nesting nesting(m_scanner);
        nesting.deepen();
        result.op = Op::Negate;
        result.operands.push_back(takeFactor());
        return result;
    }
    if (m_scanner.take("(")) {
        result.op = Op::Tuple;
        do {
            result.operands.push_back(take());
        } while (m_scanner.take(","));
        m_scanner.expect(")");
        return result.operands.size() == 1 ? std::move(result.operands.front()) : std::move(result);
    }
    std::optional<ExpressionSyntax> call = takeCall();
    return call ? std::move(*call) : ExpressionSyntax::of(takeOperand());
}

/// After an open bracket: whether it is that of `size(up).value`, where a type has the name of a function.
bool ExpressionParser::seesSource()
{
    const std::size_t start = m_scanner.offset();
    bool isSource = false;
    try {
        const SourceSyntax source = m_terms.takeSource();
        const bool namesEntity =
            source.entity &&
            (source.entity->kind == EntitySyntax::Kind::Named || source.entity->kind == EntitySyntax::Kind::Variable) &&
            !source.up && !source.self;
        isSource = m_scanner.take(")") && (!namesEntity || m_scanner.touches("."));
    } catch (const QueryError&) {
        isSource = false;
    }
    m_scanner.rewind(start);
    return isSource;
}

std::optional<ExpressionSyntax> ExpressionParser::takeCall()
{
    ExpressionSyntax call;
    call.offset = m_scanner.position();
    const std::span<const QueryFunction> functions = queryFunctions();
    const auto named =
        std::ranges::find_if(functions, [this](const QueryFunction& one) { return m_scanner.takeKeyword(one.name); });
    if (named == functions.end() || !m_scanner.take("(") || seesSource()) {
        m_scanner.rewind(call.offset);
        return std::nullopt;
    }
    call.op = named->op;
    for (bool isOpen = !m_scanner.sees(")"); isOpen; isOpen = m_scanner.take(",")) {
        if (call.looksBack() && call.operands.size() == 1 && call.back.empty())
            call.back = takeTimeBack();
        else
            call.operands.push_back(take());
    }
    m_scanner.expect(")");
    std::vector<std::string> forms;
    for (const QueryFunction& function : functions) {
        if (function.name != named->name)
            continue;
        call.op = function.op;
        if (function.arguments == call.operands.size() || (call.op == Op::Count && call.operands.empty()))
            return call;
        forms.emplace_back(function.form);
    }
    throw QueryError(call.offset, std::string(named->name) + " is written " + joined(forms, " or "));
}

TimeBack ExpressionParser::takeTimeBack()
{
    const std::size_t offset = m_scanner.position();
    std::optional<double> seconds = m_scanner.takeSeconds();
    double frames = NAN;
    if (!seconds) {
        const ExpressionSyntax span = takeSum();
        frames = foldedNumber(span);
        if (span.op == Op::Divide && span.operands[1].operand.words == FieldPath{"Time", "dt"})
            seconds = foldedNumber(span.operands[0]);
    }
    constexpr double furthest = 1e12;
    if (const double amount = seconds.value_or(frames); amount > 0 && amount <= furthest) {
        if (seconds)
            return {.seconds = amount};
        if (frames == std::floor(frames))
            return {.frames = static_cast<std::uint64_t>(frames)};
    }
    throw QueryError(offset, "how far back is a whole number of frames from 1, such as 30, or seconds, such as 5s");
}

/// Those of `Time<Real>.delta`, where no two comparisons could be meant. Otherwise empty.
std::string_view ExpressionParser::takeGenericArguments()
{
    const std::size_t start = m_scanner.offset();
    const std::string_view arguments = m_scanner.takeTemplateArguments();
    const auto isOfTypes = [](char byte) {
        return isWordCharacter(byte) || std::string_view("<>(),: ").find(byte) != std::string_view::npos;
    };
    const auto hasSpaceWithin = [arguments](std::size_t i) { return arguments[i] == ' ' && arguments[i - 1] != ','; };
    const std::size_t end = m_scanner.offset();
    const bool fits = !arguments.empty() && std::ranges::all_of(arguments, isOfTypes) &&
                      std::ranges::none_of(std::views::iota(std::size_t{1}, arguments.size()), hasSpaceWithin) &&
                      (m_scanner.touches(".") || m_scanner.atEnd() || m_scanner.sees(")") || m_scanner.sees(","));
    m_scanner.rewind(fits ? end : start);
    return fits ? arguments : std::string_view();
}

OperandSyntax ExpressionParser::takeOperand()
{
    OperandSyntax result{.offset = m_scanner.position()};
    if (std::optional<Value> constant = m_scanner.takeConstant()) {
        result.constant = std::move(*constant);
        return result;
    }
    if (m_scanner.take("$")) {
        const bool isVariable = !m_scanner.seesKeyword("this") && !m_scanner.sees("`");
        result.words = isVariable ? m_scanner.takeWords() : FieldPath();
        if (result.words.empty() || result.words.front() == "this")
            throw QueryError(result.offset,
                             "a value can be a variable such as $friend; the match's own components need none");
        result.namesEntity = true;
        result.source = '$' + result.words.front();
        return result;
    }
    result.namesEntity = m_scanner.take("@");
    const bool hasMark = result.namesEntity && m_scanner.take("#");
    if (result.namesEntity && (m_scanner.sees("\"") || m_scanner.sees("'")))
        throw QueryError(m_scanner.position(), "a name with spaces goes in backticks, as in @`red captain`.Position");
    result.words = m_scanner.takeWords();
    if (result.words.empty())
        m_scanner.failExpecting(result.namesEntity ? "an entity's name or id" : "a field or a value");
    if (hasMark)
        result.words.front().insert(0, "#");
    for (std::string_view arguments; !(arguments = takeGenericArguments()).empty();) {
        result.words.back() += arguments;
        if (m_scanner.touches(".") && m_scanner.take("."))
            std::ranges::move(m_scanner.takeWords(), std::back_inserter(result.words));
    }
    if (result.namesEntity || !m_scanner.touches("("))
        return result;
    m_scanner.expect("(");
    result.words = {joined(result.words, ".")};
    try {
        result.source = toText(m_terms.takeSource());
        m_scanner.expect(")");
    } catch (const QueryError&) {
        if (m_scanner.atEnd())
            throw;
        throw QueryError(result.offset, noSuchFunction(result.words.front()));
    }
    if (m_scanner.touches(".") && m_scanner.take("."))
        std::ranges::move(m_scanner.takeWords(), std::back_inserter(result.words));
    return result;
}

std::string noSuchFunction(std::string_view name)
{
    std::vector<std::string> names;
    for (const QueryFunction& function : queryFunctions()) {
        if (std::ranges::count(names, function.name) == 0)
            names.emplace_back(function.name);
    }
    const std::string hint = suggestion(name, names);
    return "there is no function " + inQuotes(name) + (hint.empty() ? "; there are " + joined(names, ", ") : hint);
}

} // namespace orrery::detail
