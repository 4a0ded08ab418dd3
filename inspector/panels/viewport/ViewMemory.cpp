#include "inspector/panels/viewport/ViewMemory.h"

#include "inspector/sdk/ValueText.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>

#include <algorithm>

namespace orrery {
namespace {

constexpr std::size_t mostRememberedGames = 50;
constexpr const char* viewChoicesKey = "viewport/games";

/// In the order of the constants.
QStringList storedNames(Figure /*unused*/)
{
    return {"point", "box", "sphere", "cylinder", "capsule", "cone"};
}

QStringList storedNames(Placement::Space /*unused*/)
{
    return {"world", "parent", "ancestor"};
}

QStringList storedNames(Placement::Up /*unused*/)
{
    return {"-y", "y", "z"};
}

/// Gives `visit` each member with its key, for reading and writing alike.
template <class Visit>
void visitStored(Placement& placement, Visit& visit)
{
    visit("position", placement.position);
    visit("rotation", placement.rotation);
    visit("scale", placement.scale);
    visit("space", placement.space);
    visit("up", placement.up);
    visit("inDegrees", placement.inDegrees);
    visit("family", placement.family);
}

template <class Visit>
void visitStored(ViewChoice& choice, Visit& visit)
{
    visit("placement", choice.placement);
    visit("shape", choice.shape);
    visit("shapeField", choice.shapeField);
    visit("sizeField", choice.sizeField);
    visit("sizeFactor", choice.sizeFactor);
    visit("colorField", choice.colorField);
    visit("labelField", choice.labelField);
    visit("arrowField", choice.arrowField);
    visit("arrowFactor", choice.arrowFactor);
    visit("lineField", choice.lineField);
    visit("hasParentLines", choice.hasParentLines);
}

template <class Visit>
void visitStored(GameSignature& game, Visit& visit)
{
    visit("own", game.own);
    visit("doubtful", game.doubtful);
    visit("engines", game.engines);
}

struct ChoiceWriter {
    QJsonObject object;

    template <class T>
    static QJsonObject objectOf(T value)
    {
        ChoiceWriter writer;
        visitStored(value, writer);
        return writer.object;
    }

    void operator()(const QString& key, bool flag) { object[key] = flag; }
    void operator()(const QString& key, double factor) { object[key] = factor; }
    void operator()(const QString& key, const std::string& text) { object[key] = toQt(text); }
    void operator()(const QString& key, const Placement& placement) { object[key] = objectOf(placement); }

    void operator()(const QString& key, const std::vector<std::string>& texts)
    {
        QJsonArray array;
        for (const std::string& text : texts)
            array.append(toQt(text));
        object[key] = array;
    }

    void operator()(const QString& key, const QSet<QString>& names)
    {
        QStringList sorted = names.values();
        sorted.sort();
        object[key] = QJsonArray::fromStringList(sorted);
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    void operator()(const QString& key, Enum constant)
    {
        object[key] = storedNames(constant).value(static_cast<qsizetype>(constant));
    }

    template <class T>
    void operator()(const QString& key, const std::optional<T>& value)
    {
        if (value)
            (*this)(key, *value);
    }
};

/// What is absent or makes no sense keeps its default.
struct ChoiceReader {
    QJsonObject object;

    template <class T>
    static T from(const QJsonValue& json)
    {
        T value = {};
        const ChoiceReader reader{json.toObject()};
        visitStored(value, reader);
        return value;
    }

    void operator()(const QString& key, bool& flag) const { flag = object[key].toBool(); }
    void operator()(const QString& key, std::string& text) const { text = object[key].toString().toStdString(); }

    void operator()(const QString& key, double& factor) const
    {
        if (object[key].toDouble() > 0)
            factor = object[key].toDouble();
    }

    void operator()(const QString& key, std::vector<std::string>& texts) const
    {
        for (const QJsonArray array = object[key].toArray(); const auto& text : array) {
            if (text.isString())
                texts.push_back(text.toString().toStdString());
        }
    }

    void operator()(const QString& key, QSet<QString>& names) const
    {
        for (const QJsonArray array = object[key].toArray(); const auto& name : array) {
            if (name.isString())
                names.insert(name.toString());
        }
    }

    template <class Enum>
        requires std::is_enum_v<Enum>
    void operator()(const QString& key, Enum& constant) const
    {
        if (const qsizetype position = storedNames(constant).indexOf(object[key].toString()); position >= 0)
            constant = static_cast<Enum>(position);
    }

    void operator()(const QString& key, std::optional<Figure>& shape) const
    {
        if (storedNames(Figure()).contains(object[key].toString()))
            (*this)(key, shape.emplace());
    }

    void operator()(const QString& key, std::optional<Placement>& placement) const
    {
        if (auto stored = from<Placement>(object[key]); !stored.position.empty() && stored.position.size() <= 3)
            placement = std::move(stored);
    }
};

} // namespace

ViewMemory::ViewMemory(QSettings& settings) : m_settings(settings) {}

ViewChoice ViewMemory::recall(const WorldView& world) const
{
    refresh();
    if (m_entries.empty())
        return {};
    const auto match = bestMatch(GameSignature::of(world));
    return match == m_entries.end() ? noChoice : match->choice;
}

void ViewMemory::remember(const WorldView& world, const ViewChoice& choice)
{
    const GameSignature game = GameSignature::of(world);
    if (game.isEmpty())
        return;
    refresh();
    Entry entry{.game = game, .choice = choice};
    if (const auto match = bestMatch(game); match != m_entries.end()) {
        entry.game.own |= match->game.own;
        entry.game.doubtful |= match->game.doubtful;
        m_entries.erase(match);
    }
    // The default choice is kept only where that of a similar game would take its place.
    if (choice != noChoice || bestMatch(game) != m_entries.end())
        m_entries.insert(m_entries.begin(), std::move(entry));
    if (m_entries.size() > mostRememberedGames)
        m_entries.resize(mostRememberedGames);

    QJsonArray array;
    for (const Entry& kept : m_entries) {
        array.append(
            QJsonObject{{"game", ChoiceWriter::objectOf(kept.game)}, {"choice", ChoiceWriter::objectOf(kept.choice)}});
    }
    m_text = QString::fromUtf8(QJsonDocument(array).toJson(QJsonDocument::Compact));
    m_settings.setValue(viewChoicesKey, m_text);
}

void ViewMemory::refresh() const
{
    const QString text = m_settings.value(viewChoicesKey).toString();
    if (text == m_text)
        return;
    m_text = text;
    m_entries.clear();
    for (const QJsonArray array = QJsonDocument::fromJson(text.toUtf8()).array(); const auto& stored : array) {
        const QJsonObject object = stored.toObject();
        if (auto game = ChoiceReader::from<GameSignature>(object["game"]); !game.isEmpty())
            m_entries.push_back({.game = std::move(game), .choice = ChoiceReader::from<ViewChoice>(object["choice"])});
    }
}

std::vector<ViewMemory::Entry>::iterator ViewMemory::bestMatch(const GameSignature& game) const
{
    auto best = m_entries.end();
    qsizetype highest = 0;
    for (auto entry = m_entries.begin(); entry != m_entries.end(); ++entry) {
        if (const qsizetype likeness = game.likenessTo(entry->game); likeness > highest) {
            highest = likeness;
            best = entry;
        }
    }
    return best;
}

} // namespace orrery
