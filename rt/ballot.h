// Lets a team agree whether to meet for one run of a region, with no thread waiting for another:
// the first to arrive decides. They cannot each decide, since their amounts of work may differ.
#pragma once

#include "base.h"

typedef struct Ballot Ballot;

// For a team that is meeting and is the only one. Its next runs are decided by ballot.
INTERNAL void omp2cuda_reset_ballot(Ballot **ballot);
// Without a ballot for a team of this size, it meets.
INTERNAL bool omp2cuda_team_meets(Ballot *ballot, bool wish);
