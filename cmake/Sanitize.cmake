# AddressSanitizer and UndefinedBehaviorSanitizer for every target. The first finding is fatal.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -O1 -g1 -fno-omit-frame-pointer)
add_link_options(${sanitizers})

# GCC has a library for each. Unless this one is kept private, the other's functions replace its
# own, and it ignores `log_path`, by which the tests get the reports of workers.
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  add_link_options(-static-libubsan LINKER:--exclude-libs,libubsan.a)
else()
  add_compile_options(-Wno-pass-failed) # a loop with checks in it cannot be vectorised
endif()
