/* Comes first in every built-in program. TYPE (a pxg_type), CHANNELS and IMAGES are defined by
 * pxg_opencl_begin, and OUTPUT_TYPE and OUTPUT_CHANNELS by pxg_opencl_output_shape. */
#ifndef OUTPUT_TYPE
#define OUTPUT_TYPE TYPE
#define OUTPUT_CHANNELS CHANNELS
#endif
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define SCALAR_0 uchar
#define SCALAR_1 ushort
#define SCALAR_2 float
#define SCALAR_3 short
#define SCALAR_4 uint
typedef JOIN(SCALAR_, TYPE) element;
typedef JOIN(SCALAR_, OUTPUT_TYPE) output_element;
#define IS_FLOAT (TYPE == 2)

/* Clang remarks on vectors that are wider than the CPU's, and on loops that it leaves rolled. */
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wpass-failed"
#pragma clang diagnostic ignored "-Wpsabi"
#endif

/* From one of `count` rows or columns, `distance` further or as far as the edge. Cannot overflow.
 */
int step_within(int position, int distance, int count) {
    return distance < 0 ? max(position + distance, 0) : min((uint)position + distance, count - 1U);
}

/* The same for the elements of a row: beyond an edge, the edge pixel's element of that channel. */
int element_within(int index, int distance, int width) {
    int count = width * CHANNELS;
    if (distance < -index) {
        return CHANNELS - 1 - (-1 - index - distance) % CHANNELS;
    }
    if (distance >= count - index) {
        return count - CHANNELS + (distance - (count - index)) % CHANNELS;
    }
    return index + distance;
}

/* For a pxg_opencl_group_pass, whose groups may have any shape. */
int item_in_group(void) {
    return get_local_id(1) * get_local_size(0) + get_local_id(0);
}

int group_items(void) {
    return get_local_size(0) * get_local_size(1);
}

/* A plain kernel declares SOURCE(name) and TARGET(name), which the host side fills, and goes
 * through load_element and store_pixel, so that it serves buffers and image objects alike. */
#if IMAGES
#define SOURCE(name) __read_only image2d_t name
#define TARGET(name) __write_only image2d_t name
#define PASS(name) name
#if IS_FLOAT
typedef float4 texel;
#define read_texel read_imagef
#else
typedef uint4 texel;
#define read_texel read_imageui
#endif
#if OUTPUT_TYPE == 2
typedef float4 output_texel;
#define write_texel write_imagef
#elif OUTPUT_TYPE == 3
typedef int4 output_texel;
#define write_texel write_imagei
#else
typedef uint4 output_texel;
#define write_texel write_imageui
#endif

__constant sampler_t exact_texel =
    CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

element load_element(SOURCE(image), int x, int y, int channel) {
#if CHANNELS == 4
    texel value = read_texel(image, exact_texel, (int2)(x, y));
    return channel == 0 ? value.x : channel == 1 ? value.y : channel == 2 ? value.z : value.w;
#else
    return read_texel(image, exact_texel, (int2)(x * CHANNELS + channel, y)).x;
#endif
}

void store_pixel(TARGET(image), int x, int y, const output_element *pixel) {
#if OUTPUT_CHANNELS == 4
    write_texel(image, (int2)(x, y), (output_texel)(pixel[0], pixel[1], pixel[2], pixel[3]));
#else
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        write_texel(image, (int2)(x * OUTPUT_CHANNELS + channel, y),
                    (output_texel)(pixel[channel]));
    }
#endif
}
#else
/* Not `restrict`: Oclgrind 21 cannot run a kernel into which such a parameter was inlined. */
#define SOURCE(name) __global const uchar *name, uint name##_offset, uint name##_pitch
#define TARGET(name) __global uchar *name, uint name##_offset, uint name##_pitch
#define PASS(name) name, name##_offset, name##_pitch
/* The first byte of row y. In size_t, since an image may exceed 4 GiB. */
#define ROW(name, y) (name + name##_offset + (size_t)(y)*name##_pitch)

element load_element(SOURCE(image), int x, int y, int channel) {
    return ((__global const element *)ROW(image, y))[x * CHANNELS + channel];
}

void store_pixel(TARGET(image), int x, int y, const output_element *pixel) {
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        ((__global output_element *)ROW(image, y))[x * OUTPUT_CHANNELS + channel] = pixel[channel];
    }
}
#endif
