#include "shared/sim/stack.h"

#include "shared/base/limits.h"
#include "shared/math/round.h"

/* How far a carrier may be from where its rider expected it. Further off, it has teleported. */
#define LONGEST_SURPRISE 1.5F
/* Two that will stay further apart than this do not tell each other, which saves the bytes. */
#define WIDEST_GAP 3.0F

/* It fits a word of the state, and tells apart the pawns that can be near each other. */
static int32_t key_of(const fh_pawn_pose *pose) {
    return (int32_t)(pose->pawn % FH_MAX_SOLIDS) + 1;
}

/* From the top of one up to the feet of the other. */
static float gap_between(const fh_pawn_pose *lower, const fh_pawn_pose *upper) {
    return fh_between(lower->position, upper->position).y - lower->height;
}

static bool is_below(const fh_pawn_pose *pose, const fh_pawn_pose *other) {
    return pose->position.y != other->position.y ? pose->position.y < other->position.y
                                                 : pose->pawn < other->pawn;
}

static float reach_between(const fh_pawn_pose *pose, const fh_pawn_pose *other) {
    return pose->radius + other->radius - FH_SOLID_SLACK;
}

fh_contact_kind fh_contact_between(const fh_pawn_pose *pose, const fh_pawn_pose *other) {
    const fh_pawn_pose *lower = is_below(pose, other) ? pose : other;
    const fh_pawn_pose *upper = lower == pose ? other : pose;
    if (upper->carrier == lower) {
        return FH_STACKED;
    }
    fh_vec3 offset = fh_flat(fh_between(lower->position, upper->position));
    float reach = reach_between(lower, upper), gap = gap_between(lower, upper);
    float overlap = reach - fh_length(offset);
    if (gap < -FH_SOLID_SLACK) {
        /* Two that are inside each other part by the shorter way, unless that is a long climb. */
        float highest_lift = fh_min(lower->height, upper->height) / 4;
        return -gap < fh_min(overlap, highest_lift) ? FH_STACKED : FH_SIDE_BY_SIDE;
    }
    fh_vec3 closing = fh_sub(lower->stride, upper->stride);
    bool will_be_level = closing.y > gap + FH_SOLID_SLACK;
    float share = will_be_level && gap > 0 ? gap / closing.y : (float)!will_be_level;
    if (overlap > 0 || fh_length(fh_add_scaled(offset, fh_flat(closing), -share)) < reach) {
        return FH_STACKED;
    }
    return will_be_level ? FH_SIDE_BY_SIDE : FH_APART;
}

/* ---- Who rides whom ---- */

static fh_vec3 seat_of(const fh_pawn_pose *rider) {
    return fh_between((fh_point){0, 0, 0}, (fh_point){rider->seat[0], 0, rider->seat[1]});
}

/* A carrier is always lower than its rider, so they can form no circle. */
static void try_carrier(void *user, const fh_pawn_pose *other) {
    fh_pawn_pose *rider = user;
    float farthest = LONGEST_SURPRISE + fabsf(other->stride.y);
    if (key_of(other) == rider->carrier_key && fh_meet_solidly(rider, other) &&
        other->position.y < rider->position.y && fabsf(gap_between(other, rider)) < farthest &&
        (!rider->carrier || other->pawn < rider->carrier->pawn)) {
        rider->carrier = other;
    }
}

/* How far a pawn's head is taken to rise. */
static float rise_of(const fh_pawn_pose *pose) {
    return pose->lift + fh_max(pose->travel.y, 0);
}

/* A carrier rises no further by itself once its rider cannot. */
static float rise_under(const fh_pawn_pose *rider) {
    return rider->is_pressed ? rider->carrier->lift : rise_of(rider->carrier);
}

/* From a rider's feet to the middle of its carrier's head, as the tick ends. */
static fh_vec3 way_to_head(const fh_pawn_pose *rider) {
    const fh_pawn_pose *carrier = rider->carrier;
    fh_vec3 way = fh_add(fh_between(rider->position, carrier->position), carrier->stride);
    way.y = rise_under(rider) - gap_between(carrier, rider);
    return way;
}

/* Every pawn that is under a rider needs room for it, and cannot rise if it cannot. */
static void bear_down(fh_pawn_pose *poses, const fh_pawn_pose *rider) {
    float load = rider->height;
    for (const fh_pawn_pose *below = rider->carrier; below; below = below->carrier) {
        fh_pawn_pose *pose = poses + (below - poses);
        load += pose->height;
        pose->load = fh_max(pose->load, load);
        pose->is_pressed |= rider->is_pressed;
    }
}

