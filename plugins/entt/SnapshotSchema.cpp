#include "plugins/entt/SnapshotSchema.h"

#include "ecs/base/WholeFile.h"
#include "ecs/runtime/Registry.h"
#include "ecs/serial/Reading.h"
#include "inspector/sdk/TextEncoding.h"

#include <QDir>
#include <QFileInfo>

namespace enttreader {

using namespace orrery;

namespace {

SnapshotSchema readSchema(const JsonText& text)
{
    Registry scratch;
    const WorldHost host;
    Reading reading(text, scratch, host);
    ObjectReader file(text.parse());
    if (file.require<std::int64_t>("entt") != 1)
        throw PathError({"entt"}, "this Orrery reads version 1 of the schema");
    SnapshotSchema schema;
    schema.indexBits = file.take<std::uint32_t>("indexBits").value_or(schema.indexBits);
    if (schema.indexBits < 1 || schema.indexBits > 63)
        throw PathError({"indexBits"}, "expected a number from 1 to 63");
    schema.headerLength = file.take<std::uint32_t>("header");
    const Value declarations = file.take("components").value_or(Value::List());
    file.requireNothingLeft();
    ObjectReader types(Value::Object{{"components", declarations}});
    reading.declareAll(types, "components", Role::Component);
    // One that took a built-in type's place has that type's number, so the file's order is asked for by name.
    for (const Value& declaration : *declarations.as<Value::List>()) {
        const std::string& name = *declaration.find("name")->as<std::string>();
        schema.components.push_back({name, scratch.schema()[scratch.schema().require(name)].type});
    }
    schema.warnings = reading.finish();
    return schema;
}

} // namespace

bool SnapshotSchema::isNull(std::uint64_t id) const
{
    const std::uint64_t mask = (std::uint64_t{1} << indexBits) - 1;
    return (id & mask) == mask;
}

bool SnapshotSchema::isHole(std::uint64_t id) const
{
    const std::uint64_t allBits =
        indexBits < 32 ? std::numeric_limits<std::uint32_t>::max() : std::numeric_limits<std::uint64_t>::max();
    return isNull(id) || id >> indexBits == allBits >> indexBits;
}

SnapshotSchema SnapshotSchema::forFile(const FileContent& file)
{
    const QFileInfo snapshot(file.path);
    const QString ownName = snapshot.completeBaseName() + ".schema.json";
    QString path = file.schemaPath;
    for (const QString& name : {ownName, snapshot.baseName() + ".schema.json", QString("entt.schema.json")}) {
        if (path.isEmpty() && snapshot.dir().exists(name))
            path = snapshot.dir().filePath(name);
    }
    if (path.isEmpty()) {
        throw SchemaNeeded(
            "this is a cereal archive, which names no types. To read it as an EnTT snapshot, list its components in a "
            "schema: " +
            ownName.toStdString() +
            " beside it, or any file given with --schema. The manual's page on engines' files shows one");
    }
    try {
        const JsonText text =
            decodedText(std::make_shared<const std::string>(detail::readFileBytes(path.toStdString())));
        try {
            return readSchema(text);
        } catch (const PathError& error) {
            throw text.locate(error);
        }
    } catch (const Error& error) {
        throw Error("its schema " + path.toStdString() + ": " + error.what());
    }
}

} // namespace enttreader
