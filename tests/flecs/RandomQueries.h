#pragma once

#include <QMap>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <QStringList>

#include <algorithm>
#include <array>

namespace orrery::test {

/// Makes queries in Flecs's language from the names in one random world.
class RandomQueries {
public:
    /// Each line is a kind and a name, as RandomWorld.c prints them.
    RandomQueries(const QStringList& lines, quint32 seed) : m_random(seed)
    {
        for (const QString& line : lines)
            m_names[line.section(' ', 0, 0)] << line.section(' ', 1);
    }

    QString next()
    {
        m_variables.clear();
        const QString prefix = access();
        QStringList terms{below(6) == 0 ? binding() : prefix + term()};
        for (int more = below(4); more != 0; --more)
            terms << laterTerm();
        return terms.join(", ");
    }

    /// A dump does not say whether a component is switched on, and mislabels those that do not fragment.
    [[nodiscard]] bool suitsDump(const QString& query) const
    {
        return std::ranges::none_of(m_names["toggled"] + m_names["sparse"],
                                    [&query](const QString& name) { return query.contains(name); });
    }

    /// Faults of Flecs's that Orrery does not copy. The manual lists them.
    [[nodiscard]] bool avoidsKnownFaults(const QString& query) const
    {
        const auto has = [&query](const char* pattern) { return query.contains(QRegularExpression(pattern)); };
        const QStringList world = m_names["world"];
        const bool hasHiddenState = has("Shield|Heat|Charge|Wet");
        const std::array faults = {
            // Going up misses an ancestor's second prefab, and a transitive pair's second target.
            world.contains("with branches") && has(R"([(|]up|cascade|(IsA|LocatedIn)\(?[^()]*, \$v)"),
            // One row is taken for its whole table, a negation or an or-chain sees no parent, and disabled children
            // match.
            world.contains("with Parent storage") &&
                (has(R"(![\w.]+\([^)]*up|cascade|(!|\|\| )\(ChildOf|ChildOf, [^)]*\) \|\|)") ||
                 (has(R"(^[^,]*\(ChildOf, [^*$])") && !has("Disabled"))),
            // The switch of another row is read, or before 4.1.6 that of another term.
            has("Shield") && (has(R"(\$this [=!~]=)") || (world.contains("before 4.1.6") && has(R"(\|\|)"))),
            // A query that begins with any parent or any transitive pair may not skip prefabs and disabled entities.
            // Orrery follows that, but not how these terms change it.
            has(R"(^[^,]*\((ChildOf|IsA|LocatedIn), [*$])") && (hasHiddenState || has(R"(!\(ChildOf, \*|, _\))"))};
        return std::ranges::count(faults, true) == 0;
    }

private:
    int below(qsizetype limit) { return m_random.bounded(static_cast<int>(limit)); }
    QString anyOf(const QStringList& texts) { return texts[below(texts.size())]; }

    QString named(std::initializer_list<const char*> kinds)
    {
        QStringList names;
        for (const char* kind : kinds)
            names << m_names.value(kind);
        return anyOf(names);
    }

    QString type() { return below(40) == 0 ? "Unused" : named({"type"}); }
    QString relationship() { return named({"relationship", "traversable"}); }
    QString entity() { return below(5) == 0 ? named({"prefab", "scope"}) : named({"entity"}); }
    QString access() { return below(6) == 0 ? anyOf({"[in] ", "[inout] ", "[out] ", "[none] "}) : QString(); }

    static QString pair(const QString& first, const QString& second) { return '(' + first + ", " + second + ')'; }

    QString traversal()
    {
        const QString way = anyOf({"up", "up", "self|up", "self|up", "$this|self|up"});
        return below(3) == 0 ? way + ' ' + named({"traversable"}) : way + anyOf({"", "", " ChildOf"});
    }

    QString pairTerm()
    {
        switch (below(8)) {
        case 0:
            return pair("ChildOf", below(3) == 0 ? "*" : entity());
        case 1:
            return pair("IsA", below(4) == 0 ? "*" : named({"prefab"}));
        default:
            break;
        }
        const QString first = relationship();
        const QString second = below(2) == 0 ? anyOf({"*", "*", "_"}) : entity();
        return below(5) == 0 ? first + pair(anyOf({"$this", "self", "up", "self|up"}), second) : pair(first, second);
    }

    /// One about $this.
    QString term()
    {
        QString name = type();
        switch (below(12)) {
        case 0:
            return name + anyOf({"(self)", "($this)", "($this|self)"});
        case 1:
        case 2:
            return name + '(' + traversal() + ')';
        case 3: {
            const QString inherited = named({"inherited"});
            return (m_names["type"].contains(inherited) ? inherited : "Armor") + anyOf({"(up IsA)", "(self|up IsA)"});
        }
        case 4:
        case 5:
        case 6:
            return pairTerm();
        default:
            return name;
        }
    }

    /// Gives a new variable its values, from $this or from an earlier one.
    QString binding()
    {
        const QString first = below(3) == 0 ? anyOf({"ChildOf", "ChildOf", "IsA"}) : relationship();
        const QString source = m_variables.isEmpty() || below(2) == 0 ? QString() : anyOf(m_variables);
        m_variables << "$v" + QString::number(m_variables.size() + 1);
        const QString bound =
            source.isEmpty() ? pair(first, m_variables.last()) : first + pair(source, m_variables.last());
        return below(4) == 0 ? bound : bound + ", " + aboutVariable();
    }

    QString aboutVariable()
    {
        const QString variable = m_variables.last();
        if (below(8) == 0) {
            const QString comparison = anyOf({" == ", " != "});
            return variable + comparison + entity();
        }
        const QString sign = anyOf({"", "", "", "!", "?"});
        return sign + type() + '(' + variable + ')';
    }

    QString identity()
    {
        if (below(3) == 0)
            return "$this ~= \"" + anyOf({"unit_1", "_2", "t_", "gun", "T"}) + '"';
        const QString comparison = anyOf({" == ", " != ", " != "});
        return "$this" + comparison + entity();
    }

    QString laterTerm()
    {
        const QString sign = anyOf({"", "", "!", "?", "?"});
        switch (below(16)) {
        case 0:
        case 1:
            return sign + anyOf({"Prefab", "Disabled", "flecs.core.Prefab", "flecs.core.Disabled"});
        case 2:
        case 3: {
            const QString left = term();
            return left + " || " + term();
        }
        case 4:
            return binding();
        case 5:
            return identity();
        case 6: {
            const QString name = type();
            return sign + name + '(' + (below(3) == 0 ? "$this.gun" : entity()) + ')';
        }
        case 7:
            return below(2) == 0 ? sign + anyOf({"Rules", "Rules(Rules)"})
                                 : (sign == "?" ? sign : "") + type() + "(cascade)";
        case 8:
        case 9:
            if (m_names.contains("toggled"))
                return sign + named({"toggled", "toggled", "sparse"});
            [[fallthrough]];
        default:
            return sign + term();
        }
    }

    QRandomGenerator m_random;
    QMap<QString, QStringList> m_names;
    QStringList m_variables;
};

} // namespace orrery::test
