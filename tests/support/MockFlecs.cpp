#include "tests/support/MockFlecs.h"

#include "ecs/base/Error.h"

#include <QJsonDocument>
#include <QRegularExpression>
#include <QTcpServer>
#include <QTcpSocket>

#include <algorithm>
#include <future>

namespace orrery::test {
namespace {

constexpr const char* disabledTag = "flecs.core.Disabled";
constexpr const char* sparseTrait = "flecs.core.DontFragment";

MockFlecs::Answer jsonAnswer(const QJsonObject& object, int status = 200)
{
    return {status, QJsonDocument(object).toJson(QJsonDocument::Compact)};
}

MockFlecs::Answer errorAnswer(int status, const QString& message)
{
    return jsonAnswer({{"error", message}}, status);
}

QString parameterOf(const QUrlQuery& parameters, const char* name)
{
    return parameters.queryItemValue(name, QUrl::FullyDecoded);
}

QString dottedPathOf(const QJsonObject& row)
{
    const QString name = row["name"].toString();
    return row.contains("parent") && !name.startsWith('#') ? row["parent"].toString() + '.' + name : name;
}

bool hasTag(const QJsonObject& row, const QString& tag)
{
    return row["tags"].toArray().contains(tag);
}

void setTag(QJsonObject& row, const QString& tag, bool isSet)
{
    QStringList tags = row.take("tags").toVariant().toStringList();
    tags.removeAll(tag);
    if (isSet)
        tags.prepend(tag);
    if (!tags.isEmpty())
        row["tags"] = QJsonArray::fromStringList(tags);
}

/// An undefined value removes it.
void setMember(QJsonObject& row, const QString& section, const QString& key, const QJsonValue& value)
{
    QJsonObject members = row.take(section).toObject();
    members.insert(key, value);
    if (!members.isEmpty())
        row[section] = members;
}

QByteArray jsonOf(const QJsonValue& value)
{
    return QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact).mid(1).chopped(1);
}

} // namespace

QJsonObject* MockFlecs::Game::find(const QString& path)
{
    const auto found = std::ranges::find_if(rows, [&path](const QJsonObject& row) {
        const QString parent = row["parent"].toString().replace('.', '/');
        return path == '#' + QString::number(row["id"].toInteger()) ||
               path == (parent.isEmpty() ? "" : parent + '/') + row["name"].toString();
    });
    return found == rows.end() ? nullptr : &*found;
}

void MockFlecs::Game::runFrame()
{
    if (hasTag(*find("Move"), disabledTag))
        return;
    for (QJsonObject& row : rows) {
        const QJsonObject components = row.value("components").toObject();
        if (QJsonObject position = components["Position"].toObject(); components.contains("Velocity")) {
            position["x"] = position["x"].toDouble() + components["Velocity"]["x"].toDouble();
            setMember(row, "components", "Position", position);
        }
    }
}

MockFlecs::Answer MockFlecs::Game::answer(const QByteArray& method, const QByteArray& target)
{
    requests << method + ' ' + QUrl::fromPercentEncoding(target);
    const QUrl url = QUrl::fromEncoded(target);
    if (method != "GET")
        return fault == Fault::IgnoreWrites ? Answer() : dispatch(method, url.path().mid(1), QUrlQuery(url));
    if (!cache.contains(target))
        cache[target] = dispatch(method, url.path().mid(1), QUrlQuery(url));
    Answer reply = cache[target];
    for (const auto [from, to] : raw.asKeyValueRange())
        reply.body.replace(from, to);
    return reply;
}

MockFlecs::Answer MockFlecs::Game::dispatch(const QByteArray& method, const QString& path, const QUrlQuery& parameters)
{
    const QString endpoint = path.section('/', 0, 0);
    const QString entity = path.section('/', 1);
    if (endpoint == "query")
        return query(parameters);
    if (endpoint == "stats")
        return stats();
    if (endpoint == "components")
        return components();
    if (endpoint != "entity" && endpoint != "component" && endpoint != "toggle")
        return {404};
    if (parameterOf(parameters, "component") == "flecs.core.BuildInfo")
        return jsonAnswer({{"version_major", 4}, {"version_minor", 1}, {"version_patch", patch}, {"debug", true}});
    if (entity == "flecs/stats" && hasStats)
        return jsonAnswer({{"parent", "flecs"}, {"name", "stats"}});
    if (endpoint == "entity" && method == "PUT")
        return create(entity);
    QJsonObject* row = find(entity);
    if (!row)
        return errorAnswer(404, "entity '" + entity + "' not found");
    if (endpoint == "component")
        return component(method, *row, parameters);
    if (method == "GET")
        return {200, written(*row, parameters.hasQueryItem("entity_id"), parameterOf(parameters, "values") != "false")};
    if (endpoint == "toggle")
        setTag(*row, disabledTag, parameterOf(parameters, "enable") == "false");
    else
        destroy(dottedPathOf(*row));
    return {};
}

