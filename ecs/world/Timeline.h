#pragma once

#include "ecs/world/Stretch.h"

#include <stop_token>

namespace orrery {

/// A moment that has a name: a bookmark, an edit that can be undone, or the last before some damage.
struct Mark {
    std::uint64_t position = 0;
    std::string label;

    friend bool operator==(const Mark&, const Mark&) = default;
};

enum class Direction : std::uint8_t { Backwards, Forwards };

/// The moments that a History or a recording held at one time, oldest first. Copying it is cheap, and any thread may
/// read it. An index counts the moments that are kept, and a position all that there were.
///
/// Moments that lie on disk are read on demand, so hold on to the pointer for as long as you use one. Where one turns
/// out to be damaged, the last sound moment before it stands in, as its position shows.
class Timeline {
public:
    /// What is always at hand. Marks are in order of position.
    struct Landmarks {
        MomentPtr front;
        MomentPtr start;
        MomentPtr back;
        std::vector<Mark> bookmarks = {};
        std::vector<Mark> edits = {};
        std::vector<Mark> damage = {};
    };

    struct Scan {
        Interest interest = {};
        std::size_t begin = 0; ///< Indices.
        std::size_t end = std::numeric_limits<std::size_t>::max();
        Direction direction = Direction::Forwards;
        std::stop_token stop = {};
        std::function<void(double)> progress = {}; ///< Hears what share is done.
    };

    /// Takes a moment and the one kept before it, or null for the first. Returns whether to go on.
    using Visitor = std::function<bool(const MomentPtr& earlier, const MomentPtr& moment)>;

    /// Empty: ask it only for its size.
    Timeline() = default;
    Timeline(std::vector<Piece> pieces, Landmarks landmarks);
    /// There must be one.
    explicit Timeline(const std::vector<MomentPtr>& moments);

    [[nodiscard]] std::size_t size() const { return m_data ? m_data->ends.back() : 0; }
    [[nodiscard]] MomentPtr operator[](std::size_t index) const { return momentAt(index, &Stretch::at); }
    /// Far quicker, but it may have nothing more than the facts that Interest lists.
    [[nodiscard]] MomentPtr factsAt(std::size_t index) const { return momentAt(index, &Stretch::factsAt); }
    [[nodiscard]] std::uint64_t positionAt(std::size_t index) const;

    [[nodiscard]] const MomentPtr& front() const { return m_data->landmarks.front; }
    [[nodiscard]] const MomentPtr& back() const { return m_data->landmarks.back; }
    /// The last moment before anything ran: the first, or else the last of the edits that follow that.
    [[nodiscard]] const MomentPtr& start() const { return m_data->landmarks.start; }

    [[nodiscard]] const std::vector<Mark>& bookmarks() const { return m_data->landmarks.bookmarks; }
    [[nodiscard]] const std::vector<Mark>& edits() const { return m_data->landmarks.edits; }
    [[nodiscard]] const std::vector<Mark>& damage() const { return m_data->landmarks.damage; }
    [[nodiscard]] const std::vector<Piece>& pieces() const { return m_data->pieces; }

    /// Of the last moment at or before the position, or else 0.
    [[nodiscard]] std::size_t indexAt(std::uint64_t position) const;
    [[nodiscard]] MomentPtr at(std::uint64_t position) const { return (*this)[indexAt(position)]; }
    [[nodiscard]] bool holds(const MomentId& id) const { return factsAt(indexAt(id.position))->id() == id; }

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
    [[nodiscard]] std::size_t firstUnbroken() const { return m_data->firstUnbroken; }

    /// The way to go through many moments: it reads only what is of interest, and crowds nothing out of memory.
    void scan(const Scan& how, const Visitor& visit) const;

    /// The moments from `begin` up to `end`, of which there must be one, with their marks.
    [[nodiscard]] Timeline part(std::size_t begin, std::size_t end) const;

private:
    struct Data {
        std::vector<Piece> pieces;
        std::vector<std::size_t> ends; ///< The index after each piece.
        Landmarks landmarks;
        std::size_t firstUnbroken = 0;
    };
    using Step = std::pair<MomentPtr, MomentPtr>;

    [[nodiscard]] std::size_t pieceAt(std::size_t index) const;
    [[nodiscard]] std::size_t beginOf(std::size_t piece) const { return piece == 0 ? 0 : m_data->ends[piece - 1]; }
    [[nodiscard]] MomentPtr momentAt(std::size_t index, MomentPtr (Stretch::*read)(std::size_t) const) const;
    /// How many leading moments pass, where a piece that passes has only such.
    [[nodiscard]] std::size_t countWhile(const std::function<bool(const Piece&)>& passes,
                                         const std::function<std::size_t(const Piece&)>& countIn) const;
    [[nodiscard]] bool hasOwnLeadIn(std::size_t piece) const;
    [[nodiscard]] std::vector<Step> stepsIn(std::size_t which, const Scan& how) const;

    std::shared_ptr<const Data> m_data;
};

} // namespace orrery
