#include "inspector/debuginfo/TypeName.h"

#include <algorithm>
#include <charconv>

namespace orrery::debuginfo {
namespace {

constexpr int deepestArgument = 32;

bool isDigit(char letter)
{
    return letter >= '0' && letter <= '9';
}

bool isInWord(char letter)
{
    return isDigit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_' ||
           letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

std::string_view withoutSpaces(std::string_view text)
{
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

/// Takes text up to the first of `stops` that is outside any brackets, or up to a bracket that was not opened.
std::string_view takeUntil(std::string_view& text, std::string_view stops)
{
    std::size_t end = 0;
    for (int depth = 0; end < text.size(); ++end) {
        const char next = text[end];
        if (next == '\'' && end + 2 < text.size() && text[end + 2] == '\'')
            end += 2;
        else if (std::string_view("<([{").find(next) != std::string_view::npos)
            ++depth;
        else if (std::string_view(">)]}").find(next) != std::string_view::npos
                     ? depth-- == 0
                     : depth == 0 && stops.find(next) != std::string_view::npos)
            break;
    }
    const std::string_view taken = text.substr(0, end);
    text.remove_prefix(end);
    return taken;
}

/// Takes the bracket that the text begins with and its partner, and gives what is between them.
std::string_view takeBracketed(std::string_view& text)
{
    text.remove_prefix(1);
    const std::string_view inside = takeUntil(text, "");
    text.remove_prefix(text.empty() ? 0 : 1);
    return inside;
}

std::string_view takeWord(std::string_view& text)
{
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, isInWord));
    text.remove_prefix(word.size());
    return word;
}

std::optional<std::uint64_t> numberIn(std::string_view text)
{
    if (text == "true" || text == "false")
        return text == "true";
    if (text.size() == 3 && text.front() == '\'')
        return text[1];
    const bool isNegative = text.starts_with('-');
    text.remove_prefix(isNegative ? 1 : 0);
    std::uint64_t number = 0;
    if (std::from_chars(std::to_address(text.begin()), std::to_address(text.end()), number).ec != std::errc())
        return std::nullopt;
    return isNegative ? 0 - number : number;
}

/// One spelling for `long unsigned int` and `unsigned long`.
std::string nameOfWords(std::vector<std::string_view> words)
{
    if (words.size() == 1 && words.front() != "unsigned" && words.front() != "signed")
        return std::string(words.front() == "_Bool" ? "bool" : words.front());
    const bool isUnsigned = std::erase(words, "unsigned") != 0;
    const bool isSignedChar = std::erase(words, "signed") != 0 && words.size() == 1 && words.front() == "char";
    std::erase(words, "int");
    std::string name = isSignedChar ? "signed " : "";
    name += isUnsigned ? "unsigned " : "";
    for (const std::string_view word : words)
        name.append(word) += ' ';
    if (words.empty())
        return name + "int";
    name.pop_back();
    return name;
}

TypeName parseAtDepth(std::string_view text, int depth);

std::vector<TypeName> argumentsIn(std::string_view list, int depth)
{
    std::vector<TypeName> arguments;
    while (!withoutSpaces(list).empty() && depth < deepestArgument) {
        arguments.push_back(parseAtDepth(takeUntil(list, ","), depth + 1));
        list.remove_prefix(list.empty() ? 0 : 1);
    }
    return arguments;
}

/// Adds whatever is no part of the scope's own name to `decoration`.
TypeName::Scope parseScope(std::string_view text, std::string& decoration, int depth)
{
    static const std::set<std::string_view> keywords = {"struct", "class", "union", "enum"};
    TypeName::Scope scope;
    std::vector<std::string_view> words;
    std::string marks;
    while (!text.empty()) {
        if (isInWord(text.front())) {
            if (const std::string_view word = takeWord(text); word == "const" || word == "volatile")
                (words.empty() ? decoration : marks) += word;
            else if (!keywords.contains(word))
                words.push_back(word);
        } else if (text.starts_with(TypeName::anonymous) || text.starts_with("(anonymous namespace)")) {
            return {std::string(TypeName::anonymous)};
        } else if (text.front() == '<' && !words.empty()) {
            scope.arguments = argumentsIn(takeBracketed(text), depth);
        } else if (text.front() == '<' || text.front() == '(' || text.front() == '{') {
            takeBracketed(text);
            scope.isFunction = true;
        } else if (text.starts_with("[abi:")) {
            takeBracketed(text);
        } else if (text.front() == '[') {
            marks.append("[").append(takeBracketed(text));
        } else {
            marks.append(text.front() == ' ' ? 0 : 1, text.front());
            text.remove_prefix(1);
        }
    }
    if (!words.empty() && words.front() != "operator")
        scope.name = nameOfWords(std::move(words));
    if (!scope.isFunction)
        decoration += marks;
    return scope;
}

TypeName parseAtDepth(std::string_view text, int depth)
{
    text = withoutSpaces(text);
    TypeName name;
    name.number = numberIn(text);
    if (text.starts_with('(')) {
        std::string_view rest = text;
        const std::string_view cast = takeBracketed(rest);
        name.number = numberIn(rest);
        text = name.number ? cast : text;
    } else if (name.number) {
        return name;
    }
    while (!text.empty()) {
        if (const std::string_view scope = takeUntil(text, ":."); !scope.empty())
            name.enter(parseScope(scope, name.decoration, depth));
        text.remove_prefix(text.empty() ? 0 : 1);
    }
    return name;
}

} // namespace

TypeName TypeName::parse(std::string_view text)
{
    return parseAtDepth(text, 0);
}

void TypeName::enter(Scope scope)
{
    // No two compilers agree on what lies around a function.
    if (scope.isFunction)
        scopes.clear();
    if (scope.isFunction || !scope.name.empty())
        scopes.push_back(std::move(scope));
}

Fit NameMatcher::fit(const TypeName& asked, const TypeName& actual) const
{
    if (asked.decoration != actual.decoration || asked.scopes.empty())
        return Fit::None;
    Fit worst = Fit::Exact;
    auto wanted = asked.scopes.rbegin();
    for (auto scope = actual.scopes.rbegin(); scope != actual.scopes.rend(); ++scope) {
        const bool isWanted = wanted != asked.scopes.rend();
        if (const Fit own = isWanted ? fitOfScope(*wanted, *scope) : Fit::None; own != Fit::None) {
            worst = std::max(worst, own);
            ++wanted;
        } else if (scope == actual.scopes.rbegin()) {
            return Fit::None;
        } else if (scope->isFunction || scope->name == TypeName::anonymous) {
            worst = std::max(worst, Fit::Shortened);
        } else if (!inlineNamespaces.contains(scope->name)) {
            return isWanted ? Fit::None : Fit::Unqualified;
        }
    }
    return wanted == asked.scopes.rend() ? worst : Fit::None;
}

Fit NameMatcher::fitOfScope(const TypeName::Scope& asked, const TypeName::Scope& actual) const
{
    if (actual.isFunction) {
        const bool isNameless = asked.isFunction && (asked.name.empty() || actual.name.empty());
        return isNameless || asked.name == actual.name ? Fit::Exact : Fit::None;
    }
    // Clang's -gsimple-template-names leaves out all arguments.
    if (asked.name != actual.name || (asked.arguments.size() > actual.arguments.size() && !actual.arguments.empty()))
        return Fit::None;
    Fit worst = asked.arguments.size() == actual.arguments.size() ? Fit::Exact : Fit::Shortened;
    for (std::size_t i = 0; i < std::min(asked.arguments.size(), actual.arguments.size()); ++i)
        worst = std::max(worst, fitOfArgument(asked.arguments[i], actual.arguments[i]));
    return worst;
}

Fit NameMatcher::fitOfArgument(const TypeName& asked, const TypeName& actual) const
{
    if (!asked.number && !actual.number) {
        const Fit found = fit(asked, actual);
        return found == Fit::Unqualified ? Fit::None : found;
    }
    bool isSame = asked.number == actual.number;
    if (asked.number && !actual.number)
        isSame = isConstant(asked, actual.last(), *asked.number);
    else if (actual.number && !asked.number)
        isSame = isConstant(actual, asked.last(), *actual.number);
    return isSame ? Fit::Exact : Fit::None;
}

std::string_view firstArgumentOf(std::string_view holder, std::string_view text)
{
    const std::string opening = std::string(holder) + '<';
    for (std::size_t at = text.find(opening); at != std::string_view::npos; at = text.find(opening, at + 1)) {
        if (at == 0 || !isInWord(text[at - 1])) {
            text.remove_prefix(at + opening.size());
            return withoutSpaces(takeUntil(text, ","));
        }
    }
    return {};
}

std::string withPlainNumbers(std::string_view text)
{
    std::string plain;
    while (!text.empty()) {
        const std::string_view word = takeWord(text);
        plain += !word.empty() && isDigit(word.front()) ? word.substr(0, word.find_first_of("ul")) : word;
        plain += text.substr(0, 1);
        text.remove_prefix(text.empty() ? 0 : 1);
    }
    return plain;
}

} // namespace orrery::debuginfo
