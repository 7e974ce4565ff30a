/* Only parses its arguments with jansson: the floor for `benchgrind compare`. */
#include <jansson.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        FILE *in = fopen(argv[i], "r");
        char *text = NULL;
        size_t room = 0;
        ssize_t size = in ? getdelim(&text, &room, '\0', in) : -1;
        if (size < 0 || !json_loadb(text, (size_t)size, 0, NULL))
            exit(EXIT_FAILURE);
        free(text);
        fclose(in);
    }
    return EXIT_SUCCESS;
}
