#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace orrery {

/// How another engine's queries match, where that differs from Orrery's own worlds. Its plugin declares it, and it is
/// saved with the world. Types go by their full names, and need not be in the schema. Each type's Meaning adds to it:
/// one that means Inactive is a skip, and one that means Prefab is transitive and reflexive.
struct EngineRules {
    using Names = std::set<std::string, std::less<>>;

    /// A tag whose holders are left out unless a term names it.
    struct Skip {
        std::string type;
        std::string reason = {};   ///< "it is a prefab"
        bool needsOwnTerm = false; ///< A term that looks only at ancestors does not count as naming it.

        friend bool operator==(const Skip&, const Skip&) = default;
    };

    std::vector<Skip> skips;
    Names builtIn;    ///< The engine's own types and relationships. Only a full name wins over their short names.
    Names transitive; ///< Relationships that also lead to their targets' targets.
    Names reflexive;  ///< Of those, the ones that every entity has with itself.
    Names singletons; ///< Types whose terms ask for the resource, unless they name a source.
    Names namePairs;  ///< "Identifier,Name", in short names: pairs that an entity has if it has a name.
    std::map<std::string, Names, std::less<>> subtypes; ///< Those that a term for the type also finds.

    /// Any entity can be a tag or a relationship. A query then has matches only through the terms that are about them.
    bool typesAreEntities = false;

    /// A query that begins with the children of any parent skips none of them.
    bool listsAllChildren = false;
    bool namesMatchCase = false; ///< For `~=`.

    /// All of a system's queries are equal, and it works on an entity that matches any. Otherwise the first decides.
    bool hasNoMainQuery = false;

    friend bool operator==(const EngineRules&, const EngineRules&) = default;
};

} // namespace orrery
