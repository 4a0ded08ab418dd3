#pragma once

#include "app/commands/Subcommands.h"

namespace orrery::cli {

struct Invocation {
    enum class Mode : std::uint8_t {
        Window,
        Info,
        Query,
        Series,
        Why,
        Run,
        Blame,
        Story,
        Shrink,
        Order,
        Diff,
        Check,
        Convert,
        Clip,
        Record,
        Lesson
    };

    Mode mode = Mode::Window;
    CommonOptions common;
    QueryOptions query;
    SeriesOptions series;
    SaveOptions save;
    RunOptions run;
    QuestionOptions question;
    ShrinkOptions shrink;
    DiffOptions diff;
    CheckOptions check;
    ClipOptions clip;
    RecordOptions record; ///< Its game is also the window's.
    LessonOptions lesson;
    std::vector<std::string> windowFiles;
    std::optional<std::string> screenshot;
};

/// An exit status instead, once help, the version or a usage error has been printed.
std::variant<Invocation, int> parseCommandLine(int argc, const char* const* argv);

/// Needs a QCoreApplication, but no display.
int runSubcommand(const Invocation& invocation);

} // namespace orrery::cli
