#pragma once

#include "ecs/history/Series.h"

#include <QCoreApplication>
#include <QStringList>

#include <map>

namespace orrery {

/// What one query gives at the end of each frame, as a series for each number or state in its rows.
/// Copies share most of their values, so extending a copy costs only the new frames.
class QuerySeries {
    Q_DECLARE_TR_FUNCTIONS(QuerySeries)

public:
    static constexpr std::size_t mostRows = 24;
    static constexpr std::size_t mostSeries = 72;

    struct Series {
        QString name;
        std::size_t column = 0;  ///< Among those after `select`.
        bool isLane = false;     ///< It has states rather than numbers.
        Value::List states = {}; ///< The first few, in the order in which they came.
    };

    using Visitor = std::function<void(std::uint64_t frame, const Value& value)>;

    explicit QuerySeries(std::string text) : m_text(std::move(text)) {}

    [[nodiscard]] bool isOf(const Timeline& timeline, Definitions definitions) const;
    /// Reads the frames that it lacks, or all of them if the timeline is not the last one with more at its end.
    void extend(const Timeline& timeline, Definitions definitions, const std::stop_token& stop);

    [[nodiscard]] const std::string& text() const { return m_text; }
    [[nodiscard]] std::uint64_t lastFrame() const { return m_lastFrame; }
    [[nodiscard]] const std::vector<Series>& series() const { return m_series; }

    /// Null for a frame that is not kept or has no answer. A null value is one that was not there.
    [[nodiscard]] const Value* valueAt(std::size_t series, std::uint64_t frame) const;
    /// Leaves out those frames too. Both ends are included.
    void forEach(std::size_t series, std::uint64_t first, std::uint64_t last, const Visitor& visit) const;

    /// Sentences on what is wrong or missing.
    [[nodiscard]] QStringList notes() const;
    [[nodiscard]] bool hasFailed() const { return !m_error.empty(); }

private:
    struct Block {
        std::vector<std::uint64_t> frames;
        std::vector<Value::List> values; ///< By series. Nulls at the end are left out.

        [[nodiscard]] const Value& at(std::size_t series, std::size_t index) const;
    };

    /// An entity or a group, or all that a query with neither has.
    struct Row {
        Entity entity;
        Value::List keys;
        QString label;
        std::map<std::pair<std::size_t, std::string>, std::size_t> series = {}; ///< By column and part.
    };

    struct Cell {
        Row& row;
        std::size_t column = 0;
        const std::string& heading;
    };

    void read(const Timeline& timeline, std::uint64_t firstFrame, const std::stop_token& stop);
    void forgetFrom(std::uint64_t frame);
    void addUnanswered(const Unanswered& frames);
    void addFrame(const RecordedMoment& moment, const QueryTable& table);
    Row* rowFor(const RecordedMoment& moment, const QueryTable& table, std::size_t index);
    void addParts(const Cell& cell, const std::string& part, const Value& value, const Type* type);
    void addValue(const Cell& cell, const std::string& part, Value value, bool isState);
    [[nodiscard]] QString nameOf(const Cell& cell, const std::string& part) const;

    std::string m_text;
    QuerySyntax m_syntax;
    Definitions m_definitions = Definitions::Hidden;
    std::optional<MomentId> m_last;
    std::uint64_t m_lastFrame = 0;

    std::vector<Series> m_series;
    std::vector<Row> m_rows;
    std::vector<std::shared_ptr<const Block>> m_full;
    Block m_open;

    std::vector<Unanswered> m_unanswered;
    std::string m_error; // Why it has meant nothing so far.
    bool m_lacksRows = false;
    bool m_lacksSeries = false;
};

using QuerySeriesPtr = std::shared_ptr<const QuerySeries>;

} // namespace orrery
