// The typed IR: all of C and its OpenMP directives as trees, with every conversion and every load
// explicit. Nodes are zeroed when made and live until the process ends; nobody frees them.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "translator/ir/source.h"

G_BEGIN_DECLS

typedef struct IrType IrType;
typedef struct IrExpr IrExpr;
typedef struct IrStmt IrStmt;
typedef struct IrVar IrVar;
typedef struct IrFunction IrFunction;
typedef struct IrUnit IrUnit;

// ---- Types. Typedefs are resolved, and an enumeration is its integer type.

typedef enum {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INT,   // any size, __int128 too
    TYPE_FLOAT, // float, double, long double and the like, told apart by size
    TYPE_POINTER,
    TYPE_ARRAY,
    TYPE_RECORD, // also a complex float or double, to which arithmetic and casts apply
    TYPE_FUNCTION,
    TYPE_COMPLEX, // of any other type
    TYPE_OTHER,   // vectors, _BitInt
} IrTypeKind;

typedef struct {
    const char *name; // NULL for an anonymous struct or union member
    IrType *type;
    int64_t bit_offset;
    int bit_width;    // 0 unless a bit-field
    bool names_macro; // so generated text cannot spell it
} IrField;

// One per declaration in a unit, shared by its qualified variants.
typedef struct {
    const char *name; // tag or typedef name, or NULL
    bool is_union;
    GPtrArray *fields; // IrField, without unnamed bit-fields; empty if incomplete
    bool is_complex;   // the fields are what __real__ and __imag__ name
} IrRecord;

struct IrType {
    IrTypeKind kind;
    int64_t size; // bytes; -1 if incomplete or variable
    int64_t align;
    bool is_signed, is_const, is_volatile, is_atomic, is_restrict;
    IrType *base;   // pointee, element or result
    int64_t length; // of an array; -1 if incomplete or variable
    // A variable length as written. All types that come from one declarator share the node.
    IrExpr *extent;
    IrRecord *record;
    const char *spelling;  // for messages
    bool is_thread_memory; // in a kernel, a pointer into the thread's own variables
};

// ---- Declarations

typedef enum { STORAGE_AUTO, STORAGE_PARAMETER, STORAGE_STATIC, STORAGE_EXTERN } IrStorage;

// One per variable in a unit, whatever the number of its declarations.
struct IrVar {
    const char *name;
    IrType *type; // the most complete one; an array parameter has its pointer type
    IrStorage storage;
    IrExpr *init;
    IrLocation location;
    IrUnit *unit;
    IrFunction *function; // NULL if the variable has a declaration at file scope
    bool is_definition, is_register;
    bool is_thread_local; // _Thread_local or threadprivate
    bool has_cleanup;
    int register_token; // the keyword, if the declaration can do without it
    // Set by ir_link: the one node that stands for this variable in all units.
    IrVar *canonical;
    // Set by ir_link on the canonical node: its address is used other than to subscript it.
    bool address_escapes;
};

// One per function in a unit, whatever the number of its declarations.
struct IrFunction {
    const char *name; // "__builtin_" is dropped where a library function has the rest as its name
    IrType *result;
    GPtrArray *parameters; // IrVar; filled for definitions
    IrStmt *body;          // NULL unless defined here, outside system headers
    IrLocation location;
    IrUnit *unit;
    bool is_static; // or an inline definition, which other units cannot call either
    bool is_variadic, is_weak, is_noreturn;
    bool is_library; // declared in a system header, or built in
    bool is_hidden;  // visibility rules out interposition
    // A constructor, destructor, cleanup handler, alias target or marked "used".
    bool is_called_implicitly;
    // Set by ir_link: the definition that a call is certain to reach, or NULL.
    IrFunction *definition;
    // Set by ir_link on definitions: code that is not in the program, or a pointer, may call it.
    bool has_unknown_callers;
    bool address_escapes;
};

// ---- Expressions. Parentheses, _Generic and __builtin_choose_expr leave no node, and arithmetic
// on literals, enumerators, offsetof and fixed sizeof is folded.

typedef enum {
    EXPR_INT,      // integer; also a null pointer, when the type is a pointer
    EXPR_FLOAT,    // real
    EXPR_STRING,   // text holds the type's size in bytes; an array lvalue, also for __func__
    EXPR_VAR,      // var; an lvalue
    EXPR_FUNCTION, // function; its address
    EXPR_DEREF,    // *a; an lvalue
    EXPR_INDEX,    // a[b], where a is the pointer; an lvalue
    EXPR_MEMBER,   // a.field, where a is a record; p->f is (*p).f
    EXPR_LITERAL,  // (type){a}; an lvalue
    EXPR_LOAD,     // the value of lvalue a
    EXPR_ADDRESS,  // &a
    EXPR_DECAY,    // array a as a pointer to its first element
    EXPR_CAST,     // (type)a
    EXPR_UNARY,    // op a
    EXPR_BINARY,   // a op b; in pointer + integer, a is the pointer
    // a = b if op is OP_NONE. Otherwise a = (type)((computation)a op b); ++ and -- have b = 1.
    EXPR_ASSIGN,
    EXPR_SELECT,    // a ? b : c; b is NULL in a ?: c
    EXPR_CALL,      // function(items), or a(items) through a pointer when function is NULL
    EXPR_INIT,      // items for the elements or fields in order, NULL or missing ones being zero;
                    // for a union, one item for field. A complex one is a value anywhere
    EXPR_SIZEOF,    // of computation, a variable-length array type
    EXPR_STATEMENT, // ({ body })
    EXPR_SECTION,   // a[b : c] in a clause, where a is a pointer or section; b and c may be NULL
    // text names what it is (va_arg, an atomic builtin); items are its operands. Its
    // effects are unknown.
    EXPR_OTHER,
} IrExprKind;

