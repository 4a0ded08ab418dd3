#pragma once

#include "inspector/analysis/sweep/SweepReport.h"

#include <QCoreApplication>

namespace orrery {

/// A sweep's findings as plain text.
class SweepText {
    Q_DECLARE_TR_FUNCTIONS(orrery::SweepText)

public:
    static QString threads(unsigned count);
    /// "batches of 50 on 2 threads"
    static QString setting(const SweepReport& report, const SweepPoint& point);
    /// What was measured, and how often.
    static QString scope(const SweepReport& report);
    /// Which setting is the fastest, or why none is named. `current` is null if that was not tried.
    static QString verdict(const SweepReport& report, const SweepPoint* current);
    /// For the point's row.
    static QString note(const SweepReport& report, const SweepPoint& point, const SweepPoint* current);
};

} // namespace orrery
