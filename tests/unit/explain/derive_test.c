#include "explain/derive.h"
#include "spec/keys.h"
#include "support/json.h"
#include "unit.h"

static pxg_settings settings_of(int32_t width, int32_t height) {
    pxg_settings settings = *pxg_settings_default();
    settings.operation = "resize";
    settings.shape = (pxg_shape){width, height, 1, PXG_U8};
    return settings;
}

static const struct {
    int32_t width;
    int32_t height;
    int step;
    const char *size;
} sizes[] = {
    {1024, 64, 1, "1024x128"}, {1024, 64, 2, "2048x128"},    {1024, 64, -3, "512x16"},
    {549, 412, -2, "275x206"}, {5000000, 1, -4, "312500x1"}, {1, 4096, -4, "1x256"},
    {4096, 4, -6, "256x1"},
};

START_TEST(a_step_doubles_the_pixels) {
    pxg_settings settings = settings_of(sizes[_i].width, sizes[_i].height);
    json_t *keys = pxg_keys_scaled(&settings, sizes[_i].step);
    ck_assert_str_eq(pxg_json_text(keys, "size"), sizes[_i].size);
    json_decref(keys);
}
END_TEST

START_TEST(a_size_parameter_keeps_its_proportion_and_a_file_gives_way) {
    pxg_settings settings = settings_of(549, 412);
    settings.input = "/photo.jpg";
    settings.params = json_pack("{s:s}", "to", "248x186");
    json_t *larger = pxg_keys_scaled(&settings, 2);
    json_t *own = pxg_keys_scaled(&settings, 0);
    ck_assert_str_eq(pxg_json_text(json_object_get(larger, "params"), "to"), "496x372");
    ck_assert_ptr_null(json_object_get(larger, "input"));
    ck_assert_str_eq(pxg_json_text(json_object_get(own, "params"), "to"), "248x186");
    ck_assert_str_eq(pxg_json_text(own, "input"), "/photo.jpg");
    json_decref(larger);
    json_decref(own);
    json_decref(settings.params);
}
END_TEST

void pxg_test_register(TCase *tests) {
    tcase_add_loop_test(tests, a_step_doubles_the_pixels, 0, PXG_COUNT(sizes));
    tcase_add_test(tests, a_size_parameter_keeps_its_proportion_and_a_file_gives_way);
}
