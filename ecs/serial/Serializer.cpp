#include "ecs/serial/Serializer.h"

#include "ecs/base/WholeFile.h"
#include "ecs/json/JsonText.h"

namespace orrery {
namespace {

/// What is saved must be importable, and the formats refuse to read deeper trees. Their own list is one level.
void requireImportableDepth(const Value& tree, std::size_t depth = 1)
{
    const auto* list = tree.as<Value::List>();
    const auto* object = tree.as<Value::Object>();
    if ((list || object) && depth >= Value::maxDepth)
        throw Error("values can nest at most " + std::to_string(Value::maxDepth) + " levels deep");
    if (list) {
        for (const Value& element : *list)
            requireImportableDepth(element, depth + 1);
    } else if (object) {
        for (const auto& member : *object)
            requireImportableDepth(member.second, depth + 1);
    }
}

template <class Work>
auto namingFailure(const std::string& action, const Work& work)
{
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw Error("Cannot " + action + ": " + error.what());
    }
}

} // namespace

Serializer::Serializer(detail::Codec codec, Value::List parts)
    : m_codec(std::move(codec)), m_values(std::move(parts)), m_insideHook(true)
{
}

Serializer& Serializer::save(Ref value)
{
    return append([&] {
        if (!value)
            throw Error("the reference leads to no value");
        return m_codec.encode(value);
    });
}

Serializer& Serializer::update(Box& variable)
{
    return consume("update from", [&](const Value& tree) {
        Box draft = Box::copyOf(variable.type(), variable.data());
        m_codec.decodeInto(draft.type(), draft.data(), tree);
        detail::replaceValue(variable.data(), std::move(draft));
    });
}

Box Serializer::load(const TypePtr& type)
{
    std::unique_ptr<Box> loaded;
    consume("load", [&](const Value& tree) { loaded = std::make_unique<Box>(m_codec.decode(type, tree)); });
    return std::move(*loaded);
}

Serializer& Serializer::saveEntity(const WorldView& world, Entity entity)
{
    return append([&] { return detail::encodeEntity(m_codec, world, entity, std::nullopt); });
}

Serializer& Serializer::saveEntities(const WorldView& world, std::span<const Entity> entities)
{
    return append([&] { return detail::encodeEntities(m_codec, world, entities, std::nullopt); });
}

Serializer& Serializer::saveEntity(const WorldView& world, Entity entity, const std::vector<std::string>& components)
{
    return append([&] { return detail::encodeEntity(m_codec, world, entity, components); });
}

Serializer& Serializer::saveEntities(const WorldView& world, std::span<const Entity> entities,
                                     const std::vector<std::string>& components)
{
    return append([&] { return detail::encodeEntities(m_codec, world, entities, components); });
}

Serializer& Serializer::updateEntity(Registry& registry, Entity entity, OutsideLinks links)
{
    return consume("update an entity from",
                   [&](const Value& tree) { detail::decodeEntityInto(m_codec, registry, entity, tree, links); });
}

Entity Serializer::loadEntity(Registry& registry, OutsideLinks links)
{
    Entity loaded;
    consume("load an entity from",
            [&](const Value& tree) { loaded = detail::decodeEntity(m_codec, registry, tree, links); });
    return loaded;
}

std::vector<Entity> Serializer::loadEntities(Registry& registry, OutsideLinks links)
{
    std::vector<Entity> loaded;
    consume("load entities from",
            [&](const Value& tree) { loaded = detail::decodeEntities(m_codec, registry, tree, links); });
    return loaded;
}

std::string Serializer::exportBytes(const SerialFormat& format) const
{
    return namingFailure("export", [&] { return format.encode(m_values); });
}

void Serializer::exportStream(std::ostream& stream, const SerialFormat& format) const
{
    namingFailure("export", [&] { detail::writeStreamBytes(stream, format.encode(m_values)); });
}

void Serializer::exportFile(const std::filesystem::path& path, const SerialFormat& format) const
{
    namingFailure("export to " + path.string(), [&] { detail::replaceFileBytes(path, format.encode(m_values)); });
}

Serializer& Serializer::importBytes(std::string_view bytes, const SerialFormat& format)
{
    return replace("import", [&] { return format.decode(bytes); });
}

Serializer& Serializer::importStream(std::istream& stream, const SerialFormat& format)
{
    return replace("import", [&] { return format.decode(detail::readStreamBytes(stream)); });
}

Serializer& Serializer::importFile(const std::filesystem::path& path, const SerialFormat& format)
{
    return replace("import " + path.string(), [&] { return format.decode(detail::readFileBytes(path)); });
}

Serializer& Serializer::append(const std::function<Value()>& encode)
{
    atPosition("save", m_values.size(), [&] {
        Value tree = encode();
        if (!m_insideHook)
            requireImportableDepth(tree);
        m_values.push_back(std::move(tree));
    });
    return *this;
}

Serializer& Serializer::consume(std::string_view action, const std::function<void(const Value&)>& decode)
{
    atPosition(action, m_position, [&] {
        if (atEnd())
            throw Error("no saved value is left");
        decode(m_values[m_position]);
    });
    ++m_position;
    return *this;
}

Serializer& Serializer::replace(const std::string& action, const std::function<Value::List()>& decode)
{
    m_values = namingFailure(action, decode);
    rewind();
    return *this;
}

void Serializer::atPosition(std::string_view action, std::size_t position, const std::function<void()>& work) const
{
    if (m_insideHook)
        underPath(std::to_string(position), work);
    else
        namingFailure(std::string(action) + " value " + std::to_string(position), work);
}

} // namespace orrery
