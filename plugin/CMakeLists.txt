# lineprof.so is a loader with no LLVM in it. The passes are in lineprof-clang<major>.so, which links
# no LLVM library either: its symbols come from the Clang that loads it.
if(NOT LLVM_DIR)
  find_package(LLVM 19.1 CONFIG REQUIRED HINTS /usr/lib/llvm-19)
else()
  find_package(LLVM CONFIG REQUIRED)
endif()
if(NOT LLVM_VERSION_MAJOR MATCHES "^(19|22)$")
  message(FATAL_ERROR "lineprof builds for LLVM 19 or 22, and LLVM_DIR names ${LLVM_PACKAGE_VERSION}")
endif()
set(LINEPROF_LLVM_MAJOR ${LLVM_VERSION_MAJOR} CACHE INTERNAL "")
set(LINEPROF_LLVM_BINDIR ${LLVM_TOOLS_BINARY_DIR} CACHE INTERNAL "")
set(clang ${LLVM_TOOLS_BINARY_DIR}/clang)
if(NOT EXISTS ${clang} OR NOT EXISTS ${LLVM_INCLUDE_DIR}/clang/Frontend/FrontendPluginRegistry.h)
  message(FATAL_ERROR "Install clang-${LLVM_VERSION_MAJOR} and libclang-${LLVM_VERSION_MAJOR}-dev")
endif()

add_library(lineprof MODULE loader.c)
target_compile_definitions(lineprof PRIVATE LINEPROF_CLANG_MAJOR=${LLVM_VERSION_MAJOR})
target_link_libraries(lineprof PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(lineprof PROPERTIES PREFIX "")

# The stub goes into every instrumented object, as bitcode that the passes carry.
set(stub_bitcode ${CMAKE_CURRENT_BINARY_DIR}/stub.bc)
add_custom_command(
  OUTPUT ${stub_bitcode}
  COMMAND ${clang} -std=c11 -D_GNU_SOURCE -Os -fPIC -fno-builtin -fno-stack-protector -fvisibility=hidden
          -Wall -Wextra $<$<BOOL:${LINEPROF_WERROR}>:-Werror> -I${PROJECT_SOURCE_DIR}/include
          -emit-llvm -c stub/stub.c -o ${stub_bitcode}
  DEPENDS stub/stub.c ${PROJECT_SOURCE_DIR}/include/lineprof/abi.h
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND_EXPAND_LISTS VERBATIM)
set_source_files_properties(image.c PROPERTIES
  OBJECT_DEPENDS ${stub_bitcode} COMPILE_DEFINITIONS STUB_BITCODE="${stub_bitcode}")

add_library(lineprof_passes MODULE
  allocators.c attributes.c build_ir.c calls.c copies.c counters.c cover.c describe.c flow.c functions.c image.c loops.c
  marker.c options.c passes.c pieces.c place.c promote.c recursion.c segments.c selects.c slab.c sources.c stack.c
  support.c unit.c which_code.c
  bridge/action.cpp bridge/analyses.cpp bridge/ir.cpp bridge/source_files.cpp bridge/syntax.cpp)
target_include_directories(lineprof_passes PRIVATE .)
target_include_directories(lineprof_passes SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(lineprof_passes PRIVATE ${CMAKE_DL_LIBS})
# The bridge only forwards calls, and optimizing Clang's headers is most of the build's time.
target_compile_options(lineprof_passes PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1 -fno-exceptions -fno-rtti>)
# GCC 12 sees a null pointer in code of Clang 22 that it inlines.
set_source_files_properties(bridge/syntax.cpp PROPERTIES COMPILE_OPTIONS -Wno-nonnull)
set_target_properties(lineprof_passes PROPERTIES PREFIX "" OUTPUT_NAME lineprof-clang${LLVM_VERSION_MAJOR})
add_dependencies(lineprof lineprof_passes)
# Compiler caches see only the loader, so it must change whenever the passes do.
set_target_properties(lineprof PROPERTIES LINK_DEPENDS $<TARGET_FILE:lineprof_passes>)
