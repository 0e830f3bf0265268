/* usage: nvrtc SOURCE OPTION...
 * Prints the PTX that NVRTC makes of a file. Any message of the compiler is a failure. */
#include <nvrtc.h>
#include <stdio.h>
#include <stdlib.h>

/* Prints a text that NVRTC gives in two calls, and returns its length. */
static size_t print_text(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                         nvrtcResult (*get)(nvrtcProgram, char *), FILE *stream)
{
    size_t size = 0;
    char *text = get_size(program, &size) == NVRTC_SUCCESS ? malloc(size) : NULL;
    if (text == NULL || get(program, text) != NVRTC_SUCCESS || fputs(text, stream) == EOF)
        abort();
    free(text);
    return size - 1;
}

int main(int argc, const char **argv)
{
    char source[FILENAME_MAX + sizeof "#include \"\"\n"];
    nvrtcProgram program = NULL;
    if (argc < 2 || snprintf(source, sizeof source, "#include \"%s\"\n", argv[1]) < 0 ||
        nvrtcCreateProgram(&program, source, NULL, 0, NULL, NULL) != NVRTC_SUCCESS)
        return EXIT_FAILURE;

    nvrtcResult result = nvrtcCompileProgram(program, argc - 2, argv + 2);
    size_t said = print_text(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog, stderr);
    if (result == NVRTC_SUCCESS)
        print_text(program, nvrtcGetPTXSize, nvrtcGetPTX, stdout);
    nvrtcDestroyProgram(&program);
    return result == NVRTC_SUCCESS && said == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
