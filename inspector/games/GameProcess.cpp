#include "inspector/games/GameProcess.h"

#include "ecs/base/Error.h"

#include <csignal>
#include <cstring>
#include <system_error>
#include <thread>

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace orrery {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& texts)
{
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts)
        pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

void setVariable(std::vector<std::string>& environment, const std::string& name, const std::string& value)
{
    std::erase_if(environment, [key = name + '='](const std::string& variable) { return variable.starts_with(key); });
    environment.push_back(name + '=' + value);
}

} // namespace

GameProcess::GameProcess(const GameCommand& command, const std::string& linkName, int output)
{
    std::vector<std::string> words = command.words;
    std::vector<std::string> environment;
    for (char** variable = environ; *variable; ++variable)
        environment.emplace_back(*variable);
    setVariable(environment, "ORRERY_PROBE", linkName);
    if (command.timingsOnly)
        setVariable(environment, "ORRERY_TIMINGS_ONLY", "1");
    if (!command.folder.empty() && access((command.folder + "/.").c_str(), X_OK) != 0)
        throw Error("it cannot run in " + command.folder + ": " + std::generic_category().message(errno));

    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    if (!command.folder.empty())
        posix_spawn_file_actions_addchdir_np(&files, command.folder.c_str());
    posix_spawnattr_t attributes;
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawnp(&m_id, words.at(0).c_str(), &files, &attributes, pointersTo(words).data(),
                                   pointersTo(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (error == 0)
        return;
    const bool isHere = error == ENOENT && words[0].find('/') == std::string::npos &&
                        access((command.folder + (command.folder.empty() ? "" : "/") + words[0]).c_str(), F_OK) == 0;
    throw Error("it cannot be started: " + std::generic_category().message(error) +
                (isHere ? "; write ./" + words[0] + " for the one in this folder" : ""));
}

GameProcess::~GameProcess()
{
    if (!hasExited())
        std::thread([id = m_id] { waitpid(id, nullptr, 0); }).detach();
}

bool GameProcess::hasExited()
{
    if (int status = 0; !m_status && waitpid(m_id, &status, WNOHANG) != 0)
        m_status = status;
    return m_status.has_value();
}

std::string GameProcess::failure() const
{
    const int status = m_status.value_or(0);
    if (WIFSIGNALED(status)) {
        const char* name = sigabbrev_np(WTERMSIG(status));
        return "it was killed by " + (name ? std::string("SIG") + name + " (" + sigdescr_np(WTERMSIG(status)) + ')'
                                           : "signal " + std::to_string(WTERMSIG(status)));
    }
    return WEXITSTATUS(status) == 0 ? "" : "it ended with status " + std::to_string(WEXITSTATUS(status));
}

void GameProcess::end()
{
    if (hasExited())
        return;
    kill(-m_id, SIGTERM);
    for (int waits = 0; !hasExited(); ++waits) {
        if (waits == 200)
            kill(-m_id, SIGKILL);
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    m_status = 0;
}

} // namespace orrery
