// Signal handlers have no guards. The caller holds the lock.
#pragma once

#include "base.h"

// Whether the program has code that the translator has not seen.
INTERNAL bool omp2cuda_may_get_handlers(void);
// Returns whether there is one that the translator has not judged harmless. Unknown code installs
// those, so the answer only changes while nothing is on the device.
INTERNAL bool omp2cuda_note_handlers(void);
// Any handler that has come since is the driver's, or is known to the translator.
INTERNAL void omp2cuda_excuse_new_handlers(void);
