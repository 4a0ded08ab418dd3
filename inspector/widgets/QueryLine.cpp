#include "inspector/widgets/QueryLine.h"

#include "ecs/base/Text.h"
#include "ecs/world/BuiltIns.h"
#include "inspector/sdk/ValueText.h"

#include <QAbstractItemView>
#include <QFontDatabase>
#include <QKeyEvent>

#include <set>

namespace orrery {
namespace {

/// The offset of the `@` before the word that ends the text, if it has one outside quotes.
std::optional<std::size_t> openEntityName(std::string_view text)
{
    std::size_t start = text.size();
    while (start > 0 && detail::isWordCharacter(text[start - 1]))
        --start;
    if (start == 0 || text[start - 1] != '@' || std::ranges::count(text, '"') % 2 != 0)
        return std::nullopt;
    return start - 1;
}

/// Each as "@hero.", so that its fields come next.
std::vector<std::string> entityNamesBeginning(const WorldView& world, std::string_view start,
                                              const std::stop_token& stop)
{
    constexpr std::size_t mostOffered = 200;
    std::set<std::string_view> names;
    world.forEachHolder(intrinsic::name, [&](EntityIndex index) {
        throwIfStopped(stop);
        const std::string_view name = world.nameOf(world.entityAt(index));
        if (!name.empty() && detail::equalIgnoringCase(name.substr(0, start.size()), start))
            names.insert(name);
        if (names.size() > mostOffered)
            names.erase(std::prev(names.end()));
    });
    std::vector<std::string> words;
    words.reserve(names.size());
    for (const std::string_view name : names) {
        OperandSyntax entity;
        entity.words = {std::string(name)};
        entity.namesEntity = true;
        words.push_back(toText(entity) + '.');
    }
    return words;
}

} // namespace

QueryLine::QueryLine(const Session& session)
    : m_session(session), m_nameSearch([this](const QString&) { m_completer.popup()->hide(); })
{
    setObjectName("queryText");
    setAccessibleName(tr("Query text"));
    setPlaceholderText("Position, Not(Rotation) where Position.x > 0");
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setMaxLength(std::numeric_limits<int>::max());
    setClearButtonEnabled(true);
    m_completer.setModel(&m_words);
    m_completer.setWidget(this);
    m_completer.setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    connect(this, &QLineEdit::textEdited, this, [this] { offerCompletions(Trigger::Typing); });
    connect(&m_completer, qOverload<const QString&>(&QCompleter::activated), this, &QueryLine::complete);
}

void QueryLine::keyPressEvent(QKeyEvent* event)
{
    const bool accepts = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter || event->key() == Qt::Key_Tab;
    if (accepts && m_completer.popup()->isVisible())
        event->ignore(); // Leaves the key to the completer.
    else if (event->key() == Qt::Key_Space && event->modifiers().testFlag(Qt::ControlModifier))
        offerCompletions(Trigger::Shortcut);
    else
        QLineEdit::keyPressEvent(event);
}

void QueryLine::offerCompletions(Trigger trigger)
{
    const std::string before = text().left(cursorPosition()).toStdString();
    const std::optional<std::size_t> at = openEntityName(before);
    if (!at) {
        m_nameSearch.cancel();
        showCompletions(completeQuery(m_session.world().schema(), before), before, trigger);
        return;
    }
    m_nameSearch.restart([this, world = m_session.moment().world, before, start = *at,
                          trigger](const std::stop_token& stop) {
        const Completions names{start, entityNamesBeginning(*world, std::string_view(before).substr(start + 1), stop)};
        return [this, names, before, trigger] {
            if (hasFocus() && text().left(cursorPosition()).toStdString() == before)
                showCompletions(names, before, trigger);
        };
    });
}

void QueryLine::showCompletions(const Completions& completions, const std::string& before, Trigger trigger)
{
    const std::string_view typed = std::string_view(before).substr(completions.start);
    const bool finished = std::ranges::count(completions.candidates, typed) != 0;
    if (completions.candidates.empty() || (trigger == Trigger::Typing && (typed.empty() || finished))) {
        hideCompletions();
        return;
    }
    QStringList words;
    for (const std::string& candidate : completions.candidates)
        words << toQt(candidate);
    m_words.setStringList(words);
    m_wordStart = cursorPosition() - static_cast<int>(toQt(typed).size());
    m_completer.complete();
    m_completer.popup()->setCurrentIndex(m_completer.completionModel()->index(0, 0));
}

void QueryLine::hideCompletions()
{
    m_words.setStringList({}); // Or a Return that is already on its way would still choose one.
    m_completer.popup()->hide();
}

void QueryLine::complete(const QString& word)
{
    setSelection(m_wordStart, cursorPosition() - m_wordStart);
    insert(word);
    // Later, since the completer is about to close its list.
    if (word.endsWith('.'))
        QMetaObject::invokeMethod(this, [this] { offerCompletions(Trigger::Shortcut); }, Qt::QueuedConnection);
}

} // namespace orrery
