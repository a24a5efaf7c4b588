# Joins the markup, styles and scripts into one page, and writes it as the C arrays of ../page.h:
#
#     cmake -DOUTPUT=html_page.c -P bundle.cmake
cmake_minimum_required(VERSION 3.20)
set(page_folder ${CMAKE_CURRENT_LIST_DIR})
set(prism_folder ${page_folder}/../vendor/prism)

function(append_file variable path)
  file(READ ${path} text)
  set(${variable} "${${variable}}${text}\n" PARENT_SCOPE)
endfunction()

# The scripts are ES modules, but those cannot import each other inside one file. So each is added after those that
# it imports, without `import` and `export`. They then share a scope: a top-level name must be unique among them.
function(add_module name)
  get_property(added GLOBAL PROPERTY added_modules)
  if(name IN_LIST added)
    return()
  endif()
  set_property(GLOBAL APPEND PROPERTY added_modules ${name})
  file(READ ${page_folder}/scripts/${name} text)
  string(REGEX MATCHALL "from '[a-z./-]+'" imports "${text}")
  cmake_path(GET name PARENT_PATH folder)
  foreach(import IN LISTS imports)
    string(REGEX REPLACE "from '(.*)'" "\\1" relative ${import})
    cmake_path(APPEND folder ${relative} OUTPUT_VARIABLE imported)
    cmake_path(NORMAL_PATH imported)
    add_module(${imported})
  endforeach()
  string(REGEX REPLACE "\nimport [^;]*;" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set_property(GLOBAL APPEND_STRING PROPERTY scripts "${text}\n")
endfunction()

function(append_c_array variable name text)
  string(HEX "${text}" hex)
  string(REGEX REPLACE "(................................)" "\\1\n" hex "${hex}")
  string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," bytes "${hex}")
  set(${variable} "${${variable}}\nconst unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

foreach(style theme shell widgets overview listing details flame)
  append_file(STYLES ${page_folder}/styles/${style}.css)
endforeach()

file(READ ${prism_folder}/LICENSE licence)
set(LIBRARIES "/* Prism\n\n${licence}*/\n")
foreach(component core clike c cpp)
  append_file(LIBRARIES ${prism_folder}/prism-${component}.min.js)
endforeach()

add_module(main.js)
get_property(SCRIPTS GLOBAL PROPERTY scripts)

string(TOLOWER "${STYLES}${LIBRARIES}${SCRIPTS}" inlined)
if(inlined MATCHES "</script|</style|<!--")
  message(FATAL_ERROR "A script or style holds ${CMAKE_MATCH_0}, which would break out of its element")
endif()

file(READ ${page_folder}/index.html markup)
string(REGEX MATCH "(.*)@REPORT@(.*)" matched "${markup}")
set(page_end "${CMAKE_MATCH_2}")
string(CONFIGURE "${CMAKE_MATCH_1}" page_start @ONLY)

set(source "/* Made by bundle.cmake. */\n#include \"report/html/page.h\"\n")
append_c_array(source html_page_start "${page_start}")
append_c_array(source html_page_end "${page_end}")
file(WRITE ${OUTPUT} "${source}")