static bool link_riders(const fh_crowd *crowd, fh_pawn_pose *poses) {
    bool has_rider = false;
    for (fh_pawn_pose *pose = poses; pose < poses + crowd->count; pose++) {
        if (pose->carrier_key && pose->radius > 0 && !pose->ignores_push) {
            fh_crowd_visit(crowd, pose, LONGEST_SURPRISE, try_carrier, pose);
        }
        pose->carrier_key = pose->carrier ? pose->carrier_key : 0;
        has_rider |= pose->carrier != NULL;
    }
    for (int i = 0; i < crowd->count; i++) {
        bear_down(poses, &poses[i]);
    }
    /* Each stack from the bottom up, since a rider goes where its own carrier is taken. */
    for (int i = 0; i < crowd->count; i++) {
        while (poses[i].carrier_key) {
            fh_pawn_pose *rider = &poses[i];
            while (rider->carrier->carrier_key) {
                rider = poses + (rider->carrier - poses);
            }
            fh_pawn_pose_carry(rider, fh_add(way_to_head(rider), seat_of(rider)));
            rider->lift = fh_max(rider->carried.y, fh_stack_bottom(rider)->carried.y);
            rider->carrier_key = 0;
        }
    }
    return has_rider;
}

const fh_pawn_pose *fh_stack_bottom(const fh_pawn_pose *pose) {
    while (pose->carrier) {
        pose = pose->carrier;
    }
    return pose;
}

fh_vec3 fh_own_travel(const fh_pawn_pose *pose, const fh_step_result *result) {
    return pose->carrier ? fh_add(result->travel, fh_sub(result->carried, fh_flat(pose->carried)))
                         : result->travel;
}

/* ---- Floors and ceilings ---- */

/* How far above the lower pawn's head, as it is now, each must stop. */
typedef struct division {
    float floor, ceiling;
    bool has_floor;
} division;

static division divide(const fh_pawn_pose *lower, const fh_pawn_pose *upper) {
    float rise = rise_of(lower), gap = gap_between(lower, upper);
    if (upper->carrier == lower) {
        return (division){rise_under(upper), rise_under(upper), true};
    }
    float feet = gap + upper->stride.y;
    if (feet >= rise) {
        return (division){rise, feet, upper->travel.y <= 0};
    }
    /* They meet. The floor is a little lower, so that a bump takes nobody off a ledge. */
    float share = gap > 0 ? gap / (rise - upper->stride.y) : 0;
    float own_rise = (rise - lower->lift) * fh_clamp(share, 0, 1);
    return (division){lower->lift + fh_max(own_rise - FH_SOLID_SLACK, 0), lower->lift + own_rise,
                      true};
}

typedef struct lifting {
    const fh_pawn_pose *pose;
    const fh_pawn_pose *unknown; /* one below whose own lift is needed first */
    float lift;
} lifting;

static void try_lifter(void *user, const fh_pawn_pose *other) {
    lifting *found = user;
    const fh_pawn_pose *pose = found->pose;
    if (!is_below(other, pose) || !fh_meet_solidly(pose, other) ||
        fh_contact_between(pose, other) != FH_STACKED) {
        return;
    }
    division between = divide(other, pose);
    if (other->may_be_lifted) {
        found->unknown = other;
    } else if (between.has_floor) {
        found->lift = fh_max(found->lift, between.floor - gap_between(other, pose));
    }
}

/* A head lifts a pawn whatever is above that one, so the floor that it makes in turn must rise too.
 * This goes down to a pawn whose lift is known, and then back up. */
static void find_lift(const fh_crowd *crowd, fh_pawn_pose *poses, fh_pawn_pose *pose) {
    pose->waiting = NULL;
    while (pose) {
        lifting found = {pose, .lift = pose->lift};
        fh_crowd_visit(crowd, pose, pose->carrier ? LONGEST_SURPRISE : 0, try_lifter, &found);
        if (found.unknown) {
            poses[found.unknown - poses].waiting = pose;
            pose = &poses[found.unknown - poses];
        } else {
            pose->lift = found.lift;
            pose->may_be_lifted = false;
            pose = pose->waiting;
        }
    }
}

