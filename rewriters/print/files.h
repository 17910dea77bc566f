// Prints a unit's generated files, from its translated sites.
#pragma once

#include "rewriters/print/printer.h"
#include "rewriters/site.h"

const char *print_device_file(const IrUnit *unit, const GPtrArray *sites, Dialect dialect);
const char *print_loops_file(const IrUnit *unit, const GPtrArray *sites, bool has_cuda,
                             bool has_opencl);

// The first lines of any generated file.
const char *file_heading(const IrUnit *unit, const char *contents);
const char *kernel_name(const char *name);
const char *launcher_name(const Site *site);
// The launcher's name and parameter types, which the host file declares too.
const char *launcher_prototype(const Site *site);

// ---- Parts of a launcher

// Prints the spans of the counters, and the array "buffers".
void print_ranges(Printer *printer, const Site *site);
// C conditions over those; "1" if there is nothing to test.
const char *row_tests_text(Printer *printer, const GPtrArray *tests);
const char *assumptions_text(Printer *printer, const Site *site);
const char *work_text(const Site *site);
// How often the bodies of all its loops run.
const char *iterations_text(const Site *site);

// Leaves the loop to the original if a condition holds.
void print_decline(Printer *printer, const char *condition);
// Saves the loop's outputs if it is verified. The table maps pointers, as IrVar, to the parameters
// that hold the calling thread's own values.
void print_saving(Printer *printer, const Site *site, GHashTable *addresses);

// Makes the calls of the error path that a kernel took, if it took one.
void print_failures(Printer *printer, const Site *site);

// Defines the site's CPU functions, and prints the code that runs them.
void print_cpu_functions(Printer *printer, const Site *site);
void print_cpu_run(Printer *printer, const Site *site, IrVar *latest);
