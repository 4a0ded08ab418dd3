# Passes only if the command COMPILE rejects SOURCE with MACRO defined, and prints the text that the case expects.
cmake_minimum_required(VERSION 3.25)

file(READ ${SOURCE} text)
if(NOT text MATCHES "#ifdef ${MACRO} +// expect: ([^\r\n]+)")
    message(FATAL_ERROR "Begin the case with: #ifdef ${MACRO} // expect: part of the diagnostic")
endif()
set(expected "${CMAKE_MATCH_1}")

set(ENV{LC_ALL} C) # English, with plain quotes.
execute_process(COMMAND ${COMPILE} -fsyntax-only -D${MACRO} ${SOURCE}
    RESULT_VARIABLE status OUTPUT_VARIABLE diagnostics ERROR_VARIABLE diagnostics)
if(status EQUAL 0)
    message(FATAL_ERROR "${MACRO} compiles, but must not.")
endif()

string(FIND "${diagnostics}" "${expected}" position)
if(position EQUAL -1)
    message(NOTICE "${diagnostics}")
    message(FATAL_ERROR "${MACRO} is rejected, but without the words: ${expected}")
endif()
