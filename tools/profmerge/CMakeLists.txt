# profmerge. Everything but main.c is a library, which fuzzers and test drivers link too.
find_package(PkgConfig REQUIRED)
pkg_check_modules(PROFMERGE_LIBS REQUIRED IMPORTED_TARGET libcjson libdw libelf libxxhash zlib)
find_package(Threads REQUIRED)
find_library(IBERTY_LIBRARY iberty REQUIRED)

file(GLOB_RECURSE profmerge_sources CONFIGURE_DEPENDS base/*.c commands/*.c profile/*.c report/*.c watch/*.c)
add_library(profmerge_lib STATIC ${profmerge_sources})
target_include_directories(profmerge_lib PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(profmerge_lib PUBLIC PkgConfig::PROFMERGE_LIBS ${IBERTY_LIBRARY} Threads::Threads m ${CMAKE_DL_LIBS})

add_executable(profmerge main.c)
target_link_libraries(profmerge PRIVATE profmerge_lib)

# A part that needs more than its sources, such as embedded assets, has a fragment in its folder.
file(GLOB profmerge_fragments CONFIGURE_DEPENDS */*.cmake */*/*.cmake)
foreach(fragment ${profmerge_fragments})
  include(${fragment})
endforeach()
