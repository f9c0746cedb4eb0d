#include "tests/bench/wander/bullet.h"

extern "C" {
#include "shared/level/cooked.h"
}

#include <BulletCollision/CollisionDispatch/btGhostObject.h>
#include <BulletDynamics/Character/btKinematicCharacterController.h>
#include <btBulletCollisionCommon.h>
#include <memory>

namespace {

constexpr float radius = 0.3F;
constexpr float height = 1.8F;

btVector3 vector_of(fh_point point) {
    return btVector3(btScalar(point.x), btScalar(point.y), btScalar(point.z)) / FH_GRID;
}

btVector3 centre_at(fh_point feet) {
    return vector_of(feet) + btVector3(0, height / 2, 0);
}

} // namespace

/* The world comes last, so that it is destroyed before the objects in it. */
struct bullet_herd {
    const workload *work = nullptr;
    float speed = 0;
    btTriangleMesh triangles;
    std::unique_ptr<btBvhTriangleMeshShape> level_shape;
    btCollisionObject level;
    btCapsuleShape capsule{radius, height - 2 * radius};
    btGhostPairCallback ghost_pairs;
    btPairCachingGhostObject ghosts[WANDERERS];
    std::unique_ptr<btKinematicCharacterController> controllers[WANDERERS];
    btDefaultCollisionConfiguration configuration;
    btCollisionDispatcher dispatcher{&configuration};
    btDbvtBroadphase broadphase;
    btCollisionWorld world{&dispatcher, &broadphase, &configuration};
};

static void add_level(bullet_herd *herd) {
    const fh_cooked *cooked = fh_level_cooked(herd->work->level);
    for (int i = 0; i < cooked->solid_count; i++) {
        const fh_solid &solid = cooked->solids[i];
        for (int j = 0; solid.enabled && solid.layers != 0 && j < solid.triangle_count; j++) {
            const fh_point *corners = cooked->triangles[solid.first_triangle + j].corners;
            herd->triangles.addTriangle(vector_of(corners[0]), vector_of(corners[1]),
                                        vector_of(corners[2]));
        }
    }
    herd->level_shape = std::make_unique<btBvhTriangleMeshShape>(&herd->triangles, true);
    herd->level.setCollisionShape(herd->level_shape.get());
    herd->world.addCollisionObject(&herd->level, btBroadphaseProxy::StaticFilter,
                                   btBroadphaseProxy::CharacterFilter);
}

static void add_pawn(bullet_herd *herd, int pawn) {
    btPairCachingGhostObject &ghost = herd->ghosts[pawn];
    ghost.setCollisionShape(&herd->capsule);
    ghost.setCollisionFlags(btCollisionObject::CF_CHARACTER_OBJECT);
    auto controller = std::make_unique<btKinematicCharacterController>(&ghost, &herd->capsule, 0.4F,
                                                                       btVector3(0, 1, 0));
    controller->setGravity(btVector3(0, -9.8F, 0));
    controller->setJumpSpeed(5);
    controller->setMaxSlope(btRadians(45));
    /* The controller's constructor turns the ghost as if the capsule lay along Z. */
    controller->warp(centre_at(herd->work->starts[pawn]));
    herd->controllers[pawn] = std::move(controller);
    herd->world.addCollisionObject(&ghost, btBroadphaseProxy::CharacterFilter,
                                   btBroadphaseProxy::StaticFilter);
}

bullet_herd *bullet_create(const workload *work, float speed) {
    auto *herd = new bullet_herd;
    herd->work = work;
    herd->speed = speed;
    herd->broadphase.getOverlappingPairCache()->setInternalGhostPairCallback(&herd->ghost_pairs);
    add_level(herd);
    for (int pawn = 0; pawn < WANDERERS; pawn++) {
        add_pawn(herd, pawn);
    }
    return herd;
}

void bullet_tick(bullet_herd *herd, int tick) {
    const float seconds = 1.0F / WANDER_RATE;
    const auto kill_y = btScalar(fh_metres(fh_level_cooked(herd->work->level)->kill_y));
    for (int pawn = 0; pawn < WANDERERS; pawn++) {
        btKinematicCharacterController &controller = *herd->controllers[pawn];
        wander_input input = herd->work->inputs[tick][pawn];
        fh_vec3 stride = fh_turn(fh_vec(0, 0, -herd->speed * seconds), input.yaw);
        controller.setWalkDirection(btVector3(stride.x, 0, stride.z));
        if (input.jump && controller.onGround()) {
            controller.jump();
        }
        controller.updateAction(&herd->world, seconds);
        if (herd->ghosts[pawn].getWorldTransform().getOrigin().y() < kill_y) {
            controller.reset(&herd->world);
            controller.warp(centre_at(herd->work->starts[pawn]));
        }
    }
}

void bullet_destroy(bullet_herd *herd) {
    delete herd;
}
