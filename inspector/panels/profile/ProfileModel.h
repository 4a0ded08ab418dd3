#pragma once

#include "inspector/panels/profile/Timings.h"
#include "inspector/sdk/ScheduleGraph.h"
#include "inspector/widgets/SystemsModel.h"

namespace orrery {

/// What is worked out of one moment, off the GUI thread.
struct Profile {
    Moment moment;
    Timings timings;
    ScheduleGraph graph; ///< It points into the moment's world.
    MatchCounts matchCounts;
};

/// The systems with their timings and what they wait for, and two more rows for the whole frame and for recording.
class ProfileModel final : public SystemsModel {
    Q_OBJECT

public:
    enum ProfileColumn : std::uint8_t {
        LastColumn = ColumnCount,
        MeanColumn,
        P95Column,
        MaxColumn,
        GraphColumn,
        WaitsColumn
    };

    using SystemsModel::SystemsModel;

    /// Give the model the profile's moment straight after.
    void setProfile(std::shared_ptr<const Profile> profile) { m_profile = std::move(profile); }

    /// Null for a row that is no system's.
    [[nodiscard]] const ScheduleGraph::Node* nodeAt(int row) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] int endRow() const { return SystemsModel::rowCount({}) - 1; }
    [[nodiscard]] std::optional<TimeFigures> figuresAt(int row) const;
    [[nodiscard]] QString cellText(int row, int column) const;

    std::shared_ptr<const Profile> m_profile;
};

} // namespace orrery
