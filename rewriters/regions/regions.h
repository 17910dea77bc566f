// The passes that turn an OpenMP loop into a kernel that stands alone, in the order that they run.
#pragma once

#include "rewriters/site.h"

// Appends a Site for each loop construct. Other regions get a Remark that says why they have none.
void find_sites(const IrProgram *program, IrUnit *unit, GPtrArray **sites, GPtrArray **remarks);
// Refuses "simd" loops that already run inside parallel code.
void refuse_inner_simd(const IrProgram *program, const GPtrArray *sites);

void survey_site(Site *site);
void classify_variables(Site *site);
void outline_kernel(Site *site);
// Moves each scalar's declaration to where its value is made, so that loops carry fewer of them.
void localize_scalars(Site *site);
void analyze_kernel(Site *site);
// Moves variables that do not fit a thread's own memory to the pool.
void place_variables(Site *site);
// Gives each callee the captures that it uses as further parameters.
void pass_captures(Site *site);
void find_buffers(Site *site);

// Whether a construct inside a kernel can run as the sequential loop that it holds.
bool is_inner_loop_construct(const IrDirective *directive);
// ---- partials.c, merging.c and threadprivate.c, for classify_variables

void find_thread_numbers(Site *site);
bool is_thread_number(const Site *site, const IrExpr *expr);
int thread_numbers_in(const Site *site, const IrExpr *expr);
// Lists an array's or pointer's uses in site->partials, if they all gather partial results.
bool gather_partials(Site *site, const IrVar *var);
// Refuses any other use of the thread's number or of "critical".
void check_partials(Site *site);
// Notes that a critical section becomes atomic updates.
void allow_critical(Site *site, const IrStmt *critical);
bool is_only_merged(const Site *site, const IrVar *var, Combiner combiner);
bool is_threadprivate_scratch(const Site *site, const IrVar *var);

// Whether each thread of the team that reaches the loop has its own copy of the variable.
bool is_private_in_team(const Site *site, const IrVar *var);
// Whether a direct call is to memset or memcpy.
bool is_byte_function(const IrExpr *call);
