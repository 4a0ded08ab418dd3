#pragma once

#include "ecs/stream/detail/ColumnEdit.h"
#include "ecs/world/Trace.h"

namespace orrery::detail {

/// Puts a frame's timings and batches together. A game sends them system by system, and Orrery all at once.
class TraceDecoder {
public:
    /// It may still grow, until `freeze`.
    [[nodiscard]] const std::shared_ptr<FrameTrace>& trace() const { return m_trace; }
    /// Others may read it now, so what follows goes into a copy.
    void freeze() { m_isFrozen = true; }

    void beginFrame(std::uint64_t frame);
    void readBatch(InArchive& in);
    const SystemRun& endSystem(InArchive& in, const ColumnPtr& generations);
    void endFrame(InArchive& in);

    void readTimings(InArchive& in);
    void readBatches(InArchive& in, ColumnPtr generations);

private:
    FrameTrace& edit(Allowance& allowance);

    std::shared_ptr<FrameTrace> m_trace = std::make_shared<FrameTrace>();
    bool m_isFrozen = false;
    std::size_t m_bytes = 0;                                          // About what a copy of it takes.
    std::vector<BatchRun> m_batches;                                  // Of the system that ends next.
    std::map<std::string, std::shared_ptr<const RowSet>> m_batchRows; // The last of each system.
};

} // namespace orrery::detail
