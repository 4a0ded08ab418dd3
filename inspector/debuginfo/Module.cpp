#include "inspector/debuginfo/Module.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <span>

namespace orrery::debuginfo {

/// An ELF file. One that cannot be read has nothing in it.
class Module::File {
public:
    explicit File(const std::filesystem::path& path)
        : m_descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)), m_written(lastWritten())
    {
        elf_version(EV_CURRENT);
        if (m_descriptor >= 0)
            m_elf = elf_begin(m_descriptor, ELF_C_READ_MMAP, nullptr);
    }

    File(const File&) = delete;
    File& operator=(const File&) = delete;

    ~File()
    {
        dwarf_end(m_dwarf.value_or(nullptr));
        elf_end(m_elf);
        if (m_descriptor >= 0)
            close(m_descriptor);
    }

    [[nodiscard]] bool isStale() const { return lastWritten() != m_written; }

    Dwarf* dwarf()
    {
        if (!m_dwarf) {
            Dwarf* opened = m_elf ? dwarf_begin_elf(m_elf, DWARF_C_READ, nullptr) : nullptr;
            Dwarf_CU* unit = nullptr;
            const bool hasUnits = dwarf_get_units(opened, nullptr, &unit, nullptr, nullptr, nullptr, nullptr) == 0;
            if (!hasUnits)
                dwarf_end(opened);
            m_dwarf = hasUnits ? opened : nullptr;
        }
        return *m_dwarf;
    }

    /// In hexadecimal, or empty.
    [[nodiscard]] std::string buildId() const
    {
        constexpr std::string_view digits = "0123456789abcdef";
        const void* bytes = nullptr;
        const auto size =
            static_cast<std::size_t>(m_elf ? std::max<ssize_t>(dwelf_elf_gnu_build_id(m_elf, &bytes), 0) : 0);
        std::string text;
        for (const unsigned byte : std::span(static_cast<const std::uint8_t*>(bytes), size))
            text += {digits[byte / 16], digits[byte % 16]};
        return text;
    }

    [[nodiscard]] const char* debugLink(GElf_Word& checksum) const
    {
        return m_elf ? dwelf_elf_gnu_debuglink(m_elf, &checksum) : nullptr;
    }

    [[nodiscard]] bool hasChecksum(GElf_Word checksum) const
    {
        std::size_t size = 0;
        const char* bytes = elf_rawfile(m_elf, &size);
        return bytes && crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size) == checksum;
    }

    [[nodiscard]] std::optional<GElf_Addr> addressOf(std::uint64_t offset) const
    {
        GElf_Phdr segment;
        for (int i = 0; gelf_getphdr(m_elf, i, &segment); ++i) {
            if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
                return offset - segment.p_offset + segment.p_vaddr;
        }
        return std::nullopt;
    }

    [[nodiscard]] const char* symbolAt(GElf_Addr address) const
    {
        for (Elf_Scn* section = elf_nextscn(m_elf, nullptr); section; section = elf_nextscn(m_elf, section)) {
            GElf_Shdr header;
            if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
                continue;
            Elf_Data* table = elf_getdata(section, nullptr);
            GElf_Sym symbol;
            for (int i = 0; gelf_getsym(table, i, &symbol); ++i) {
                if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT && address - symbol.st_value < symbol.st_size)
                    return elf_strptr(m_elf, header.sh_link, symbol.st_name);
            }
        }
        return nullptr;
    }

private:
    [[nodiscard]] std::pair<time_t, long> lastWritten() const
    {
        struct stat status = {};
        fstat(m_descriptor, &status);
        return {status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    }

    int m_descriptor;
    std::pair<time_t, long> m_written;
    Elf* m_elf = nullptr;
    std::optional<Dwarf*> m_dwarf;
};

Module::Module(std::filesystem::path path, const std::filesystem::path& source)
    : m_path(std::move(path)), m_file(std::make_unique<File>(source))
{
}

Module::~Module() = default;

bool Module::isStale() const
{
    return m_file->isStale() || (m_debugFile && *m_debugFile && (*m_debugFile)->isStale());
}

Module::File* Module::debugFile()
{
    if (m_debugFile)
        return m_debugFile->get();

    // The places where GDB looks.
    const std::filesystem::path root = "/usr/lib/debug";
    const std::filesystem::path folder = m_path.parent_path();
    const std::string id = m_file->buildId();
    std::vector<std::filesystem::path> places;
    if (!id.empty())
        places.push_back(root / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
    GElf_Word checksum = 0;
    if (const char* link = m_file->debugLink(checksum))
        places.insert(places.end(), {folder / link, folder / ".debug" / link, root / folder.relative_path() / link});

    for (const std::filesystem::path& place : places) {
        auto file = std::make_unique<File>(place);
        if ((id.empty() ? file->hasChecksum(checksum) : file->buildId() == id) && file->dwarf())
            return m_debugFile.emplace(std::move(file)).get();
    }
    return m_debugFile.emplace().get();
}

Dwarf* Module::dwarf()
{
    if (Dwarf* own = m_file->dwarf())
        return own;
    File* separate = debugFile();
    return separate ? separate->dwarf() : nullptr;
}

const TypeIndex& Module::types()
{
    return m_types ? *m_types : m_types.emplace(dwarf());
}

std::string Module::symbolAt(std::uint64_t offset)
{
    const std::optional<GElf_Addr> address = m_file->addressOf(offset);
    if (!address)
        return {};
    const char* name = m_file->symbolAt(*address);
    if (const File* separate = name ? nullptr : debugFile())
        name = separate->symbolAt(*address);
    return name ? name : "";
}

std::string Module::functionAt(std::uint64_t offset)
{
    const std::optional<GElf_Addr> address = m_file->addressOf(offset);
    return address ? std::string((m_functions ? *m_functions : m_functions.emplace(dwarf())).nameAt(*address)) : "";
}

} // namespace orrery::debuginfo
