# Builds `wavemote_with_recipes`: the program plus the files and lines that docs/extending.md adds.
# See tests/docs/test_recipes.c for their form.
set(page ${CMAKE_SOURCE_DIR}/docs/extending.md)
set(overlay ${CMAKE_CURRENT_BINARY_DIR}/recipes)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
set(recipe_files "")

# An unchanged file keeps its time, and is not compiled again.
function(put_file path text)
  file(WRITE ${overlay}.new "${text}")
  configure_file(${overlay}.new ${overlay}/${path} COPYONLY)
  set(recipe_files ${recipe_files} ${overlay}/${path} PARENT_SCOPE)
endfunction()

file(READ ${page} rest)
while(rest MATCHES "\n```(c|diff)\n(//|---) ([a-z_/0-9]+\\.(c|h|cl))\n([^`]*)```(.*)")
  set(kind ${CMAKE_MATCH_1})
  set(path ${CMAKE_MATCH_3})
  set(text "${CMAKE_MATCH_5}")
  set(rest "${CMAKE_MATCH_6}")
  if(kind STREQUAL diff)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/${path})
    string(REGEX MATCH "^ ([^\n]*\n)\\+([^\n]*\n)$" lines "${text}")
    set(context "${CMAKE_MATCH_1}")
    set(added "${CMAKE_MATCH_2}")
    file(READ ${CMAKE_SOURCE_DIR}/${path} text)
    string(REPLACE "\n${context}" "\n${context}${added}" text "${text}")
  endif()
  put_file(${path} "${text}")
endwhile()

# The linker takes these objects in place of the library's.
add_executable(wavemote_with_recipes ${CMAKE_SOURCE_DIR}/app/main.c ${recipe_files})
target_include_directories(wavemote_with_recipes PRIVATE ${overlay})
target_link_libraries(wavemote_with_recipes PRIVATE wavemote_library)
set_target_properties(wavemote_with_recipes PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
embed(wavemote_with_recipes kernels "${CMAKE_SOURCE_DIR}/kernels;${overlay}/kernels" *.cl)
add_dependencies(test_recipes wavemote_with_recipes)
