#pragma once

// Random query text, together with what it means by the manual, worked out on plain structs.

#include "tests/support/Checks.h"

#include <cmath>

namespace orrery::test::naive {

__extension__ using Whole = __int128;

struct Numbers {
    std::uint8_t tiny = 0;
    std::int32_t small = 0;
    std::int64_t big = 0;
    std::uint64_t huge = 0;
    float single = 0;
    double real = 0;
};
ORRERY_REFLECT(Numbers, tiny, small, big, huge, single, real)

struct Aim {
    Entity at;
};
ORRERY_REFLECT(Aim, at)

struct Thing {
    std::optional<Numbers> numbers;
    std::optional<Position> position;
    std::optional<Aim> aim;
};

using Frame = std::map<Entity, Thing>;

struct Row {
    std::span<const Frame> frames; ///< The last is the one that is looked at.
    Entity entity;

    [[nodiscard]] Thing thing() const { return frames.back().contains(entity) ? frames.back().at(entity) : Thing(); }
    [[nodiscard]] bool isAlive() const { return frames.back().contains(entity); }
    [[nodiscard]] Row earlier(std::size_t count) const { return {frames.first(frames.size() - count), entity}; }
    [[nodiscard]] Row of(Entity other) const { return {frames, other}; }
};

struct Overflow {};

using Number = std::optional<std::variant<Whole, double>>;

inline bool isWhole(const Number& number)
{
    return std::holds_alternative<Whole>(number.value_or(0.0));
}

/// Wide enough for every integer and every double.
inline long double exactly(const Number& number)
{
    return std::visit([](auto held) { return static_cast<long double>(held); }, number.value_or(0.0));
}

inline double nearest(const Number& number)
{
    return static_cast<double>(exactly(number));
}

inline Number checked(Whole whole)
{
    if (whole < std::numeric_limits<std::int64_t>::min() || whole >= Whole{1} << 64U)
        throw Overflow();
    return whole;
}

inline Number wholeResult(char op, Whole left, Whole right)
{
    Whole product = 0;
    if ((op == '%' && right == 0) || (op == '*' && __builtin_mul_overflow(left, right, &product)))
        throw Overflow();
    const std::map<char, Whole> results{
        {'+', left + right},          {'-', left - right},         {'*', product}, {'%', right == 0 ? 0 : left % right},
        {'<', std::min(left, right)}, {'>', std::max(left, right)}};
    return checked(results.at(op));
}

inline Number combined(char op, const Number& first, const Number& second)
{
    if (!first || !second)
        return {};
    if (isWhole(first) && isWhole(second) && op != '/')
        return wholeResult(op, std::get<Whole>(*first), std::get<Whole>(*second));
    const double left = nearest(first);
    const double right = nearest(second);
    const bool hasNan = std::isnan(left) || std::isnan(right);
    const std::map<char, double> results{{'+', left + right},
                                         {'-', left - right},
                                         {'*', left * right},
                                         {'/', left / right},
                                         {'%', std::fmod(left, right)},
                                         {'<', hasNan ? NAN : std::min(left, right)},
                                         {'>', hasNan ? NAN : std::max(left, right)}};
    return results.at(op);
}

inline std::string spelled(const Number& number)
{
    if (!number)
        return "null";
    if (!isWhole(number))
        return numberText(nearest(number) + 0.0);
    const Whole whole = std::get<Whole>(*number);
    return whole < 0 ? std::to_string(static_cast<std::int64_t>(whole))
                     : std::to_string(static_cast<std::uint64_t>(whole));
}

template <class Result>
struct Written {
    std::string text;
    std::function<Result(const Row&)> at;
    bool readsRow = true;
};

/// The entity that is named "hero", which lives throughout.
inline constexpr Entity hero{1};

/// Nothing that it makes looks back by more than `reach` frames.
class Writer {
public:
    explicit Writer(std::uint64_t seed) : m_dice(seed) {}

    std::size_t below(std::size_t count) { return m_dice.next() % count; }

    template <class T>
    T oneOf(std::initializer_list<T> choices)
    {
        return std::span(choices)[below(choices.size())];
    }

    Written<Number> number(int depth, std::size_t reach)
    {
        const std::size_t choice = depth == 0 ? below(3) : below(10);
        if (choice < 2)
            return field();
        if (choice == 2)
            return constant();
        if (choice == 3)
            return measure();
        if (choice == 4)
            return function(number(depth - 1, reach));
        if (choice <= 6 && reach != 0) {
            const std::size_t back = 1 + below(reach);
            const Written<Number> inner = number(depth - 1, reach - back);
            return {"was(" + inner.text + (back == 1 ? ")" : ", " + std::to_string(back) + ')'),
                    [=](const Row& row) {
                        return !inner.readsRow || row.earlier(back).isAlive() ? inner.at(row.earlier(back)) : Number();
                    },
                    inner.readsRow};
        }
        const Written<Number> left = number(depth - 1, reach);
        const Written<Number> right = number(depth - 1, reach);
        const char op = oneOf({'+', '-', '*', '/', '%', '<', '>'});
        const bool isCall = op == '<' || op == '>';
        const std::string name = op == '<' ? "min" : "max";
        return {isCall ? name + '(' + left.text + ", " + right.text + ')'
                       : '(' + left.text + ' ' + op + ' ' + right.text + ')',
                [=](const Row& row) { return combined(op, left.at(row), right.at(row)); },
                left.readsRow || right.readsRow};
    }