/// It knows the terms that Orrery sends, and takes any other to hold.
QList<QJsonObject> MockFlecs::Game::matchesOf(const QStringList& terms)
{
    static const QRegularExpression form(R"(^(!?)(toggle\||)(#\d+|[a-z]+\.[\w.]+)(\|self\(\$this\|self(,\*)?\))?$)");
    QList<QJsonObject> matches = rows;
    for (const QString& term : terms) {
        const QRegularExpressionMatch parts = form.match(term);
        if (!parts.hasMatch())
            continue;
        const QString id = parts.captured(3);
        const QString key = parts.captured(2) + (id.startsWith('#') ? dottedPathOf(*find(id)) : id);
        matches.removeIf([&](const QJsonObject& row) {
            const bool holds = parts.hasCaptured(5)
                                   ? row["pairs"].toObject().contains(key)
                                   : (hasTag(row, key) || row["components"].toObject().contains(key)) &&
                                         !toggledOff.contains(dottedPathOf(row) + ' ' + key);
            return holds == (parts.captured(1) == "!");
        });
    }
    return matches;
}

QByteArray MockFlecs::Game::written(QJsonObject row, bool withId, bool withValues)
{
    QByteArrayList members;
    for (const char* key : {"parent", "name"}) {
        if (const QJsonValue text = row.take(key); text.isString())
            members << jsonOf(key) + ':' + (patch < 6 ? '"' + text.toString().toUtf8() + '"' : jsonOf(text));
    }
    if (const QJsonValue id = row.take("id"); withId)
        members << "\"id\":" + jsonOf(id);
    if (!withId || patch < 5)
        row.remove("version");
    for (const QString& name : row.value("components").toObject().keys()) {
        const QJsonObject* type = patch < 6 ? find(name) : nullptr;
        if (type && hasTag(*type, sparseTrait))
            setMember(row, "components", name, QJsonValue::Undefined);
        else if (!withValues)
            setMember(row, "components", name, QJsonValue::Null);
    }
    for (const QString& key : row.keys())
        members << jsonOf(key) + ':' + jsonOf(row.value(key));
    return '{' + members.join(", ") + '}';
}

MockFlecs::Answer MockFlecs::Game::query(const QUrlQuery& parameters)
{
    if (const QJsonObject* system = find(parameterOf(parameters, "name")))
        return jsonAnswer({{"query_info", QJsonObject{{"terms", queryTerms.value(dottedPathOf(*system)).toArray()}}}});
    if (!parameters.hasQueryItem("expr"))
        return {400, "Missing parameter 'expr'"};
    const QStringList terms = parameterOf(parameters, "expr").split(", ");
    const int offset = fault == Fault::IgnoreOffset ? 0 : parameterOf(parameters, "offset").toInt();
    const int limit = parameters.hasQueryItem("limit") ? parameterOf(parameters, "limit").toInt() : 1000;
    if (offset < 0)
        return errorAnswer(200, "invalid offset/limit parameter");
    const bool withValues = parameterOf(parameters, "values") != "false";
    const bool hasFields = parameterOf(parameters, "table") != "true" && terms[0].startsWith('#');
    const QString fieldType = hasFields ? dottedPathOf(*find(terms[0].section('|', 0, 0))) : QString();
    QStringList sparseTypes;
    for (const QJsonObject& type : matchesOf({sparseTrait}))
        sparseTypes << dottedPathOf(type);
    QByteArrayList results;
    for (QJsonObject row : matchesOf(terms).mid(offset, limit == 0 ? -1 : limit)) {
        const QJsonObject held = row.value("components").toObject();
        hasCrashed =
            hasCrashed || (terms[0] == "_" && !terms.value(1).endsWith(",$this)") && withValues && patch >= 6 &&
                           std::ranges::any_of(sparseTypes, [&](const QString& type) { return held.contains(type); }));
        if (hasFields) {
            row = {{"name", row.value("name")}, {"id", row.value("id")}};
            if (withValues)
                row["fields"] = QJsonObject{{"values", QJsonArray{held[fieldType]}}};
        }
        results << written(row, parameters.hasQueryItem("entity_ids"), withValues);
        if (results.last().contains(noConstant))
            return errorAnswer(400, "enumeration value '7' of type 'Mood' is not a valid constant");
    }
    const QByteArray types =
        parameters.hasQueryItem("type_info") ? "\"type_info\":" + jsonOf(schemas) + ", " : QByteArray();
    return {200, '{' + types + "\"results\":[" + results.join(", ") + "]}"};
}

