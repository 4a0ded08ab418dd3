#pragma once

#include "ecs/query/QuerySyntax.h"
#include "ecs/world/Snapshot.h"

#include <QCoreApplication>

#include <functional>

class QMenu;

namespace orrery {

class ComposerPart;
class Session;

/// Fills menus with the fields that an expression can read. Choosing one is a change of the part.
class FieldMenus {
    Q_DECLARE_TR_FUNCTIONS(orrery::FieldMenus)

public:
    enum class Wanted : std::uint8_t {
        Values,  ///< Single values, vectors and lists.
        Numbers, ///< Also vectors and lists, which have a length or a size.
        Vectors,
        Lists,
        Texts,
        Anything,
        Components, ///< Whole ones, which need no term.
    };

    /// A condition can read only components that the terms name, so choosing any other there adds its term.
    enum class Use : std::uint8_t { Condition, Column };

    using Choose = std::function<void(ExpressionSyntax)>;

    FieldMenus(ComposerPart& part, const Session& session, QuerySyntax& query, Use use);

    /// Those of the match itself, after submenus for resources, other entities and references.
    void addAll(QMenu& menu, Wanted wanted, const Choose& choose) const;
    void addOwn(QMenu& menu, Wanted wanted, const Choose& choose) const;

    /// The fields of the entity that a field refers to.
    void addFieldsBehind(QMenu& menu, const OperandSyntax& reference, Wanted wanted, const Choose& choose) const;

    /// From each of the match's vectors.
    void addDistances(QMenu& menu, const Choose& choose) const;

    /// To a point, or to the same field of another entity.
    void addDistancesFrom(QMenu& menu, const ExpressionSyntax& vector, const Choose& choose) const;

    /// Each as its name in quotes, to compare a reference with.
    void addEntityNames(QMenu& menu, const Choose& choose) const;

    [[nodiscard]] TypePtr typeOf(const ExpressionSyntax& expression) const;

private:
    /// A component or a resource whose fields are on offer.
    struct Holder {
        TypeId type = {};
        std::string source = {};
        bool lacksTerm = false;
    };

    /// Makes the menu's entry for one field or entity.
    using AddField = std::function<void(QMenu&, const QString& title, const OperandSyntax&, const Holder&)>;
    using AddEntity = std::function<void(const QString& title, const SnapshotPtr&, Entity)>;

    [[nodiscard]] std::vector<Holder> ownHolders() const;
    [[nodiscard]] Choose withTermOf(const Holder& holder, const Choose& choose) const;
    void addEachOwn(QMenu& menu, const std::function<bool(const Type&)>& fits, const AddField& add) const;
    void addPairData(QMenu& menu, const Holder& holder, const std::function<bool(const Type&)>& fits,
                     const AddField& add) const;
    void addEach(QMenu& menu, const std::vector<Holder>& holders, const std::function<bool(const Type&)>& fits,
                 const AddField& add) const;
    void addAfter(QMenu& menu, const OperandSyntax& start, const std::vector<TypeId>& types, Wanted wanted,
                  const Choose& choose) const;
    void addEntities(QMenu& menu, std::optional<TypeId> held, const AddEntity& add) const;

    ComposerPart& m_part;
    const Session& m_session;
    QuerySyntax& m_query;
    Use m_use;
};

} // namespace orrery
