#include "plugins/bevy/SceneReader.h"

#include "ecs/runtime/Registry.h"
#include "inspector/import/Importer.h"
#include "inspector/import/Mirrors.h"
#include "plugins/bevy/JsonScene.h"
#include "plugins/bevy/JsonVariants.h"
#include "plugins/bevy/KnownTypes.h"
#include "plugins/bevy/SceneIds.h"
#include "plugins/bevy/SceneText.h"
#include "plugins/bevy/SceneTypes.h"

namespace bevy {
namespace {

using namespace orrery;

class SceneReader {
public:
    SceneReader(const JsonText& text, Registry& registry, const WorldHost& host)
        : m_registry(registry), m_reading(text, registry, host),
          m_importer(m_reading, formatName, {.quoting = NumberStyle::Quoting::Never}), m_types(m_importer),
          m_isJson(!looksLikeScene(text.text()) && (looksLikeJsonScene(text) || looksLikeRemoteReply(text)))
    {
        m_reading.hooks.entity = [this](const Value& id) {
            const auto key = ObjectReader::convert<std::uint64_t>(id);
            if (const Entity found = m_ids.find(key); !found.isNull())
                return found;
            return m_reading.unresolved(key == placeholderKey(m_packing) ? placeholderText : std::to_string(key));
        };
    }

    std::vector<std::string> read()
    {
        if (m_isJson)
            findVariants();
        const SceneText::Dialect found = survey();
        const std::string name = dialectName(found);
        m_importer.provenance().dialect = name;
        if (!found.attributes.empty())
            m_importer.keep("attributes", Value::List(found.attributes.begin(), found.attributes.end()));
        m_importer.provenance().queries.skips = {{disabledType, "it is disabled", true}};
        // A reply holds only the entities that were asked for, so any reference may lead out of it.
        m_importer.provenance().outside = {name == dialect::remoteReply ? "" : placeholderText};
        const bool keysAreIndices = !m_isJson && !found.hasResources;
        if (!keysAreIndices || m_ids.packing({}) != IdPacking::Unknown)
            m_packing = m_ids.packing(m_types.paths());
        m_importer.provenance().idPacking = m_packing;
        const auto isReference = [this](const Shape& shape, std::string_view field) {
            return m_ids.areReferences(shape, field, m_packing);
        };
        m_types.declareAll(
            {.isReference = isReference, .referencesHaveAShape = keysAreIndices, .tuplesAreLists = m_isJson});
        fill();
        nameAndLink();
        return m_reading.finish();
    }

private:
    [[nodiscard]] const char* dialectName(const SceneText::Dialect& found) const
    {
        if (m_isJson)
            return looksLikeRemoteReply(m_reading.text()) ? dialect::remoteReply : dialect::json;
        if (found.listsEntities)
            return dialect::entityList;
        return found.hasResources ? dialect::current : dialect::withoutResources;
    }

    SceneText::Dialect walk(SceneText::Visitor visitor)
    {
        if (!m_isJson)
            return SceneText(m_reading, std::move(visitor)).walk();
        visitor.onValue = [this, take = visitor.onValue](Role role, std::string_view type, const Node& value,
                                                         std::size_t offset) {
            take(role, type, m_variants.rewritten(type, value), offset);
        };
        walkJson(m_reading, visitor);
        return {};
    }

    void findVariants()
    {
        walkJson(m_reading, {.onEntity = [this](std::size_t) { throwIfStopped(m_reading.host().stop); },
                             .onKey = [](std::uint64_t) {},
                             .onValue = [this](Role, std::string_view type, const Node& value,
                                               std::size_t) { m_variants.observe(type, value); },
                             .onDamage = [](const OffsetError&, const std::string&, bool) {}});
    }

    SceneText::Dialect survey()
    {
        return walk({
            .onEntity =
                [this](std::size_t offset) {
                    m_reading.reach(Reading::Pass::Survey, offset);
                    m_current = m_importer.create(offset);
                },
            .onKey =
                [this](std::uint64_t key) {
                    m_importer.setSourceId(m_current, std::to_string(key));
                    if (!m_ids.add(key, m_current))
                        m_reading.warn("repeated id",
                                       "the id " + std::to_string(key) +
                                           " is used twice; references lead to the first entity that has it");
                },
            .onValue = [this](Role role, std::string_view type, const Node& value,
                              std::size_t) { m_types.observe(role, type, m_known.checked(type, value)); },
            .onDamage =
                [this](const OffsetError& error, const std::string& loss, bool isInEntity) {
                    m_reading.concerned = isInEntity ? m_current : Entity();
                    m_reading.reportDamage(error, loss);
                },
        });
    }

    void fill()
    {
        m_current = {};
        m_known = {};
        walk({
            .onEntity =
                [this](std::size_t offset) {
                    m_reading.reach(Reading::Pass::Fill, offset);
                    ++m_current.index;
                },
            .onKey = [](std::uint64_t) {},
            .onValue =
                [this](Role role, std::string_view type, const Node& value, std::size_t offset) {
                    // What the survey refused is refused here in the same way, so that both walks take one course.
                    const Node& checked = m_known.checked(type, value);
                    const Importer::Usage& usage = m_importer.usage(type, role);
                    m_reading.concerned = role == Role::Resource ? Entity() : m_current;
                    try {
                        m_importer.store(m_reading.concerned, usage, m_types.laidOut(usage, checked), offset);
                    } catch (const PathError& error) {
                        m_reading.reportDamage({offset, error.what()}, type);
                    }
                },
            .onDamage = [](const OffsetError&, const std::string&, bool) {},
        });
    }

    /// Real scenes have either side of the hierarchy, or both. The child's word goes first.
    void nameAndLink()
    {
        const Mirrors mirrors(m_registry.schema());
        m_registry.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            m_registry.setName({index}, mirrors.nameOf(m_registry, {index}));
            if (const Entity parent = mirrors.parentOf(m_registry, {index}); !parent.isNull())
                m_reading.linkParent({index}, parent);
        });
        m_registry.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
            for (const Entity child : mirrors.childrenOf(m_registry, {index})) {
                if (m_registry.isAlive(child) && m_registry.parentOf(child).isNull())
                    m_reading.linkParent(child, {index});
            }
        });
    }

    Registry& m_registry;
    Reading m_reading;
    Importer m_importer;
    SceneTypes m_types;
    bool m_isJson;
    JsonVariants m_variants;
    KnownTypes m_known;
    SceneIds m_ids;
    IdPacking m_packing = IdPacking::Unknown;
    Entity m_current;
};

} // namespace

std::vector<std::string> readScene(const JsonText& text, Registry& registry, const WorldHost& host)
{
    try {
        return SceneReader(text, registry, host).read();
    } catch (const OffsetError& error) {
        throw FileError::after(text.text().substr(0, error.offset()), error.what());
    }
}

} // namespace bevy
