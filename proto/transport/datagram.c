/* ENet's datagrams as raw bytes: a look at one before ENet acts on it, and the making of the
 * simplest. */
#include "proto/transport/host.h"

#include <string.h>

/* The size of the data that follows a command, or -1 if the command is refused. */
static int data_size_of(const ENetProtocol *command) {
    switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
        return command->header.channelID ? -1
                                         : ENET_NET_TO_HOST_16(command->sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
        return command->header.channelID ? -1
                                         : ENET_NET_TO_HOST_16(command->sendFragment.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength);
    case ENET_PROTOCOL_COMMAND_CONNECT:
        /* The client's MTU rules, and under a smaller one snapshots would turn reliable. */
        return ENET_NET_TO_HOST_32(command->connect.mtu) < FH_SMALL_DATAGRAM_BYTES ? -1 : 0;
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: /* ENet never frees an unfinished one */
        return -1;
    default:
        return 0;
    }
}

static void note_lead(uint16_t number, uint16_t last_delivered, fh_datagram_summary *summary) {
    uint16_t lead = (uint16_t)(ENET_NET_TO_HOST_16(number) - last_delivered);
    if (lead <= INT16_MAX && lead > summary->reliable_lead) {
        summary->reliable_lead = lead;
    }
}

static void note(const ENetProtocol *command, uint16_t last_delivered,
                 fh_datagram_summary *summary) {
    int kind = command->header.command & ENET_PROTOCOL_COMMAND_MASK;
    summary->hangs_up |= kind == ENET_PROTOCOL_COMMAND_DISCONNECT;
    if (kind == ENET_PROTOCOL_COMMAND_CONNECT) {
        summary->connect_id = command->connect.connectID;
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_RELIABLE) {
        note_lead(command->header.reliableSequenceNumber, last_delivered, summary);
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_FRAGMENT) {
        summary->has_large_message |=
            ENET_NET_TO_HOST_32(command->sendFragment.totalLength) > FH_MAX_DATAGRAM_BYTES ||
            ENET_NET_TO_HOST_32(command->sendFragment.fragmentCount) > 2;
        note_lead(command->sendFragment.startSequenceNumber, last_delivered, summary);
    } else if (kind == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED && !summary->has_unsequenced) {
        summary->has_unsequenced = true;
        summary->unsequenced_group = ENET_NET_TO_HOST_16(command->sendUnsequenced.unsequencedGroup);
    }
}

int fh_datagram_slot(const uint8_t *bytes, size_t size) {
    int slot = size < 2 ? -1 : (bytes[0] << 8 | bytes[1]) & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    return slot == ENET_PROTOCOL_MAXIMUM_PEER_ID ? -1 : slot;
}

bool fh_datagram_inspect(const uint8_t *bytes, size_t size, uint16_t last_delivered,
                         fh_datagram_summary *summary) {
    if (size < sizeof(ENetProtocolHeader) + 2) {
        return false;
    }
    int header = bytes[0] << 8 | bytes[1];
    bool is_request = fh_datagram_slot(bytes, size) < 0;
    *summary = (fh_datagram_summary){0};
    size_t at = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                    ? sizeof(ENetProtocolHeader)
                    : offsetof(ENetProtocolHeader, sentTime);
    while (at < size) {
        uint8_t kind = bytes[at] & ENET_PROTOCOL_COMMAND_MASK;
        size_t length = kind < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(kind) : 0;
        if (length == 0 || length > size - at ||
            (is_request && kind != ENET_PROTOCOL_COMMAND_CONNECT)) {
            return false;
        }
        ENetProtocol command = {0};
        memcpy(&command, bytes + at, length);
        int data_size = data_size_of(&command);
        if (data_size < 0) {
            return false;
        }
        note(&command, last_delivered, summary);
        at += length + (size_t)data_size;
    }
    return at == size && !(header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED);
}

enum {
    LONE_HEADER_BYTES = offsetof(ENetProtocolHeader, sentTime),
    LONE_COMMAND = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED
};

bool fh_datagram_is_lone_message(const uint8_t *bytes, size_t size, fh_lone_message *message) {
    ENetProtocolSendUnsequenced command;
    if (size <= FH_LONE_HEAD_BYTES) {
        return false;
    }
    int header = bytes[0] << 8 | bytes[1];
    memcpy(&command, bytes + LONE_HEADER_BYTES, sizeof command);
    *message = (fh_lone_message){fh_datagram_slot(bytes, size),
                                 (header & ENET_PROTOCOL_HEADER_SESSION_MASK) >>
                                     ENET_PROTOCOL_HEADER_SESSION_SHIFT,
                                 bytes + FH_LONE_HEAD_BYTES, size - FH_LONE_HEAD_BYTES};
    return !(header & ENET_PROTOCOL_HEADER_FLAG_MASK) && command.header.command == LONE_COMMAND &&
           command.header.channelID == FH_UNSEQUENCED &&
           ENET_NET_TO_HOST_16(command.dataLength) == message->size;
}

void fh_datagram_begin_lone_message(ENetPeer *peer, uint8_t *head, size_t size) {
    const uint16_t group = ++peer->outgoingUnsequencedGroup;
    const ENetProtocolSendUnsequenced command = {{LONE_COMMAND, FH_UNSEQUENCED},
                                                 ENET_HOST_TO_NET_16(group),
                                                 ENET_HOST_TO_NET_16((uint16_t)size)};
    int header = peer->outgoingPeerID | peer->outgoingSessionID
                                            << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    head[0] = (uint8_t)(header >> 8);
    head[1] = (uint8_t)header;
    memcpy(head + LONE_HEADER_BYTES, &command, sizeof command);
}
