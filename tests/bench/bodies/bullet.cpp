#include "tests/bench/bodies/bullet.h"

extern "C" {
#include "shared/world/bodies.h"
}

#include <btBulletDynamicsCommon.h>
#include <memory>
#include <vector>

namespace {

btVector3 vector_of(fh_point point) {
    return btVector3(btScalar(point.x), btScalar(point.y), btScalar(point.z)) / FH_GRID;
}

btVector3 vector_of(const double *parts) {
    return {btScalar(parts[0]), btScalar(parts[1]), btScalar(parts[2])};
}

/* All of a body that outlasts a rebuild. A solid has no mass. */
struct kept_body {
    std::unique_ptr<btCollisionShape> shape;
    btTransform pose = btTransform::getIdentity();
    btScalar mass = 0;
    btVector3 inertia{0, 0, 0}, velocity{0, 0, 0}, spin{0, 0, 0};
};

/* The world comes last, so that it is destroyed before the bodies in it. */
struct engine {
    std::vector<btRigidBody> bodies;
    btCollisionDispatcher dispatcher;
    btDbvtBroadphase broadphase;
    btSequentialImpulseConstraintSolver solver;
    btDiscreteDynamicsWorld world;

    engine(btCollisionConfiguration *configuration, const std::vector<kept_body> &kept)
        : dispatcher(configuration), world(&dispatcher, &broadphase, &solver, configuration) {
        world.setGravity(btVector3(0, -9.8F, 0));
        world.setForceUpdateAllAabbs(false);
        bodies.reserve(kept.size());
        for (const kept_body &from : kept) {
            bodies.emplace_back(from.mass, nullptr, from.shape.get(), from.inertia);
            btRigidBody &body = bodies.back();
            body.setCenterOfMassTransform(from.pose);
            body.setLinearVelocity(from.velocity);
            body.setAngularVelocity(from.spin);
            body.setFriction(btSqrt(0.6F)); /* Bullet multiplies the two */
            if (from.mass > 0) {
                body.setActivationState(DISABLE_DEACTIVATION);
            }
            world.addRigidBody(&body);
        }
    }
};

kept_body body_of(const fh_body_form &form) {
    kept_body body;
    const fh_vec3 half = form.half_size;
    if (form.shape == FH_SHAPE_BOX) {
        body.shape = std::make_unique<btBoxShape>(btVector3(half.x, half.y, half.z));
    } else if (form.shape == FH_SHAPE_SPHERE) {
        body.shape = std::make_unique<btSphereShape>(form.radius);
    } else {
        body.shape = std::make_unique<btCapsuleShape>(form.radius, 2 * half.y);
    }
    const fh_quat turn = fh_unpack_rotation(form.pose.rotation);
    body.pose =
        btTransform(btQuaternion(turn.x, turn.y, turn.z, turn.w), vector_of(form.pose.position));
    body.mass = form.mass;
    body.shape->calculateLocalInertia(body.mass, body.inertia);
    return body;
}

} // namespace

struct bullet_pile {
    int substeps = 1;
    bool is_rebuilt = false;
    btTriangleMesh triangles;
    std::vector<kept_body> kept;
    btDefaultCollisionConfiguration configuration;
    std::unique_ptr<engine> running;
};

static void add_solids(bullet_pile *own, const pile *work) {
    const fh_cooked *cooked = fh_level_cooked(work->level);
    for (int i = 0; i < cooked->solid_count; i++) {
        const fh_solid &solid = cooked->solids[i];
        for (int j = 0; solid.enabled && solid.layers != 0 && j < solid.triangle_count; j++) {
            const fh_point *corners = cooked->triangles[solid.first_triangle + j].corners;
            own->triangles.addTriangle(vector_of(corners[0]), vector_of(corners[1]),
                                       vector_of(corners[2]));
        }
    }
    own->kept.push_back({std::make_unique<btBvhTriangleMeshShape>(&own->triangles, true)});
    for (const fh_shape_def &wall : work->walls) {
        own->kept.push_back({std::make_unique<btBoxShape>(vector_of(wall.size) / 2)});
        own->kept.back().pose.setOrigin(vector_of(wall.position));
    }
}

bullet_pile *bullet_pile_create(const pile *work, int substeps, bool is_rebuilt) {
    auto *own = new bullet_pile;
    own->substeps = substeps;
    own->is_rebuilt = is_rebuilt;
    add_solids(own, work);
    for (int id = fh_world_body_slots(work->world) - PILE_BODIES + 1;
         id <= fh_world_body_slots(work->world); id++) {
        own->kept.push_back(body_of(*fh_world_body_form(work->world, fh_body_id(id))));
    }
    return own;
}

void bullet_pile_tick(bullet_pile *own) {
    if (!own->running) {
        own->running = std::make_unique<engine>(&own->configuration, own->kept);
    }
    for (int i = 0; i < own->substeps; i++) {
        own->running->world.stepSimulation(1.0F / btScalar(PILE_RATE * own->substeps), 0);
    }
    if (own->is_rebuilt) {
        for (size_t i = 0; i < own->kept.size(); i++) {
            const btRigidBody &body = own->running->bodies[i];
            own->kept[i].pose = body.getCenterOfMassTransform();
            own->kept[i].velocity = body.getLinearVelocity();
            own->kept[i].spin = body.getAngularVelocity();
        }
        own->running.reset();
    }
}

void bullet_pile_destroy(bullet_pile *own) {
    delete own;
}
