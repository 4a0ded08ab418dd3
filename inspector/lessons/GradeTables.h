#pragma once

#include "inspector/lessons/Grades.h"

/// A class's grades as tables, the same for the window, the terminal and CSV.
namespace orrery {

/// The first row has the headings. A cell is a text, a number, or null for what is not known.
using GradeTable = std::vector<Value::List>;

inline constexpr std::size_t firstTaskColumn = 5;

/// A row for each file, with the points of each task from that column on.
GradeTable studentTable(const Lesson& lesson, const std::vector<Grade>& grades);

/// A row for each task, over the files that were graded, with its commonest hint.
GradeTable taskTable(const Lesson& lesson, const std::vector<Grade>& grades);

/// The wrong predictions, commonest first.
GradeTable wrongPredictionTable(const Lesson& lesson, const std::vector<Grade>& grades);

QString gradeCellText(const Value& cell);
std::string gradeTableAsCsv(const GradeTable& table);

} // namespace orrery
