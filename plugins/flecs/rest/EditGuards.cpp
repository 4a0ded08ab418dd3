#include "plugins/flecs/rest/EditGuards.h"

#include "ecs/world/EntityNames.h"
#include "inspector/sdk/ValueText.h"
#include "plugins/flecs/rest/GameRow.h"

namespace flecs {

using namespace orrery;

void EditGuards::requireCertainIdentity(const WorldView& world, Entity entity) const
{
    if (m_build.tellsGenerations() || m_isStill)
        return;
    for (Entity above = entity; world.isAlive(above); above = world.parentOf(above)) {
        if (world.nameOf(above).empty())
            throw Error(tr("Flecs before 4.1.5 cannot tell %1 from a later entity with its id, so nothing was changed. "
                           "Pause the game, and edit what it shows then.")
                            .arg(toQt(entityLabel(world, entity)))
                            .toStdString());
    }
}

void EditGuards::requireWritable(std::string_view typeName) const
{
    if (!m_build.hasReplaceHooks())
        return;
    const Reply reply = m_client.send({"GET", "components"}, m_stop);
    if (reply.status == 404 && m_build.isDebug)
        throw Error(tr("This debug build of Flecs 4.1.1 aborts on a write to a type with an on_replace hook, and does "
                       "not tell which have one. Use Flecs 4.1.2 or later, or a release build.")
                        .toStdString());
    if (reply.status == 404)
        return;
    Value types = reply.json();
    if (!types.as<Value::List>())
        reply.throwUnexpected();
    const std::string pairStart = '(' + std::string(relationshipIn(typeName)) + ',';
    for (Value& type : *types.as<Value::List>()) {
        const std::string name = textAt(&type, "name");
        if ((name == typeName || name.starts_with(pairStart)) && type["type"]["on_replace"] == Value(true))
            throw Error(tr("%1 has an on_replace hook, and Flecs's protocol cannot write such a type: it would abort a "
                           "debug build, and bypass the hook in others.")
                            .arg(toQt(typeName))
                            .toStdString());
    }
}

std::string EditGuards::sendable(std::string_view json)
{
    std::string text = withoutUnicodeEscapes(json);
    if (text.find('\0') != std::string::npos)
        throw Error(tr("A text in Flecs cannot hold the character 0.").toStdString());
    if (text.find(replacementCharacter) != std::string::npos)
        throw Error(tr("That has a %1, which stands for bytes that are not UTF-8. Sending it would destroy them.")
                        .arg(toQt(replacementCharacter))
                        .toStdString());
    return text;
}

} // namespace flecs
