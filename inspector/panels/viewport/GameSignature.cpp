#include "inspector/panels/viewport/GameSignature.h"

#include "inspector/sdk/ValueText.h"

#include <algorithm>

namespace orrery {
namespace {

/// The word that the engine's modules begin with. Empty if the world does not tell.
std::string engineWordOf(const WorldView& world)
{
    const auto firstWord = [](const std::string& name) { return name.substr(0, name.find_first_of("_.:")); };
    const Provenance& provenance = world.info().provenance;
    if (!provenance.format.empty())
        return provenance.format;
    for (const TypeId type : world.schema().withRole(Role::Component)) {
        if (world.schema()[type].isEngines)
            return firstWord(world.schema()[type].name);
    }
    return provenance.queries.builtIn.empty() ? "" : firstWord(*provenance.queries.builtIn.rbegin());
}

/// Files do not say which types are the engine's, but its modules are called `engine` or `engine_render`.
QSet<QString>& setForName(GameSignature& game, std::string_view name, std::string_view engine)
{
    if (!relationshipIn(name).empty())
        name = relationshipIn(name);
    std::string_view rest = name.substr(0, name.find_first_of(".:"));
    if (engine.empty() || !rest.starts_with(engine))
        return game.own;
    rest.remove_prefix(engine.size());
    if (!rest.empty() && rest.front() != '_')
        return game.own;
    return std::ranges::count(rest, '_') > 1 ? game.doubtful : game.engines;
}

} // namespace

GameSignature GameSignature::of(const WorldView& world)
{
    GameSignature game;
    const std::string engine = engineWordOf(world);
    for (const Role role : {Role::Component, Role::Resource}) {
        for (const TypeId type : world.schema().withRole(role)) {
            const TypeInfo& info = world.schema()[type];
            if (info.origin != Origin::BuiltIn)
                (info.isEngines ? game.engines : setForName(game, info.name, engine)).insert(toQt(info.name));
        }
    }
    for (const std::string& plugin : world.info().plugins)
        setForName(game, plugin, engine).insert(toQt(plugin));
    if (!game.own.isEmpty() || !game.doubtful.isEmpty())
        game.engines.clear();
    return game;
}

qsizetype GameSignature::likenessTo(const GameSignature& other) const
{
    const qsizetype size = own.size() + doubtful.size();
    if (*this == other)
        return size + engines.size();
    const QSet<QString> sharedOwn = own & other.own;
    if (sharedOwn.isEmpty() && !(own.isEmpty() && other.own.isEmpty()))
        return 0;
    const qsizetype shared = sharedOwn.size() + (doubtful & other.doubtful).size();
    // Any game may have a Velocity, but only one has a `golf::Velocity`.
    if (shared == 1 && !sharedOwn.isEmpty()) {
        if (const std::string name = sharedOwn.begin()->toStdString(); shortName(name) == name)
            return 0;
    }
    return 2 * shared > std::min(size, other.own.size() + other.doubtful.size()) ? shared : 0;
}

} // namespace orrery
