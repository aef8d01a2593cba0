#include "images.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static const struct {
    const char *content;
    size_t bytes;
    pxg_shape shape;
    double elements[10];
} good[] = {
    {BYTES("P1\n# bits\n3 2\n101\n0 1 0"), {3, 2, 1, PXG_U8}, {0, 255, 0, 255, 0, 255}},
    {BYTES("P4 9 1\n\xA0\x80"), {9, 1, 1, PXG_U8}, {0, 255, 0, 255, 255, 255, 255, 255, 0}},
    {BYTES("P4 2 2\n\x80\x40"), {2, 2, 1, PXG_U8}, {0, 255, 255, 0}},
    {BYTES("P2 # a\r\n3#b\n1 15\r\n0 7 # c\n15"), {3, 1, 1, PXG_U8}, {0, 119, 255}},
    {BYTES("P3 1 1 1023 0 512 1023\n"), {1, 1, 3, PXG_U16}, {0, 32800, 65535}},
    {BYTES("P5\n3 1\n255\n\n# "), {3, 1, 1, PXG_U8}, {'\n', '#', ' '}},
    {BYTES("P5\r\n2 1\r\n255\r\n\1\2"), {2, 1, 1, PXG_U8}, {1, 2}},
    {BYTES("P5\r2 1\r255\r\n\2"), {2, 1, 1, PXG_U8}, {'\n', 2}},
    {BYTES("P5\n2 1\n255 \n\1\2"), {2, 1, 1, PXG_U8}, {1, 2}},
    {BYTES("P5\n2 1\n255 # levels\r\n\1\2\r\n"), {2, 1, 1, PXG_U8}, {1, 2}},
    {BYTES("P5 3 1 255  \n\2"), {3, 1, 1, PXG_U8}, {' ', '\n', 2}},
    {BYTES("P5 1 1 255\n\1P5 1 1 255\n\2"), {1, 1, 1, PXG_U8}, {1}},
    {BYTES("\xEF\xBB\xBFP2 2 1 255 3 4\n# end"), {2, 1, 1, PXG_U8}, {3, 4}},
    {BYTES("P5 2 1 1\n\0\1"), {2, 1, 1, PXG_U8}, {0, 255}},
    {BYTES("P6 1 1 65535\n\1\2\0\3\xFF\xFF"), {1, 1, 3, PXG_U16}, {258, 3, 65535}},
    {BYTES("Pf\n1 2\n-1.0\n\0\0\x80\x3F\0\0\0\xC0"), {1, 2, 1, PXG_F32}, {-2, 1}},
    {BYTES("PF\n1 1\n1\n\x3F\x80\0\0\xC0\0\0\0\x3F\0\0\0"), {1, 1, 3, PXG_F32}, {1, -2, 0.5}},
};

static const struct {
    const char *content;
    size_t bytes;
    const char *reason;
} bad[] = {
    {BYTES("P5 2 2 255\n\1\2\3"), "truncated PGM"},
    {BYTES("P3 1 1 255 1 2"), "truncated PPM"},
    {BYTES("P4 9 1\n\xA0"), "truncated PBM"},
    {BYTES("Pf 1 1 -1\n\0\0"), "truncated PFM"},
    {BYTES("P6 4"), "truncated PPM"},
    {BYTES("P5 30000 30000 255\n\1"), "truncated PGM"},
    {BYTES("P5 2000000000 2000000000 255\n"), "2000000000x2000000000"},
    {BYTES("PF 500000000 1 1\n"), "500000000x1"},
    {BYTES("P5 0 1 255\n"), "0x1"},
    {BYTES("P5 -1 1 255\n"), "width and height"},
    {BYTES("P5 4294967297 1 255\n\1"), "width and height"},
    {BYTES("P5 1 1 0\n\0"), "maxval"},
    {BYTES("P5 1 1 65536\n\0\0"), "maxval"},
    {BYTES("P5\r\n3 1\r\n255\r\n\1\r\n\2"), "more samples than its header"},
    {BYTES("P2 2 1 7 1 2 3\n"), "more samples than its header"},
    {BYTES("\xFF\xFEP\0"), "UTF-16"},
    {BYTES("P2 1 1 7 8"), "exceeds"},
    {BYTES("P2 2 1 7 1.5 2\n"), "whole number"},
    {BYTES("P1 1 1 2\n"), "neither 0 nor 1"},
    {BYTES("Pf 1 1 0\n\0\0\0\0"), "scale"},
    {BYTES("Pf 2 1 -1\n\0\0\0\0\0\0\xC0\x7F"), "NaN or infinity at (1, 0)"},
    {BYTES("Pf 1 1 1\n\xFF\x80\0\0"), "NaN or infinity"},
    {BYTES("P7\nWIDTH 1\n"), "PAM"},
    {BYTES("GIF89a"), "GIF"},
    {BYTES("RIFF\0\0\0\0WEBPVP8 "), "WebP"},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"},
    {BYTES("Plain text"), "not a PNG, JPEG, PNM or PFM"},
    {BYTES("<html>"), "not a PNG, JPEG, PNM or PFM"},
    {BYTES(""), "empty"},
};

START_TEST(every_variant_is_read) {
    write_bytes("image", good[_i].content, good[_i].bytes);
    assert_file_holds("image", good[_i].shape, good[_i].elements);
}
END_TEST

START_TEST(a_bad_file_is_refused_by_name) {
    write_bytes("bad.png", bad[_i].content, bad[_i].bytes);
    assert_refused("bad.png", bad[_i].reason);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, every_variant_is_read, 0, PXG_COUNT(good));
    tcase_add_loop_test(tests, a_bad_file_is_refused_by_name, 0, PXG_COUNT(bad));
}