MockFlecs::Answer MockFlecs::Game::components() const
{
    QJsonArray types;
    for (const QString& name : replaceHooks)
        types << QJsonObject{{"name", name}, {"type", QJsonObject{{"on_replace", true}}}};
    return patch < 2 ? Answer{404} : Answer{200, jsonOf(types)};
}

MockFlecs::Answer MockFlecs::Game::stats()
{
    hasCrashed = hasCrashed || !hasStats;
    const auto gauge = [](double value) {
        return QJsonObject{{"avg", QJsonArray::fromVariantList(QVariantList(60, value))}};
    };
    QJsonArray systems{QJsonObject{{"name", "flecs.rest.DequeueRest"}, {"time_spent", gauge(0.0005)}}};
    for (const QJsonObject& row : std::as_const(rows)) {
        if (hasTag(row, "flecs.system.System"))
            systems << QJsonObject{
                {"name", dottedPathOf(row)}, {"time_spent", gauge(0.002)}, {"matched_entity_count", gauge(1)}};
    }
    return {200, QJsonDocument(systems).toJson()};
}

MockFlecs::Answer MockFlecs::Game::create(const QString& path)
{
    if (!find(path)) {
        qint64 highest = 0;
        for (const QJsonObject& row : std::as_const(rows))
            highest = std::max(highest, row["id"].toInteger());
        QJsonObject row{{"name", path.section('/', -1)}, {"id", highest + 1}};
        if (path.contains('/'))
            row["parent"] = path.section('/', 0, -2).replace('/', '.');
        rows << row;
    }
    return jsonAnswer({{"id", QString::number(find(path)->value("id").toInteger())}});
}

MockFlecs::Answer MockFlecs::Game::component(const QByteArray& method, QJsonObject& row, const QUrlQuery& parameters)
{
    const QString spelled = parameterOf(parameters, "component");
    const QString name = spelled.startsWith('#') && find(spelled) ? dottedPathOf(*find(spelled)) : spelled;
    const bool adds = method == "PUT";
    if (name.startsWith('(')) {
        const QString relationship = name.section(',', 0, 0).mid(1);
        const QJsonObject* target = find(name.section(',', 1).chopped(1));
        const QJsonValue path = adds && target ? QJsonValue(dottedPathOf(*target)) : QJsonValue(QJsonValue::Undefined);
        if (relationship == "ChildOf")
            row.insert("parent", path);
        else if (adds || !target || row.value("pairs")[relationship] == dottedPathOf(*target))
            setMember(row, "pairs", relationship, path);
        return {};
    }
    if (!find(QString(name).replace('.', '/')))
        return errorAnswer(400, "unresolved component '" + name + "'");
    const QJsonValue held = row.value("components")[name];
    if (method == "GET" && held.isUndefined())
        return errorAnswer(500, "failed to get component '" + name + "'");
    if (const QByteArray json = held.isNull() ? QByteArray() : jsonOf(held); method == "GET")
        return {200, json.contains(noConstant) ? json.left(json.indexOf(noConstant) - 1) : json};
    if (!parameters.hasQueryItem("value")) {
        setTag(row, name, adds);
        setMember(row, "components", name, adds ? held : QJsonValue(QJsonValue::Undefined));
        return {};
    }
    QJsonObject value = held.toObject();
    const QJsonObject given = QJsonDocument::fromJson(parameterOf(parameters, "value").toUtf8()).object();
    for (const QString& key : given.keys()) {
        if (held.isUndefined() || value.contains(key))
            value[key] = given[key];
    }
    setMember(row, "components", name, value);
    return {};
}

void MockFlecs::Game::destroy(const QString& dottedPath)
{
    rows.removeIf([&dottedPath](const QJsonObject& row) {
        return dottedPathOf(row) == dottedPath || (row["parent"].toString() + '.').startsWith(dottedPath + '.');
    });
    for (QJsonObject& row : rows) {
        if (hasTag(row, dottedPath))
            setTag(row, dottedPath, false);
    }
}

MockFlecs::MockFlecs(Game game) : m_game(std::move(game))
{
    std::promise<quint16> listening;
    std::future<quint16> port = listening.get_future();
    m_thread = std::jthread([this, listening = std::move(listening)](const std::stop_token& stop) mutable {
        QTcpServer server;
        listening.set_value(server.listen(QHostAddress::LocalHost) ? server.serverPort() : 0);
        while (!stop.stop_requested() && server.isListening()) {
            server.waitForNewConnection(10);
            while (QTcpSocket* socket = server.nextPendingConnection()) {
                if (serve(*socket))
                    delete socket;
            }
        }
    });
    m_port = port.get();
    if (m_port == 0)
        throw Error("cannot listen on the loopback interface");
}

