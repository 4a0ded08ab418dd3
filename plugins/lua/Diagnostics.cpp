#include "plugins/lua/Diagnostics.h"

#include "plugins/lua/Sandbox.h"
#include "plugins/lua/Tokens.h"

#include <QRegularExpression>

namespace orrery::lua {
namespace {

/// Whether the tokens from a variable on read `.field[index].field =`.
bool assignsToPart(std::span<const Token> after)
{
    int depth = 0;
    for (std::size_t i = 0; i < after.size(); ++i) {
        const std::string_view symbol = after[i].kind == Token::Kind::Symbol ? after[i].text : "";
        depth += (symbol == "[" ? 1 : 0) - (symbol == "]" ? 1 : 0);
        if (depth == 0 && symbol == ".")
            ++i;
        else if (depth < 0 || (depth == 0 && symbol != "]"))
            return i != 0 && symbol == "=";
    }
    return false;
}

std::optional<ScriptProblem> undeclaredWrite(const Schema& schema, const Plan& plan, const std::string& code,
                                             const std::string& handler)
{
    const std::vector<Token> tokens = tokensOf(code);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        const auto variable = std::ranges::find(plan.variables, tokens[i].text, &Plan::Variable::name);
        if (tokens[i].kind != Token::Kind::Word || variable == plan.variables.end() ||
            (i != 0 && tokens[i - 1].text == "."))
            continue;
        const auto covers = [&](TypeId written) { return schema.isA(variable->type, written); };
        if (std::ranges::none_of(plan.writes, covers) && assignsToPart(std::span(tokens).subspan(i + 1))) {
            const std::string name = declaredName(schema, variable->type);
            return ScriptProblem{undeclaredWriteText(name), tokens[i].line, handler, name};
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<ScriptProblem> diagnose(const WorldView& world, const ScriptDefinition& script,
                                      const std::string& handler)
{
    try {
        const Plan plan(world, script, handler);
        if (std::optional<ScriptProblem> problem = syntaxProblem(plan, handler))
            return problem;
        return undeclaredWrite(world.schema(), plan, handler.empty() ? script.body : script.handlers.at(handler),
                               handler);
    } catch (const Error& error) {
        return ScriptProblem{error.what()};
    }
}

std::optional<ScriptProblem> syntaxProblem(const Plan& plan, const std::string& handler)
{
    Sandbox sandbox;
    if (sandbox.load(plan.source))
        return std::nullopt;
    ScriptProblem problem = problemFrom(lua_tostring(sandbox.state(), -1));
    problem.handler = handler;
    if (problem.message.starts_with("attempt to assign to const variable"))
        problem.message += "; assign to its fields instead";
    for (const std::string sign : {"+", "-", "*", "/"}) {
        if (problem.message == "syntax error near '" + sign + "'" && plan.source.find(sign + '=') != std::string::npos)
            problem.message.append("; Lua has no ").append(sign).append("=, so write a = a ").append(sign).append(" b");
    }
    return problem;
}

std::string failureText(const ScriptProblem& problem, const std::string& entity)
{
    std::string place = problem.handler.empty() ? "" : "handler " + problem.handler + ", ";
    place += "line " + std::to_string(std::max(problem.line, 1));
    return place + (entity.empty() ? "" : ", entity " + entity) + ": " + problem.message;
}

ScriptProblem explainFailure(const std::string& failure)
{
    static const QRegularExpression place(R"(^(?:handler (.*?), )?line (\d+)[:,])");
    static const QRegularExpression undeclared(R"(: ([^:]*(?:::[^:]+)*) is not among the system's writes$)");
    const QRegularExpressionMatch where = place.match(QString::fromStdString(failure));
    return {failure, where.captured(2).toInt(), where.captured(1).toStdString(),
            undeclared.match(QString::fromStdString(failure)).captured(1).toStdString()};
}

std::string undeclaredWriteText(const std::string& type)
{
    return type + " is not among the system's writes";
}

ScriptProblem problemFrom(const std::string& message)
{
    static const QRegularExpression place(R"(^script:(\d+): )");
    static const QRegularExpression mention(R"((?<=' at line |> at line )\d+)");
    QString text = QString::fromStdString(message);
    const QRegularExpressionMatch where = place.match(text);
    text.remove(0, where.capturedLength());
    if (const QRegularExpressionMatch line = mention.match(text); line.hasMatch())
        text.replace(line.capturedStart(), line.capturedLength(), QString::number(line.captured().toInt() - 1));
    return {text.toStdString(), where.hasMatch() ? where.captured(1).toInt() - 1 : 0};
}

} // namespace orrery::lua
