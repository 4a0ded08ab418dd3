#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace orrery::debuginfo {

/// The name of a type or a template's argument, free of how a compiler, the demangler or an engine spells it.
struct TypeName {
    struct Scope {
        std::string name; ///< Empty for a function that has none, such as a lambda.
        std::vector<TypeName> arguments = {};
        bool isFunction = false;
    };

    static constexpr std::string_view anonymous = "{anonymous}";

    std::vector<Scope> scopes;           ///< Outermost first, from the innermost function on. A number has its type's.
    std::optional<std::uint64_t> number; ///< For an argument such as `3`, `'a'` or `(Colour)1`.
    std::string decoration;              ///< Such as `const*`.

    static TypeName parse(std::string_view text);

    /// Adds an inner scope.
    void enter(Scope scope);
    [[nodiscard]] std::string_view last() const { return scopes.empty() ? std::string_view() : scopes.back().name; }
};

/// How well two names agree, best first.
enum class Fit : std::uint8_t {
    Exact,
    Shortened,   ///< Template arguments, an anonymous namespace or a function are left out.
    Unqualified, ///< Outer scopes are left out, as where a macro has spelled the name.
    None,
};

struct NameMatcher {
    const std::set<std::string_view>& inlineNamespaces;
    /// Whether that constant of the enum has the number.
    std::function<bool(const TypeName& enumeration, std::string_view constant, std::uint64_t number)> isConstant;

    [[nodiscard]] Fit fit(const TypeName& asked, const TypeName& actual) const;

private:
    [[nodiscard]] Fit fitOfScope(const TypeName::Scope& asked, const TypeName::Scope& actual) const;
    [[nodiscard]] Fit fitOfArgument(const TypeName& asked, const TypeName& actual) const;
};

/// The text of the first argument of the template `holder`, where `text` first names it. Empty if it does not.
std::string_view firstArgumentOf(std::string_view holder, std::string_view text);

/// `Box<3>` for the demangler's `Box<3ul>`, as the compilers have it.
std::string withPlainNumbers(std::string_view text);

} // namespace orrery::debuginfo
