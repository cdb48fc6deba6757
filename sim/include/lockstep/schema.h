/* Describing a region's items, so that a desync is reported as `units[3].position.x`.
 *
 *     static const ls_field unit_fields[] = {
 *         LS_FIELD(unit, position, LS_TYPE_VEC2),
 *         LS_FIELD(unit, ammo, LS_TYPE_U16),                    one value, or an array of them
 *         LS_STRUCT_FIELD(unit, orders, order, order_fields),   likewise
 *         LS_ID_FIELD(unit, target, ls_unit_id),
 *         {0},
 *     };
 *
 * A member of another C type does not compile. The fields must cover the struct: padding or a
 * forgotten member is refused by ls_world_add. */
#ifndef LOCKSTEP_SCHEMA_H
#define LOCKSTEP_SCHEMA_H

#include <lockstep/base.h>
#include <lockstep/math.h>

/* Values are fixed for good. */
typedef enum ls_type {
    LS_TYPE_I8 = 1,
    LS_TYPE_U8 = 2,
    LS_TYPE_I16 = 3,
    LS_TYPE_U16 = 4,
    LS_TYPE_I32 = 5,
    LS_TYPE_U32 = 6,
    LS_TYPE_I64 = 7,
    LS_TYPE_U64 = 8,
    LS_TYPE_FIX = 9,
    LS_TYPE_ANGLE = 10,
    LS_TYPE_BOOL = 11,
    LS_TYPE_CHAR = 12,
    LS_TYPE_ID = 13, /* 32 bits wrapped in a struct: see LS_ID_FIELD */
    LS_TYPE_VEC2 = 14,
    LS_TYPE_VEC3 = 15,
    LS_TYPE_RNG = 16,
    LS_TYPE_STRUCT = 17 /* see LS_STRUCT_FIELD */
} ls_type;

/* One member of a struct. A list of them ends with a NULL name. */
typedef struct ls_field {
    const char *name;
    ls_type type;
    size_t offset;
    size_t size;                   /* of the whole member: an array if above `element_size` */
    size_t element_size;           /* of one value */
    size_t row_size;               /* of one row of a two-dimensional array, else 0 */
    const struct ls_field *fields; /* the members of an LS_TYPE_STRUCT */
} ls_field;

/* A member that is one value of `type`, or an array of them. */
#define LS_FIELD(owner, member, type) LS_DESCRIBE_(owner, member, type, type##_C_, NULL)
/* A member that is a struct of `c_type`, described by `fields`, or an array of them. */
#define LS_STRUCT_FIELD(owner, member, c_type, fields)                                             \
    LS_DESCRIBE_(owner, member, LS_TYPE_STRUCT, c_type, fields)
/* A member that is an id (a struct of `c_type` around 32 bits), or an array of them. */
#define LS_ID_FIELD(owner, member, c_type) LS_DESCRIBE_(owner, member, LS_TYPE_ID, c_type, NULL)

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses,bugprone-sizeof-expression): types are arguments. */

/* A member that is a two-dimensional array of `type`. */
#define LS_GRID_FIELD(owner, member, type)                                                         \
    {#member, type, offsetof(owner, member) + LS_CHECK_(type##_C_, LS_MEMBER_(owner, member)[0]),  \
     sizeof(LS_MEMBER_(owner, member)), sizeof(type##_C_), sizeof(LS_MEMBER_(owner, member)[0]),   \
     NULL}
/* The only field of a region whose items are bare values of `type`, reported as `hp[3]`. */
#define LS_VALUE_FIELD(type) {"", type, 0, sizeof(type##_C_), sizeof(type##_C_), 0, NULL}

/* The rest serves the macros above. */
#define LS_MEMBER_(owner, member) (((owner *)0)->member)
#define LS_DESCRIBE_(owner, member, type, c_type, fields)                                          \
    {#member, type, offsetof(owner, member) + LS_CHECK_(c_type, LS_MEMBER_(owner, member)),        \
     sizeof(LS_MEMBER_(owner, member)), sizeof(c_type), 0, fields}

#ifdef __cplusplus
extern "C++" {
template <typename T> char ls_member_has_type_(T *);
template <typename T, size_t N> char ls_member_has_type_(T (*)[N]);
}
#define LS_CHECK_(c_type, value) (sizeof(ls_member_has_type_<c_type>(&value)) - 1)
#else
#define LS_CHECK_(c_type, value) _Generic(&value, c_type *: 0U, c_type (*)[]: 0U)
#endif

/* NOLINTEND(bugprone-macro-parentheses,bugprone-sizeof-expression) */
/* clang-format on */

#define LS_TYPE_I8_C_ int8_t
#define LS_TYPE_U8_C_ uint8_t
#define LS_TYPE_I16_C_ int16_t
#define LS_TYPE_U16_C_ uint16_t
#define LS_TYPE_I32_C_ int32_t
#define LS_TYPE_U32_C_ uint32_t
#define LS_TYPE_I64_C_ int64_t
#define LS_TYPE_U64_C_ uint64_t
#define LS_TYPE_FIX_C_ ls_fix
#define LS_TYPE_ANGLE_C_ ls_angle
#define LS_TYPE_BOOL_C_ bool
#define LS_TYPE_CHAR_C_ char
#define LS_TYPE_VEC2_C_ ls_vec2
#define LS_TYPE_VEC3_C_ ls_vec3
#define LS_TYPE_RNG_C_ ls_rng

#endif
