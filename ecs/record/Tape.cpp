#include "ecs/record/Tape.h"

#include "ecs/base/Error.h"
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

Tape::~Tape() = default;

void Tape::close() noexcept
{
    try {
        if (m_file && !m_isFinished && std::uncaught_exceptions() > m_exceptionsAtStart) {
            add(latestChanges());
            m_file->abandon(); // An exception that ends the game is a crash too.
            return;
        }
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
    return saveKept(path);
}

std::vector<std::string> Tape::saveKept(const std::filesystem::path& path) const
{
    return m_loop->save(path, m_isFinished ? std::vector<MomentPtr>() : latestChanges());
}

std::vector<std::string> Tape::finish()
{
    if (m_isFinished)
        return {};
    add(latestChanges());
    m_isFinished = true;
    return m_file ? m_file->finish() : std::vector<std::string>();
}

void Tape::add(std::vector<MomentPtr> moments)
{
    if (m_isFinished || moments.empty())
        return;
    if (m_file)
        addLater([made = std::move(moments)]() mutable { return std::move(made); });
    else
        m_loop->add(moments);
}

void Tape::addLater(std::function<std::vector<MomentPtr>()> make)
{
    m_file->add(std::move(make));
}

} // namespace orrery
