/* An output folder that changes all at once, and only where nnloop's own files are.
 *
 * Files are written to a staging folder inside it, and renamed into place on commit. A manifest
 * keeps each one's checksum, so a file that someone else wrote or edited is never replaced or
 * removed. Without a commit, freeing the arena leaves everything as it was. */
#ifndef NNL_SIM_REPORT_FOLDER_H
#define NNL_SIM_REPORT_FOLDER_H

#include "core/arena.h"
#include <stdio.h>

typedef struct nnl_folder nnl_folder;

nnl_status nnl_folder_open(const char *path, nnl_folder **folder, nnl_arena *arena, nnl_error *err);

/* Announces a file that will appear in the staging folder. Refuses if its name is taken. */
nnl_status nnl_folder_claim(nnl_folder *folder, const char *name, nnl_error *err);

/* Claims and opens a file. The folder closes it, and reports any failure to write it. */
nnl_status nnl_folder_create(nnl_folder *folder, const char *name, FILE **file, nnl_error *err);

/* The same for a file that never leaves the staging folder. */
nnl_status nnl_folder_create_scratch(nnl_folder *folder, const char *name, FILE **file,
                                     nnl_error *err);

/* The commit will remove nothing that an earlier run wrote. */
void nnl_folder_keep_all(nnl_folder *folder);

/* A whole file: the text, and a line's end. */
nnl_status nnl_folder_write(nnl_folder *folder, const char *name, const char *text, nnl_error *err);

/* Closes the files written so far, so that another program can read them. */
nnl_status nnl_folder_flush(nnl_folder *folder, nnl_error *err);

const char *nnl_folder_staging(const nnl_folder *folder);

#define NNL_TUNED_SCENARIO "tuned.yaml"

/* Also removes what an earlier run wrote and this one did not, but for a tuned scenario, which is
 * the user's to run. */
nnl_status nnl_folder_commit(nnl_folder *folder, nnl_error *err);

#endif
