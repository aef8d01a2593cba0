# A toolchain file for Debian's cross compiler. CMAKE_SYSROOT names a folder that holds the board's
# libraries. What is built runs under qemu-user, if that is installed.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triplet aarch64-linux-gnu)
set(CMAKE_C_COMPILER ${triplet}-gcc)
set(CMAKE_CXX_COMPILER ${triplet}-g++)

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} "${CMAKE_SYSROOT}")
set(ENV{PKG_CONFIG_LIBDIR} "${CMAKE_SYSROOT}/usr/lib/${triplet}/pkgconfig")

find_program(PIXELGATE_QEMU qemu-aarch64)
if(PIXELGATE_QEMU)
  set(CMAKE_CROSSCOMPILING_EMULATOR "${PIXELGATE_QEMU}" -L /usr/${triplet} -E
      "LD_LIBRARY_PATH=${CMAKE_SYSROOT}/usr/lib/${triplet}:${CMAKE_SYSROOT}/lib/${triplet}")
endif()
