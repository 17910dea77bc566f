// Says what became of a loop.
#pragma once

#include "rewriters/site.h"

// Appends the site's remarks.
void explain_site(Site *site, GPtrArray **remarks);
