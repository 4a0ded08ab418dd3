#pragma once

#include "inspector/session/Driver.h"

#include <QCoreApplication>

namespace orrery {

/// Plays moments that were made elsewhere.
class RecordingDriver : public Driver {
    Q_DECLARE_TR_FUNCTIONS(RecordingDriver)

public:
    /// `more` is asked for a moment whenever play comes to the end, and gives null after the last.
    explicit RecordingDriver(
        History history, std::function<MomentPtr()> more = [] { return nullptr; })
        : Driver(std::move(history)), m_more(std::move(more))
    {
    }

    [[nodiscard]] QString whyNot(Ability ability) const override;
    bool advance(request::Stride stride) override;
    void describe(SourceUpdate& update) override;

protected:
    void reportFailures(const RecordedMoment* earlier, const RecordedMoment& moment);

private:
    std::function<MomentPtr()> m_more;
};

} // namespace orrery