    Written<bool> condition(int depth, std::size_t reach)
    {
        const std::size_t choice = depth == 0 ? 0 : below(9);
        if (choice < 4)
            return comparison(number(depth, reach), number(std::max(depth - 1, 0), reach));
        if (choice == 4 && reach != 0)
            return change(number(static_cast<int>(below(2)), reach - 1));
        if (choice == 5 && reach != 0) {
            const std::size_t span = 1 + below(reach);
            return ever(condition(depth - 1, reach - span), span);
        }
        const Written<bool> left = condition(depth - 1, reach);
        if (choice == 6)
            return {"not " + left.text, [=](const Row& row) { return !left.at(row); }, left.readsRow};
        const Written<bool> right = condition(depth - 1, reach);
        const bool isAnd = below(2) == 0;
        return {'(' + left.text + (isAnd ? " and " : " or ") + right.text + ')',
                [=](const Row& row) { return left.at(row) == isAnd ? right.at(row) : !isAnd; },
                left.readsRow || right.readsRow};
    }

private:
    Written<Number> constant()
    {
        // Each decimal is an f32 too, so that it means the same beside one.
        const auto [text, value] =
            oneOf<std::pair<const char*, Number>>({{"0", Whole{0}},
                                                   {"2", Whole{2}},
                                                   {"-3", Whole{-3}},
                                                   {"5", Whole{5}},
                                                   {"0.5", 0.5},
                                                   {"5.0", 5.0},
                                                   {"NaN", NAN},
                                                   {"9007199254740993", Whole{9007199254740993}}});
        return {text, [number = value](const Row&) { return number; }, false};
    }

    Written<Number> field()
    {
        const std::size_t part = below(6);
        const std::size_t owner = below(5);
        const std::array names{"tiny", "small", "big", "huge", "single", "real"};
        return {std::array{"@hero.", "Aim.at.", "", "", ""}.at(owner) + std::string("Numbers.") + names.at(part),
                [=](const Row& row) -> Number {
                    const std::array owners{hero, row.thing().aim.value_or(Aim()).at, row.entity, row.entity,
                                            row.entity};
                    const std::optional<Numbers> own = row.of(owners.at(owner)).thing().numbers;
                    if (!own)
                        return {};
                    return std::array<Number, 6>{Whole{own->tiny}, Whole{own->small},   Whole{own->big},
                                                 Whole{own->huge}, double{own->single}, own->real}
                        .at(part);
                },
                owner != 0};
    }

    Written<Number> measure()
    {
        const std::size_t kind = below(4);
        return {std::array{"length(Position)", "distance(Position, @hero.Position)", "distance((0, 0), Position)",
                           "distance(Position, Aim.at.Position)"}
                    .at(kind),
                [=](const Row& row) -> Number {
                    const std::optional<Position> from = row.thing().position;
                    const std::optional<Position> to =
                        kind % 2 == 0 ? Position()
                                      : row.of(kind == 1 ? hero : row.thing().aim.value_or(Aim()).at).thing().position;
                    if (!from || !to)
                        return {};
                    return std::sqrt(std::pow(double{from->x} - double{to->x}, 2) +
                                     std::pow(double{from->y} - double{to->y}, 2));
                }};
    }

    Written<Number> function(const Written<Number>& inner)
    {
        const std::size_t kind = below(4);
        return {std::array{"-(", "abs(", "floor(", "sqrt("}.at(kind) + inner.text + ')',
                [=](const Row& row) -> Number {
                    const Number given = inner.at(row);
                    if (!given)
                        return {};
                    if (const auto* whole = std::get_if<Whole>(&*given); whole && kind != 3)
                        return checked(kind == 0 || (kind == 1 && *whole < 0) ? -*whole : *whole);
                    const double real = nearest(given);
                    return std::array{-real, std::abs(real), std::floor(real), std::sqrt(real)}.at(kind);
                },
                inner.readsRow};
    }

    Written<bool> comparison(const Written<Number>& left, const Written<Number>& right)
    {
        const std::size_t kind = below(6);
        return {left.text + std::array{" == ", " != ", " < ", " <= ", " > ", " >= "}.at(kind) + right.text,
                [=](const Row& row) {
                    const Number first = left.at(row);
                    const Number second = right.at(row);
                    if (!first || !second)
                        return false;
                    const long double a = exactly(first);
                    const long double b = exactly(second);
                    return std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}.at(kind);
                },
                left.readsRow || right.readsRow};
    }

    static Written<bool> change(const Written<Number>& inner)
    {
        return {"changed(" + inner.text + ')',
                [=](const Row& row) {
                    const Number old =
                        !inner.readsRow || row.earlier(1).isAlive() ? inner.at(row.earlier(1)) : Number();
                    return spelled(old) != spelled(inner.at(row));
                },
                inner.readsRow};
    }

    static Written<bool> ever(const Written<bool>& inner, std::size_t span)
    {
        return {"ever(" + inner.text + ", " + std::to_string(span) + ')',
                [=](const Row& row) {
                    for (std::size_t back = 0; back <= span; ++back) {
                        if ((!inner.readsRow || back == 0 || row.earlier(back).isAlive()) &&
                            inner.at(row.earlier(back)))
                            return true;
                    }
                    return false;
                },
                inner.readsRow};
    }

    RandomStream m_dice;
};

} // namespace orrery::test::naive
