#pragma once

#include <filesystem>
#include <iosfwd>
#include <string>

/// Whole streams and files as bytes. Errors give the cause, and leave it to the caller to name the file.
namespace orrery::detail {

std::string readStreamBytes(std::istream& stream);
void writeStreamBytes(std::ostream& stream, std::string_view bytes);

std::string readFileBytes(const std::filesystem::path& path);

/// Writes beside the file and then renames, so that a failure leaves the old one whole.
void replaceFileBytes(const std::filesystem::path& path, std::string_view bytes);

} // namespace orrery::detail
