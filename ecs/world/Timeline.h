#pragma once

#include "ecs/world/RecordedMoment.h"

namespace orrery {

/// A moment that has a name: a bookmark, or an edit that can be undone.
struct Mark {
    std::uint64_t position = 0;
    std::string label;

    friend bool operator==(const Mark&, const Mark&) = default;
};

/// The moments that a History held at one time, oldest first. Copying it is cheap, and any thread may read it.
/// An index counts the moments that are kept, and a position all that there were.
class Timeline {
public:
    using Chunk = std::shared_ptr<const std::vector<MomentPtr>>;

    /// Empty: ask it only for its size.
    Timeline() = default;

    /// No chunk may be empty, and there must be one. Marks are in order of position.
    explicit Timeline(std::vector<Chunk> chunks, std::vector<Mark> bookmarks = {}, std::vector<Mark> edits = {},
                      std::uint64_t start = 0);

    [[nodiscard]] std::size_t size() const { return m_data ? m_data->ends.back() : 0; }
    [[nodiscard]] const MomentPtr& operator[](std::size_t index) const;
    [[nodiscard]] const MomentPtr& front() const { return m_data->chunks.front()->front(); }
    [[nodiscard]] const MomentPtr& back() const { return m_data->chunks.back()->back(); }

    [[nodiscard]] const std::vector<Mark>& bookmarks() const { return m_data->bookmarks; }
    [[nodiscard]] const std::vector<Mark>& edits() const { return m_data->edits; }
    /// The last moment before anything ran: the first, or else the last of the edits that follow that.
    [[nodiscard]] const MomentPtr& start() const { return at(m_data->start); }

    /// Of the last moment at or before the position, or else 0.
    [[nodiscard]] std::size_t indexAt(std::uint64_t position) const;
    [[nodiscard]] const MomentPtr& at(std::uint64_t position) const { return (*this)[indexAt(position)]; }

    /// Of the last moment in or before the frame, or else 0. Edits made after a frame count as its own.
    [[nodiscard]] std::size_t indexAtFrame(std::uint64_t frame) const;

    /// Of the first moment that comes after the edit with that revision, or is it. `size()` if there is none.
    [[nodiscard]] std::size_t indexOfRevision(std::uint64_t revision) const;
    /// Of the moment that ends the frame before that moment's, or that ends the next frame to end.
    /// They stop at the first and the last.
    [[nodiscard]] std::size_t frameBefore(std::size_t index) const;
    [[nodiscard]] std::size_t frameAfter(std::size_t index) const;

    /// 0 where a moment directly follows the one before it, and otherwise the frames between them, at least 1.
    [[nodiscard]] std::uint64_t strideAt(std::size_t index) const;

    /// From this index on, no moment is missing.
    [[nodiscard]] std::size_t firstUnbroken() const;

private:
    struct Data {
        std::vector<Chunk> chunks;
        std::vector<std::size_t> ends; ///< The index after each chunk.
        std::vector<Mark> bookmarks;
        std::vector<Mark> edits;
        std::uint64_t start = 0;
    };

    /// How many leading indices pass the test, which those after them must fail.
    [[nodiscard]] std::size_t countWhile(const std::function<bool(std::size_t)>& test) const;

    std::shared_ptr<const Data> m_data;
};

} // namespace orrery
