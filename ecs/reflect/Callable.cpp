#include "ecs/reflect/Callable.h"

#include "ecs/base/Error.h"
#include "ecs/base/Text.h"
#include "ecs/reflect/Reflect.h"

#include <algorithm>

namespace orrery::detail {
namespace {

std::string readableName(const std::type_info& type)
{
    return type == typeid(std::string) ? "std::string" : sourceNameOf(type);
}

template <class Spell>
std::string argumentList(std::span<const Argument> arguments, const Spell& spell)
{
    std::vector<std::string> names(arguments.size());
    std::ranges::transform(arguments, names.begin(), spell);
    return '(' + joined(names, ", ") + ')';
}

} // namespace

void Callable::check(const std::string& subject, std::span<const Argument> arguments,
                     const std::type_info& result) const
{
    const auto accepts = [](const Argument& parameter, const Argument& argument) {
        return *parameter.type == *argument.type && (parameter.isConst || !argument.isConst);
    };
    if (!std::ranges::equal(m_parameters, arguments, accepts)) {
        const auto taken = [](const Argument& one) { return readableName(*one.type) + (one.isConst ? "" : "&"); };
        const auto given = [](const Argument& one) { return (one.isConst ? "const " : "") + readableName(*one.type); };
        throw Error("Cannot call " + subject + ": it takes " + argumentList(m_parameters, taken) + ", but was given " +
                    argumentList(arguments, given) + '.');
    }
    if (result != typeid(void) && result != *m_result) {
        throw Error("Cannot call " + subject + ": it returns " + readableName(*m_result) + ", not " +
                    readableName(result) + '.');
    }
}

} // namespace orrery::detail
