#pragma once

#include "ecs/base/TextHash.h"
#include "ecs/json/detail/NodeConverter.h"
#include "ecs/reflect/ObjectReader.h"
#include "ecs/serial/WorldFile.h"

#include <set>
#include <unordered_map>

namespace orrery {

template <class Mapped>
using TextMap = std::unordered_map<std::string, Mapped, TextHash, std::equal_to<>>;

/// One file on its way into a registry. It does what every reader must: report progress, go on past damage, warn once,
/// and stop a small file from taking much memory.
class Reading {
public:
    /// Readers go through the text twice: for what is there, and then for the values.
    enum class Pass : std::uint8_t { Survey, Fill };

    Reading(const JsonText& text, Registry& registry, const WorldHost& host);
    Reading(const Reading&) = delete;
    Reading& operator=(const Reading&) = delete;

    [[nodiscard]] const JsonText& text() const { return m_text; }
    [[nodiscard]] Registry& registry() const { return m_registry; }
    [[nodiscard]] const WorldHost& host() const { return m_host; }

    /// `entity` and the others are the reader's to set.
    ConvertHooks hooks;

    /// The entity that damage is said to belong to, if the reader sets it.
    Entity concerned;

    /// No larger than this file may ask for.
    [[nodiscard]] Tree makeTree() const;

    /// Throws Cancelled if the host has asked to stop.
    void reach(Pass pass, std::size_t offset);

    /// As `WorldHost::onPlace`.
    void place(Entity entity, TypeId type, std::size_t offset) const;

    [[nodiscard]] bool goesPastDamage() const { return m_host.onDamage != nullptr; }

    /// Throws FileError unless the host wants a damaged file. `loss` names what is left out, if anything is.
    void reportDamage(const OffsetError& error, std::string_view loss = {});

    /// Those of the text's outermost value.
    void reportFlaws();

    /// Runs work on the JSON value in that span. If it fails, the path that `name()` gives is reported as left out.
    template <class Name, class Work>
    bool attempt(TextSpan span, const Name& name, const Work& work)
    {
        try {
            work();
            return true;
        } catch (const Error&) {
            reportCaught(span, name());
            return false;
        }
    }

    /// The members of the outermost object, but for one list.
    ObjectReader readMembersExcept(std::string_view list, const JsonText& text,
                                   const std::function<const Node&(TextSpan)>& read);

    /// Throws FileError once the file has asked for more than its size can justify.
    void spend(std::size_t bytes);

    TypeId declare(TypeInfo info);

    /// Declares the types listed under a key as a world file lists them. A base may come after its subtypes.
    void declareAll(ObjectReader& file, std::string_view key, Role role);

    /// For another engine's world, which knows nothing of ours. Frames then last as long as they do by default.
    void removeBuiltInTime();

    /// Sets a component, or a resource when the entity is null. A part that does not fit takes its default and is kept
    /// as a problem, if the host wants a damaged file. Otherwise it throws PathError.
    void store(Entity entity, TypeId type, const Node& value);

    /// Called after `store`, with each part that did not fit.
    std::function<void(const PathError&)> onMisfit;

    /// Keeps as problems the parts of a stored value that the type which the file declares could not hold.
    void checkAgainst(const TypePtr& declared, Entity entity, TypeId type, const Node& value);

    /// Keeps a link that would close a cycle as the parent's id, and warns of that and of a parent that is missing.
    void linkParent(Entity child, Entity parent);

    /// Stands for a reference that leads nowhere.
    Entity unresolved(std::string_view text);

    /// Each subject is warned of once, however often it occurs.
    void warn(const std::string& subject, std::string message);
    void warn(const std::string& message) { warn(message, message); }
    void warnAt(const std::string& subject, const std::function<OffsetError()>& make);

    /// Warns of each key in `rest`, and returns it for keeping. `known` are the keys that might have been meant.
    Value keep(Value rest, const std::string& owner, const std::vector<std::string>& known = {});

    /// Returns the warnings.
    std::vector<std::string> finish();

private:
    struct Misfit {
        FieldPath path;
        Value given;
        std::string cause;
    };

    void reportCaught(TextSpan span, FieldPath name);
    void noteMisfits(Entity entity, TypeId type);

    const JsonText& m_text;
    Registry& m_registry;
    const WorldHost& m_host;
    detail::NodeConverter m_converter;
    LineCounter m_lines;
    std::size_t m_allowance;
    std::size_t m_spent = 0;
    std::size_t m_offset = 0;
    std::size_t m_reportedOffset = 0;
    std::size_t m_damageCount = 0;
    std::optional<std::size_t> m_lastDamage;
    std::vector<Misfit> m_misfits;
    TextMap<Entity> m_unresolved;
    std::set<std::string> m_subjects;
    std::vector<std::string> m_warnings;
};

} // namespace orrery