bool fh_stack_link(const fh_crowd *crowd, fh_pawn_pose *poses) {
    const bool has_rider = link_riders(crowd, poses);
    fh_crowd linked = *crowd;
    for (fh_pawn_pose *pose = poses; pose < poses + crowd->count; pose++) {
        linked.longest_reach = fh_max(linked.longest_reach, pose->reach);
        pose->may_be_lifted = pose->radius > 0 && !pose->ignores_push;
    }
    for (int i = 0; i < crowd->count; i++) {
        if (poses[i].may_be_lifted) {
            find_lift(&linked, poses, &poses[i]);
        }
    }
    return has_rider;
}

static int32_t above_head(const fh_pawn_pose *pose, float height) {
    return fh_shifted(fh_shifted(pose->position.y, pose->height), height);
}

typedef struct search {
    const fh_pawn_pose *pose, *below;
    int32_t rank; /* of that one's floor */
    fh_stack_input *input;
} search;

/* The highest floor counts, but a rider keeps its carrier among heads that are level. */
static void try_floor(search *found, const fh_pawn_pose *lower, division between) {
    int32_t floor = above_head(lower, between.floor);
    int32_t rank = fh_shifted(floor, lower == found->pose->carrier ? FH_SOLID_SLACK : 0);
    if (between.has_floor && (!found->below || rank > found->rank ||
                              (rank == found->rank && lower->pawn < found->below->pawn))) {
        found->below = lower;
        found->rank = rank;
        found->input->head.y = floor;
    }
}

/* The lowest ceiling counts, and of equals the one that bears less. */
static void try_ceiling(search *found, const fh_pawn_pose *upper, division between) {
    fh_stack_input *input = found->input;
    int32_t ceiling = above_head(found->pose, between.ceiling);
    int32_t load =
        upper->carrier == found->pose && !upper->is_pressed ? fh_shifted(0, upper->load) : 0;
    if (!input->has_ceiling || ceiling < input->ceiling ||
        (ceiling == input->ceiling && load < input->load)) {
        input->has_ceiling = true;
        input->ceiling = ceiling;
        input->load = load;
    }
}

static void meet(void *user, const fh_pawn_pose *other) {
    search *found = user;
    const fh_pawn_pose *pose = found->pose;
    if (!fh_meet_solidly(pose, other) || fh_contact_between(pose, other) != FH_STACKED) {
        return;
    }
    const fh_pawn_pose *lower = is_below(pose, other) ? pose : other;
    const fh_pawn_pose *upper = lower == pose ? other : pose;
    division between = divide(lower, upper);
    if (between.ceiling - between.floor > WIDEST_GAP) {
        return;
    }
    if (lower == other) {
        try_floor(found, lower, between);
    } else {
        try_ceiling(found, upper, between);
    }
}

void fh_stack_input_of(const fh_crowd *crowd, const fh_pawn_pose *pose, fh_stack_input *input) {
    if (pose->radius <= 0) {
        return;
    }
    search found = {pose, .input = input};
    fh_crowd_visit(crowd, pose, pose->carrier ? LONGEST_SURPRISE : 0, meet, &found);
    const fh_pawn_pose *below = found.below;
    if (!below) {
        return;
    }
    fh_point head = fh_point_offset(below->position, below->stride);
    input->below = key_of(below);
    input->head = (fh_point){head.x, input->head.y, head.z};
    input->reach = fh_shifted(0, reach_between(pose, below));
    /* Not from its stride, which may hold a rider's catching up. */
    fh_vec3 pace = fh_stack_bottom(below)->carried;
    for (; below; below = below->carrier) {
        pace = fh_add(pace, below->travel);
    }
    fh_pack_vec(fh_scale(pace, 1 / crowd->seconds), FH_SPEED_UNITS, FH_MAX_SPEED * FH_SPEED_UNITS,
                input->velocity);
}

fh_stack_input fh_stack_input_after(const fh_stack_input *known, fh_tick ticks, int tick_rate,
                                    const fh_core_state *rider) {
    fh_stack_input guess = *known;
    fh_vec3 stride = fh_scale(fh_unpack_vec(known->velocity, FH_SPEED_UNITS), 1 / (float)tick_rate);
    guess.head = fh_point_offset(known->head, fh_scale(stride, (float)ticks));
    guess.has_ceiling = guess.ceiling = guess.load = 0;
    fh_vec3 offset = fh_flat(fh_add(fh_between(guess.head, rider->position), stride));
    bool is_over =
        fh_carrier_of(rider) == known->below || fh_length(offset) < (float)known->reach / FH_GRID;
    return known->below && is_over ? guess : (fh_stack_input){0};
}
