#pragma once

#include "ecs/base/Error.h"
#include "ecs/reflect/Ref.h"

namespace orrery {

/// An error at a place in a query's text.
class QueryError : public Error {
public:
    QueryError(std::size_t offset, const std::string& cause) : Error(cause), m_offset(offset) {}

    /// In bytes from the start of the text.
    [[nodiscard]] std::size_t offset() const { return m_offset; }

    /// The offending line, and under it a caret with the cause.
    [[nodiscard]] std::string pointInto(std::string_view text) const;

private:
    std::size_t m_offset;
};

/// Where a term has an entity.
struct EntitySyntax {
    enum class Kind : std::uint8_t {
        Any,      ///< `*`
        AnyOne,   ///< `_`, which takes only the pairs that are really there.
        Named,    ///< By id, name or path.
        Variable, ///< `$name`. `$this` is the match, and `$` alone the world, which holds the resources.
        None,     ///< `#0`
        Text,     ///< In quotes, after a comparison.
    };

    Kind kind = Kind::Any;
    std::string name = {};
    bool isExact = false; ///< `|self` on a target: no chain of a transitive relationship leads to it.
    std::size_t offset = 0;

    static EntitySyntax match() { return {Kind::Variable, "this"}; }

    [[nodiscard]] bool isMatch() const { return kind == Kind::Variable && name == "this"; }
    [[nodiscard]] bool isWildcard() const { return kind == Kind::Any || kind == Kind::AnyOne; }
};

/// Whose component a term asks for. With neither `self` nor `up`, the type's own rules decide.
struct SourceSyntax {
    std::optional<EntitySyntax> entity = {}; ///< Where the search starts, if the term says.
    bool self = false;
    bool up = false;
    bool cascade = false;   ///< It is `up`, and a system takes ancestors before their descendants.
    bool desc = false;      ///< Or after them.
    std::string along = {}; ///< The relationship that leads up; empty for the hierarchy.
};

struct TermSyntax {
    enum class Op : std::uint8_t {
        Component,
        Relationship,
        Is, ///< The source is the target.
        IsNot,
        NameHas, ///< The source's name contains the target's text.
        Maybe,
        Not,
        And,
        Or,
        Xor,
    };

    Op op = Op::Component;
    std::string name = {}; ///< Empty for `*`.
    EntitySyntax target = {};
    SourceSyntax source = {};
    std::vector<TermSyntax> operands = {};
    std::string access = {}; ///< "in" of `[in] A`. It changes no match.
    std::string prefix = {}; ///< "or" of `or|A`, which asks for any of the components that the entity A has.
    bool isExact = false;    ///< `A|self`: the type's subtypes do not count.
    std::size_t offset = 0;

    /// Takes a type's name, which may be that of a relationship.
    static TermSyntax component(std::string_view typeName);
    static TermSyntax modifier(Op op, std::vector<TermSyntax> operands)
    {
        TermSyntax term{.op = op};
        term.operands = std::move(operands);
        return term;
    }

    [[nodiscard]] bool namesType() const { return op <= Op::Relationship; }
    [[nodiscard]] bool isModifier() const { return op >= Op::Maybe; }
    [[nodiscard]] bool takesManyOperands() const { return op >= Op::And; }
};

inline constexpr std::array termModifiers = {TermSyntax::Op::Maybe, TermSyntax::Op::Not, TermSyntax::Op::Or,
                                             TermSyntax::Op::Xor, TermSyntax::Op::And};

enum class Comparison : std::uint8_t { Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual };

inline constexpr std::array comparisons = {Comparison::Equal,       Comparison::NotEqual, Comparison::Less,
                                           Comparison::LessOrEqual, Comparison::Greater,  Comparison::GreaterOrEqual};

/// A constant, or words joined by dots: a field, or the name of an enum constant.
struct OperandSyntax {
    FieldPath words = {};
    Value constant = {};
    std::size_t offset = 0;
    std::string source = {}; ///< "up" of `Position(up).x`, which picks one of the terms. The first word is its type.
};

struct ConditionSyntax {
    enum class Op : std::uint8_t { Compare, Finite, Not, And, Or };

    Op op = Op::Compare;
    OperandSyntax left = {};
    Comparison comparison = Comparison::Equal;
    OperandSyntax right = {};
    std::vector<ConditionSyntax> operands = {};

    /// Use this rather than braces: GCC 12 destroys `left` and `right` twice if an initialiser after them throws.
    static ConditionSyntax group(Op op, std::vector<ConditionSyntax> operands)
    {
        return {.op = op, .operands = std::move(operands)};
    }
};

/// A query as written, before its names are looked up. Terms and conditions must all hold.
struct QuerySyntax {
    std::vector<TermSyntax> terms;
    std::vector<ConditionSyntax> conditions;
};

/// These throw QueryError.
QuerySyntax parseQuery(std::string_view text);
OperandSyntax parseOperand(std::string_view text);

/// The canonical text, which parses back to the same query.
std::string toText(const QuerySyntax& query);
std::string toText(const TermSyntax& term);
std::string toText(const EntitySyntax& entity);
std::string toText(const SourceSyntax& source);
std::string toText(const ConditionSyntax& condition);
std::string toText(const OperandSyntax& operand);
std::string_view toText(TermSyntax::Op modifier);
std::string_view toText(Comparison comparison);

/// The name as a query must spell it, in backticks if need be.
std::string quotedName(std::string_view name);

/// "Position.x" or "Position(up).x", with backticks where they are needed.
std::string fieldText(std::string_view typeName, const FieldPath& path, std::string_view source = {});

namespace detail {
bool isWordCharacter(char byte);
} // namespace detail

} // namespace orrery
