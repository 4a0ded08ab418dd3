#include "inspector/files/FileIndex.h"

#include "ecs/base/Text.h"
#include "ecs/json/JsonWriter.h"
#include "ecs/world/BuiltIns.h"
#include "ecs/world/EntityNames.h"

#include <unordered_map>

namespace orrery {
namespace {

/// Readers tell where entities and some values begin. The rest is found by name, which works in JSON and RON alike.
class ProblemPlacer {
public:
    ProblemPlacer(const WorldView& world, const FileIndex& file)
        : m_world(world), m_file(file), m_text(file.text.text()), m_entries(file.entries)
    {
        std::ranges::sort(m_entries);
        m_starts.reserve(m_entries.size());
        for (const FileIndex::Entry& entry : m_entries)
            m_starts.push_back(entry.offset);
        std::ranges::sort(m_starts);
    }

    std::optional<std::size_t> offsetOf(const Problem& problem)
    {
        if (!problem.system.empty()) {
            const std::optional<TextSpan> systems = m_file.text.memberOf(m_file.text.root(), "systems");
            const std::size_t found = systems ? m_file.text.text(*systems).find(toJson(problem.system)) : npos;
            return systems && found != npos ? std::optional(systems->offset + found) : std::nullopt;
        }
        const std::optional<Entity> entity = problem.entity.isNull() ? Entity() : inFile(problem.entity);
        if (!entity)
            return std::nullopt;
        if (problem.field)
            return offsetOfField(*entity, m_world.schema()[problem.field->type], problem.field->path);
        const std::optional<std::size_t> start = entry(*entity, intrinsic::alive);
        if (!start || problem.kind == Problem::Kind::DuplicateId)
            return start;
        for (const TypeId type : m_file.world->schema().withMeaning(Meaning::Parent)) {
            if (const std::optional<std::size_t> own = entry(*entity, type))
                return own;
        }
        return findKey("parent", *start);
    }

private:
    static constexpr std::size_t npos = std::string_view::npos;

    std::optional<Entity> inFile(Entity entity)
    {
        const Snapshot& read = *m_file.world;
        const std::string id = idText(m_world, entity);
        if (read.isAlive(entity) && idText(read, entity) == id)
            return entity;
        if (m_byId.empty())
            read.forEachHolder(intrinsic::alive, [&](EntityIndex index) {
                m_byId.try_emplace(idText(read, read.entityAt(index)), read.entityAt(index));
            });
        const auto found = m_byId.find(id);
        return found == m_byId.end() ? std::nullopt : std::optional(found->second);
    }

    [[nodiscard]] std::optional<std::size_t> entry(Entity entity, TypeId type) const
    {
        const auto found = std::ranges::lower_bound(m_entries, FileIndex::Entry{entity.index, type, 0});
        if (found == m_entries.end() || found->entity != entity.index || found->type != type)
            return std::nullopt;
        return found->offset;
    }

    [[nodiscard]] std::optional<std::size_t> offsetOfField(Entity entity, const TypeInfo& info,
                                                           const FieldPath& path) const
    {
        const std::optional<TypeId> type = m_file.world->schema().find(info.name, info.role);
        std::optional<std::size_t> offset = type ? entry(entity, *type) : std::nullopt;
        if (const std::optional<std::size_t> start = entry(entity, intrinsic::alive); !offset && start) {
            const std::string_view relationship = relationshipIn(info.name);
            offset = findKey(std::string(relationship.empty() ? info.name : relationship), findKey(info.name, *start));
        }
        for (const std::string& step : path) {
            if (offset && !detail::parseExactly<std::size_t>(step))
                offset = findKey(step, *offset);
        }
        return offset;
    }

    /// The next use of the name as a key, before the next entity or value begins. Otherwise `from`.
    [[nodiscard]] std::size_t findKey(const std::string& name, std::size_t from) const
    {
        const auto next = std::ranges::upper_bound(m_starts, from);
        const std::string_view scope = m_text.substr(0, next == m_starts.end() ? npos : *next);
        for (std::size_t found = scope.find(name, from); found != npos && found != 0;
             found = scope.find(name, found + 1)) {
            const std::size_t after = scope.find_first_not_of("\" \t", found + name.size());
            if (after != npos && scope[after] == ':' && std::string_view("\"(, \t\n").find(scope[found - 1]) != npos)
                return found - (scope[found - 1] == '"' ? 1 : 0);
        }
        return from;
    }

    const WorldView& m_world;
    const FileIndex& m_file;
    std::string_view m_text;
    std::vector<FileIndex::Entry> m_entries;
    std::vector<std::size_t> m_starts;
    std::unordered_map<std::string, Entity> m_byId;
};

std::size_t afterCharacters(std::string_view line, std::size_t count)
{
    std::size_t offset = 0;
    for (; offset < line.size(); ++offset) {
        if ((static_cast<unsigned char>(line[offset]) & 0xC0U) != 0x80U && count-- == 0)
            break;
    }
    return offset;
}

} // namespace

std::pair<std::string, std::size_t> FileIndex::excerptAround(TextPlace place) const
{
    constexpr std::size_t linesAround = 2;
    constexpr std::size_t charactersAround = 120;
    std::pair<std::string, std::size_t> excerpt;
    std::string_view rest = text.text();
    for (std::size_t number = 1; number <= place.line + linesAround && (!rest.empty() || number <= place.line);
         ++number) {
        std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        if (number + linesAround < place.line)
            continue;
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        const std::size_t skipped = number == place.line ? place.column - std::min(place.column, charactersAround) : 0;
        const std::string_view tail = line.substr(afterCharacters(line, skipped));
        const std::string_view shown = tail.substr(0, afterCharacters(tail, 2 * charactersAround));
        excerpt.first += std::to_string(number) + "  " + (skipped == 0 ? "" : "…");
        if (number == place.line)
            excerpt.second = excerpt.first.size() + afterCharacters(shown, place.column - 1 - skipped);
        excerpt.first.append(shown).append(shown.size() == tail.size() ? "\n" : "…\n");
    }
    return excerpt;
}

std::vector<PlacedProblem> placeProblems(std::vector<Problem> problems, const WorldView& world, const FileIndex* file,
                                         const std::stop_token& stop)
{
    std::vector<PlacedProblem> placed = file ? file->damage : std::vector<PlacedProblem>();
    for (PlacedProblem& unread : placed) {
        // In a series of dumps the world numbers its entities otherwise.
        Entity& entity = unread.problem.entity;
        if (!entity.isNull() && idText(world, entity) != idText(*file->world, entity))
            entity = entityWithId(world, idText(*file->world, entity)).value_or(Entity());
    }
    std::optional<ProblemPlacer> placer;
    if (file && !problems.empty())
        placer.emplace(world, *file);
    std::vector<std::pair<std::size_t, std::size_t>> byOffset;
    for (Problem& problem : problems) {
        throwIfStopped(stop);
        if (const std::optional<std::size_t> offset = placer ? placer->offsetOf(problem) : std::nullopt)
            byOffset.emplace_back(*offset, placed.size());
        placed.push_back({std::move(problem)});
    }
    std::ranges::sort(byOffset);
    LineCounter lines(file ? file->text.text() : "");
    for (const auto& [offset, position] : byOffset)
        placed[position].place = lines.placeAt(offset);
    return placed;
}

} // namespace orrery
