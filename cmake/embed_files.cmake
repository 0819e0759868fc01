# Writes OUTPUT, a C file whose table NAME (see engine/base/embedded.h) holds each file under ROOT that
# matches PATTERN.
file(GLOB_RECURSE paths RELATIVE ${ROOT} ${ROOT}/${PATTERN})
list(SORT paths)
set(arrays "")
set(rows "")
set(index 0)
foreach(path IN LISTS paths)
  file(READ ${ROOT}/${path} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND arrays "static const unsigned char file_${index}[] = {${bytes}0};\n")
  string(APPEND rows "    {\"${path}\", (const char *)file_${index}, sizeof file_${index} - 1},\n")
  math(EXPR index "${index} + 1")
endforeach()
file(WRITE ${OUTPUT} "#include \"engine/base/embedded.h\"\n${arrays}"
                     "const wm_embedded_file ${NAME}[] = {\n${rows}    {0}};\n")
