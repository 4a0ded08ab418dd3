#pragma once

// QScintilla's headers use the Qt keywords that this project turns off.
// NOLINTBEGIN(readability-identifier-naming)
#define signals Q_SIGNALS
#define slots Q_SLOTS
// NOLINTEND(readability-identifier-naming)
#include <Qsci/qsciabstractapis.h>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexerlua.h>
#include <Qsci/qsciscintilla.h>
#include <Qsci/qscistyle.h>
#undef signals
#undef slots
