#include "ecs/record/Tape.h"

#include "ecs/Error.h"
#include "ecs/record/detail/FileTape.h"
#include "ecs/record/detail/LoopTape.h"

#include <iostream>

namespace orrery {

Tape::Tape(const Target& target)
{
    if (const auto* limits = std::get_if<KeepLast>(&target))
        m_loop = std::make_unique<detail::LoopTape>(*limits);
    else
        m_file = std::make_unique<detail::FileTape>(std::get<std::filesystem::path>(target));
}

Tape::~Tape()
{
    try {
        for (const std::string& warning : finish())
            std::cerr << "orrery: warning: " << warning << '\n';
    } catch (const std::exception& error) {
        std::cerr << "orrery: error: " << error.what() << '\n';
    }
}

std::vector<std::string> Tape::save(const std::filesystem::path& path) const
{
    if (!m_loop)
        throw Error("Cannot save " + path.string() + ": this recording goes to a file; start it with KeepLast.");
    return m_loop->save(path);
}

std::vector<std::string> Tape::finish()
{
    return std::exchange(m_isFinished, true) || !m_file ? std::vector<std::string>() : m_file->finish();
}

void Tape::add(std::vector<MomentPtr> moments)
{
    if (m_isFinished || moments.empty())
        return;
    if (m_file)
        m_file->add(std::move(moments));
    else
        m_loop->add(moments);
}

} // namespace orrery
