// Making, copying and walking IR.
#pragma once

#include "translator/ir/ir.h"

G_BEGIN_DECLS

// Zeroed memory and formatted text that live as long as the IR does.
void *ir_allocate(size_t size);
#define IR_NEW(type) ((type *)ir_allocate(sizeof(type)))
const char *ir_format(const char *format, ...) G_GNUC_PRINTF(1, 2);

// Runs over a GPtrArray, which may be NULL or grow meanwhile.
#define IR_EACH(type, item, array)                                                                 \
    for (guint item##_at = 0, item##_go = 1; item##_go && item##_at < ir_count(array);             \
         item##_at++)                                                                              \
        for (type *item = (item##_go = 0, (type *)(array)->pdata[item##_at]); !item##_go;          \
             item##_go = 1)

static inline guint ir_count(const GPtrArray *array) {
    return array ? array->len : 0;
}

// Appends to a list, which is made if it is NULL.
void ir_append(GPtrArray **list, const void *item);
bool ir_contains(const GPtrArray *list, const void *item);
void ir_append_once(GPtrArray **list, const void *item);

const char *ir_op_spelling(IrOp op);
int ir_op_precedence(IrOp op);

// ---- Types

IrType *ir_void_type(void);
IrType *ir_int_type(int size, bool is_signed);
IrType *ir_long_type(void);
IrType *ir_real_type(int size);
IrType *ir_complex_type(int part_size);
IrType *ir_pointer_type(IrType *base);
IrType *ir_array_type(IrType *element, int64_t length);
bool ir_is_integer(const IrType *type);
bool ir_is_arithmetic(const IrType *type);
bool ir_is_scalar(const IrType *type);
// Whether it is a complex float or double, which count as neither of those.
bool ir_is_complex(const IrType *type);
// Whether two arithmetic types hold the same values.
bool ir_same_arithmetic(const IrType *a, const IrType *b);
// The type left when all array dimensions are taken off.
IrType *ir_element_type(IrType *type);

// ---- Nodes

IrVar *ir_local(const char *name, IrType *type);
IrExpr *ir_expr(IrExprKind kind, IrType *type, IrExpr *a, IrExpr *b);
IrExpr *ir_int(IrType *type, int64_t value);
IrExpr *ir_long(int64_t value);
IrExpr *ir_ref(IrVar *var);
IrExpr *ir_load(IrExpr *lvalue);
// A variable's value, or for an array its first element's address.
IrExpr *ir_value(IrVar *var);
IrExpr *ir_address(IrExpr *lvalue);
IrExpr *ir_deref(IrExpr *pointer);
IrExpr *ir_complex_part(IrExpr *whole, bool is_imaginary);
// Takes a pointer or an array lvalue.
IrExpr *ir_index(IrExpr *base, IrExpr *index);
IrExpr *ir_cast(IrType *type, IrExpr *value);
// The operands must already have their common type. Trivial integer arithmetic is folded.
IrExpr *ir_binary(IrOp op, IrExpr *a, IrExpr *b);
IrExpr *ir_select(IrExpr *condition, IrExpr *then, IrExpr *otherwise);
IrExpr *ir_assign(IrExpr *lvalue, IrExpr *value);
// The arguments are the values of the function's own parameters, unless they are given.
IrExpr *ir_call(IrFunction *function, GPtrArray *arguments);
// A call to a function that the generated file's prelude supplies. NULL ends the arguments.
IrExpr *ir_intrinsic(const char *name, IrType *result, ...) G_GNUC_NULL_TERMINATED;

IrStmt *ir_stmt(IrStmtKind kind);
IrStmt *ir_evaluate(IrExpr *value);
IrStmt *ir_declare(IrVar *var, IrExpr *init);
IrStmt *ir_return(IrExpr *value);
IrStmt *ir_block(void);
// Appends to a block; NULL is ignored.
void ir_add(IrStmt *block, IrStmt *item);
IrStmt *ir_if(IrExpr *condition, IrStmt *then);
// for (counter = first; counter < end; counter += step) body, declaring the counter.
IrStmt *ir_for(IrVar *counter, IrExpr *first, IrExpr *end, IrExpr *step, IrStmt *body);
// A pragma for a generated statement, which only C prints. The name is all that follows "pragma".
IrDirective *ir_directive(const char *name);

// ---- Queries

// The variable whose value this is, or NULL.
IrVar *ir_loaded_var(const IrExpr *expr);
IrExpr *ir_strip_casts(const IrExpr *expr);
// The variable that an lvalue is a part of, without going through a pointer, or NULL.
IrVar *ir_named_object(const IrExpr *lvalue);
bool ir_equal(const IrExpr *a, const IrExpr *b);
IrClause *ir_clause(const IrDirective *directive, const char *name);
// Whether "parallel", "for" or the like is a word of the directive's name.
bool ir_directive_has(const IrDirective *directive, const char *word);

// ---- Walking

// Callbacks may be NULL. They run before a node's children, which are skipped on false; they may
// overwrite the node. The walk covers initialisers, declared array lengths and clause operands.
typedef struct {
    bool (*stmt)(IrStmt *stmt, void *context);
    bool (*expr)(IrExpr *expr, void *context);
    void *context;
} IrVisitor;

void ir_walk_stmt(const IrStmt *stmt, const IrVisitor *visitor);
void ir_walk_expr(const IrExpr *expr, const IrVisitor *visitor);
bool ir_stmt_uses(const IrStmt *stmt, const IrVar *var);
bool ir_expr_uses(const IrExpr *expr, const IrVar *var);
bool ir_stmt_has(const IrStmt *stmt, IrStmtKind kind);
bool ir_expr_has(const IrExpr *expr, IrExprKind kind);

// Deep copies. The table maps a variable, or any other expression node, to what stands for it in
// the copy; variables that the tree declares are copied too, and entered there. It may be NULL for
// an expression.
IrStmt *ir_copy_stmt(const IrStmt *stmt, GHashTable *replacements);
IrExpr *ir_copy_expr(const IrExpr *expr, GHashTable *replacements);

G_END_DECLS
