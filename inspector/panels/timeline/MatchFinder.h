#pragma once

#include "inspector/panels/timeline/MatchMap.h"
#include "inspector/sdk/BackgroundJob.h"
#include "inspector/sdk/Session.h"

#include <QTimer>

namespace orrery {

/// Finds where in the run the Query panel's text has matches, a slice at a time, and keeps up as the run grows.
class MatchFinder final : public QObject {
    Q_OBJECT

public:
    MatchFinder(Session& session, QObject* parent);

    /// It does no work unless it is on.
    void setOn(bool isOn);
    [[nodiscard]] bool isOn() const { return m_isOn; }
    [[nodiscard]] bool hasQuery() const { return !m_text.isEmpty(); }
    [[nodiscard]] const QString& text() const { return m_text; }

    [[nodiscard]] const MatchMap& map() const { return m_progress.map; }
    /// What is wrong with the query, if anything.
    [[nodiscard]] const QString& error() const { return m_progress.error; }
    /// The place on the axis from which it has yet to look. Empty if it has looked everywhere, or cannot.
    [[nodiscard]] std::optional<double> lookingFrom() const;
    [[nodiscard]] double latestPlace() const { return placeOnAxis(*timeline().back()); }

    /// Goes to the nearest first moment of a stretch in that direction, as soon as that is known, or says that there is
    /// none. It turns the finder on.
    void goToMatch(Direction direction);
    /// Returns false if none of its moments is kept any longer.
    bool goTo(const MatchMap::Stretch& stretch);

Q_SIGNALS:
    void changed();

private:
    struct Progress {
        MatchMap map;
        std::uint64_t nextFrame = 0;
        std::optional<std::uint64_t> lastPosition; ///< Of the last moment that was asked.
        double lastPlace = 0;
        std::size_t keptCount = 0; ///< Of the moments up to there.
        std::size_t sliceSize = 64;
        QString error;
        SnapshotPtr brokenIn; ///< Another moment may have the types and entities that it lacked.
    };

    struct Search {
        Direction direction = Direction::Forwards;
        MomentPtr from;
        std::uint64_t endPosition = 0;
        bool isComingToRest = false;
    };

    [[nodiscard]] const Timeline& timeline() const { return m_session.moment().timeline; }
    [[nodiscard]] bool isDone() const;
    [[nodiscard]] bool isOutdated() const;
    void startAnew();
    void followSession();
    void scanOn();
    [[nodiscard]] BackgroundJob::Work scanningNextSlice();
    [[nodiscard]] BackgroundJob::Work checkingNamesAgain();
    void finishSlice();
    void answerSearch();
    /// Empty if it could ask at every moment between the two places.
    [[nodiscard]] QString doubtBetween(double one, double other) const;

    Session& m_session;
    bool m_isOn = false;
    QString m_text;
    QuerySyntax m_syntax;
    Definitions m_definitions = Definitions::Hidden;
    MomentId m_newest; // Of the timeline that was seen last.
    Progress m_progress;
    std::optional<Search> m_search;
    bool m_isScanning = false;
    QTimer m_rest;
    BackgroundJob m_job;
};

/// "frame 3", "frames 3 to 7".
QString matchFramesText(std::uint64_t first, std::uint64_t last);

} // namespace orrery