// clang-format off
#define IR_OPERATORS(X) \
    X(NONE, "", 0) X(COMMA, ",", 1) X(LOGICAL_OR, "||", 4) X(LOGICAL_AND, "&&", 5) \
    X(OR, "|", 6) X(XOR, "^", 7) X(AND, "&", 8) X(EQ, "==", 9) X(NE, "!=", 9) \
    X(LT, "<", 10) X(LE, "<=", 10) X(GT, ">", 10) X(GE, ">=", 10) \
    X(SHL, "<<", 11) X(SHR, ">>", 11) X(ADD, "+", 12) X(SUB, "-", 12) \
    X(MUL, "*", 13) X(DIV, "/", 13) X(REM, "%", 13) \
    X(NEGATE, "-", 14) X(NOT, "!", 14) X(COMPLEMENT, "~", 14)
// clang-format on

#define IR_OPERATOR_NAME(name, spelling, precedence) OP_##name,
typedef enum { IR_OPERATORS(IR_OPERATOR_NAME) } IrOp;

struct IrExpr {
    IrExprKind kind;
    IrOp op;
    IrType *type;
    IrSpan span; // without enclosing parentheses
    IrExpr *a, *b, *c;
    GPtrArray *items; // IrExpr
    int64_t integer;  // sign- or zero-extended, as the type says
    double real;
    const char *text;
    IrVar *var;
    IrFunction *function;
    IrField *field;
    IrType *computation;
    IrStmt *body;
    bool is_implicit;      // a cast that the source does not spell
    bool yields_old;       // postfix ++ and --
    struct Access *access; // set on a kernel's lvalues by analyze_accesses; copies keep it
};

// ---- Statements

// What "declare reduction" says for one type, as functions that no unit lists.
typedef struct {
    IrFunction *combiner;    // (omp_out, omp_in) to omp_out
    IrFunction *initialiser; // (omp_orig), if it uses that, to omp_priv
} IrReduction;

typedef struct {
    const char *name; // "private", "reduction", "nowait"
    // The reduction operator ("+", "max", or a declared name), the schedule, default, map or
    // proc_bind kind, or NULL.
    const char *kind;
    const char *modifier; // "conditional", "inscan", "monotonic", an if clause's directive, or NULL
    GPtrArray *items;     // IrExpr: the listed lvalues and sections
    IrExpr *value;        // the condition, count, chunk size or linear step, or NULL
    bool is_user_defined; // a reduction that "declare reduction" gives its meaning
    GPtrArray *declared;  // for a reduction, each item's IrReduction or NULL
} IrClause;

typedef struct {
    const char *name;   // "parallel for", "atomic"
    GPtrArray *clauses; // IrClause: those that the source spells
    int end_token;      // the token that ends the pragma; text put before it adds clauses
} IrDirective;

typedef enum {
    STMT_EMPTY,
    STMT_EXPR,    // value
    STMT_DECLARE, // vars, each with its init; value evaluates the lengths in a typedef, if any
    STMT_BLOCK,   // items
    STMT_IF,      // condition, body, otherwise
    STMT_FOR,     // init, condition, step, body
    STMT_WHILE,   // condition, body
    STMT_DO,      // body, condition
    STMT_SWITCH,  // condition, body
    STMT_CASE,    // value (NULL for default) up to step (NULL unless a range), body
    STMT_LABEL,   // label, body
    STMT_GOTO,    // label, or value if computed
    STMT_BREAK,
    STMT_CONTINUE,
    STMT_RETURN, // value
    STMT_ASM,    // value is an EXPR_OTHER that holds the operands
    STMT_OMP,    // directive, body (NULL if it stands alone)
} IrStmtKind;

struct IrStmt {
    IrStmtKind kind;
    IrSpan span; // from its pragma or attributes to its closing semicolon or brace
    IrExpr *value, *condition, *step;
    IrStmt *init, *body, *otherwise;
    GPtrArray *items; // IrStmt
    GPtrArray *vars;  // IrVar
    const char *label;
    IrDirective *directive;
    struct Loop *loop; // set on a kernel's loops by analyze_accesses; copies keep it
};

// ---- Units

// What the host compiler's flags allow.
typedef struct {
    bool fuses_multiply_add;
    bool reassociates;
    bool wraps_signed;
    bool is_interposable; // position-independent code whose exported functions may be replaced
} IrSemantics;

struct IrUnit {
    const char *name; // an identifier that no other unit of the program has
    IrSemantics semantics;
    IrSource source;
    GPtrArray *globals;   // IrVar: those at file scope that the user's code declares or uses
    GPtrArray *functions; // IrFunction: those that the user's code defines or uses
};

typedef struct {
    GPtrArray *units; // IrUnit
    // An executable is being linked, so only foreign_symbols are used by code outside the units.
    bool is_closed;
    GHashTable *foreign_symbols; // set of names
} IrProgram;

// Joins declarations across units and fills the fields marked "set by ir_link".
void ir_link(IrProgram *program);

// Readable trees, for --dump.
void ir_dump_stmt(GString *out, const IrStmt *stmt, int depth);
void ir_dump_unit(GString *out, const IrUnit *unit);

// Return the first broken rule of this header, with its place, or NULL.
const char *ir_verify_stmt(const IrStmt *stmt);
const char *ir_verify_unit(const IrUnit *unit);

G_END_DECLS
