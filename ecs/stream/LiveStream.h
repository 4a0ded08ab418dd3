#pragma once

#include "ecs/reflect/Ref.h"
#include "ecs/world/RecordedMoment.h"

#include <functional>

namespace orrery {

/// Makes moments of a plain recording whose bytes arrive piece by piece.
class LiveStream {
public:
    /// Hears the messages with the tags 32 to 63, which are between a game and the Orrery that runs it.
    using Listener = std::function<void(std::uint64_t tag, std::string_view payload)>;

    explicit LiveStream(Listener listener = {});
    ~LiveStream();

    /// Throws for bytes that are wrong, and names their place. The moments before them stay, and no more may be added.
    void add(std::string_view bytes);
    /// It belongs to the moment that ends next.
    void addLine(const std::string& text);

    /// Ends with a moment for the lines since the last, and for the failure if there is one. That is blamed on the
    /// system that was running. Rows whose moment never ended are left out.
    void finish(const std::string& failure = {});

    /// Those of a frame that has not ended only if `all` asks for them, since their timings then stop short.
    std::vector<MomentPtr> take(bool all = true);
    /// The same, but no other thread may have them until `share`. That spares a copy of the frame's timings each time.
    std::vector<MomentPtr> borrow(bool all);
    void share();
    [[nodiscard]] const std::string& runningSystem() const;

    /// Empty for a type that the stream has not declared.
    [[nodiscard]] std::optional<std::uint64_t> numberOf(TypeId type) const;
    /// As a row has them.
    static std::string bytesOf(const Ref& value);

private:
    struct State;

    std::unique_ptr<State> m_state;
};

} // namespace orrery
