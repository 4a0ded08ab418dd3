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

/// The query is sound, but has no answer at this moment: a number overflows, or history is missing.
class NoAnswer : public QueryError {
public:
    using QueryError::QueryError;
};

/// It looks back to a frame that is not kept, or that never was.
class MissingHistory : public NoAnswer {
public:
    using NoAnswer::NoAnswer;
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
    /// `@hero.Position.x`: the first words are an entity's name or id. With the source "$friend", it is that
    /// variable's.
    bool namesEntity = false;
};

/// How far back in time: so many frames, or so many seconds of the world's own time.
struct TimeBack {
    std::uint64_t frames = 0;
    double seconds = 0;

    [[nodiscard]] bool empty() const { return frames == 0 && seconds == 0; }
};

/// A value that is worked out. A condition is one that is true or false.
struct ExpressionSyntax {
    enum class Op : std::uint8_t {
        Operand,
        Tuple, ///< `(1, 2)`, where a vector is wanted.
        Or,
        And,
        Not,
        Compare,
        Add,
        Subtract,
        Multiply,
        Divide,
        Remainder,
        Negate,

        // Functions, as `queryFunctions` lists them.
        Abs,
        Floor,
        Sqrt,
        Min,
        Max,
        Length,
        Distance,
        Contains,
        Size,
        Finite,
        Has,
        Was,
        Changed,
        Ever,

        // Totals.
        Count,
        Sum,
        Mean,
        Least,
        Greatest,
    };

    Op op = Op::Operand;
    OperandSyntax operand = {};
    Comparison comparison = Comparison::Equal;
    TimeBack back = {}; ///< Of `was`, `changed` and `ever`. Empty for one frame.
    std::vector<ExpressionSyntax> operands = {};
    std::size_t offset = 0;

    /// Use these rather than braces: GCC 12 destroys a member twice if an initialiser after it throws.
    static ExpressionSyntax of(OperandSyntax operand);
    static ExpressionSyntax of(Op op, std::vector<ExpressionSyntax> operands);
    static ExpressionSyntax comparing(ExpressionSyntax left, Comparison comparison, ExpressionSyntax right);

    [[nodiscard]] bool isCall() const { return op >= Op::Abs; }
    [[nodiscard]] bool looksBack() const { return op >= Op::Was && op <= Op::Ever; }
    [[nodiscard]] bool isTotal() const { return op >= Op::Count; }
};

struct QueryFunction {
    ExpressionSyntax::Op op;
    std::string_view name;
    std::size_t arguments;    ///< Apart from how far it looks back. That of `count` may be left out.
    std::string_view form;    ///< "distance(V, W)"
    std::string_view summary; ///< "how far apart two vectors are"
};

/// `min` and `max` come twice, with two arguments and as totals.
std::span<const QueryFunction> queryFunctions();
const QueryFunction& queryFunction(ExpressionSyntax::Op call);

struct ColumnSyntax {
    ExpressionSyntax value;
    std::string name = {};    ///< What follows `as`.
    std::string written = {}; ///< The value as it was typed, if it was.

    /// Its name, or else its text.
    [[nodiscard]] std::string heading() const;
};

/// A query as written, before its names are looked up. Terms and conditions must all hold.
struct QuerySyntax {
    std::vector<TermSyntax> terms;
    std::vector<ExpressionSyntax> conditions;
    std::vector<ColumnSyntax> columns = {}; ///< After `select`.
    std::vector<ColumnSyntax> groups = {};  ///< After `by`.

    /// No part of it looks further back than these frames and these seconds together. Empty if none looks back.
    [[nodiscard]] TimeBack reach() const;
};

/// These throw QueryError.
QuerySyntax parseQuery(std::string_view text);
ExpressionSyntax parseExpression(std::string_view text);
OperandSyntax parseOperand(std::string_view text);

/// The canonical text, which parses back to the same query.
std::string toText(const QuerySyntax& query);
std::string toText(const TermSyntax& term);
std::string toText(const EntitySyntax& entity);
std::string toText(const SourceSyntax& source);
std::string toText(const ExpressionSyntax& expression);
std::string toText(const ColumnSyntax& column);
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
