#pragma once

#include "inspector/analysis/desync/Divergence.h"
#include "inspector/analysis/desync/Partners.h"

#include <set>

namespace orrery {

/// Compares moments of two runs through their partners. The diffs that it gives keep it alive.
class RunDiffer : public std::enable_shared_from_this<RunDiffer> {
public:
    using Moments = std::array<MomentPtr, 2>;

    RunDiffer(const RunQuestion& question, const std::array<Timeline, 2>& timelines);

    Partners partners;
    /// The ignored components that partners have been seen with. Any other marks an entity as local to its run, as a
    /// camera is, and it is no difference that the other run lacks such an entity.
    std::set<std::string> sharedTypes;

    /// The moments must outlive it. A null pairing goes by id.
    [[nodiscard]] FilteredDiff diff(const Moments& moments, const std::shared_ptr<const Pairing>& pairing,
                                    const std::stop_token& stop) const;

    /// For moments that follow two which agreed, whatever the filter. It looks only at the types that have changed.
    [[nodiscard]] bool stillAgree(const Moments& earlier, const Moments& moments,
                                  const std::shared_ptr<const Pairing>& pairing, const std::stop_token& stop) const;

    /// For the moments that the partners are at. Adds to `sharedTypes`, and to `local` those that mark an entity.
    void noteIgnoredTypes(const Moments& moments, std::set<std::string>& local);

private:
    [[nodiscard]] Excuses excuses(const Moments& moments, bool hasPairing) const;

    DiffRules m_rules;
    ChangeFilter m_filter;
    SidePasts m_pasts;
    std::set<std::string> m_ignored; // Whole components, by their full names.
};

} // namespace orrery
