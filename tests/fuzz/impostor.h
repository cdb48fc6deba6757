/* A bare mesh with real keys, which says to a victim whatever its steps tell it to. It knows no
 * protocol, so it is quick, and any bytes get past the encryption. */
#ifndef TESTS_FUZZ_IMPOSTOR_H
#define TESTS_FUZZ_IMPOSTOR_H

#include "fuzz/steps.h"
#include "link/mesh.h"
#include "transport/simnet.h"

enum {
    VICTIM_MACHINE,
    IMPOSTOR_MACHINE,
    STRANGER_MACHINE, /* has no keys */
    BYSTANDER_MACHINE,
    IMPOSTOR_MACHINES
};

/* Settings. The others are the target's own. */
enum {
    IMPOSTOR_AT_ONCE = 1, /* the steps begin before the handshake */
    IMPOSTOR_OWN_SETTING = 2
};

typedef enum impostor_act {
    IMPOSTOR_WAIT,
    IMPOSTOR_FRAMES, /* sealed */
    IMPOSTOR_CONTROL,
    IMPOSTOR_BULK,
    IMPOSTOR_DATAGRAM, /* as it is */
    IMPOSTOR_EDIT,     /* the next datagram that the mesh sends, by exclusive or */
    IMPOSTOR_CALL,     /* afresh, with the introduction changed by exclusive or */
    IMPOSTOR_DRIVE     /* the victim's application */
} impostor_act;

/* Arguments. */
enum {
    DATAGRAM_FROM_STRANGER = 1,
    DATAGRAM_IN_ATTEMPT = 2, /* it names the attempt that the victim last spoke of */
    EDIT_AFTER = 3,          /* so many datagrams */
    EDIT_AND_CUT = 4,
    EDIT_A_COPY = 8,
    CALL_WITHOUT_LINK = 1,
    CALL_AS_RESTARTED = 2,
    CALL_AS_ANOTHER = 4,
    CALL_FROM_ELSEWHERE = 8,
    WITH_NEXT_STEP = 16 /* of any act: the victim reads both at once */
};

/* Set the first group, and leave the rest to impostor_open. It must stay where it is. */
typedef struct impostor {
    void *context;
    void (*update)(void *context);
    void (*drive)(void *context, step order); /* optional */
    bool calls;                               /* or else the victim does */
    ls_bytes introduction;

    ls_reader script;
    uint8_t settings;
    ls_simnet net;
    ls_transport transport;
    ls_mesh mesh;
    bool is_calling;
    ls_bytes introduction_edit;
    step datagram_edit;
    uint64_t attempt;
    size_t stranger_credit; /* bytes that the victim may still answer with */
} impostor;

/* Open the victim on `net` between these two. */
void impostor_open(impostor *self, ls_bytes input);
void impostor_play(impostor *self);
/* After the victim. */
void impostor_close(impostor *self);

#endif
