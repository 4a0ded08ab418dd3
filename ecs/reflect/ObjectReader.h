#pragma once

#include "ecs/reflect/Convert.h"

namespace orrery {

/// Takes the keys of a JSON object one by one. Errors are PathErrors under the key, and a null counts as absent.
class ObjectReader {
public:
    /// Throws unless the value is an object.
    explicit ObjectReader(Value object);

    std::optional<Value> take(std::string_view key);

    /// Converts as a component's field of that type would be.
    template <class T>
    std::optional<T> take(std::string_view key)
    {
        const std::optional<Value> value = take(key);
        if (!value)
            return std::nullopt;
        return underPath(key, [&] { return convert<T>(*value); });
    }

    template <class T>
    T require(std::string_view key)
    {
        std::optional<T> value = take<T>(key);
        if (!value)
            throwMissing(key);
        return std::move(*value);
    }

    /// Visits the elements of the list at the key, if there is one.
    void eachElement(std::string_view key, const std::function<void(Value)>& visit);

    /// Visits the members of the object at the key, if there is one.
    void eachMember(std::string_view key, const std::function<void(const std::string&, Value)>& visit);

    /// Takes the error of an element or member whose visit fails, so that the others are still visited.
    std::function<void(const PathError&, const FieldPath& leftOut)> onFailedVisit;

    /// The keys not taken, or null when there are none.
    [[nodiscard]] Value rest() const;

    /// For objects in which an unknown key cannot be kept.
    void requireNothingLeft() const;

    [[noreturn]] static void throwMissing(std::string_view key);

    template <class T>
    static T convert(const Value& value);

private:
    void visitPart(std::string_view key, std::string step, const std::function<void()>& visit) const;

    Value m_object;
};

} // namespace orrery
