# Passes only if PROGRAM succeeds and its standard output is the contents of the file EXPECTED.
cmake_minimum_required(VERSION 3.25)

execute_process(COMMAND ${PROGRAM} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
file(READ ${EXPECTED} expected)
if(NOT output STREQUAL expected)
    message(NOTICE "The manual says:\n${expected}\nThe program printed:\n${output}")
    message(FATAL_ERROR "The example's output differs from the manual.")
endif()
