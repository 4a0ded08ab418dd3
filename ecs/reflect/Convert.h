#pragma once

#include "ecs/base/Error.h"
#include "ecs/reflect/Box.h"

namespace orrery {

/// Something is wrong with the part of a value tree that `path` leads to.
class PathError : public Error {
public:
    PathError(FieldPath path, std::string cause);

    [[nodiscard]] const FieldPath& path() const { return m_details->path; }
    [[nodiscard]] const std::string& cause() const { return m_details->cause; }

private:
    struct Details {
        FieldPath path;
        std::string cause;
    };
    std::shared_ptr<const Details> m_details; // Shared, so that copying the exception cannot throw.
};

/// Runs `work`, and reports its errors as lying under `step`.
template <class Work>
decltype(auto) underPath(std::string_view step, const Work& work)
{
    try {
        return work();
    } catch (const PathError& error) {
        FieldPath path = error.path();
        path.emplace(path.begin(), step);
        throw PathError(std::move(path), error.cause());
    } catch (const Cancelled&) {
        throw;
    } catch (const PlacedError&) {
        throw;
    } catch (const Error& error) {
        throw PathError({std::string(step)}, error.what());
    }
}

/// Lets a reader decide what only it can know. Each hook is optional.
struct ConvertHooks {
    /// Reads a non-null value for an `entity` field. The default takes ids.
    std::function<Entity(const Value&)> entity = {};
    /// Takes a key that the struct lacks. The default throws.
    std::function<void(const FieldPath&, const Value&)> unknownField = {};
    /// Hears of a number that a float could only hold with fewer digits.
    std::function<void(const FieldPath&, const Value& given, const Value& stored)> rounded = {};
    /// Takes a part that does not fit, which then gets its default. The default throws.
    std::function<void(const FieldPath&, const Value& given, const std::string& cause)> misfit = {};
    /// Hears of the bytes that a list, a text or an `any` is about to take, and may throw.
    std::function<void(std::size_t)> allocating = {};
    /// Gives what an `any` is to hold for a value.
    std::function<Value(Value)> any = {};
};

/// A value of the type with every field at its default.
Box makeBox(const TypePtr& type);

/// Converts a tree, giving omitted fields their defaults. Throws PathError for whatever does not fit.
Box makeBox(const TypePtr& type, const Value& value, const ConvertHooks& hooks = {});

/// Overwrites one part of a boxed value. After a PathError that part may be half written.
void assignPart(Box& box, const FieldPath& path, const Value& value, const ConvertHooks& hooks = {});

namespace detail {
/// Overwrites a value that lies at `path`, in a field whose default is `initial`.
void convertInto(const Type& type, void* target, const Value& value, const ConvertHooks& hooks, FieldPath path,
                 const Value& initial);
} // namespace detail

/// What a fresh value of the type reads as.
Value defaultValue(const Type& type);

/// Reads an id given as a number or as text.
Entity toEntity(const Value& id);

/// The typed value, without the fields that `given` left out.
Value givenPartsOf(const Ref& typed, const Value& given);

/// Lays one value over another, field by field.
Value overlaid(Value base, const Value& top);

/// Adds the keys of `extra` that the object lacks, at any depth.
void mergeMissing(Value& value, const Value& extra);

} // namespace orrery
