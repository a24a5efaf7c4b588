/* Encodes and decodes a small picture with the copy of stb that is on the include path. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { SIDE = 64 };
enum { BYTES = 3 * SIDE * SIDE };

static unsigned char pixels[BYTES], encoded[2 * BYTES];
static int used;

static void append(void *unused, void *data, int size) {
    (void)unused;
    memcpy(encoded + used, data, (size_t)size);
    used += size;
}

static int decodes(void) {
    int width = 0, height = 0, channels = 0;
    stbi_image_free(stbi_load_from_memory(encoded, used, &width, &height, &channels, 3));
    used = 0;
    return width == SIDE;
}

int main(void) {
    for (int i = 0; i < BYTES; i++)
        pixels[i] = (unsigned char)(i * i / 97);
    int png = stbi_write_png_to_func(append, NULL, SIDE, SIDE, 3, pixels, 0) && decodes();
    int jpeg = stbi_write_jpg_to_func(append, NULL, SIDE, SIDE, 3, pixels, 80) && decodes();
    return !(png && jpeg);
}
