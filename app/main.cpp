#include "app/RunWindow.h"
#include "app/commands/Output.h"
#include "inspector/files/PluginLoader.h"

#include <QCoreApplication>
#include <QLibrary>

int main(int argc, char** argv)
{
    using namespace orrery;
    try {
        const auto parsed = cli::parseCommandLine(argc, argv);
        const auto* invocation = std::get_if<cli::Invocation>(&parsed);
        if (!invocation)
            return std::get<int>(parsed);
        if (invocation->mode == cli::Invocation::Mode::Window) {
            QLibrary window(libraryFolder() + "/" ORRERY_WINDOW_LIBRARY);
            if (const auto run = reinterpret_cast<decltype(&orreryRunWindow)>(window.resolve("orreryRunWindow")))
                return run(*invocation, argv[0]);
            throw Error(window.errorString().toStdString());
        }
        int argumentCount = 1;
        const QCoreApplication application(argumentCount, argv);
        return cli::runSubcommand(*invocation);
    } catch (const std::exception& error) {
        cli::report("error", error.what());
        return cli::exitError;
    }
}
