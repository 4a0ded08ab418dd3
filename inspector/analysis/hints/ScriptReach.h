#pragma once

#include "inspector/sdk/ScriptDefinition.h"

#include <QStringList>

#include <functional>

namespace orrery {

/// What a Lua script's text shows that it can ever do. Wherever there is doubt, it can.
class ScriptReach {
public:
    explicit ScriptReach(const ScriptDefinition& script);

    /// Whether its query, its reads or its code have the word.
    [[nodiscard]] bool names(const std::string& word) const;
    /// `isType` tells the variables that stand for a component or a resource from those that may be anything.
    [[nodiscard]] bool mayAssign(const std::string& type, const std::function<bool(const std::string&)>& isType) const;
    [[nodiscard]] bool mayAssignOthers(const std::function<bool(const std::string&)>& isType) const;
    [[nodiscard]] bool mayRaise() const { return m_words.contains("raise"); }
    [[nodiscard]] bool mayReadOthers() const { return m_words.contains("get") || m_words.contains("query"); }
    /// A second query's conditions read rows that the script never sees.
    [[nodiscard]] bool mayTestOthers() const { return m_words.contains("query") && m_words.contains("where"); }

private:
    [[nodiscard]] bool assignsThroughAlias(const std::function<bool(const std::string&)>& isType) const;

    QStringList m_words;         // Of the code.
    QStringList m_declaredWords; // Of the query and the reads.
    QStringList m_roots;         // The variables whose parts are assigned; an empty one for any expression.
};

} // namespace orrery
