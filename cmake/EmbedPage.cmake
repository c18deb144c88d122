# Writes the report's page as C arrays. Run with -DFOLDER=... -DOUTPUT=... -P.
set(text "")
foreach(part html css js)
  file(READ ${FOLDER}/page.${part} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND text "static const unsigned char structdb_page_${part}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
