#include "inspector/files/Compression.h"

#include <QScopeGuard>

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

namespace orrery {
namespace {

constexpr std::size_t packingChunkSize = std::size_t{1} << 16U;
constexpr int gzipWindowBits = MAX_WBITS + 16;

/// What one call of a codec did. Its input has been shortened by what it took.
struct CodecStep {
    std::size_t produced = 0;
    bool isAtEndOfFrame = false;
    std::string error = {};
};
using Codec = std::function<CodecStep(std::string_view& input, std::span<char> output, bool isLast)>;

/// Not libarchive, which checks no gzip checksum, and drops what it has unpacked of a file that is cut short.
Codec gzipCodec(bool packs)
{
    const std::shared_ptr<z_stream> stream(new z_stream{}, [packs](z_stream* state) {
        (packs ? deflateEnd : inflateEnd)(state);
        delete state;
    });
    if ((packs ? deflateInit2(stream.get(), Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzipWindowBits, 8, Z_DEFAULT_STRATEGY)
               : inflateInit2(stream.get(), gzipWindowBits)) != Z_OK)
        throw std::bad_alloc();
    return [stream, packs](std::string_view& input, std::span<char> output, bool isLast) {
        const std::size_t offered = std::min(input.size(), packingChunkSize);
        stream->next_in = reinterpret_cast<const Bytef*>(std::to_address(input.begin()));
        stream->avail_in = static_cast<uInt>(offered);
        stream->next_out = reinterpret_cast<Bytef*>(output.data());
        stream->avail_out = static_cast<uInt>(output.size());
        const int flush = isLast ? Z_FINISH : Z_NO_FLUSH;
        const int status = packs ? deflate(stream.get(), flush) : inflate(stream.get(), Z_NO_FLUSH);
        input.remove_prefix(offered - stream->avail_in);
        CodecStep step{output.size() - stream->avail_out, status == Z_STREAM_END};
        if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
            step.error = stream->msg ? stream->msg : zError(status);
        if (step.isAtEndOfFrame && !packs)
            inflateReset(stream.get()); // Files can be joined end to end.
        return step;
    };
}

Codec zstdCodec(bool packs)
{
    const std::shared_ptr<ZSTD_CCtx> packer(packs ? ZSTD_createCCtx() : nullptr, ZSTD_freeCCtx);
    const std::shared_ptr<ZSTD_DCtx> unpacker(packs ? nullptr : ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!packer && !unpacker)
        throw std::bad_alloc();
    if (packer)
        ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_checksumFlag, 1);
    return [packer, unpacker](std::string_view& input, std::span<char> output, bool isLast) {
        ZSTD_inBuffer in{input.data(), input.size(), 0};
        ZSTD_outBuffer out{output.data(), output.size(), 0};
        const ZSTD_EndDirective directive = isLast ? ZSTD_e_end : ZSTD_e_continue;
        const std::size_t left = packer ? ZSTD_compressStream2(packer.get(), &out, &in, directive)
                                        : ZSTD_decompressStream(unpacker.get(), &out, &in);
        input.remove_prefix(in.pos);
        if (ZSTD_getErrorCode(left) == ZSTD_error_frameParameter_windowTooLarge)
            throw Error("it was packed with a window of more than 128 MiB, which is the limit; unpack it first");
        return CodecStep{out.pos, left == 0, ZSTD_isError(left) != 0 ? ZSTD_getErrorName(left) : ""};
    };
}

} // namespace

Compression compressionOf(std::string_view bytes)
{
    if (bytes.starts_with("\x1F\x8B"))
        return Compression::Gzip;
    // Some tools begin with a frame that is to be skipped.
    const bool isSkippable =
        bytes.size() >= 4 && (bytes[0] & '\xF0') == '\x50' && bytes.substr(1).starts_with("\x2A\x4D\x18");
    return isSkippable || bytes.starts_with("\x28\xB5\x2F\xFD") ? Compression::Zstd : Compression::None;
}

Compression compressionForName(const QString& path)
{
    if (path.endsWith(".gz"))
        return Compression::Gzip;
    return path.endsWith(".zst") ? Compression::Zstd : Compression::None;
}

Unpacked unpack(std::string_view packed, const std::stop_token& stop)
{
    const std::size_t packedSize = packed.size();
    const std::size_t limit = std::min((std::size_t{32} << 20U) + (250 * packedSize), JsonText::maxSize);
    const Codec codec = (compressionOf(packed) == Compression::Gzip ? gzipCodec : zstdCodec)(false);
    std::vector<char> buffer(packingChunkSize);
    Unpacked result;
    for (;;) {
        throwIfStopped(stop);
        const CodecStep step = codec(packed, buffer, false);
        if (result.bytes.size() + step.produced > limit) {
            throw Error("it unpacks to more than " + std::to_string(limit >> 20U) +
                        " MiB, which is the limit for a file of this size; if that is right, unpack it first");
        }
        result.bytes.append(buffer.data(), step.produced);
        if (!step.error.empty())
            result.damage = "the compressed data is damaged near byte " + std::to_string(packedSize - packed.size()) +
                            " (" + step.error + ')';
        else if (packed.empty() && !step.isAtEndOfFrame && step.produced < buffer.size())
            result.damage.append("once unpacked, ").append(endsTooEarly);
        if (!result.damage.empty() || (packed.empty() && step.isAtEndOfFrame))
            return result;
    }
}

void compressInto(const TextSink& out, Compression compression, const std::function<void(const TextSink&)>& write)
{
    if (compression == Compression::None) {
        write(out);
        return;
    }
    const Codec codec = (compression == Compression::Gzip ? gzipCodec : zstdCodec)(true);
    std::vector<char> buffer(packingChunkSize);
    const auto pack = [&](std::string_view piece, bool isLast) {
        for (bool isDone = piece.empty() && !isLast; !isDone;) {
            const CodecStep step = codec(piece, buffer, isLast);
            if (!step.error.empty())
                throw Error(step.error);
            out({buffer.data(), step.produced});
            isDone = isLast ? step.isAtEndOfFrame : piece.empty();
        }
    };
    write([&pack](std::string_view piece) { pack(piece, false); });
    pack({}, true);
}

} // namespace orrery
