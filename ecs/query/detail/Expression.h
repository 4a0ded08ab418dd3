#pragma once

#include "ecs/query/Past.h"
#include "ecs/query/detail/Lookup.h"

#include <set>

namespace orrery::detail {

/// An expression with its names looked up and its types checked.
struct Expression {
    using Op = ExpressionSyntax::Op;

    /// Where an operand has its value from.
    enum class Source : std::uint8_t {
        Constant,
        Term,    ///< The component that one of the query's terms has found.
        Match,   ///< One of the match's that no term asks for.
        Through, ///< One of the entity that its own operand gives.
        Resource,
        Variable, ///< The entity that one has. `slot` is its number.
        Slot,     ///< A group's key, or one of its totals.
    };

    enum class Sort : std::uint8_t {
        Integer, ///< An enum is one too.
        Real,
        Number, ///< Either, row by row.
        Truth,
        Text,
        Entity,
        Null,
        Any,      ///< Anything, row by row.
        Compound, ///< It has parts, or nothing that can be seen.
    };

    Op op = Op::Operand;
    Source source = Source::Constant;
    Sort sort = Sort::Any;
    TypePtr type;
    int bits = 64; ///< No integer that it gives needs more for its magnitude.
    std::string text;
    std::size_t offset = 0;
    std::vector<Expression> operands;

    Value constant;
    QueryField field;
    std::shared_ptr<const Lookup> lookup; ///< Of a component.
    std::size_t slot = 0;
    Comparison comparison = Comparison::Equal;
    TimeBack back;
    std::shared_ptr<const Past> past;

    bool readsRow = false;           ///< It is not the same for every entity.
    std::set<std::size_t> variables; ///< Those of the terms that it reads, apart from `$this`.

    [[nodiscard]] bool isConstant() const { return op == Op::Operand && source == Source::Constant; }
    [[nodiscard]] bool isField() const
    {
        return op == Op::Operand && source >= Source::Term && source <= Source::Resource;
    }
    /// Its value lies in a world, now or in the past.
    [[nodiscard]] bool isPlace() const { return isField() || (op == Op::Was && operands.front().isPlace()); }
    [[nodiscard]] bool isNumber() const { return sort <= Sort::Number; }
    [[nodiscard]] bool looksBack() const { return op >= Op::Was && op <= Op::Ever; }
    [[nodiscard]] bool joinsConditions() const { return op >= Op::Or && op <= Op::Not; }
    /// A double holds every number that it can give.
    [[nodiscard]] bool fitsDouble() const { return sort == Sort::Real || (sort == Sort::Integer && bits <= 53); }

    /// Takes its sort from the type.
    void setType(TypePtr given);
    void adopt(Expression operand);
    /// For a place: one of its fields or elements.
    [[nodiscard]] Expression part(const std::string& name) const;
};

using ExpressionPtr = std::shared_ptr<const Expression>;

/// An imported enum whose variants' names are not all known.
bool isVariant(const Type& type);

} // namespace orrery::detail
