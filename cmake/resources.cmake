# Files that the library carries within it: the step parts and the templates of an export, and the
# shipped scenarios. core/resources.h reads them.
file(GLOB_RECURSE resources RELATIVE ${PROJECT_SOURCE_DIR} CONFIGURE_DEPENDS
     core/attributes.h core/step/* nn/kernel/* controllers/step/* sim/export/templates/* scenarios/*)
set(entries "")
foreach(resource IN LISTS resources)
  string(APPEND entries "    {\"${resource}\", (const char *)(const unsigned char[]){\n"
                        "#embed \"${PROJECT_SOURCE_DIR}/${resource}\" suffix(,)\n    0}},\n")
endforeach()
file(CONFIGURE OUTPUT resources.c CONTENT [[
#include "core/resources.h"

const nnl_resource nnl_resources[] = {
${entries}    {0},
};
]])