bool MockFlecs::serve(QTcpSocket& socket)
{
    QByteArray request;
    while (!request.contains("\r\n\r\n") && socket.waitForReadyRead(2000))
        request += socket.readAll();
    const QByteArrayList words = request.split(' ');
    const Fault fault = with([](const Game& game) { return game.hasCrashed ? Fault::Hangup : game.fault; });
    if (words.size() < 3 || fault == Fault::Hangup || fault == Fault::Stall)
        return fault != Fault::Stall;
    Answer answer = with([&words](Game& game) { return game.answer(words[0], words[1]); });
    if (fault == Fault::Nonsense)
        answer = {200, "<html>\x1B[31m hello"};
    if (fault == Fault::Redirect)
        answer = {302};
    if (fault == Fault::Slow)
        std::this_thread::sleep_for(std::chrono::milliseconds(350));
    // Flecs says "OK" whatever the status.
    socket.write("HTTP/1.1 " + QByteArray::number(answer.status) + " OK\r\nContent-Type: application/json\r\n" +
                 (fault == Fault::Redirect ? "Location: /elsewhere\r\n" : "") +
                 "Content-Length: " + QByteArray::number(answer.body.size() + (fault == Fault::CutShort ? 10 : 0)) +
                 "\r\n\r\n" + answer.body);
    while (socket.bytesToWrite() != 0 && socket.waitForBytesWritten(2000)) {
    }
    socket.disconnectFromHost();
    return true;
}

void MockFlecs::setFault(Fault fault)
{
    with([fault](Game& game) { game.fault = fault; });
}

QString MockFlecs::writes()
{
    QStringList requests = with([](const Game& game) { return game.requests; });
    requests.removeIf([](const QString& request) { return request.startsWith("GET"); });
    return requests.join('\n');
}

MockFlecs::Game MockFlecs::smallGame(int dust)
{
    Game game{rowsOf(R"json({"results": [
        {"name": "Position", "id": 10, "components": {"flecs.core.Component": {"size": 8, "alignment": 4}}},
        {"name": "Velocity", "id": 11, "components": {"flecs.core.Component": {"size": 4, "alignment": 4}}},
        {"name": "Health", "id": 12, "components": {"flecs.core.Component": {"size": 8, "alignment": 4}}},
        {"name": "Score", "id": 13, "components": {"flecs.core.Component": {"size": 4, "alignment": 4}, "Score": {"points": 7}}},
        {"name": "Dust", "id": 14}, {"name": "Likes", "id": 15},
        {"name": "hero", "id": 20, "pairs": {"Likes": "rock"},
         "components": {"Position": {"x": 0, "y": 5}, "Velocity": {"x": 1}, "Health": {"current": 80, "max": 100}}},
        {"parent": "hero", "name": "hat", "id": 21},
        {"name": "rock", "id": 22, "components": {"Position": {"x": 3, "y": 4}}},
        {"name": "Draw", "id": 30, "tags": ["flecs.system.System"], "pairs": {"flecs.core.DependsOn": "flecs.pipeline.OnStore"}},
        {"name": "Move", "id": 31, "tags": ["flecs.system.System"], "pairs": {"flecs.core.DependsOn": "flecs.pipeline.OnUpdate"}},
        {"name": "Cheat", "id": 32, "tags": ["flecs.core.Disabled", "flecs.system.System"],
         "pairs": {"flecs.core.DependsOn": "flecs.pipeline.OnUpdate"}}]})json")};
    game.schemas = QJsonDocument::fromJson(R"({"Health": {"current": ["float"], "max": ["int"]}})").object();
    game.queryTerms = QJsonDocument::fromJson(R"({"Move": [
        {"inout": "default", "has_value": true, "oper": "and", "src": {"var": "this"}, "first": {"entity": "Position"}, "flags": ["self"]},
        {"inout": "in", "has_value": true, "oper": "and", "src": {"var": "this"}, "first": {"entity": "Velocity"}, "flags": ["self"]}]})")
                          .object();
    for (int id = 100; id < 100 + dust; ++id)
        game.rows << QJsonObject{{"name", '#' + QString::number(id)}, {"id", id}, {"tags", QJsonArray{"Dust"}}};
    return game;
}

QList<QJsonObject> MockFlecs::rowsOf(const QByteArray& dump)
{
    QList<QJsonObject> rows;
    for (const auto row : QJsonDocument::fromJson(dump)["results"].toArray())
        rows << row.toObject();
    return rows;
}

} // namespace orrery::test
