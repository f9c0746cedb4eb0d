/* Standing on a solid pawn, and under one. The step knows of them only by its external input, in
 * which the head below is a level floor and the feet above are a ceiling.
 *
 * A head is ridden as a platform is, but where it will be is only a guess. The rider keeps its
 * place relative to that guess, so an error lasts for one tick and none builds up. */
#include "shared/mover/stacking.h"

#include "shared/math/round.h"
#include "shared/mover/context.h"

/* A rider that ends this near to where it was going has met nothing. */
#define ROUNDING (4.0F / FH_GRID)

static float above_feet(fh_point feet, int32_t y) {
    return fh_between(feet, (fh_point){feet.x, y, feet.z}).y;
}

void fh_load_carrier(fh_step *step) {
    fh_core_state *core = step->core;
    if (fh_carrier_of(core) == step->external->stack.below) {
        step->carrier = core->last_base;
        step->seat = fh_flat(fh_between((fh_point){0, 0, 0}, core->anchor));
    }
    core->last_base = 0;
}

void fh_move_with_head(fh_step *step) {
    fh_core_state *core = step->core;
    if (fh_step_mode(step)->ignores_push) {
        return;
    }
    fh_point head = fh_point_offset(step->external->stack.head, fh_vec(0, 0, 0));
    fh_vec3 way = fh_between(core->position, head);
    way = step->carrier ? fh_add(way, step->seat) : fh_vec(0, fh_max(way.y, 0), 0);
    if (!fh_is_zero(way)) {
        fh_point from = core->position;
        core->position =
            fh_step_slide_capsule(step, fh_own_capsule(step),
                                  fh_limit(way, FH_MAX_SPEED * step->seconds), fh_own_layers(step));
        step->result->carried = fh_flat(fh_between(from, core->position));
    }
    /* A pawn that a ceiling has kept down stands where it is. */
    step->head_level = core->position.y < head.y ? core->position.y : head.y;
    step->head_warps = core->warps;
    step->has_head_below = true;
}

/* A carrier keeps its speed. Its rider sees that in the next tick, and then both rise. */
bool fh_limit_rise(const fh_step *step, fh_vec3 *travel, fh_vec3 *velocity) {
    const fh_stack_input *stack = &step->external->stack;
    fh_capsule own = fh_own_capsule(step);
    float room = fh_max(above_feet(own.position, stack->ceiling) - own.height, 0);
    if (travel->y <= room || fh_step_mode(step)->ignores_push) {
        return false;
    }
    travel->y = room;
    velocity->y = stack->load ? velocity->y : fh_min(velocity->y, 0);
    return true;
}

/* A wall or a pawn may have stopped the rider short of where the head was expected, and the carrier
 * too. The head is then anywhere along its stride, so the rider is moved on it no more than that
 * leaves unexplained. */
static fh_vec3 seat_after(const fh_step *step, fh_vec3 offset, fh_vec3 velocity) {
    fh_vec3 stride = fh_scale(fh_flat(velocity), step->world->tick_seconds);
    fh_vec3 shortfall = fh_sub(fh_add(step->seat, step->result->travel), offset);
    if (fh_is_zero(stride) || fh_length(shortfall) < ROUNDING) {
        return offset;
    }
    return fh_add_scaled(offset, stride,
                         fh_clamp(fh_dot(shortfall, stride) / fh_dot(stride, stride), 0, 1));
}

void fh_update_carrier(fh_step *step) {
    fh_core_state *core = step->core;
    const fh_stack_input *stack = &step->external->stack;
    fh_vec3 velocity = fh_unpack_vec(stack->velocity, FH_SPEED_UNITS);
    fh_vec3 seat = fh_flat(fh_between(stack->head, core->position));
    seat = step->carrier ? seat_after(step, seat, velocity) : seat;
    bool is_on_ground = fh_step_has_tag(step, &fh_tag_on_ground);
    /* One that a ceiling presses far into its carrier has lost its place. */
    float sunk = above_feet(core->position, stack->head.y);
    bool rides = is_on_ground && step->is_on_head && fh_has_head_below(step) && !core->base &&
                 sunk < fh_own_capsule(step).height / 4 &&
                 fh_length(seat) < (float)stack->reach / FH_GRID;
    if (rides) {
        int32_t how = step->head_level < stack->head.y ? FH_RIDES_PRESSED : FH_RIDES_FREELY;
        core->anchor = fh_point_offset((fh_point){0, how, 0}, seat);
        core->last_base = fh_clamp_int(stack->below, 1, FH_MAX_SOLIDS);
    }
    if (rides && !step->carrier) {
        fh_step_set_velocity(step, fh_sub(step->velocity, fh_flat(velocity)));
    } else if (!rides && step->carrier) {
        fh_step_set_velocity(step,
                             fh_add(step->velocity, is_on_ground ? fh_flat(velocity) : velocity));
    }
}

bool fh_is_near_head(const fh_step *step) {
    return fh_has_head_below(step) && above_feet(step->core->position, step->head_level) >=
                                          -fh_step_settings(step)->step_height;
}

bool fh_add_load(const fh_step *step, fh_capsule *capsule) {
    const fh_stack_input *stack = &step->external->stack;
    if (stack->load > 0) {
        capsule->height += (float)stack->load / FH_GRID;
        return true;
    }
    return !stack->has_ceiling ||
           above_feet(capsule->position, stack->ceiling) > capsule->height - ROUNDING;
}
