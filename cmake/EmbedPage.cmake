# Writes the report's page as C arrays. Run with -DFOLDER=... -DOUTPUT=... -P.
set(files_html page.html)
set(files_css page.css)
# These become one script, so each may use what those before it define.
set(files_js page.js layout.js types.js protocol.js search.js route.js)

set(text "")
foreach(part html css js)
  set(bytes "")
  foreach(name ${files_${part}})
    file(READ ${FOLDER}/${name} more HEX)
    string(APPEND bytes "${more}")
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  string(APPEND text "static const unsigned char structdb_page_${part}[] = {${bytes}0};\n")
endforeach()
file(WRITE ${OUTPUT} "${text}")
