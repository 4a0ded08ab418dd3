#pragma once

#include "ecs/query/TextQuery.h"

namespace orrery {

/// Frames at which a query could not be answered. Both ends are included.
struct Unanswered {
    std::uint64_t firstFrame = 0;
    std::uint64_t lastFrame = 0;
    std::string cause; ///< At the first of them.

    /// "No answer for frames 0 to 299: …", without a full stop.
    [[nodiscard]] std::string text() const;
};

/// Asks one query of one moment after another. Its types and entities may come and go on the way.
class QueryInTime {
public:
    /// The timeline has the frames before the first that it is moved to, if there are any. Throws QueryError.
    explicit QueryInTime(std::string_view text, Definitions definitions = Definitions::Hidden, Timeline timeline = {});

    [[nodiscard]] const QuerySyntax& syntax() const { return m_syntax; }
    /// What a scan must read for it.
    [[nodiscard]] Interest interest() const;

    /// Takes every moment in turn, whether it is asked there or not. `earlier` is null for the first.
    void moveTo(const MomentPtr& earlier, const MomentPtr& moment);

    // These are about the last of those. They are empty where it has no answer, which `unanswered` then tells.
    // They throw NoAnswer where a row overflows.

    std::optional<RowSet> matches(const std::stop_token& stop = {});
    std::optional<QueryTable> table(const std::stop_token& stop = {}); ///< For a query with `select`.

    [[nodiscard]] const std::vector<Unanswered>& unanswered() const { return m_unanswered; }
    /// Throws QueryError if one of its names has meant nothing at any moment that was asked.
    void requireMeaning() const;

private:
    [[nodiscard]] bool isStale() const;
    void compile();
    template <class Ask>
    auto answer(const Ask& ask) -> std::optional<decltype(ask())>;

    QuerySyntax m_syntax;
    TimeBack m_reach;
    Definitions m_definitions;
    std::shared_ptr<Past> m_past;
    MomentPtr m_moment;
    MomentPtr m_compiledAt;
    std::optional<TextQuery> m_query;
    std::optional<QueryError> m_nonsense; // Why there is no query.
    bool m_hadMeaning = false;
    std::map<std::string, std::optional<QueryError>> m_named; // With the error for each that was never found.
    bool m_wasAnswered = true;
    std::vector<Unanswered> m_unanswered;
};

/// The types that a scan must read to answer a query, going by the facts of a moment. Empty for all.
Interest::Types typesToAnswer(const QuerySyntax& query, const RecordedMoment& facts);

/// A stretch of a timeline to ask a query of. Both ends are included.
struct SeriesScan {
    std::uint64_t firstFrame = 0;
    std::uint64_t lastFrame = std::numeric_limits<std::uint64_t>::max();
    Definitions definitions = Definitions::Hidden;
    std::stop_token stop = {};
    std::function<void(double)> progress = {};
    /// A scan that begins later than the timeline usually goes on from another, which may have found the entities that
    /// are missing now. If it stands alone, those are an error.
    bool standsAlone = false;
};

/// Gives the table of a query with `select` at the last moment that is kept of each frame, which for the last frame may
/// be within it. The moment may have no values but those that the query reads.
/// Throws QueryError if the text has no `select`, if its names mean nothing at any of the frames, or if a row
/// overflows.
std::vector<Unanswered> scanSeries(const Timeline& timeline, std::string_view text, const SeriesScan& how,
                                   const std::function<void(const MomentPtr&, const QueryTable&)>& visit);

/// Moments in a row at which a query has matches. Both ends are included.
struct MatchingStretch {
    std::uint64_t firstPosition = 0;
    std::uint64_t lastPosition = 0;
    std::uint64_t firstFrame = 0;
    std::uint64_t lastFrame = 0;

    friend bool operator==(const MatchingStretch&, const MatchingStretch&) = default;
};

struct MatchesInTime {
    std::vector<MatchingStretch> stretches;
    std::vector<Unanswered> unanswered;
};

/// It asks at every moment, so it also finds a match that comes and goes within a frame. It throws as above.
MatchesInTime scanMatches(const Timeline& timeline, std::string_view text, const SeriesScan& how = {});

} // namespace orrery
