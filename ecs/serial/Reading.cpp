#include "ecs/serial/Reading.h"

#include "ecs/base/Text.h"
#include "ecs/query/QuerySyntax.h"
#include "ecs/runtime/NoteEdits.h"
#include "ecs/runtime/detail/RegistryAccess.h"
#include "ecs/world/EntityNames.h"
#include "ecs/world/Notes.h"

namespace orrery {
namespace {

constexpr std::size_t mostDamageListed = 1000;
constexpr std::size_t mebibyte = std::size_t{1} << 20U;

std::size_t allowanceFor(std::size_t textSize, std::size_t storedSize)
{
    const std::uint64_t forSize =
        std::min(std::uint64_t{64} * textSize, std::uint64_t{2000} * (storedSize == 0 ? textSize : storedSize));
    return static_cast<std::size_t>(
        std::min<std::uint64_t>((256 * mebibyte) + forSize, std::numeric_limits<std::ptrdiff_t>::max()));
}

/// Most of a page's array is never touched, and so takes no memory.
std::size_t costOfPage(const detail::Column& column, PageIndex page)
{
    constexpr std::size_t bookkeeping = 1024;
    constexpr std::size_t memoryPage = 4096;
    constexpr std::size_t forEachEarlierPage = 32;
    const std::size_t skipped = page - std::min(page, column.pageCount());
    return bookkeeping + (skipped * forEachEarlierPage) + (column.type()->size == 0 ? 0 : memoryPage);
}

/// What an entry calls itself, as far as that can still be made out.
std::string labelOfEntry(const JsonText& text, TextSpan entry)
{
    for (const char* key : {"id", "name"}) {
        const std::string_view value = text.text(text.memberOf(entry, key).value_or(TextSpan()));
        if (detail::parseExactly<std::uint64_t>(value) ||
            (value.size() > 2 && value.starts_with('"') && value.ends_with('"')))
            return std::string(" (") + key + ' ' + detail::excerpt(value) + ')';
    }
    return {};
}

} // namespace

Reading::Reading(const JsonText& text, Registry& registry, const WorldHost& host)
    : m_text(text), m_registry(registry), m_host(host), m_converter(hooks), m_lines(text.text()),
      m_allowance(allowanceFor(text.text().size(), host.storedSize))
{
    hooks.allocating = [this](std::size_t bytes) { spend(bytes); };
}

Tree Reading::makeTree() const
{
    const std::size_t fitting = m_allowance / ((2 * sizeof(Node)) + sizeof(Value));
    return Tree(std::min<std::size_t>(fitting, std::numeric_limits<std::int32_t>::max()));
}

void Reading::reach(Pass pass, std::size_t offset)
{
    constexpr std::size_t stride = std::size_t{64} * 1024;
    m_offset = offset;
    if (offset - m_reportedOffset < stride)
        return;
    m_reportedOffset = offset;
    throwIfStopped(m_host.stop);
    if (m_host.onProgress) {
        const double share = static_cast<double>(offset) / static_cast<double>(m_text.text().size());
        m_host.onProgress(pass == Pass::Survey ? 0.4 * share : 0.4 + (0.6 * share));
    }
}

void Reading::place(Entity entity, TypeId type, std::size_t offset) const
{
    if (m_host.onPlace)
        m_host.onPlace(entity, type, offset);
}

void Reading::reportDamage(const OffsetError& error, std::string_view loss)
{
    if (!goesPastDamage())
        throw FileError(m_lines.placeAt(error.offset()), error.what());
    // A file that is cut short leaves every bracket open at the one place.
    const bool isRepeat = std::exchange(m_lastDamage, error.offset()) == error.offset() && loss.empty();
    if (isRepeat || ++m_damageCount > mostDamageListed)
        return;
    if (!concerned.isNull() && m_host.onDamagedEntity)
        m_host.onDamagedEntity(concerned);
    m_host.onDamage({m_lines.placeAt(error.offset()),
                     loss.empty() ? error.what() : error.what() + ("; " + std::string(loss) + " is left out")});
}

void Reading::reportFlaws()
{
    for (const OffsetError& flaw : m_text.root().flaws)
        reportDamage(flaw);
}

void Reading::reportCaught(TextSpan span, FieldPath name)
{
    spend(0);
    const std::string what = detail::excerpt(detail::joined(name, ".")) + labelOfEntry(m_text, span);
    try {
        throw;
    } catch (const OffsetError& error) {
        reportDamage(error, what);
    } catch (const PathError& error) {
        reportDamage(m_text.placed(error, span.offset, std::move(name)), what);
    }
}

ObjectReader Reading::readMembersExcept(std::string_view list, const JsonText& text,
                                        const std::function<const Node&(TextSpan)>& read)
{
    const JsonParts& root = text.root();
    Value::Object members;
    std::set<std::string> seen;
    for (std::size_t i = 0; i < root.keys.size(); ++i) {
        std::string key;
        const auto readMember = [&] {
            key = read(root.keys[i]).text;
            if (!seen.insert(key).second)
                throw OffsetError(root.keys[i].offset, key + ": this key appears twice in its object; remove one");
            if (key == list && text.topLevelList(list))
                return;
            const Node& value = read(root.values[i]);
            spend(value.span * sizeof(Value::Object::value_type));
            members.emplace_back(key, value.toValue());
        };
        attempt(root.values[i], [&] { return FieldPath{key.empty() ? "a key" : key}; }, readMember);
    }
    return ObjectReader(std::move(members));
}

void Reading::spend(std::size_t bytes)
{
    m_spent += std::min(bytes, m_allowance + 1 - std::min(m_spent, m_allowance));
    if (m_spent > m_allowance) {
        throw FileError(m_lines.placeAt(m_offset), "the world would take more than " +
                                                       std::to_string(m_allowance / mebibyte) +
                                                       " MiB of memory, which is the limit for a file of this size");
    }
}

TypeId Reading::declare(TypeInfo info)
{
    constexpr std::size_t costOfType = 2048;
    spend(costOfType);
    return m_registry.declareType(std::move(info));
}

void Reading::removeBuiltInTime()
{
    const std::optional<TypeId> time = m_registry.schema().find("Time", Role::Resource);
    if (time && m_registry.schema()[*time].origin == Origin::BuiltIn)
        detail::RegistryAccess::tables(m_registry)[*time].clear();
}

void Reading::store(Entity entity, TypeId type, const Node& value)
{
    detail::RegistryAccess::guard(m_registry).beginChange("load a value");
    detail::Column& column = detail::RegistryAccess::tables(m_registry)[type];
    const Type& layout = *column.type();
    spend(layout.size + (column.presence(pageOf(entity.index)) ? 0 : costOfPage(column, pageOf(entity.index))));
    if (goesPastDamage() && !hooks.misfit) {
        hooks.misfit = [this](const FieldPath& path, const Value& given, const std::string& cause) {
            m_misfits.push_back({path, given, cause});
        };
    }
    m_misfits.clear();
    column.emplace(entity.index, [&](void* target) {
        detail::constructValue(layout, target);
        try {
            m_converter.convert(layout, target, value);
        } catch (...) {
            detail::destroyValues(layout, target);
            throw;
        }
    });
    if (!m_misfits.empty())
        noteMisfits(entity, type);
}

void Reading::checkAgainst(const TypePtr& declared, Entity entity, TypeId type, const Node& value)
{
    if (!goesPastDamage())
        return;
    Box trial(declared);
    m_converter.convert(*declared, trial.data(), value);
    noteMisfits(entity, type);
}

void Reading::noteMisfits(Entity entity, TypeId type)
{
    constexpr std::size_t costOfNote = 1024;
    const std::string name = m_registry.schema()[type].name;
    std::vector<Note> notes;
    for (Misfit& misfit : std::exchange(m_misfits, {})) {
        spend(costOfNote);
        if (onMisfit)
            onMisfit(PathError(misfit.path, misfit.cause));
        else
            warn("unfit " + name,
                 fieldText(name, misfit.path) + " has values that do not fit its type: " + misfit.cause);
        const Ref whole{m_registry.schema()[type].type.get(), m_registry.valueAt(type, entity.index)};
        Value held = whole.at(misfit.path).read();
        notes.push_back(
            {std::move(misfit.cause), name, std::move(misfit.path), std::move(misfit.given), std::move(held)});
    }
    addNotes(m_registry, entity, notes);
}

void Reading::linkParent(Entity child, Entity parent)
{
    if (!parent.isNull() && !m_registry.isAlive(parent)) {
        warn("missing parent", "the parent of entity " + idText(m_registry, child) +
                                   " is not in the file; entities with a missing parent are shown as roots");
    }
    try {
        m_registry.loadParent(child, parent);
    } catch (const Error&) {
        warn("parent cycle", "entity " + idText(m_registry, child) + " would be its own ancestor through its parent " +
                                 idText(m_registry, parent) +
                                 "; such a link is kept as text, and the entity is shown as a root");
        m_registry.loadParent(child, unresolved(idText(m_registry, parent)));
    }
}

Entity Reading::unresolved(std::string_view text)
{
    if (const auto known = m_unresolved.find(text); known != m_unresolved.end())
        return known->second;
    return m_unresolved[std::string(text)] = m_registry.editInfo().addUnresolved(std::string(text));
}

void Reading::warn(const std::string& subject, std::string message)
{
    if (m_subjects.size() < mostDamageListed && m_subjects.insert(subject).second)
        m_warnings.push_back(std::move(message));
}

void Reading::warnAt(const std::string& subject, const std::function<OffsetError()>& make)
{
    if (m_subjects.size() >= mostDamageListed || m_subjects.contains(subject))
        return;
    const OffsetError error = make();
    warn(subject, FileError(m_lines.placeAt(error.offset()), error.what()).what());
}

Value Reading::keep(Value rest, const std::string& owner, const std::vector<std::string>& known)
{
    if (const auto* members = rest.as<Value::Object>()) {
        for (const auto& [key, member] : *members) {
            // What a reader had no other place for is no surprise.
            if (key != provenanceKey && key != notesKey)
                warn(owner + " has the unknown key " + detail::inQuotes(key) + ", which is kept but not used" +
                     detail::suggestion(key, known));
        }
    }
    return rest;
}

std::vector<std::string> Reading::finish()
{
    if (m_damageCount > mostDamageListed) {
        m_host.onDamage({m_lines.placeAt(m_lastDamage.value_or(0)),
                         std::to_string(m_damageCount - mostDamageListed) +
                             " more damaged parts are left out, of which this is the last"});
    }
    if (m_subjects.size() >= mostDamageListed)
        m_warnings.push_back("only the first " + std::to_string(mostDamageListed) + " warnings are listed");
    if (m_host.onProgress)
        m_host.onProgress(1);
    return std::move(m_warnings);
}

} // namespace orrery
