// Where IR nodes come from: the user's files, and the tokens that the parser saw in them.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *file; // as the host compiler would print it, after #line
    int line, column; // of the outermost macro use, for text that a macro made
} IrLocation;

// One inclusion of a file that is no system header. A file included twice has two of these.
typedef struct IrFile {
    const char *path; // absolute
    const char *name; // what __FILE__ gives at its top
    const char *text;
    int size;
} IrFile;

typedef struct {
    IrFile *file;       // where the directive stands
    int begin, end;     // bytes of the name with its quotes, or of the macro use that gives it
    const char *target; // absolute path
    IrFile *entered;    // NULL if a guard or "#pragma once" skipped it
} IrInclude;

typedef enum { TOKEN_PLAIN, TOKEN_PRAGMA_BEGIN, TOKEN_PRAGMA_END } IrTokenKind;

// A token after macro expansion. An OpenMP pragma's words stand between a begin and an end token.
typedef struct {
    IrTokenKind kind;
    IrFile *file;
    int begin, end; // bytes of the token, or of the outermost macro use that made it
    bool from_macro;
    const char *spelling;
    IrLocation location;
} IrToken;

typedef struct {
    GPtrArray *files; // IrFile; the first is the main file
    GArray *includes; // IrInclude
    GArray *tokens;   // IrToken; index 0 is unused
} IrSource;

typedef struct {
    IrLocation location;
    int first, last; // token indices; 0 for nodes that a pass made or a system header holds
} IrSpan;
