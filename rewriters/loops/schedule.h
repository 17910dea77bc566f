// Finds the independence in a kernel's inner loops, for both kinds of back end.
#pragma once

#include "rewriters/site.h"

// Fills in site->plain and site->schedule.
void schedule_loops(Site *site);

// Whether the loop's iterations can run in any order, if the schedule's assumptions hold. The
// tests that this adds to them are appended.
bool is_parallel(const Site *site, const Loop *loop, GPtrArray **tests);

// Whether a thread's private value decides where the loop writes. Only a team of several threads,
// or a proof, then shows that the iterations write different places.
bool writes_by_private_value(const Site *site);

// Puts the work inside those parts of a context that it needs.
IrStmt *in_context(const GPtrArray *context, IrStmt *work);

// Whether an access is in the stage's work, within a loop of its own there if "repeated" is set.
bool stage_has_access(const Stage *stage, const Access *access, bool repeated);
// How an access moves with a loop: 0 if it stays, 1 for a neighbouring element, 2 otherwise.
int access_distance(const Access *access, const Loop *loop);
bool stage_accumulates(const Site *site, const Stage *stage);

// Why an inner loop is no dimension of any stage.
const char *why_sequential(const Site *site, const Loop *loop);
