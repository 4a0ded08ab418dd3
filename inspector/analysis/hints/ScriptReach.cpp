#include "inspector/analysis/hints/ScriptReach.h"

#include "inspector/sdk/ValueText.h"

#include <QRegularExpression>

#include <algorithm>

namespace orrery {
namespace {

/// Words, and symbols. Comments and strings count as code, which can only add to what it may do.
QStringList scriptPiecesOf(const std::string& text)
{
    static const QRegularExpression piece(R"(\w+|[=~<>]=|\S)");
    QStringList pieces;
    for (const QRegularExpressionMatch& match : piece.globalMatch(toQt(text)))
        pieces << match.captured();
    return pieces;
}

/// Walks back from an equals sign over targets such as `a.b.c, d`.
void addAssignedRoots(const QStringList& pieces, qsizetype equals, QStringList& roots)
{
    const auto isWord = [](const QString& piece) {
        return !piece.isEmpty() && (piece.front().isLetterOrNumber() || piece.front() == '_');
    };
    qsizetype at = equals;
    do {
        const qsizetype last = --at;
        while (isWord(pieces.value(at)) && pieces.value(at - 1) == ".")
            at -= 2;
        if (!isWord(pieces.value(at))) {
            // Anything else ends a value in a table, as in {a = f(), b = 1}.
            if (at != last || pieces.value(at) == "]")
                roots << QString();
            return;
        }
        if (at != last && !pieces[at].front().isDigit())
            roots << pieces[at];
    } while (pieces.value(--at) == ",");
}

} // namespace

ScriptReach::ScriptReach(const ScriptDefinition& script) : m_declaredWords(scriptPiecesOf(script.query.value_or("")))
{
    for (const std::string& read : script.reads)
        m_declaredWords << scriptPiecesOf(read);
    m_words = scriptPiecesOf(script.body);
    for (const auto& handler : script.handlers)
        m_words << ";" << scriptPiecesOf(handler.second);
    for (qsizetype i = 0; i < m_words.size(); ++i) {
        if (m_words[i] == "=")
            addAssignedRoots(m_words, i, m_roots);
    }
    if (m_words.contains("table")) // Its functions change lists in place.
        m_roots << QString();
    m_words.removeDuplicates();
}

bool ScriptReach::names(const std::string& word) const
{
    return m_words.contains(toQt(word)) || m_declaredWords.contains(toQt(word)) || m_words.contains("row") ||
           mayReadOthers();
}

bool ScriptReach::mayAssign(const std::string& type, const std::function<bool(const std::string&)>& isType) const
{
    const bool canReachIt =
        m_words.contains(toQt(type)) || m_words.contains("row") || m_words.contains("resource") || mayReadOthers();
    return m_roots.contains(toQt(type)) || (canReachIt && assignsThroughAlias(isType));
}

bool ScriptReach::mayAssignOthers(const std::function<bool(const std::string&)>& isType) const
{
    return mayReadOthers() && assignsThroughAlias(isType);
}

bool ScriptReach::assignsThroughAlias(const std::function<bool(const std::string&)>& isType) const
{
    return std::ranges::any_of(m_roots,
                               [&](const QString& root) { return root.isEmpty() || !isType(root.toStdString()); });
}

} // namespace orrery
