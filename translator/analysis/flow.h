// How values flow through one variable.
#pragma once

#include "translator/ir/build.h"

typedef struct {
    bool is_read, is_written;
    bool is_address_taken; // other than to subscript it, or to read through a const parameter
    bool is_exposed;       // a read may see the value from before the statement
    bool is_assigned;      // as a whole, on every path to the statement's end or to a "continue"
} VarUse;

VarUse flow_of(const IrStmt *stmt, const IrVar *var);

// Whether a read in the scope may see what the variable held at the end of a statement in it. With
// "across_calls", what the variable held on entry, or after any call, counts too.
bool flow_is_live_after(const IrStmt *scope, const IrStmt *stmt, const IrVar *var,
                        bool across_calls);

// Whether a clause of this name lists the variable.
IrClause *clause_listing(const IrDirective *directive, const char *name, const IrVar *var);

// The counters from outside a loop construct that it leaves as they were, with no clause to say so.
GPtrArray *private_counters(const IrStmt *construct);
