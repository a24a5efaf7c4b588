# Embeds the HTML report's page in profmerge.
set(html_page_source ${CMAKE_CURRENT_BINARY_DIR}/html_page.c)
file(GLOB_RECURSE html_page_parts CONFIGURE_DEPENDS
  ${CMAKE_CURRENT_LIST_DIR}/page/index.html
  ${CMAKE_CURRENT_LIST_DIR}/page/scripts/*.js
  ${CMAKE_CURRENT_LIST_DIR}/page/styles/*.css
  ${CMAKE_CURRENT_LIST_DIR}/vendor/prism/*)
add_custom_command(
  OUTPUT ${html_page_source}
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=${html_page_source} -P ${CMAKE_CURRENT_LIST_DIR}/page/bundle.cmake
  DEPENDS ${html_page_parts} ${CMAKE_CURRENT_LIST_DIR}/page/bundle.cmake
  COMMENT "Bundling the HTML report's page"
  VERBATIM)
target_sources(profmerge_lib PRIVATE ${html_page_source})
