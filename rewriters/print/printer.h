// Prints kernel IR as C, CUDA or OpenCL. Records and callees are printed when first needed, and
// those that come out alike are printed once.
#pragma once

#include "translator/ir/build.h"

typedef enum { DIALECT_C, DIALECT_CUDA, DIALECT_OPENCL } Dialect;

// The function being printed. No name is ever declared while another like it is visible.
typedef struct {
    GString *text;
    int depth;
    GHashTable *names; // IrVar to its name
    GPtrArray *visible;
} FunctionText;

typedef struct {
    Dialect dialect;
    GString *out; // finished definitions
    FunctionText function;
    GHashTable *defined; // IrRecord, IrField or IrFunction to its name
    GHashTable *by_text; // a definition, without its name, to its name
    GHashTable *taken;   // the names of definitions
} Printer;

Printer *printer_new(Dialect dialect);

// Starts a function, and returns the one that it interrupts.
FunctionText begin_function(Printer *printer);
// Returns the text, and goes back to the interrupted function.
const char *end_function(Printer *printer, FunctionText interrupted);

void print_line(Printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
// A line that ends in an opening brace, and the closing one. Names go out of scope with it.
guint open_block(Printer *printer, const char *format, ...) G_GNUC_PRINTF(2, 3);
void close_block(Printer *printer, guint scope);

void print_stmt(Printer *printer, const IrStmt *stmt);
// A block's items without its braces.
void print_items(Printer *printer, const IrStmt *block);
const char *expr_text(Printer *printer, const IrExpr *expr);
// A value without the conversion that assigning it to this type implies.
const IrExpr *as_assigned(const IrExpr *value, const IrType *to);
const char *function_name(Printer *printer, const IrFunction *function);
// Declares each; "restricted" lists the pointers through which alone their memory is reached.
const char *parameters_text(Printer *printer, const GPtrArray *parameters,
                            const GPtrArray *restricted);

// ---- names.c

// A name like the given one that no dialect reserves.
const char *safe_name(const char *name);
const char *fresh_name(Printer *printer, const char *name);
const char *declare_name(Printer *printer, const IrVar *var);
const char *name_of(const Printer *printer, const IrVar *var);
// Adds a definition in which NAME_MARK stands for its name, unless there is one like it.
const char *define_once(Printer *printer, const char *name, const char *text);
#define NAME_MARK "\001"

// ---- types.c

// With an empty name, the type as a cast spells it.
const char *declaration_text(Printer *printer, const IrType *type, const char *name);
const char *restricted_text(Printer *printer, const IrType *pointer, const char *name);
const char *field_name(Printer *printer, const IrType *record, const IrField *field);

// Quoted for C source, and made harmless in a comment.
const char *string_literal(const char *text);
const char *place_comment(IrLocation location);
