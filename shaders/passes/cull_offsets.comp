#version 450
// Turns each count into the sum of all those before it, and then writes the draws' commands.
#include "lib/culling.glsl"

const uint THREADS = 256u;
layout(local_size_x = THREADS) in;

struct Order {
    uint index_count;
    uint from;
    uint to;
};

// Vulkan's `VkDrawIndexedIndirectCommand`.
struct Command {
    uint index_count;
    uint instance_count;
    uint first_index;
    uint vertex_offset;
    uint first_instance;
};

layout(binding = OWN + 6) readonly buffer Orders { Order orders[]; };
layout(binding = OWN + 7) writeonly buffer Commands { Command commands[]; };

shared uint sums[THREADS];

void main() {
    uint thread = gl_LocalInvocationID.x, count = culling.offset_count + culling.job_count;
    uint share = count / THREADS + 1u, first = min(thread * share, count), end = min(first + share, count);
    uint sum = 0u;
    for (uint at = first; at < end; ++at) sum += offsets[at];
    sums[thread] = sum;
    barrier();

    sum = 0u;
    for (uint earlier = 0u; earlier < thread; ++earlier) sum += sums[earlier];
    for (uint at = first; at < end; ++at) {
        uint own = offsets[at];
        offsets[at] = sum;
        sum += own;
    }
    if (thread == THREADS - 1u) offsets[count] = sum;
    memoryBarrierBuffer();
    barrier();

    for (uint at = thread; at < culling.order_count; at += THREADS) {
        Order order = orders[at];
        uint start = offsets[order.from], number = offsets[order.to] - start;
        commands[at] = order.index_count > 0u ? Command(order.index_count, number, 0u, 0u, start)
                                              : Command(6u * number, 1u, 0u, 4u * start, 0u);
    }
}
