#version 450
// Finds which instances of one block are in view, and in which form. It counts them, or copies them to their places.
#include "lib/culling.glsl"
#include "lib/instance.glsl"

layout(local_size_x = INSTANCES_PER_BLOCK) in;
layout(constant_id = 0) const bool COUNTS = true;

struct Placed {
    vec3 offset;
    float scale;
    float until;
    float rotation;
    uint look;
    uint shape_and_lean;  // 8 bits, and 24 above them
};

struct Job {
    float x, y, z;
    uint place;
    uint group;
};

struct Group {
    float starts[MOST_FORMS];
    float crowded_from;
    float reach;
    float centre_height;
    float radius;
    uint form_count;
    uint shape_count;
    uint first_job;
    uint job_count;
    uint first_offset;
};

layout(binding = OWN + 2) readonly buffer AllInstances { Placed all_instances[]; };
layout(binding = OWN + 3) readonly buffer Jobs { Job jobs[]; };
layout(binding = OWN + 4) readonly buffer Groups { Group groups[]; };
layout(binding = OWN + 5) writeonly buffer Instances { Instance instances[]; };

// The share of its last distance over which an instance shrinks away.
const float SHRINK = 0.2;
// The last bucket has every instance that shows. The others are a group's shapes and forms.
const uint ALL = INSTANCES_PER_BLOCK - 1u;

// For each bucket, a bit for each thread whose instance is in it. Those under a thread's own give its rank.
shared uint members[2u * INSTANCES_PER_BLOCK];

void join(uint bucket) { atomicOr(members[2u * bucket + (gl_LocalInvocationID.x >> 5)], 1u << (gl_LocalInvocationID.x & 31u)); }

uint count_in(uint bucket, uvec2 among) {
    return uint(bitCount(members[2u * bucket] & among.x) + bitCount(members[2u * bucket + 1u] & among.y));
}

uint rank_in(uint bucket) {
    uint lower = (1u << (gl_LocalInvocationID.x & 31u)) - 1u;
    return count_in(bucket, gl_LocalInvocationID.x < 32u ? uvec2(lower, 0u) : uvec2(~0u, lower));
}

bool is_in_view(vec3 centre, float radius) {
    float least = 0.0;
    for (int index = 0; index < MOST_PLANES; ++index) least = min(least, dot(culling.planes[index], vec4(centre, 1.0)));
    return least >= -radius;
}

// `Group::form_at` is its twin. `start` gets the pixel size at which that form begins.
uint form_at(uint group, float pixel_size, float scale, out float start) {
    uint form = 0u;
    start = 0.0;
    for (uint next = 1u; next < groups[group].form_count; ++next) {
        float own = min(groups[group].starts[next] * scale, groups[group].crowded_from);
        form = own <= pixel_size ? next : form;
        start = own <= pixel_size ? own : start;
    }
    return form;
}

void main() {
    uint index = gl_WorkGroupID.y * JOBS_PER_ROW + gl_WorkGroupID.x, thread = gl_LocalInvocationID.x;
    if (index >= culling.job_count) return;
    members[2u * thread] = members[2u * thread + 1u] = 0u;
    barrier();

    Job job = jobs[index];
    Placed placed = all_instances[(job.place >> 8) * INSTANCES_PER_BLOCK + min(thread, (job.place & 255u) - 1u)];
    vec3 position = vec3(job.x, job.y, job.z) + placed.offset;
    float reach = groups[job.group].reach;
    float left = reach > 0.0 ? 1.0 - distance(position, culling.main_eye) / (placed.until * reach) : 1.0;
    float scale = placed.scale * sqrt(clamp(left / SHRINK, 0.0, 1.0));
    vec3 centre = position + vec3(0.0, groups[job.group].centre_height * scale, 0.0);
    bool shows = thread < (job.place & 255u) && left > 0.0 && is_in_view(centre, groups[job.group].radius * scale);

    float pixel_size = culling.texel + culling.pixel_angle * distance(position, culling.eye), start;
    uint form = form_at(job.group, pixel_size, placed.scale, start), form_count = groups[job.group].form_count;
    uint bucket = (placed.shape_and_lean & 255u) * form_count + form;
    // Just past a form's start, the finer one still has some of its pixels.
    float share = form == 0u ? 1.0 : min((pixel_size / start - 1.0) / culling.dissolve, 1.0);
    if (shows) {
        join(bucket);
        if (COUNTS) join(ALL);
        if (share < 1.0) join(bucket - 1u);
    }
    barrier();

    uint column = groups[job.group].first_offset + index - groups[job.group].first_job, row = groups[job.group].job_count;
    if (COUNTS) {
        if (thread < groups[job.group].shape_count * form_count) offsets[column + thread * row] = count_in(thread, uvec2(~0u));
        if (thread == ALL) offsets[culling.offset_count + index] = count_in(ALL, uvec2(~0u));
    } else if (shows) {
        Instance instance = Instance(position, scale, placed.rotation, placed.look, packUnorm2x16(vec2(0.0, share)), placed.shape_and_lean >> 8);
        instances[offsets[column + bucket * row] + rank_in(bucket)] = instance;
        if (share < 1.0) {
            instance.kept = packUnorm2x16(vec2(share, 1.0));
            instances[offsets[column + (bucket - 1u) * row] + rank_in(bucket - 1u)] = instance;
        }
    }
}
