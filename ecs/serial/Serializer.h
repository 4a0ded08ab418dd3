#pragma once

#include "ecs/serial/SerialFormat.h"
#include "ecs/serial/detail/EntityCodec.h"
#include "ecs/serial/detail/NativeCodec.h"

#include <filesystem>
#include <iosfwd>

namespace orrery {

/// A sequence of saved values and a read position. A format matters only when they are exported or imported.
/// A call that throws has changed nothing: not the variable, the world, the contents or the position.
class Serializer {
public:
    Serializer() = default;

    /// Names types that are met at run time, as components or as members of reflected structs, and that reflection
    /// cannot see into: those with SerialHooks, and containers other than vectors and arrays.
    template <class... Types>
    Serializer& use()
    {
        (useOne<Types>(), ...);
        return *this;
    }

    // Values

    template <class T>
    Serializer& save(const T& value)
    {
        return append([&] { return detail::encodeNative(m_codec, value); });
    }

    /// Members that were not saved keep their values. A container is replaced whole.
    template <class T>
        requires(!std::is_const_v<T>)
    Serializer& update(T& variable)
    {
        return consume("update from", [&](const Value& tree) { detail::updateNative(m_codec, variable, tree); });
    }

    /// Without a load hook, this default-constructs a T and updates it.
    template <std::move_constructible T>
    [[nodiscard]] T load()
    {
        std::unique_ptr<T> loaded;
        consume("load",
                [&](const Value& tree) { loaded = std::make_unique<T>(detail::decodeNative<T>(m_codec, tree)); });
        return std::move(*loaded);
    }

    // Values whose type is known only at run time

    Serializer& save(Ref value);
    Serializer& save(const Box& value) { return save(value.ref()); }
    Serializer& update(Box& variable);
    [[nodiscard]] Box load(const TypePtr& type);

    // Entities. Each call saves or reads one value, which includes names and parents.

    /// Leaves out components that have neither reflection nor hooks named with `use`.
    Serializer& saveEntity(const WorldView& world, Entity entity);
    Serializer& saveEntities(const WorldView& world, std::span<const Entity> entities);

    /// Saves those of the chosen components that an entity has.
    Serializer& saveEntity(const WorldView& world, Entity entity, const std::vector<std::string>& components);
    Serializer& saveEntities(const WorldView& world, std::span<const Entity> entities,
                             const std::vector<std::string>& components);

    template <class First, class... Others>
    Serializer& saveEntity(const WorldView& world, Entity entity)
    {
        return saveEntity(world, entity, choose<First, Others...>(world));
    }

    template <class First, class... Others>
    Serializer& saveEntities(const WorldView& world, std::span<const Entity> entities)
    {
        return saveEntities(world, entities, choose<First, Others...>(world));
    }

    /// Overwrites or adds what was saved, and keeps the rest.
    Serializer& updateEntity(Registry& registry, Entity entity, OutsideLinks links = OutsideLinks::Keep);

    /// Creates an entity without the world's default components.
    Entity loadEntity(Registry& registry, OutsideLinks links = OutsideLinks::Keep);

    /// Returns them in the order saved. Parents and entity fields that led among them lead to the new ones.
    std::vector<Entity> loadEntities(Registry& registry, OutsideLinks links = OutsideLinks::Keep);

    // The read position

    [[nodiscard]] bool atEnd() const { return m_position == m_values.size(); }
    void rewind() { m_position = 0; }

    // Exporting writes every value, read or not. Importing replaces them all, and rewinds.

    [[nodiscard]] std::string exportBytes(const SerialFormat& format) const;
    void exportStream(std::ostream& stream, const SerialFormat& format) const;
    void exportFile(const std::filesystem::path& path, const SerialFormat& format) const;

    Serializer& importBytes(std::string_view bytes, const SerialFormat& format);
    Serializer& importStream(std::istream& stream, const SerialFormat& format);
    Serializer& importFile(const std::filesystem::path& path, const SerialFormat& format);

private:
    friend class detail::Codec;

    /// For a hook, which sees the parts of one value.
    Serializer(detail::Codec codec, Value::List parts);

    template <class T>
    void useOne()
    {
        if constexpr (!detail::ReflectionShaped<T>)
            m_codec.add(detail::eraseNative<T>());
    }

    template <class... Components>
    std::vector<std::string> choose(const WorldView& world)
    {
        const auto nameOf = [&]<class T>(std::type_identity<T>) {
            if constexpr (detail::HasHooks<T>)
                useOne<T>();
            return detail::registeredName(world, *typeOf<T>(), detail::nativeType<T>().name);
        };
        return {nameOf(std::type_identity<Components>())...};
    }

    Serializer& append(const std::function<Value()>& encode);
    Serializer& consume(std::string_view action, const std::function<void(const Value&)>& decode);
    Serializer& replace(const std::string& action, const std::function<Value::List()>& decode);
    void atPosition(std::string_view action, std::size_t position, const std::function<void()>& work) const;

    detail::Codec m_codec;
    Value::List m_values;
    std::size_t m_position = 0;
    bool m_insideHook = false;
};

} // namespace orrery
