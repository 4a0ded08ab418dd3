#pragma once

#include "ecs/stream/detail/Archive.h"
#include "ecs/stream/detail/ByteWindow.h"
#include "ecs/stream/detail/Tag.h"

struct ZSTD_CCtx_s;
struct ZSTD_DCtx_s;

/// A recording's header, and the blocks of a packed one. A block has a head with its messages, and then the parts that
/// these refer to, which a reader may skip. The head and each part are zstd frames with a checksum.
namespace orrery::detail {

enum class Form : std::uint8_t { Plain, Packed, Version1 };

/// As in PNG, the odd bytes show up a transfer that took the file for text.
inline constexpr std::string_view recordingSignature = "\x89ORRERY\r\n\x1A\n";
inline constexpr std::size_t headerSize = recordingSignature.size() + 5;

std::string packedHeader();
/// Throws unless it is a recording that can be read.
Form readHeader(ByteSource& source);

inline constexpr std::string_view keyframeMark = "OKEY";
inline constexpr std::string_view frameMark = "OFRM";
inline constexpr std::string_view indexMark = "OIDX";
inline constexpr std::string_view bookmarksMark = "OMRK";
inline constexpr std::string_view endMark = "OEND";
inline constexpr std::string_view zstdMagic = "\x28\xB5\x2F\xFD";
inline constexpr std::size_t blockHeaderSize = 16;
inline constexpr std::size_t endSize = 20;

/// The bytes of memory that one byte of a block may stand for.
inline constexpr std::size_t mostUnpacked = 4096;

std::size_t checkZstd(std::size_t result);

/// The bytes end within something.
class CutShort : public Error {
public:
    CutShort() : Error("it ends too early") {}
};

class BlockWriter {
public:
    BlockWriter();

    [[nodiscard]] bool isEmpty() const { return m_head.bytes.empty(); }
    [[nodiscard]] OutArchive& head() { return m_head; }

    void message(MessageTag tag, std::string_view payload);
    /// For one that few readers need. If it is long, it becomes a part.
    void messageApart(MessageTag tag, std::string_view payload);
    /// Returns the size of the part.
    std::size_t addPart(std::string_view bytes);

    /// Gives the block, and begins the next. It is padded if it would otherwise be too small for the memory that its
    /// moments take.
    std::string finish(std::string_view mark, std::size_t memory = 0);

private:
    std::size_t pack(std::string& target, std::string_view bytes);

    std::unique_ptr<ZSTD_CCtx_s, std::size_t (*)(ZSTD_CCtx_s*)> m_context;
    OutArchive m_head;
    std::string m_parts;
    std::string m_previousHead;
    std::size_t m_unpackedSize = 0;
};

class BlockReader {
public:
    /// How much to read at once: little where most parts are skipped.
    enum class Appetite : bool { Heads, All };

    BlockReader(std::shared_ptr<ByteSource> source, std::uint64_t offset, Allowance& allowance, Appetite appetite);

    /// Where the bytes end for this reader.
    std::uint64_t limit;

    /// Of the block at hand, and of the one after it.
    [[nodiscard]] std::uint64_t offset() const { return m_offset; }
    [[nodiscard]] std::uint64_t nextOffset() const { return m_next; }

    /// That of the next block, or less where the bytes end.
    [[nodiscard]] std::string nextMark();
    /// Goes to the next block. The head stays valid until then.
    std::string_view readHead();

    /// Valid until the next call.
    std::string_view readPart(std::uint64_t size);
    void skipPart(std::uint64_t size);

private:
    std::string_view bytesAt(std::uint64_t offset, std::uint64_t count);
    void unpack(std::string_view packed, std::string& target);

    ByteWindow m_window;
    Allowance& m_allowance;
    std::unique_ptr<ZSTD_DCtx_s, std::size_t (*)(ZSTD_DCtx_s*)> m_context;
    std::uint64_t m_offset;
    std::uint64_t m_next;
    std::uint64_t m_nextPart = 0;
    std::string m_head;
    std::string m_previousHead;
    std::string m_part;
};

} // namespace orrery::detail
