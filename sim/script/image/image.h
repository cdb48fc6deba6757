/* A compiled program, as the compiler builds it and the VM runs it. docs/scripting.md describes
 * its bytes. Every `name` is the number of a string, and every size is in 32-bit words. */
#ifndef LS_SCRIPT_IMAGE_IMAGE_H
#define LS_SCRIPT_IMAGE_IMAGE_H

#include "base/bytes.h"
#include "script/image/opcodes.h"

#define MANA_IMAGE_VERSION 1
#define MANA_IMAGE_MAGIC "MANA"
#define MANA_MAGIC_SIZE 4

#define MANA_MAX_IMAGE_SIZE (64 * 1024 * 1024)
#define MANA_MAX_ROWS (1024 * 1024) /* in any one table, instructions included */
#define MANA_MAX_DATA_WORDS (4 * 1024 * 1024)
#define MANA_MAX_FRAME_WORDS 32767
#define MANA_MAX_ACTION_WORDS 16
#define MANA_MAX_NATIVE_WORDS 64 /* for each of the arguments, the receiver and the result */
#define MANA_MAX_NATIVES 4096
#define MANA_MAX_SIGNATURE_SIZE 4096
#define MANA_MAX_STRING_SIZE 65535
#define MANA_MAX_TYPE_DEPTH 32
#define MANA_MAX_PRINT_ARGUMENTS 255

/* The first rows of the type table are the plain kinds, so these are their numbers too. */
typedef enum mana_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_CHAR,
    TYPE_SHORT,
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_STRING,
    TYPE_POINTER,
    TYPE_ACTOR,
    TYPE_NIL,
    TYPE_PLAIN_COUNT,
    KIND_ARRAY = TYPE_PLAIN_COUNT,
    KIND_STRUCT
} mana_kind;

extern const char *const ls_mana_plain_names[TYPE_PLAIN_COUNT];

/* The globals, an actor's variables and a function's locals are described as structs too. A type
 * refers only to earlier ones. */
typedef struct mana_type {
    uint32_t kind, name, words;
    uint32_t first; /* an array's item type, or a struct's first field */
    uint32_t count;
} mana_type;

typedef struct mana_field {
    uint32_t name, type, offset;
} mana_field;

/* Functions follow each other in the code. The last one initialises the globals. */
typedef struct mana_function {
    uint32_t name, entry, length, frame_words, locals;
} mana_function;

typedef struct mana_native {
    uint32_t name, signature;
} mana_native;

/* What a native's signature implies. */
typedef struct mana_shape {
    uint32_t result_words, receiver_words, argument_words;
} mana_shape;

/* The name of an action, shared by every actor that has it. */
typedef struct mana_selector {
    uint32_t name, argument_words;
} mana_selector;

/* An `actor` or `phantom` declaration. Its actions are sorted by selector. */
typedef struct mana_role {
    uint32_t name, is_phantom, variables, first_action, action_count;
} mana_role;

typedef struct mana_action {
    uint32_t selector, function;
} mana_action;

/* One for each instruction. */
typedef struct mana_line {
    uint32_t file, line;
} mana_line;

/* Terminated texts, end to end. */
typedef struct mana_texts {
    char *bytes;
    uint32_t size;
    uint32_t *starts; /* made by the loader */
    uint32_t count;
} mana_texts;

/* The tables that describe the program, in their stored order. All members are uint32_t. */
#define MANA_TABLES(X) X(type) X(field) X(function) X(native) X(selector) X(role) X(action)

#define MANA_TABLE_MEMBERS(row)                                                                    \
    mana_##row *row##s;                                                                            \
    uint32_t row##_count;

typedef struct mana_image {
    mana_texts strings; /* string 0 is empty */
    MANA_TABLES(MANA_TABLE_MEMBERS)
    uint32_t globals; /* a type */
    mana_instruction *code;
    uint32_t code_count;
    /* Outside the hash, so that peers need not keep their sources in the same place. */
    mana_texts files;
    mana_line *lines;
    uint32_t line_count;

    /* Worked out by the loader. */
    uint64_t hash;
    uint32_t *function_at;                                            /* for each instruction */
    mana_shape *shapes;                                               /* for each native */
    uint32_t global_words, member_words, argument_words, frame_words; /* the most of each */
} mana_image;

static inline const char *mana_text(const mana_texts *texts, uint32_t index) {
    return texts->bytes + texts->starts[index];
}

static inline const char *mana_string(const mana_image *image, uint32_t index) {
    return mana_text(&image->strings, index);
}

void ls_mana_image_write(const mana_image *image, ls_buffer *to);
/* Decodes and verifies. Free the image whether or not this succeeds. */
ls_result ls_mana_image_read(ls_bytes bytes, const ls_allocator *allocator, mana_image *image,
                             ls_error *error);
void ls_mana_image_free(mana_image *image, const ls_allocator *allocator);
/* NULL, or what is wrong. Fills in the members that the loader works out, except the hash. */
const char *ls_mana_image_verify(mana_image *image);

bool ls_mana_parse_signature(const char *signature, mana_shape *shape);

/* The words of a call's area: one unused, the receiver's reference, then the arguments. */
static inline uint32_t mana_call_words(mana_shape shape) {
    uint32_t passed = 1 + (shape.receiver_words != 0 ? 1U : 0U) + shape.argument_words;
    return passed > shape.result_words ? passed : shape.result_words;
}

/* Valid UTF-8 whose only control characters are tabs and line feeds. */
bool ls_mana_is_printable(const char *text, size_t size);

/* The letter for a type in PRINT's list of arguments, and whether a conversion takes it. */
char ls_mana_print_letter(uint32_t type);
bool ls_mana_is_conversion(char conversion);
bool ls_mana_conversion_takes(char conversion, char letter);

#endif
