// Edits the host code around a loop.
#pragma once

#include "rewriters/data/guards.h"
#include "rewriters/site.h"

// "editors" maps each IrUnit to its Editor.
void repair_sharing(const Site *site, GHashTable *editors);
// Puts the loop behind a call to its launcher.
LaunchPoint *insert_launch(const Site *site, GHashTable *editors);
