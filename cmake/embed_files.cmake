# Writes OUTPUT, a C file whose table NAME (see engine/util/embedded.h) holds each file under the ROOTS that
# matches PATTERN.
set(arrays "")
set(rows "")
set(index 0)
foreach(root IN LISTS ROOTS)
  file(GLOB_RECURSE paths RELATIVE ${root} ${root}/${PATTERN})
  list(SORT paths)
  foreach(path IN LISTS paths)
    file(READ ${root}/${path} bytes HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
    string(APPEND arrays "static const unsigned char file_${index}[] = {${bytes}0};\n")
    string(APPEND rows "    {\"${path}\", (const char *)file_${index}, sizeof file_${index} - 1},\n")
    math(EXPR index "${index} + 1")
  endforeach()
endforeach()
file(WRITE ${OUTPUT} "#include \"engine/util/embedded.h\"\n${arrays}"
                     "const wm_embedded_file ${NAME}[] = {\n${rows}    {0}};\n")
