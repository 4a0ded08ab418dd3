#pragma once

#include "inspector/sdk/Session.h"

#include <QAbstractTableModel>

#include <map>
#include <stop_token>

namespace orrery {

/// How many entities each system's main queries match, by the system's name.
using MatchCounts = std::map<std::string, std::size_t>;

/// The systems in run order, and a last row for the end of the frame.
class SystemsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column : std::uint8_t {
        NameColumn,
        PhaseColumn,
        PaceColumn,
        RowsColumn,
        BatchColumn,
        WritesColumn,
        ReadsColumn,
        ColumnCount
    };

    explicit SystemsModel(Session& session) : m_session(session), m_moment(session.moment()) {}

    /// Rows follow their systems when the order changes. Counts that are not given are made when they are shown.
    void setMoment(const Moment& moment, MatchCounts counts = {});

    /// Null for a row after the systems.
    [[nodiscard]] const SystemInfo* systemAt(int row) const;

    /// What keeps an attached game's system from running is that game's own choice, and no fault.
    [[nodiscard]] bool isBroken(const SystemInfo& system) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : ColumnCount;
    }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

    [[nodiscard]] Qt::DropActions supportedDropActions() const override { return Qt::MoveAction; }
    [[nodiscard]] QStringList mimeTypes() const override;
    [[nodiscard]] QMimeData* mimeData(const QModelIndexList& indexes) const override;
    bool dropMimeData(const QMimeData* data, Qt::DropAction action, int row, int column,
                      const QModelIndex& parent) override;

    /// -1 if there is none of that name.
    [[nodiscard]] int rowOf(std::string_view system) const;

private:
    [[nodiscard]] const ScheduleState& schedule() const { return m_moment.world->schedule(); }
    [[nodiscard]] bool isNext(const SystemInfo* system) const;
    /// Whether the systems lie in a game's schedules, and not in phases.
    [[nodiscard]] bool hasSchedules() const;
    bool setPace(const SystemInfo& system, const QString& text);
    [[nodiscard]] QString text(const SystemInfo& system, int column) const;
    [[nodiscard]] QString rowsText(const SystemInfo& system) const;
    [[nodiscard]] QString typeNames(const std::vector<TypeId>& types) const;
    [[nodiscard]] QString toolTip(const SystemInfo* system) const;
    [[nodiscard]] QVariant decoration(const SystemInfo* system) const;

    Session& m_session;
    Moment m_moment;
    mutable MatchCounts m_matchCounts;
};

MatchCounts countMatches(const Snapshot& world, const std::stop_token& stop);

} // namespace orrery
